//! A blend's cross-section, and how one is found from another that is near.
//!
//! ```text
//!      ────────●┄┄┄┄┄┐ edge       A ball of one radius finds its own way: its centre runs where the two offset
//!        left  │ ╲   ┆            surfaces meet. A chamfer, and a radius that varies, are measured from the edge,
//!       centre ○─────●            so the edge guides them: each section is in one of its normal planes.
//!              right │
//! ```

use super::profile::Profile;
use super::support::{Support, Touch};
use crate::geometry::{Curve, Path};
use crate::numeric::tolerance::{LINEAR, SMALLEST, fuzz};
use crate::numeric::*;
use crate::ops::local::{Guide, settle};

/// Keeps the first guess finite where the faces almost fold back on each other.
const NEARLY_FOLDED: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct Section {
    /// The parameter of the guide, if there is one.
    pub t: f64,
    /// A point of its plane, which is on the guide or else the centre, and the plane's normal along the chain.
    pub anchor: Vec3,
    pub heading: Vec3,
    /// The ball's.
    pub center: Option<Vec3>,
    /// On the left face and on the right.
    pub touches: [Touch; 2],
}

/// The shorter arc between two points of a ball.
pub fn arc(center: Vec3, from: Vec3, to: Vec3) -> Path {
    let frame = Frame::with_x(center, unit((from - center).cross(to - center)), from - center);
    Path::new(Curve::Circle { frame, radius: from.distance(center) }, [0.0, angle_between(from - center, to - center)])
}

impl Section {
    /// That of a ball which finds its own way.
    pub fn of_ball(center: Vec3, touches: [Touch; 2], convex: bool) -> Self {
        let heading = unit(touches[0].normal.cross(touches[1].normal)) * sign(convex);
        Self { t: 0.0, anchor: center, heading, center: Some(center), touches }
    }

    pub fn contacts(&self) -> [Vec3; 2] {
        self.touches.map(|touch| touch.point)
    }

    pub fn width(&self) -> f64 {
        self.touches[0].point.distance(self.touches[1].point)
    }

    /// The angle between the normals at its contacts.
    pub fn turn(&self) -> f64 {
        angle_between(self.touches[0].normal, self.touches[1].normal)
    }

    /// Whether the blend has tapered to a point.
    pub fn is_pinch(&self) -> bool {
        self.width() == 0.0
    }

    /// The same, as a chain that runs the other way has it.
    pub fn flipped(self) -> Self {
        Self { heading: -self.heading, touches: [self.touches[1], self.touches[0]], ..self }
    }

    /// A pinch with the heading at which an arc from another section arrives. Its own faces cannot tell that.
    pub fn seen_from(self, other: &Self) -> Self {
        let chord = unit(self.anchor - other.anchor);
        Self { heading: chord * (2.0 * chord.dot(other.heading)) - other.heading, ..self }
    }

    /// How far the farther contact is from its place in another section.
    pub fn distance(&self, other: &Self) -> f64 {
        (0..2).map(|side| self.touches[side].point.distance(other.touches[side].point)).fold(0.0, f64::max)
    }

    /// From the left contact to the right.
    pub fn path(&self) -> Path {
        let [from, to] = self.contacts();
        self.center
            .filter(|_| self.width() > SMALLEST)
            .map_or_else(|| Path::between(from, to), |center| arc(center, from, to))
    }

    /// The same as a rational Bézier curve.
    pub fn row(&self) -> Vec<Vec4> {
        let [from, to] = self.contacts();
        let middle = self.center.map(|center| {
            let weight = (angle_between(from - center, to - center) / 2.0).cos();
            (center * weight + ((from + to) / 2.0 - center) / weight).extend(weight)
        });
        [Some(from.extend(1.0)), middle, Some(to.extend(1.0))].into_iter().flatten().collect()
    }

    /// About the length of the centre's way to another section.
    pub fn span(&self, other: &Self) -> f64 {
        self.anchor.distance(other.anchor) * (1.0 + self.heading.distance2(other.heading) / 16.0)
    }

    /// The cubic from its centre to another's: the point a share of the way, and the direction there.
    pub fn cubic(&self, other: &Self, s: f64) -> (Vec3, Vec3) {
        let chord = other.anchor - self.anchor;
        let length = self.span(other).copysign(chord.dot(self.heading));
        let (lead, trail) = (self.heading * length - chord, other.heading * length - chord);
        let point = self.anchor + chord * s + (lead * (1.0 - s) - trail * s) * (s * (1.0 - s));
        (point, unit(chord + lead * ((1.0 - s) * (1.0 - 3.0 * s)) - trail * (s * (2.0 - 3.0 * s))))
    }
}

/// The centre of a ball that is `lift` outside each of some supports, and in a plane if one is given. `touches` come as
/// guesses, and leave as the contacts.
pub fn ball(
    supports: &[Support],
    touches: &mut [Touch],
    lift: f64,
    guess: Vec3,
    plane: Option<(Vec3, Vec3)>,
) -> Option<Vec3> {
    let (center, miss) = settle(guess, |center| {
        let touch = |(support, touch): (&Support, &mut Touch)| {
            *touch = support.touch(center, lift, touch.uv);
            (touch.height, touch.normal)
        };
        let in_plane = plane.map(|(on, along)| ((center - on).dot(along), along));
        supports.iter().zip(touches.iter_mut()).map(touch).chain(in_plane).collect::<smallvec::SmallVec<[_; 4]>>()
    });
    (miss <= fuzz(center) && touches.iter().all(|touch| touch.has_room)).then_some(center)
}

