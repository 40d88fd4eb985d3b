//! Fillets and chamfers. The faces that they join fix them, so each needs only its size.

use super::reader::{Reader, Role, range_of};
use super::size::*;
use crate::figure::figures;
use kernel_adapter::geometry::{Curve, Surface};
use kernel_adapter::numeric::sets::Sets;
use kernel_adapter::numeric::*;
use kernel_adapter::{Convexity, Face};

/// A longer leg than this share of the part's diagonal is that of a slope, and no chamfer.
const WIDEST_CHAMFER: f64 = 0.12;
/// The two sides of a fillet turn by at least this many radians, and by that much less than half a turn.
const LEAST_TURN: f64 = 0.02;

/// The radius of the ball that has rolled along a spline face, if the curves across that are all arcs of it.
fn rolling_radius(face: &Face) -> Option<f64> {
    let radius = |across: usize, station: f64, shares: [f64; 3]| {
        let uv = |share: f64| if across == 0 { face.rect().at(share, station) } else { face.rect().at(station, share) };
        let [a, b, c] = shares.map(|share| face.surface().point(uv(share)));
        if let Curve::Circle { radius, .. } = Curve::circle_through(a, b, c)? { Some(radius) } else { None }
    };
    let even = |across: usize| {
        let tries =
            [(0.17, [0.1, 0.5, 0.9]), (0.43, [0.1, 0.3, 0.6]), (0.58, [0.4, 0.7, 0.9]), (0.81, [0.1, 0.5, 0.9])];
        let [least, most] = range_of(tries.map(|(at, shares)| radius(across, at, shares).unwrap_or(f64::MAX)));
        (most - least < SHOWN && most < f64::MAX).then_some((least + most) / 2.0)
    };
    [0, 1].into_iter().filter_map(even).reduce(f64::min)
}

