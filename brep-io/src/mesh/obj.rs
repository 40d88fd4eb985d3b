//! Wavefront OBJ: its points, polygons, objects and groups.

use super::{joined, lines, named, of_meshes, one_line, point, welded};
use crate::{About, Contents, ReadError, Result};
use kernel_adapter::Facets;
use kernel_adapter::numeric::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// Cutting a polygon into triangles takes up to the square of its corners.
pub const MOST_CORNERS: usize = 20_000;

pub fn write(meshes: &[(&About, Facets)]) -> Vec<u8> {
    let (mut text, mut first) = (String::from("# Millimetres, Z up\n"), 1);
    for (about, mesh) in meshes {
        _ = writeln!(text, "o {}", one_line(&about.name));
        mesh.points.iter().for_each(|point| _ = writeln!(text, "v {} {} {}", point.x, point.y, point.z));
        for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|corner| corner as usize + first)) {
            _ = writeln!(text, "f {a} {b} {c}");
        }
        first += mesh.points.len();
    }
    text.into_bytes()
}

/// Adds the triangles of a polygon, which need not be convex.
pub fn cut(corners: &[Vec3], triangles: &mut Vec<[Vec3; 3]>) {
    let fan = || corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
    let facing = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let normal = unit(fan().map(facing).sum());
    if normal.is_zero() || fan().all(|triangle| facing(triangle).dot(normal) >= 0.0) {
        return triangles.extend(fan());
    }
    let (plane, mut indices) = (Frame::new(corners[0], normal), Vec::<usize>::new());
    earcut::Earcut::new().earcut(
        corners.iter().map(|&corner| plane.local(corner).truncate().into()),
        &[],
        &mut indices,
    );
    for [a, b, c] in indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|corner| corners[corner])) {
        triangles.push(if facing([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
}

/// An object's triangles, group by group. The first group is that of the triangles in no other.
struct Object<'a> {
    groups: Vec<(&'a str, Vec<[Vec3; 3]>)>,
    positions: BTreeMap<&'a str, usize>,
    current: usize,
}

impl<'a> Object<'a> {
    fn new(name: &'a str) -> Self {
        Self { groups: vec![(name, Vec::new())], positions: [("", 0), ("default", 0)].into(), current: 0 }
    }

    fn enter(&mut self, group: &'a str) {
        self.current = *self.positions.entry(group).or_insert(self.groups.len());
        self.groups.extend((self.current == self.groups.len()).then_some((group, Vec::new())));
    }

    /// A mesh for each group. Groups that are only patches of one surface are one mesh.
    fn meshes(self) -> Vec<(About, Facets)> {
        let (name, groups) = (self.groups[0].0, self.groups.into_iter().filter(|group| !group.1.is_empty()));
        let meshes = groups.map(|(name, triangles)| (named(name), welded(triangles.into_iter())));
        let mut meshes = joined(meshes.collect(), |open, before| open < before);
        if let ([only], false) = (&mut meshes[..], name.is_empty()) {
            only.0.name = name.into();
        }
        meshes
    }
}

/// Reads an OBJ file as meshes. The format has no unit, so its numbers are taken as millimetres.
pub fn read_obj(bytes: &[u8]) -> Result<Contents> {
    // A backslash joins a line to the next. Later lines are then counted from the joined one.
    let text = String::from_utf8_lossy(bytes).replace("\\\r\n", " ").replace("\\\n", " ");
    let (mut points, mut objects, mut skipped, mut materials) = (Vec::new(), Vec::new(), 0, BTreeSet::new());
    let mut object = Object::new("");
    for (line, word, rest) in lines(&text) {
        let rest = rest.split('#').next().unwrap_or_default();
        let corner = |word: &str| {
            let number: isize = word.split('/').next()?.parse().ok()?;
            points
                .get(if number < 0 {
                    points.len().checked_add_signed(number)?
                } else {
                    (number as usize).checked_sub(1)?
                })
                .copied()
        };
        match word.as_str() {
            "v" => points.push(point(line, rest)?),
            "f" => match rest.split_whitespace().map(corner).collect::<Option<Vec<Vec3>>>() {
                Some(corners) if (3..=MOST_CORNERS).contains(&corners.len()) => {
                    cut(&corners, &mut object.groups[object.current].1)
                }
                Some(corners) => {
                    return Err(ReadError::new(
                        line,
                        format!("a face has {} corners; it may have 3 to {MOST_CORNERS}", corners.len()),
                    ));
                }
                None => {
                    return Err(ReadError::new(
                        line,
                        format!("a face refers to a point that is not among the {} before it", points.len()),
                    ));
                }
            },
            "o" => objects.push(std::mem::replace(&mut object, Object::new(rest.trim()))),
            "g" => object.enter(rest.trim()),
            "usemtl" => _ = materials.insert(rest.trim()),
            "l" | "p" | "curv" | "surf" => skipped += 1,
            _ => {}
        }
    }
    objects.push(object);
    let warnings = [
        (skipped > 0).then(|| format!("Skipped {skipped} lines, points and free-form elements.")),
        (!materials.is_empty()).then(|| format!("Skipped {} × material.", materials.len())),
    ];
    let count = objects.iter().flat_map(|object| &object.groups).map(|group| group.1.len()).sum();
    of_meshes(objects.into_iter().flat_map(Object::meshes).collect(), count, warnings.into_iter().flatten().collect())
}
