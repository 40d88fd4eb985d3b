//! Planes, and cones. A plane that is square to an axis needs its coordinate. A slanted one, or a cone, is a line in some view,
//! and needs two of these: its angle, an arc that it touches, and its corners. It gets those with the shortest numbers.

use super::reader::{Reader, Role, range_of};
use super::rounds::HALF_ROUND;
use super::size::*;
use crate::figure::*;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::*;
use std::collections::BTreeSet;

/// The plane in which a slope is a line. That of a cone has its axis for x, and the radius for y.
struct Profile {
    axes: [usize; 2],
    cone: Option<Round>,
}

/// A point of a slope's line, and which of its coordinates another face has fixed.
#[derive(Clone, Copy)]
struct Corner {
    at: Vec2,
    is_known: [bool; 2],
    /// Whether no blend has taken it away.
    is_real: bool,
}

impl Profile {
    fn flat(&self, point: Vec3) -> Vec2 {
        xy(point[self.axes[0]], self.cone.map_or(point[self.axes[1]], |cone| cone.distance(point)))
    }

    /// The point of it that is beside another. On a cone it is on the side of the second axis.
    fn lifted(&self, at: Vec2, beside: Vec3) -> Vec3 {
        let mut point = self.cone.map_or(beside, |cone| cone.center);
        point[self.axes[0]] = at.x;
        point[self.axes[1]] = at.y + self.cone.map_or(0.0, |cone| cone.center[self.axes[1]]);
        point
    }
}

/// What it takes to read a number.
fn effort(number: f64) -> f64 {
    1.0 + figures(number).split_once('.').map_or(0.0, |(_, decimals)| decimals.len() as f64)
}

