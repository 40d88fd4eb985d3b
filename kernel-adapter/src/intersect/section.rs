//! The curves in which two faces meet, cut to where both faces are.
//!
//! A section can enter or leave a face only where an edge of one face meets the other, and the caller knows those vertices
//! already. So a curve is cut at them, and each piece is wholly in both faces or is not: a few of its points tell which.

use super::exact::exact;
use super::march::{Foreknown, Marcher, is_along};
use super::pair::{Pair, SectionVertex};
use crate::geometry::{Curve, Path, Probe};
use crate::numeric::error::Result;
use crate::numeric::tolerance::{MOST_GROWTH, ROUNDING};
use crate::numeric::*;
use crate::topology::{Bounded, Face, Place};

/// A curve on both faces, between two vertices.
pub struct Section {
    pub path: Path,
    pub ends: [usize; 2],
}

/// Enough of an unbounded curve to span `region`.
pub fn spanning(curve: Curve, region: &Bounds) -> Option<Path> {
    let reach = |frame: &Frame| frame.origin.distance(region.center()) + region.diagonal();
    let range = match &curve {
        Curve::Line { origin, direction } => {
            region.grown(0.01 * region.diagonal()).clip(*origin, *direction, curve.domain())?
        }
        Curve::Parabola { frame, focal } => {
            [-1.0, 1.0].map(|side| side * reach(frame).min((4.0 * focal * reach(frame)).sqrt()))
        }
        Curve::Hyperbola { frame, major, minor } => {
            [-1.0, 1.0].map(|side| side * ((reach(frame) / major.max(*minor)).asinh() + 1.0))
        }
        _ => curve.domain(),
    };
    Some(Path::new(curve, range)).filter(|path| path.bounds().overlaps(region))
}

/// The section along `path`, unless it leaves a face.
fn inside(pair: &Pair, path: Path, ends: [usize; 2]) -> Option<Section> {
    let holds = |face: &Face, point: Vec3| {
        // A closed form may run on where its surface does not, as past a cone's apex.
        let mut probe = Probe::new(face.surface());
        let on_surface =
            pair.region.contains(point) && probe.signed_distance(point).distance <= MOST_GROWTH * pair.tolerance;
        on_surface && face.locate(point, pair.tolerance, probe.last()) != Place::Outside
    };
    let mut points = [0.47, 0.19, 0.83].into_iter().map(|share| path.along(share).0);
    points.all(|point| pair.faces.iter().all(|face| holds(face, point))).then_some(Section { path, ends })
}

/// Cuts curves in closed form at the vertices that lie on them.
fn cut(pair: &Pair, paths: &[Path], vertices: &mut Vec<SectionVertex>, sections: &mut Vec<Section>) {
    let mut cuts: Vec<Vec<(f64, usize)>> = vec![Vec::new(); paths.len()];
    for (i, vertex) in vertices.iter().enumerate() {
        let feet: Vec<(f64, f64)> = paths.iter().map(|path| path.nearest(vertex.point)).collect();
        let least = feet.iter().map(|foot| foot.1).fold(f64::INFINITY, f64::min);
        // A point within tolerance of both surfaces is farther from their curve the more they graze.
        if least <= 3.0 * vertex.tolerance
            || least <= vertex.tolerance * (3.0 / pair.sine(vertex.point)).min(MOST_GROWTH)
        {
            let on = cuts.iter_mut().zip(feet).filter(|(_, foot)| foot.1 <= least + 2.0 * vertex.tolerance);
            on.for_each(|(cuts, foot)| cuts.push((foot.0, i)));
        }
    }
    for (path, mut cuts) in paths.iter().zip(cuts) {
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(period) = path.curve().period() {
            if cuts.is_empty() {
                vertices.push(SectionVertex { point: path.ends()[0], tolerance: pair.tolerance });
                cuts.push((0.0, vertices.len() - 1));
            }
            cuts.push((cuts[0].0 + period, cuts[0].1));
        }
        let pieces = cuts.windows(2).filter(|ends| ends[1].0 - ends[0].0 > ROUNDING);
        sections
            .extend(pieces.filter_map(|ends| inside(pair, path.part([ends[0].0, ends[1].0]), [ends[0].1, ends[1].1])));
    }
}

/// The sections along the curves that are known in closed form, and along those that `march` finds if there may be more.
fn all_sections<E>(
    pair: &Pair,
    vertices: &mut Vec<SectionVertex>,
    march: impl FnOnce(&mut Vec<SectionVertex>) -> std::result::Result<Vec<(Path, [usize; 2])>, E>,
) -> std::result::Result<Vec<Section>, E> {
    if pair.faces.iter().all(|face| face.surface().is_plane()) && vertices.len() < 2 {
        return Ok(Vec::new());
    }
    let known = exact(pair.faces[0].surface(), pair.faces[1].surface(), &pair.region);
    for point in known.nodes {
        if !vertices.iter().any(|vertex| vertex.point.distance(point) <= 10.0 * vertex.tolerance) {
            vertices.push(SectionVertex { point, tolerance: pair.tolerance });
        }
    }
    let mut sections = Vec::new();
    if !known.complete {
        sections.extend(march(vertices)?.into_iter().filter_map(|(path, ends)| inside(pair, path, ends)));
    }
    let paths: Vec<Path> = known.curves.into_iter().filter_map(|curve| spanning(curve, &pair.region)).collect();
    if !paths.is_empty() {
        cut(pair, &paths, vertices, &mut sections);
    }
    Ok(sections)
}

/// The sections of two faces that do not lie on one surface. `vertices` holds every point where an edge of one meets the
/// other, and gains the points where sections cross each other or close on themselves.
pub fn sections(faces: [&Face; 2], vertices: &mut Vec<SectionVertex>, known: &Foreknown) -> Result<Vec<Section>> {
    let pair = Pair::new(faces, faces[0].bounding_box().common(faces[1].bounding_box()));
    let mut sections = all_sections(&pair, vertices, |vertices| Marcher::branches(&pair, vertices, known))?;
    sections.retain(|section| ![0.47, 0.19, 0.83].iter().all(|&s| is_along(known.edges, section.path.along(s).0, 1.0)));
    Ok(sections)
}

/// The same, if their surfaces meet in nothing but lines and conics.
pub fn closed_sections(faces: [&Face; 2], vertices: &mut Vec<SectionVertex>) -> Option<Vec<Section>> {
    all_sections(&Pair::new(faces, faces[0].bounding_box().common(faces[1].bounding_box())), vertices, |_| Err(())).ok()
}

/// The lines and conics in which two surfaces are known to meet inside `region`.
pub fn closed_forms(surfaces: [&crate::geometry::Surface; 2], region: &Bounds) -> Vec<Curve> {
    exact(surfaces[0], surfaces[1], region).curves
}
