//! Refusals.

use crate::math::*;

/// Why an operation was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument makes no sense, such as a negative size.
    Argument,
    /// The result would hold nothing.
    Empty,
    /// The result would be past a stated limit.
    Limit,
    /// A shape fails the validity check.
    Invalid,
    /// The kernel could not work out a result that it is sure of.
    Unresolved,
}

/// A refusal. The inputs of the operation are as they were.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}{}{}{}{}", describe_place(.place), describe_faces(.faces), describe_edges(.edges), describe_size(.works))]
#[non_exhaustive]
pub struct Error {
    /// The class of the cause.
    pub kind: ErrorKind,
    /// The cause in words.
    pub message: String,
    /// Where it happened.
    pub place: Option<[f64; 3]>,
    /// The faces at that place, each as the number of an input and the index of one of its faces.
    pub faces: Box<[(usize, usize)]>,
    /// The indices of the edges whose blends are at fault.
    pub edges: Box<[usize]>,
    /// If a size is too large: its name, and the largest value that was tried and works.
    pub works: Option<(&'static str, f64)>,
}

/// The result of a kernel operation.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, faces: Box::default(), edges: Box::default(), works: None }
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    pub(crate) fn invalid(message: impl Into<String>, place: Vec3) -> Self {
        Self::new(ErrorKind::Invalid, message).at(place)
    }

    pub(crate) fn unresolved(message: impl Into<String>, place: Vec3) -> Self {
        Self::new(ErrorKind::Unresolved, message).at(place)
    }

    pub(crate) fn at(self, place: Vec3) -> Self {
        Self { place: Some(place.into()), ..self }
    }
}

fn describe_place(place: &Option<[f64; 3]>) -> String {
    place.map_or_else(String::new, |place| {
        let [x, y, z] = place.map(|c| (c * 1e5).round() / 1e5 + 0.0);
        format!(", at ({x}, {y}, {z})")
    })
}

fn describe_faces(faces: &[(usize, usize)]) -> String {
    let named: Vec<String> = faces.iter().map(|(input, face)| format!("face {face} of shape {}", input + 1)).collect();
    if named.is_empty() { String::new() } else { format!(", on {}", named.join(", ")) }
}

fn describe_edges(edges: &[usize]) -> String {
    match edges {
        [] => String::new(),
        [only] => format!(", on edge {only}"),
        [others @ .., last] => {
            format!(", on edges {} and {last}", others.iter().map(usize::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}

fn describe_size(works: &Option<(&str, f64)>) -> String {
    works.map_or_else(String::new, |(name, size)| format!(". The largest {name} that works is {size}."))
}