impl Reader<'_> {
    /// Whether a round face runs smoothly into a flatter one on each side.
    fn is_between_tangents(&self, face: usize, round: &Round) -> bool {
        let surface = self.survey.surface(face);
        let mut sides = Vec::new();
        for (other, link) in self.links(face).filter(|link| link.1.convexity == Convexity::Smooth) {
            let ((point, tangent), same_kind) = (self.midway(link), std::mem::discriminant(surface));
            let (radial, out) = (unit(across(point - round.center, round.axis)), self.outward(face, point));
            let is_round_axis = tangent.dot(round.axis.cross(radial)).abs() > 0.5;
            let is_torus = matches!(surface, Surface::Torus { .. });
            let is_as_tight = std::mem::discriminant(self.survey.surface(other)) == same_kind
                && self.round(other).is_some_and(|own| own.radius < round.radius + SHOWN);
            let side = if is_torus { Vec3::new(out.dot(radial), out.dot(round.axis), 0.0) } else { out };
            sides.extend((is_round_axis == is_torus && !is_as_tight).then_some(side));
        }
        sides.iter().any(|side| (LEAST_TURN..PI - LEAST_TURN).contains(&angle_between(*side, sides[0])))
    }

    fn fillet_radius(&self, face: usize) -> Option<f64> {
        match (self.survey.surface(face), self.round(face)) {
            (Surface::Freeform(_), _) if self.tangents(face).count() > 1 => rolling_radius(&self.shape.faces()[face]),
            (Surface::Sphere { .. }, _) | (_, None) => None,
            (Surface::Cylinder { .. }, Some(round)) if self.sweep(&[face], &round) > PI => None,
            (_, Some(round)) if !self.is_between_tangents(face, &round) => None,
            // A drafted corner was drawn at one of its ends.
            (Surface::Cone { .. }, Some(round)) => range_of(self.survey.rim(face).map(|point| round.distance(point)))
                .into_iter()
                .filter(|&radius| radius > SHOWN)
                .min_by_key(|&radius| figures(radius).len()),
            (_, Some(round)) => Some(round.radius),
        }
    }

    /// A run of blends, to be seen in its profile if that can be.
    fn blend_feature(&self, faces: &[usize], profile: impl Fn(usize) -> Vec<Site>) -> Feature {
        let mut feature = self.model.feature(faces, Sight::Any);
        feature.sites.iter_mut().for_each(|site| site.is_spare = true);
        feature.sites.splice(..0, faces.iter().take(8).flat_map(|&face| profile(face)));
        feature
    }

    /// The runs of faces that have the same key.
    fn runs<K: PartialEq>(&self, keys: &[Option<K>]) -> Vec<Vec<usize>> {
        let mut runs = Sets::new(keys.len());
        for face in (0..keys.len()).filter(|&face| keys[face].is_some()) {
            self.tangents(face).filter(|&other| keys[other] == keys[face]).for_each(|other| runs.join(face, other));
        }
        runs.groups().into_iter().filter(|run| keys[run[0]].is_some()).collect()
    }

    pub fn read_fillets(&mut self) {
        let all = Vec::from_iter(0..self.roles.len());
        let mut radii = map_all(&all, |&face| self.fillet_radius(face).filter(|_| self.roles[face] == Role::Open));
        for face in self.open() {
            // The ball at a corner.
            if let Surface::Sphere { radius, .. } = *self.survey.surface(face)
                && self.tangents(face).filter(|&other| radii[other].is_some_and(|own| is_same(own, radius))).count() > 1
            {
                radii[face] = Some(radius);
            }
        }
        for run in self.runs(&Vec::from_iter(radii.iter().map(|radius| radius.map(shown)))) {
            let radius = radii[run[0]].unwrap_or_default();
            let profile = |face: usize| match (self.survey.surface(face), self.round(face)) {
                (Surface::Torus { .. }, Some(round)) => self.model.outline_sites(&[face], &round),
                (Surface::Cylinder { .. }, Some(round)) => self.model.feature(&[face], Sight::Along(round.axis)).sites,
                _ => Vec::new(),
            };
            let round = self.cylinder(run[0]).filter(|_| run.len() == 1);
            self.note(format!("R{}", figures(radius)), Feature { round, ..self.blend_feature(&run, profile) });
            self.settle(&run, Role::Blend);
        }
    }

    /// The legs of a plane or a cone that cuts off a square corner, the longer first, and the way in which it runs.
    fn chamfer_legs(&self, face: usize) -> Option<([f64; 2], Vec3)> {
        let is_plain = |face: usize| self.level(face).is_some() || self.cylinder(face).is_some();
        if is_plain(face) || !matches!(self.survey.surface(face), Surface::Plane(_) | Surface::Cone { .. }) {
            return None;
        }
        let is_even =
            |edge: usize| match self.shape.edges()[edge].path().recognize(SHOWN).as_ref().map(|path| path.curve()) {
                Some(Curve::Circle { .. }) => self.round(face).is_some(),
                curve => curve.is_some_and(Curve::is_line),
            };
        let sharp = self.links(face).filter(|link| link.1.convexity != Convexity::Smooth && is_even(link.1.edge));
        let legs = |(first, link): (usize, &_)| {
            let (from, way) = self.midway(link);
            let (own, up) = (self.outward(face, from), self.outward(first, from));
            sharp.clone().filter(|other| other.0 != first && is_plain(first)).find_map(|(second, link)| {
                let path = self.shape.edges()[link.edge].path();
                let to = path.curve().point(path.nearest(from).0);
                let (side, gap) = (self.outward(second, to), to - from);
                let is_corner = is_square(up, side) && is_square(side, way) && gap.dot(way).abs() < SHOWN;
                let is_cut_off = own.dot(up) > SQUARE && own.dot(side) > SQUARE && gap.magnitude() > SHOWN;
                let [short, long] = range_of([gap.dot(up).abs(), gap.dot(side).abs()]);
                (is_corner && is_cut_off && long < WIDEST_CHAMFER * self.bounds.diagonal())
                    .then_some(([long, short], way))
            })
        };
        sharp.clone().find_map(legs)
    }

    pub fn read_chamfers(&mut self) {
        let all = Vec::from_iter(0..self.roles.len());
        let legs = map_all(&all, |&face| (self.roles[face] == Role::Open).then(|| self.chamfer_legs(face))?);
        let words = |([long, short], _): ([f64; 2], Vec3)| match is_same(long, short) {
            true => format!("{} × 45°", figures(long)),
            false => format!("CHAMFER {} × {}", figures(long), figures(short)),
        };
        let words = Vec::from_iter(legs.iter().map(|legs| legs.map(words)));
        for run in self.runs(&words) {
            let profile = |face: usize| match (self.round(face), legs[face]) {
                (Some(round), _) => self.model.outline_sites(&[face], &round),
                (None, legs) => self.model.feature(&[face], legs.map_or(Sight::Any, |legs| Sight::Along(legs.1))).sites,
            };
            self.note(words[run[0]].clone().unwrap_or_default(), self.blend_feature(&run, profile));
            self.settle(&run, Role::Blend);
        }
        // What closes the corner between three.
        for face in self.open() {
            if self.survey.normal(face).is_some() && self.beside(face).map(|other| legs[other].is_some()).eq([true; 3])
            {
                self.roles[face] = Role::Blend;
            }
        }
    }
}
