//! Mirror planes and axes of turning.
//!
//! Each passes through the centroid. They are sought along the principal axes; and where those are not settled, as for a cube
//! or a flange, all round the one that is and among the commonest normals. A guess is then made exact by aligning the image of
//! the surface with the surface.

use crate::compare::align::{Aligning, common_normals};
use crate::numbers::{Sorted, centroid, rms, sort_by_number, thinned};
use crate::skin::Skin;
use kernel_adapter::numeric::*;

/// Two principal axes are not settled if their variances are within this share.
pub const ROUND: f64 = 0.05;
const MOST_FOUND: usize = 16;
const HIGHEST_ORDER: usize = 120;
/// Directions are the same if the cosine between them is above this.
const SAME: f64 = 0.9995;

pub struct Mirror {
    pub point: Vec3,
    pub normal: Vec3,
    /// From the images of the samples to the surface.
    pub distances: Sorted,
}

pub struct Axis {
    pub point: Vec3,
    pub direction: Vec3,
    /// How many times it repeats in a turn. None if any turn will do.
    pub order: Option<usize>,
    pub distances: Sorted,
}

struct Search<'a> {
    skin: &'a Skin,
    points: Vec<Vec3>,
    few: Vec<Vec3>,
    tolerance: f64,
}

fn reflected(point: Vec3, (origin, normal): (Vec3, Vec3)) -> Vec3 {
    point - normal * (2.0 * (point - origin).dot(normal))
}

impl Search<'_> {
    fn distances(&self, image: impl Fn(usize, Vec3) -> Vec3 + Sync) -> Sorted {
        map_all(&Vec::from_iter(0..self.points.len()), |&at| self.skin.distance(image(at, self.points[at])))
            .into_iter()
            .collect()
    }

    fn mirror(&self, plane: (Vec3, Vec3)) -> Mirror {
        Mirror { point: plane.0, normal: plane.1, distances: self.distances(|_, point| reflected(point, plane)) }
    }

    /// The plane near one, whose image fits best.
    fn refined(&self, plane: (Vec3, Vec3)) -> Option<(Vec3, Vec3)> {
        let images = Vec::from_iter(self.few.iter().map(|&point| reflected(point, plane)));
        let how = Aligning {
            samples: images.len(),
            trim: 0.02,
            reach: 0.05 * self.skin.size() + self.tolerance,
            iterations: 12,
        };
        let motion = self.skin.attract(&images, Transform::identity(), how)?.motion;
        let pairs = || self.few.iter().zip(&images).map(|(&point, &image)| (point, motion.point(image)));
        let normal = unit(pairs().map(|(a, b)| (a - b) * (a - b).dot(plane.1)).sum());
        let middle = centroid(&Vec::from_iter(pairs().map(|(a, b)| (a + b) / 2.0)));
        (normal.dot(plane.1) > 0.9).then(|| (plane.0 + normal * (middle - plane.0).dot(normal), normal))
    }

    /// The normals round an axis at which a mirror fits better than at the next ones.
    fn dips(&self, frame: Frame) -> Vec<Vec3> {
        let normals = Vec::from_iter((0..180).map(|degrees| frame.radial(f64::from(degrees).to_radians()).0));
        let cost = |&normal: &Vec3| {
            rms(self.few.iter().map(|&point| self.skin.distance(reflected(point, (frame.origin, normal)))))
        };
        let costs = map_all(&normals, cost);
        let mut dips =
            Vec::from_iter((0..180).filter(|at| costs[*at] <= costs[(at + 1) % 180].min(costs[(at + 179) % 180])));
        sort_by_number(&mut dips, |&at| costs[at]);
        dips.into_iter().take(MOST_FOUND).map(|at| normals[at]).collect()
    }

    /// The highest order of an axis, if it has any. Each sample is turned by another multiple of the step.
    fn axis(&self, point: Vec3, direction: Vec3) -> Option<Axis> {
        let turned = |order: Option<usize>, at: usize, sample: Vec3| {
            let turns = order.map_or(0.618_034 * at as f64, |order| (1 + at % (order - 1)) as f64 / order as f64);
            Transform::rotation(point, direction, TAU * turns).map_or(sample, |turn| turn.point(sample))
        };
        // A few small holes must count, so nearly all samples have to fit.
        let holds = |order: &Option<usize>| {
            let is_off = |&(at, &sample): &(usize, &Vec3)| {
                self.skin.foot_within(turned(*order, at, sample), self.tolerance).is_none()
            };
            self.points.iter().enumerate().filter(is_off).nth(self.points.len() / 500).is_none()
        };
        let order = [None].into_iter().chain((2..=HIGHEST_ORDER).rev().map(Some)).find(holds)?;
        Some(Axis { point, direction, order, distances: self.distances(|at, sample| turned(order, at, sample)) })
    }
}

