//! PLY, as scanners write it: points and polygons, in text or in either byte order.

use super::obj::{MOST_CORNERS, cut};
use super::{contents, named};
use crate::{Contents, ReadError, Result};
use kernel_adapter::Vec3;
use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{Encoding, Property, PropertyAccess, PropertyAccessResult};

/// What is kept of a vertex, a face or a list of strips.
struct Element {
    point: [f64; 3],
    corners: Vec<i64>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { point: [f64::NAN; 3], corners: Vec::new() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
        macro_rules! keep {
            ($($number:ident),*; $($list:ident),*) => {
                match (["x", "y", "z"].into_iter().position(is), property) {
                    $((Some(axis), Property::$number(value)) => self.point[axis] = value.into(),)*
                    $((_, Property::$list(all)) if is("vertex_indices") || is("vertex_index") => self.corners = all.into_iter().map(i64::from).collect(),)*
                    _ => return PropertyAccessResult::Ignored,
                }
            };
        }
        keep!(Char, UChar, Short, UShort, Int, UInt, Float, Double; ListChar, ListUChar, ListShort, ListUShort, ListInt, ListUInt);
        PropertyAccessResult::Set
    }
}

fn unreadable(error: ParseError) -> ReadError {
    let (line, text) = (error.line().unwrap_or(0), error.to_string());
    let cause =
        text.lines().next().unwrap_or_default().trim_start_matches(&format!("Line {line}: ")).trim_end_matches('.');
    ReadError::new(line, format!("it is not valid PLY: {cause}"))
}

/// The lines that are not blank, with their numbers.
fn lines(bytes: &[u8]) -> impl Iterator<Item = (usize, std::borrow::Cow<'_, str>)> {
    let all = (1..).zip(bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii));
    all.filter(|each| !each.1.is_empty()).map(|(number, line)| (number, String::from_utf8_lossy(line)))
}

/// The triangles of strips, each of which ends at a -1.
fn unstripped(strips: &[i64]) -> impl Iterator<Item = Vec<i64>> {
    let turned = |(at, own): (usize, &[i64])| vec![own[at % 2], own[1 - at % 2], own[2]];
    strips.split(|&index| index == -1).flat_map(move |strip| strip.windows(3).enumerate().map(turned))
}

/// Reads a PLY file as a mesh. The format has no unit, so its numbers are taken as millimetres. Colours and normals are left out.
pub fn read_ply(bytes: &[u8]) -> Result<Contents> {
    let (parser, mut reader) = (
        Parser::<Element>::new(),
        Reader::new(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()),
    );
    let header = parser.read_header(&mut reader).map_err(unreadable)?;
    let rest = *reader.get_ref();
    if let Some(long) = header.elements.values().find(|element| element.count > rest.len()) {
        return Err(ReadError::new(0, format!("it is cut short: it declares {} of \"{}\"", long.count, long.name)));
    }
    let (mut lines, mut points, mut polygons) = (lines(rest), Vec::new(), Vec::new());
    for element in header.elements.values() {
        let read = match header.encoding {
            Encoding::Ascii => {
                let next = |_| {
                    let (number, line) = lines
                        .next()
                        .ok_or_else(|| ReadError::new(0, format!("it ends before the last \"{}\"", element.name)))?;
                    parser
                        .read_ascii_element(&line, element)
                        .map_err(|error| ReadError { line: reader.line() + number, ..unreadable(error) })
                };
                (0..element.count).map(next).collect::<Result<Vec<_>>>()?
            }
            _ => parser
                .read_payload_for_element(&mut reader, element, &header)
                .map_err(|error| ReadError { line: 0, ..unreadable(error) })?,
        };
        match element.name.to_ascii_lowercase().as_str() {
            "vertex" => points.extend(read.iter().map(|each| Vec3::from(each.point))),
            "face" => polygons.extend(read.into_iter().map(|each| each.corners)),
            "tristrips" => polygons.extend(read.iter().flat_map(|each| unstripped(&each.corners))),
            _ => {}
        }
    }
    if polygons.is_empty() {
        return Err(ReadError::new(
            0,
            format!("it is a cloud of {} points, with no faces. Save it as a mesh", points.len()),
        ));
    }
    let mut triangles = Vec::with_capacity(polygons.len());
    for (number, polygon) in polygons.iter().enumerate() {
        let corner = |&index: &i64| {
            points
                .get(usize::try_from(index).ok()?)
                .copied()
                .filter(|point| [point.x, point.y, point.z].iter().all(|x| x.abs() < 1e30))
        };
        match polygon.iter().map(corner).collect::<Option<Vec<Vec3>>>() {
            Some(corners) if (3..=MOST_CORNERS).contains(&corners.len()) => cut(&corners, &mut triangles),
            Some(corners) => {
                return Err(ReadError::new(
                    0,
                    format!("face {number} has {} corners; it may have 3 to {MOST_CORNERS}", corners.len()),
                ));
            }
            None => {
                return Err(ReadError::new(
                    0,
                    format!("face {number} refers to a point that is not finite, or not among the {}", points.len()),
                ));
            }
        }
    }
    contents(vec![(named(""), triangles)], Vec::new())
}
