//! How a part is laid on the sheet, and what only a turned part has.

use super::reader::{Reader, Role, range_of, round_of};
use super::size::*;
use crate::figure::figures;
use kernel_adapter::Shape;
use kernel_adapter::numeric::*;
use kernel_adapter::query::features::Survey;

/// A part is turned if a lathe can make this share of its surface, and its outermost face.
const TURNED_SHARE: f64 = 0.6;
/// It is likely to be drawn in section if its bores have this share of the area of its outside.
const BORED_SHARE: f64 = 0.08;
/// A part is drawn square to its own faces, and not to X, Y and Z, if that makes this many times as much of it square.
const SQUARER: f64 = 2.0;
/// This many of the largest faces are tried for an axis.
const TRIED: usize = 8;

/// The area of each face, with its normal if it is plane and its axis if it is round.
type Facts = Vec<(usize, f64, Option<Vec3>, Option<Round>)>;

/// How a part stands.
pub struct Pose {
    /// The part's axes that become X, Y and Z.
    pub frame: Frame,
    /// That of a turned part, where that is now.
    pub spindle: Option<Round>,
}

fn spindle(survey: &Survey, facts: &Facts) -> Option<Round> {
    let whole: f64 = facts.iter().map(|fact| fact.1).sum();
    let is_turned = |axis: &Round| {
        let is_about = |round: Round| {
            if round.axis.is_zero() { axis.distance(round.center) < SHOWN } else { axis.is_coaxial(&round) }
        };
        let is_own = |fact: &&(_, _, Option<Vec3>, Option<Round>)| {
            fact.2.is_some_and(|normal| is_parallel(normal, axis.axis)) || fact.3.is_some_and(is_about)
        };
        let reach = |face: usize| {
            range_of(survey.rim(face).chain([survey.middle(face).0]).map(|point| axis.distance(point)))[1]
        };
        let outermost = |round: bool| {
            facts
                .iter()
                .filter(|fact| !round || fact.3.is_some_and(is_about))
                .map(|fact| reach(fact.0))
                .fold(0.0, f64::max)
        };
        facts.iter().filter(is_own).map(|fact| fact.1).sum::<f64>() > TURNED_SHARE * whole
            && outermost(true) > outermost(false) - SHOWN
            && facts.iter().filter(|fact| fact.2.is_some() && !is_own(fact)).all(|fact| fact.1 < whole / 20.0)
    };
    facts.iter().filter_map(|fact| fact.3).filter(|round| !round.axis.is_zero()).take(TRIED).find(is_turned)
}

/// With the spindle along X. A keyway or a cross hole faces the viewer, or else lies in the section.
fn on_lathe(survey: &Survey, facts: &Facts, spindle: Round) -> Frame {
    let area = |is_hollow: bool| {
        let coaxial = facts.iter().filter(|fact| fact.3.is_some_and(|own| spindle.is_coaxial(&own)));
        coaxial.filter(|fact| survey.is_hollow(fact.0) == is_hollow).map(|fact| fact.1).sum::<f64>()
    };
    let outward = |fact: &(usize, f64, Option<Vec3>, Option<Round>)| {
        let (way, aside) = (
            fact.2.or(fact.3.map(|round| round.axis))?,
            across(survey.middle(fact.0).0 - spindle.center, spindle.axis),
        );
        let is_radial = !way.is_zero() && is_square(way, spindle.axis) && way.dot(unit(aside)).abs() > 0.8;
        is_radial.then(|| way * way.dot(aside).signum())
    };
    let off_axis = |fact: &(_, _, _, Option<Round>)| {
        let round = fact.3.filter(|round| axis_of(spindle.axis).is_none() && !spindle.is_coaxial(round))?;
        Some(unit(across(round.center - spindle.center, spindle.axis))).filter(|way| !way.is_zero())
    };
    let usual = Frame::new(Vec3::zero(), spindle.axis);
    let plain =
        [Vec3::unit_z(), Vec3::unit_x()].into_iter().find(|&way| is_square(way, spindle.axis)).unwrap_or(usual.x);
    let up = match facts.iter().find_map(outward) {
        Some(way) if area(true) < BORED_SHARE * area(false) => way.cross(spindle.axis),
        Some(way) => way,
        None => facts.iter().find_map(off_axis).unwrap_or(plain),
    };
    Frame::with_x(Vec3::zero(), up, spindle.axis)
}

