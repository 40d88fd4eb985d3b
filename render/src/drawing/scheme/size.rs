//! What a drawing has to say of a part, before it is given a view.

use crate::figure::*;
use kernel_adapter::numeric::*;

/// Drawings give sizes to this many mm, so places that are closer are one.
pub const SHOWN: f64 = 1e-3;
/// Directions are parallel, or square, within this sine.
pub const SQUARE: f64 = 2e-5;

pub fn along_axis(axis: usize) -> Vec3 {
    [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()][axis]
}

pub fn is_parallel(a: Vec3, b: Vec3) -> bool {
    a.cross(b).magnitude() < SQUARE
}

pub fn is_square(a: Vec3, b: Vec3) -> bool {
    a.dot(b).abs() < SQUARE
}

/// Which of X, Y and Z a direction runs along.
pub fn axis_of(way: Vec3) -> Option<usize> {
    (0..3).find(|&axis| !way.is_zero() && is_parallel(way, along_axis(axis)))
}

pub fn other_axes(axis: usize) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][axis]
}

pub fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() < SHOWN / 2.0
}

/// A length in the units that a drawing shows, as a key.
pub fn shown(length: f64) -> i64 {
    (length / SHOWN + 0.1).round() as i64
}

/// The views that show something in its true size.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Along(Vec3),
    Across(Vec3),
    Any,
}

impl Sight {
    pub fn allows(self, back: Vec3) -> bool {
        match self {
            Self::Along(way) => is_parallel(way, back),
            Self::Across(way) => is_square(way, back),
            Self::Any => true,
        }
    }
}

/// A point of the surface that a view must show, if it is to have a size.
#[derive(Clone, Copy)]
pub struct Site {
    pub point: Vec3,
    /// Out of the material.
    pub out: Vec3,
    pub sight: Sight,
    /// Whether it will do only if no other is seen.
    pub is_spare: bool,
}

impl Site {
    pub fn new((point, out): (Vec3, Vec3), sight: Sight) -> Self {
        Self { point, out, sight, is_spare: false }
    }

    /// The same place, as a spare for other views.
    pub fn spare(&self, sight: Sight) -> Self {
        Self { sight, is_spare: true, ..*self }
    }
}

/// A circle about an axis. That of a ball has none.
#[derive(Clone, Copy)]
pub struct Round {
    pub center: Vec3,
    pub axis: Vec3,
    pub radius: f64,
}

impl Round {
    pub fn is_coaxial(&self, other: &Self) -> bool {
        is_parallel(self.axis, other.axis) && self.distance(other.center) < SHOWN
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.is_coaxial(other) && is_same(self.radius, other.radius)
    }

    /// From its axis.
    pub fn distance(&self, point: Vec3) -> f64 {
        across(point - self.center, self.axis).magnitude()
    }

    pub fn height(&self, point: Vec3) -> f64 {
        (point - self.center).dot(self.axis)
    }
}

/// One of the features that have a size.
#[derive(Clone)]
pub struct Feature {
    pub faces: Vec<usize>,
    /// The better first.
    pub sites: Vec<Site>,
    /// What an extension line starts from.
    pub zone: Bounds,
    pub round: Option<Round>,
    /// For how many it stands, in a circular pattern.
    pub count: usize,
}

#[derive(Clone)]
pub enum Form {
    /// A coordinate, which is written as its distance from the datum. `through` is the axis of the rounds whose centres have it.
    Place {
        axis: usize,
        value: f64,
        through: Option<Vec3>,
    },
    /// Words at the end of a leader.
    Note,
    /// A leader to a circle that is seen from its end, or a dimension across one that is seen from the side.
    Diameter,
    /// The same for a hole. Its mouth has a radius of its own, and may be on one side only.
    Hole {
        mouth: f64,
        is_reversible: bool,
    },
    /// The distance between two points along a direction.
    Length {
        ends: [Vec3; 2],
        way: Vec3,
    },
    Angle {
        apex: Vec3,
        arms: [Vec3; 2],
    },
    /// The letter of a hole, whose other lines are in the table.
    Tag,
    /// A symbol at the end of a leader, as marks about the origin.
    Symbol {
        marks: Vec<Mark>,
        is_datum: bool,
    },
}

/// One thing to write on a drawing.
#[derive(Clone)]
pub struct Size {
    pub form: Form,
    /// The number of features is put before the first.
    pub lines: Vec<String>,
    pub features: Vec<Feature>,
    /// The view that a spec wants it in.
    pub view: Option<String>,
    /// The field of the spec that asks for it.
    pub field: Option<String>,
}

impl Size {
    pub fn new(form: Form, lines: Vec<String>, feature: Feature) -> Self {
        Self { form, lines, features: vec![feature], view: None, field: None }
    }

    pub fn faces(&self) -> impl Iterator<Item = usize> {
        self.features.iter().flat_map(|feature| feature.faces.iter().copied())
    }

    /// Its axis and its coordinate, if it is a place.
    pub fn place(&self) -> Option<(usize, f64)> {
        if let Form::Place { axis, value, .. } = self.form { Some((axis, value)) } else { None }
    }

    /// Its lines, with their count.
    pub fn words(&self) -> Vec<String> {
        let (mut lines, count) = (self.lines.clone(), self.features.iter().map(|each| each.count).sum::<usize>());
        if count > 1 && self.place().is_none() && !lines.is_empty() {
            lines[0] = format!("{count}× {}", lines[0]);
        }
        lines
    }
}