impl Reader<'_> {
    /// How many arcs with centres of their own a face runs into.
    fn touched_arcs(&self, face: usize) -> usize {
        let arcs = self.tangents(face).filter(|&other| matches!(self.roles[other], Role::Centred | Role::CopyOf(_)));
        let feet = arcs.filter_map(|other| self.round(other)).map(|round| across(round.center, round.axis));
        BTreeSet::from_iter(feet.map(|foot| [foot.x, foot.y, foot.z].map(shown))).len()
    }

    pub fn read_levels(&mut self) {
        for (face, (axis, value)) in
            Vec::from_iter(self.open().into_iter().filter_map(|face| Some((face, self.level(face)?))))
        {
            self.roles[face] = Role::Sized;
            let is_fixed = self.tangents(face).any(|other| {
                self.roles[other] == Role::Centred
                    && self.cylinder(other).is_some_and(|own| self.sweep(&[other], &own) < HALF_ROUND)
            });
            if !is_fixed || is_same(value, self.bounds.min[axis]) {
                let feature = self.feature(&[face], Sight::Any);
                self.sizes.push(Size::new(Form::Place { axis, value, through: None }, Vec::new(), feature));
            }
        }
    }

    fn corners(&self, faces: &[usize], profile: &Profile, (start, along): (Vec2, Vec2)) -> Vec<Corner> {
        // The tip of a cone is on no edge that has a length.
        let vertices =
            faces.iter().flat_map(|&face| self.shape.faces()[face].coedges()).map(|used| used.ends()[0].point());
        let border = faces.iter().flat_map(|&face| self.survey.rim(face)).chain(vertices);
        let ends = range_of(border.map(|point| (profile.flat(point) - start).dot(along)));
        let near = Vec::from_iter(faces.iter().flat_map(|&face| self.beside(face)));
        let beyond = near.iter().filter(|&&face| self.roles[face] == Role::Blend).flat_map(|&face| self.beside(face));
        let mut corners =
            Vec::from_iter(ends.map(|end| Corner { at: start + along * end, is_known: [false; 2], is_real: true }));
        for other in near.iter().copied().chain(beyond) {
            let bore = self.cylinder(other).filter(|own| profile.cone.is_some_and(|cone| cone.is_coaxial(own)));
            let level = self.level(other).and_then(|(axis, value)| {
                let known =
                    profile.axes[..if profile.cone.is_some() { 1 } else { 2 }].iter().position(|&own| own == axis);
                Some((known?, value))
            });
            if let Some((known, value)) = level.or(bore.map(|bore| (1, bore.radius))) {
                let reach = (value - start[known]) / along[known];
                match corners.iter_mut().find(|corner| corner.at.distance(start + along * reach) < SHOWN) {
                    Some(corner) => corner.is_known[known] = true,
                    None if (reach - lerp(ends, 0.5)).abs() < 1.5 * (ends[1] - ends[0]) => corners.push(Corner {
                        at: start + along * reach,
                        is_known: [known == 0, known == 1],
                        is_real: false,
                    }),
                    None => {}
                }
            }
        }
        corners.iter_mut().for_each(|corner| corner.is_known[1] |= profile.cone.is_some() && corner.at.y < SHOWN);
        corners
    }

    fn corner_effort(&self, corner: &Corner, profile: &Profile) -> f64 {
        let one = |at: usize| match profile.cone {
            _ if corner.is_known[at] => 0.0,
            Some(_) if at == 1 => effort(2.0 * corner.at.y),
            _ => {
                let (axis, value) = (profile.axes[at], corner.at[at]);
                let is_placed =
                    self.sizes.iter().filter_map(Size::place).any(|own| own.0 == axis && is_same(own.1, value));
                if is_placed {
                    0.1
                } else {
                    [self.bounds.min, self.bounds.center(), self.bounds.max]
                        .map(|from| effort(value - from[axis]))
                        .into_iter()
                        .fold(f64::MAX, f64::min)
                }
            }
        };
        one(0) + one(1) + if corner.is_real { 0.0 } else { 0.2 }
    }

    fn ask_for_corner(&mut self, corner: &Corner, profile: &Profile, feature: &Feature) {
        let point = profile.lifted(corner.at, feature.sites[0].point);
        for at in (0..2).filter(|&at| !corner.is_known[at]) {
            let Some(cone) = profile.cone.filter(|_| at == 1) else {
                self.place(profile.axes[at], point, None, feature);
                continue;
            };
            let circle = Round { center: cone.center + cone.axis * cone.height(point), radius: corner.at.y, ..cone };
            let from_end = corner.is_real && !self.is_on_spindle(&cone);
            let mut feature = self.circle_feature(&feature.faces, circle, from_end);
            feature.sites.retain(|site| corner.is_real || !site.is_spare);
            feature.zone = Bounds::of([point, circle.center * 2.0 - point]);
            self.centred.push(Size::new(Form::Diameter, vec![format!("⌀{}", figures(2.0 * circle.radius))], feature));
        }
    }

    fn read_slope(&mut self, faces: &[usize], profile: &Profile, feature: Feature) {
        let (point, out) = self.survey.middle(faces[0]);
        let start = profile.flat(point);
        let along = left(way(start, profile.flat(point + out * SHOWN)));
        let mut corners = self.corners(faces, profile, (start, along));
        corners.sort_by_cached_key(|corner| (10.0 * self.corner_effort(corner, profile)) as i64);
        let (needed, centred) = (2usize.saturating_sub(self.touched_arcs(faces[0])), self.centred.len());
        let is_angled =
            needed > 0 && effort(heading(along).to_degrees()) - 0.5 < self.corner_effort(&corners[needed - 1], profile);
        for corner in &corners[..needed - usize::from(is_angled)] {
            self.ask_for_corner(corner, profile, &feature);
        }
        if is_angled {
            let [apex, toward] = [corners[0].at, start].map(|at| profile.lifted(at, point));
            self.angle(apex, toward - apex, &feature);
        }
        // A cone that has no circle of its own still needs its axis.
        if let Some(cone) = profile.cone.filter(|_| self.centred.len() == centred) {
            other_axes(profile.axes[0])
                .into_iter()
                .for_each(|axis| self.place(axis, cone.center, Some(cone.axis), &feature));
        }
        self.settle(faces, Role::Sized);
    }

    pub fn read_slopes(&mut self) {
        for (round, faces) in self.whole_rounds() {
            if let (Surface::Cone { .. }, Some(axis)) = (self.survey.surface(faces[0]), axis_of(round.axis)) {
                let (mut feature, side) =
                    (self.circle_feature(&faces, round, false), other_axes(axis)[usize::from(axis < 2)]);
                feature.round = None;
                feature.sites.retain(|site| !site.is_spare);
                self.read_slope(&faces, &Profile { axes: [axis, side], cone: Some(round) }, feature);
            }
        }
        let mut planes = std::collections::BTreeMap::<_, Vec<usize>>::new();
        for (face, normal) in self.open().into_iter().filter_map(|face| Some((face, self.survey.normal(face)?))) {
            if let Some(edge_on) = (0..3).find(|&axis| is_square(normal, along_axis(axis))) {
                let key = [normal.x * 10.0, normal.y * 10.0, normal.z * 10.0, normal.dot(self.survey.middle(face).0)];
                planes.entry((edge_on, key.map(shown))).or_default().push(face);
            }
        }
        for ((edge_on, _), faces) in planes {
            let feature = self.feature(&faces, Sight::Along(along_axis(edge_on)));
            self.read_slope(&faces, &Profile { axes: other_axes(edge_on), cone: None }, feature);
        }
    }
}
