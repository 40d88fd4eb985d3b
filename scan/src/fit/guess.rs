//! Primitives for a patch of triangles, with nothing known before.
//!
//! The normals give the axis, the points then give the profile, and `Primitive::refined` does the rest. A triangle's normal is
//! taken at its circumcentre: if two of its corners are on one parallel, that line meets the axis exactly, however coarse the
//! mesh is.

use super::{Kind, Primitive};
use crate::numbers::{Squares, centroid, eigen, scatter, sort_by_number, spreads};
use crate::skin::Skin;
use kernel_adapter::numeric::*;

/// A guess that misses by more than this many times what the best does is not refined.
const WORSE: f64 = 5.0;

#[derive(Clone, Copy)]
pub struct Facet {
    center: Vec3,
    normal: Vec3,
    weight: f64,
}

impl Facet {
    pub fn of(skin: &Skin, triangle: u32, normal: Vec3) -> Self {
        let [a, b, c] = skin.corners(triangle);
        let (u, v) = (b - a, c - a);
        let up = u.cross(v);
        let arm = (up.cross(u) * v.magnitude2() + v.cross(up) * u.magnitude2())
            / (2.0 * up.magnitude2()).max(tolerance::NOT_ZERO);
        // A flat triangle has its circumcentre far away, and says little.
        let longest = u.magnitude2().max(v.magnitude2()).max(b.distance2(c));
        Self {
            center: a + arm,
            normal,
            weight: skin.area(triangle).sqrt() * (longest / (longest + arm.magnitude2())).powi(3),
        }
    }
}

/// The centre and the radius of the circle that suits some points.
pub fn circle(points: &[Vec2]) -> Option<(Vec2, f64)> {
    let middle = points.iter().sum::<Vec2>() / points.len() as f64;
    let size = crate::numbers::rms(points.iter().map(|point| point.distance(middle)));
    let scaled = points.iter().map(|point| (point - middle) / size);
    let [x, y, rest] =
        Squares::of(scaled.map(|at| ([2.0 * at.x, 2.0 * at.y, 1.0], at.magnitude2(), 1.0))).solve(1e-14)?;
    Some((middle + Vec2::new(x, y) * size, size * (rest + x * x + y * y).sqrt()))
}

/// The axis along a direction that the normal lines come nearest to meeting.
fn axis_along(facets: &[Facet], middle: Vec3, direction: Vec3) -> Option<Frame> {
    let frame = Frame::new(middle, direction);
    let [x, y] = Squares::of(facets.iter().map(|facet| {
        let (normal, center) = (frame.local_vector(facet.normal), frame.local(facet.center));
        ([-normal.y, normal.x], normal.x * center.y - normal.y * center.x, facet.weight)
    }))
    .solve(1e-12)?;
    Some(frame.at(middle + frame.flat(x, y)))
}

/// The directions of the lines that come nearest to meeting all normal lines, the best first.
fn meeting_directions(facets: &[Facet], middle: Vec3) -> Option<[Vec3; 3]> {
    let sums = scatter(facets.iter().map(|&Facet { center, normal, weight }| {
        let moment = (center - middle).cross(normal);
        ([moment.x, moment.y, moment.z, normal.x, normal.y, normal.z], weight)
    }));
    let block = |row: usize, column: usize| sums.fixed_view::<3, 3>(row, column).into_owned();
    let inverse = (block(3, 3) + nalgebra::Matrix3::identity() * (1e-12 * block(3, 3).trace())).try_inverse()?;
    Some(eigen(block(0, 0) - block(0, 3) * inverse * block(3, 0)).map(|(_, way)| way.into()))
}