/// Square to its largest plane, and to the largest face that is square to that.
fn squared(facts: &Facts) -> Option<Frame> {
    let ways =
        Vec::from_iter(facts.iter().filter_map(|fact| Some((fact.1, fact.2.or(fact.3.map(|round| round.axis))?))));
    let z = facts.iter().find_map(|fact| fact.2)?;
    let x = ways.iter().find(|way| !way.1.is_zero() && is_square(way.1, z)).map_or(Frame::new(z, z).x, |way| way.1);
    let frame = Frame::with_x(Vec3::zero(), z * sign(z.z >= 0.0), x * sign(x.x >= 0.0));
    let square = |turn: &dyn Fn(Vec3) -> Vec3| {
        ways.iter().filter(|way| axis_of(turn(way.1)).is_some()).map(|way| way.0).sum::<f64>()
    };
    (square(&|way| frame.local_vector(way)) > SQUARER * square(&|way| way)).then_some(frame)
}

impl Default for Pose {
    fn default() -> Self {
        Self { frame: Frame::with_x(Vec3::zero(), Vec3::unit_z(), Vec3::unit_x()), spindle: None }
    }
}

impl Pose {
    /// Unless it `may_turn`, it stays as it is.
    pub fn of(shape: &Shape, may_turn: bool) -> Self {
        let (survey, world) = (Survey::new(shape), Self::default().frame);
        let fact = |(at, face): (usize, &kernel_adapter::Face)| {
            (at, face.area(), survey.normal(at), round_of(survey.surface(at)))
        };
        let mut facts: Facts = shape.faces().iter().enumerate().map(fact).collect();
        facts.sort_by_key(|fact| -shown(fact.1));
        let spindle = spindle(&survey, &facts);
        let frame = spindle
            .map(|own| on_lathe(&survey, &facts, own))
            .or_else(|| squared(&facts))
            .filter(|_| may_turn)
            .unwrap_or(world);
        let moved = |own: Round| {
            Some(Round {
                center: frame.local(own.center),
                axis: along_axis(axis_of(frame.local_vector(own.axis))?),
                ..own
            })
        };
        Self { spindle: spindle.and_then(moved), frame }
    }
}

impl Reader<'_> {
    /// A groove for a key, from its floor: the floor and its walls, its width and its depth.
    fn keyway(&self, floor: usize, spindle: &Round) -> Option<(Vec<usize>, [f64; 2])> {
        let up = self.survey.normal(floor).filter(|&up| axis_of(up).is_some() && is_square(up, spindle.axis))?;
        let (side, height) = (up.cross(spindle.axis), (self.survey.middle(floor).0 - spindle.center).dot(up));
        let is_side = |face: &usize| self.survey.normal(*face).is_some_and(|normal| is_parallel(normal, side));
        let sides = Vec::from_iter(self.beside(floor).filter(is_side));
        let inward = |&face: &usize| (spindle.center - self.survey.middle(face).0).dot(self.survey.middle(face).1);
        let [half, most] = range_of(sides.iter().map(inward));
        let is_end = |face: &usize| {
            self.cylinder(*face).is_some_and(|own| is_parallel(own.axis, up) && is_same(own.radius, half))
        };
        let seats = sides.iter().flat_map(|&face| self.beside(face)).filter_map(|face| self.cylinder(face));
        let seat = seats.filter(|own| spindle.is_coaxial(own)).map(|own| own.radius).reduce(f64::max)?;
        let faces = [floor].into_iter().chain(sides.iter().copied()).chain(self.beside(floor).filter(is_end));
        (sides.len() > 1 && half > 0.0 && is_same(half, most) && height > 0.0)
            .then(|| (faces.collect(), [2.0 * half, seat - height]))
    }

    pub fn read_keyways(&mut self) {
        let Some((spindle, axis)) = self.spindle.and_then(|own| Some((own, axis_of(own.axis)?))) else { return };
        for floor in self.open() {
            let Some((faces, [width, depth])) = self.keyway(floor, &spindle) else { continue };
            let up = self.survey.middle(floor).1;
            let mut feature = Feature { faces: faces.clone(), ..self.feature(&[floor], Sight::Along(up)) };
            for (face, end) in Vec::from_iter(faces.iter().filter_map(|&face| Some((face, self.cylinder(face)?)))) {
                let outward = (self.survey.middle(face).0 - end.center).dot(spindle.axis).signum();
                let ending = Feature { faces: vec![face], ..feature.clone() };
                self.place(axis, end.center + spindle.axis * (outward * end.radius), None, &ending);
            }
            let walls = faces[1..]
                .iter()
                .flat_map(|&face| self.model.feature(&[face], Sight::Along(up)).sites.into_iter().take(1));
            feature.sites = walls.collect();
            self.note(format!("KEYWAY {} WIDE, {} DEEP", figures(width), figures(depth)), feature);
            self.settle(&faces, Role::Sized);
        }
    }
}