/// The pair of faces that a stretch of blend rests on, with its size there.
#[derive(Clone)]
pub struct Seat {
    pub supports: [Support; 2],
    pub profile: Profile,
    pub convex: bool,
    pub guide: Option<Guide>,
    /// The third face of a full round.
    pub far: Option<Support>,
}

impl Seat {
    /// How far outside the faces the centre of a ball is.
    pub fn lift(&self, radius: f64) -> f64 {
        radius * sign(!self.convex)
    }

    /// The section in the plane through a point of the edge that is square to it, from the tangent planes there.
    pub fn start(&self, t: f64, (on, along): (Vec3, Vec3), feet: [Touch; 2]) -> Option<Section> {
        let ([a, b], radius) = (feet.map(|foot| foot.normal), self.profile.radius(on));
        let center = radius.map(|radius| on + (a + b) * (self.lift(radius) / (1.0 + a.dot(b)).max(NEARLY_FOLDED)));
        let touches =
            [0, 1].map(|side| Touch { point: on + feet[side].normal.cross(along) * sign(side == 0), ..feet[side] });
        let found = self.solve(t, (on, along), &Section { t, anchor: on, heading: along, center, touches })?;
        // A ball that has come out on the far side of a curved face touches it back to front.
        let is_near = (0..2).all(|side| found.touches[side].normal.dot(feet[side].normal) > -0.5);
        (is_near && found.heading.dot(along) > 0.0).then_some(found)
    }

    /// The section in a plane, from one that is near.
    pub fn solve(&self, t: f64, (on, along): (Vec3, Vec3), near: &Section) -> Option<Section> {
        let mut touches = near.touches;
        let Some((radius, center)) = self.profile.radius(on).zip(near.center) else {
            let touches = self.chord((on, along), near)?;
            return Some(Section { t, anchor: on, heading: along, center: None, touches });
        };
        let mut center = center + (on - near.anchor);
        let mut roll = |radius: f64| {
            center = ball(&self.supports, &mut touches, self.lift(radius), center, Some((on, along)))?;
            Some(center)
        };
        let center = self
            .far
            .as_ref()
            .map_or_else(|| Some(radius), |far| self.filling(far, radius, &mut roll))
            .and_then(roll)?;
        Some(match self.guide {
            Some(_) => Section { t, anchor: on, heading: along, center: Some(center), touches },
            None => Section::of_ball(center, touches, self.convex),
        })
    }

    /// The radius at which the ball also touches a third face, by the secant method. `roll` gives its centre.
    fn filling(&self, far: &Support, guess: f64, roll: &mut impl FnMut(f64) -> Option<Vec3>) -> Option<f64> {
        let uv = far.foot(roll(guess)?).uv;
        let mut gap = |radius: f64| Some((radius, far.touch(roll(radius)?, self.lift(radius), uv).height));
        let (mut before, mut last) = (gap(0.9 * guess)?, gap(guess)?);
        for _ in 0..20 {
            if last.1.abs() < LINEAR * 1e-4 {
                return Some(last.0).filter(|&radius| radius > SMALLEST);
            }
            (before, last) = (last, gap(last.0 - last.1 * (last.0 - before.0) / (last.1 - before.1))?);
        }
        None
    }

    /// The contacts of a chamfer.
    fn chord(&self, (on, along): (Vec3, Vec3), near: &Section) -> Option<[Touch; 2]> {
        let way = |side: usize| unit(across(near.touches[side].point - near.anchor, along));
        let contact = |side: usize, reach: f64, third: &dyn Fn(Vec3) -> (f64, Vec3)| {
            let mut touch = near.touches[side];
            let (point, miss) = settle(on + way(side) * reach, |point| {
                touch = self.supports[side].touch(point, 0.0, touch.uv);
                [(touch.height, touch.normal), ((point - on).dot(along), along), third(point)]
            });
            (miss <= fuzz(on) && touch.has_room && (point - on).dot(way(side)) > 0.0).then_some(touch)
        };
        let at = |side: usize, distance: f64| {
            contact(side, distance, &|point| (point.distance(on) - distance, unit(point - on)))
        };
        match self.profile {
            Profile::Angled { side, distance, angle } => {
                let first = at(side, distance)?;
                let back = unit(on - first.point);
                let ray = back * angle.cos() + unit(across(way(1 - side), back)) * angle.sin();
                let square = ray.cross(along);
                let mut touches =
                    [first, contact(1 - side, distance, &|point| ((point - first.point).dot(square), square))?];
                touches.rotate_left(side);
                Some(touches)
            }
            Profile::Flat([left, right]) => Some([at(0, left)?, at(1, right)?]),
            _ => None,
        }
    }

    /// The section a share of the way from one to another.
    pub fn between(&self, a: &Section, b: &Section, share: f64) -> Option<Section> {
        if share == 0.0 || share == 1.0 {
            return Some(if share == 0.0 { *a } else { *b });
        }
        let (t, near) = (lerp([a.t, b.t], share), if b.is_pinch() || (share < 0.5 && !a.is_pinch()) { a } else { b });
        if let Some(guide) = &self.guide {
            return self.solve(t, guide.at(t), near);
        } else if !a.is_pinch() && !b.is_pinch() {
            return self.solve(t, a.cubic(b, share), near);
        }
        // Next to a pinch the faces hardly tell the centre's way from any beside it, so the cubic stands.
        let ((mut center, _), mut touches) = (a.cubic(b, share), near.touches);
        for _ in 0..3 {
            touches =
                [0, 1].map(|side| self.supports[side].touch(center, self.lift(self.profile.size()), touches[side].uv));
            center -= unit(touches[0].normal + touches[1].normal) * ((touches[0].height + touches[1].height) / 2.0);
        }
        Some(Section::of_ball(center, touches, self.convex))
    }
}