fn about(kind: Kind, frame: Frame, points: &[Vec3]) -> Option<Primitive> {
    let profile = Vec::from_iter(
        points.iter().map(|&point| frame.local(point)).map(|at| Vec2::new(at.truncate().magnitude(), at.z)),
    );
    let (center, second) = match kind {
        Kind::Torus => circle(&profile)?,
        _ => {
            let middle = profile.iter().sum::<Vec2>() / profile.len() as f64;
            let along = spreads(profile.iter().map(|at| ((at - middle).extend(0.0), 1.0)))[2].1;
            (middle, (along.x / along.y).atan())
        }
    };
    Some(Primitive { kind, frame: frame.at(frame.origin + frame.z * center.y), radius: center.x, second })
}

/// The axis along a direction that the points go round, and how far they are from it.
fn encircled(points: &[Vec3], middle: Vec3, direction: Vec3) -> Option<(Frame, f64)> {
    let frame = Frame::new(middle, direction);
    let (center, radius) = circle(&Vec::from_iter(points.iter().map(|&point| frame.local(point).truncate())))?;
    Some((frame.at(middle + frame.flat(center.x, center.y)), radius))
}

fn guesses(kind: Kind, facets: &[Facet], points: &[Vec3]) -> Vec<Option<Primitive>> {
    let middle = centroid(points);
    let plain = |(frame, radius): (Frame, f64)| Primitive { kind, frame, radius, second: 0.0 };
    let least_spread = |mean: Vec3| spreads(facets.iter().map(|facet| (facet.normal - mean, facet.weight)))[0].1;
    let turned = |way: Vec3| about(kind, axis_along(facets, middle, way)?, points);
    // The triangles of a narrow ring zigzag, so their normals say less of its axis than its plane does.
    let flattest = || spreads(points.iter().map(|point| (point - middle, 1.0)))[0].1;
    let of_ring = || about(kind, encircled(points, middle, flattest())?.0, points);
    match kind {
        Kind::Plane => vec![Some(plain((Frame::new(middle, flattest()), 0.0)))],
        Kind::Cylinder => {
            [least_spread(Vec3::zero()), flattest()].map(|way| encircled(points, middle, way).map(plain)).into()
        }
        Kind::Sphere => {
            let arms = points.iter().map(|point| point - middle);
            let found = Squares::of(arms.map(|at| ([2.0 * at.x, 2.0 * at.y, 2.0 * at.z, 1.0], at.magnitude2(), 1.0)))
                .solve(1e-14);
            vec![found.map(|[x, y, z, rest]| {
                plain((Frame::new(middle + Vec3::new(x, y, z), Vec3::unit_z()), (rest + x * x + y * y + z * z).sqrt()))
            })]
        }
        Kind::Cone => {
            let mean = facets.iter().map(|facet| facet.normal * facet.weight).sum::<Vec3>()
                / facets.iter().map(|facet| facet.weight).sum();
            vec![
                turned(least_spread(mean)),
                meeting_directions(facets, middle).and_then(|ways| turned(ways[0])),
                of_ring(),
            ]
        }
        Kind::Torus => meeting_directions(facets, middle)
            .iter()
            .flat_map(|ways| ways[..2].iter().map(|&way| turned(way)))
            .chain([of_ring()])
            .collect(),
    }
}

/// The best fits of a kind that are near its better guesses, for a body of some size.
pub fn fitted(kind: Kind, facets: &[Facet], points: &[Vec3], size: f64) -> impl Iterator<Item = Primitive> {
    let mut ranked = Vec::from_iter(
        guesses(kind, facets, points)
            .into_iter()
            .flatten()
            .map(|guess| (guess, guess.rms(points)))
            .filter(|each| each.1.is_finite()),
    );
    sort_by_number(&mut ranked, |each| each.1);
    let worst = ranked.first().map_or(0.0, |best| WORSE * best.1);
    let refined = move |(guess, _): (Primitive, f64)| if kind == Kind::Plane { guess } else { guess.refined(points) };
    ranked.into_iter().filter(move |each| each.1 <= worst).map(refined).filter(move |fit| fit.is_proper(size))
}