fn distinct(ways: impl IntoIterator<Item = Vec3>) -> Vec<Vec3> {
    ways.into_iter().map(unit).fold(Vec::new(), |mut all, way| {
        all.extend((!way.is_zero() && all.iter().all(|old: &Vec3| old.dot(way).abs() < SAME)).then_some(way));
        all
    })
}

impl Skin {
    /// The mirror planes that hold within a tolerance and the principal ones, the best first; and the axes that hold.
    pub fn symmetries(&self, samples: usize, tolerance: f64) -> (Vec<Mirror>, Vec<Axis>) {
        let (scattered, moments) = (self.scatter(samples), self.moments());
        let points = Vec::from_iter(scattered.iter().map(|sample| sample.point));
        let (search, center) =
            (Search { skin: self, few: thinned(&points, 300), points, tolerance }, moments.frame.origin);
        let (round, mut guesses) = (Vec::from_iter((0..3).filter(|&k| moments.is_round_about(k, ROUND))), Vec::new());
        if !round.is_empty() {
            let common = common_normals(&scattered, 3);
            guesses.extend(
                common
                    .iter()
                    .copied()
                    .chain(common.iter().flat_map(|&a| common.iter().flat_map(move |&b| [a + b, a - b]))),
            );
            let axes = if round.len() > 1 { vec![common[0]] } else { vec![moments.axes()[round[0]]] };
            guesses.extend(axes.into_iter().flat_map(|axis| search.dips(Frame::new(center, axis))));
        }
        let holds = |mirror: &Mirror| mirror.distances.quantile(0.95) <= tolerance;
        let mut found = Vec::new();
        for (at, normal) in distinct(moments.axes().into_iter().chain(guesses)).into_iter().enumerate() {
            let (plain, refined) =
                (search.mirror((center, normal)), search.refined((center, normal)).map(|plane| search.mirror(plane)));
            let better =
                refined.filter(|refined| holds(refined) && refined.distances.rms() < 0.9 * plain.distances.rms());
            found.extend(Some(better.unwrap_or(plain)).filter(|mirror| at < 3 || holds(mirror)));
        }
        sort_by_number(&mut found, |mirror| mirror.distances.quantile(0.95) + 1e-3 * mirror.distances.rms());
        let mut mirrors = Vec::<Mirror>::new();
        for mirror in found {
            let is_new =
                mirrors.len() < MOST_FOUND && mirrors.iter().all(|old| old.normal.dot(mirror.normal).abs() < SAME);
            mirrors.extend(is_new.then_some(mirror));
        }
        // Where two mirrors meet there is an axis.
        let normals = Vec::from_iter(mirrors.iter().filter(|mirror| holds(mirror)).map(|mirror| mirror.normal));
        let meetings =
            normals.iter().flat_map(|a| normals.iter().map(|b| a.cross(*b))).filter(|way| way.magnitude() > 0.1);
        let tried = distinct(moments.axes().into_iter().chain(meetings).chain(common_normals(&scattered, 3)));
        let mut axes =
            Vec::from_iter(map_all(&tried, |&direction| search.axis(center, direction)).into_iter().flatten());
        axes.sort_by_key(|axis| std::cmp::Reverse(axis.order.unwrap_or(usize::MAX)));
        axes.truncate(MOST_FOUND);
        (mirrors, axes)
    }
}
