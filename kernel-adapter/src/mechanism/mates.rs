//! The rigid motion that puts faces, axes and edges of one shape against those of others.
//!
//! Each mate is a few equations in the motion's six unknowns. Newton's method solves them from several turns of the shape, and
//! of the solutions the one that turns it least is taken. What the mates leave free stays as it is.

use super::newton;
use crate::geometry::{Curve, Surface};
use crate::numeric::arguments::{chosen, direction, finite, position};
use crate::numeric::error::{Error, Result};
use crate::numeric::tolerance::{NEAR, PARALLEL, ROUNDING, SMALLEST};
use crate::numeric::*;
use crate::topology::{Entity, Shape};
use nalgebra::DMatrix;

const MOST_MATES: usize = 32;
const MOST_STEPS: usize = 60;
/// In radians: no step turns the shape by more.
const LONGEST_TURN: f64 = 0.7;

/// What a mate or a joint goes by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// A point.
    Point(Vec3),
    /// A point of a line, and its direction.
    Axis(Vec3, Vec3),
    /// A point of a plane, and its normal, which points out of the material.
    Plane(Vec3, Vec3),
    /// The centre of a circle, and such a normal. It is an axis and a plane at once.
    Circle(Vec3, Vec3),
}

impl Datum {
    /// Its point, and its direction unless it is a point.
    pub fn parts(&self) -> (Vec3, Option<Vec3>) {
        match *self {
            Self::Point(point) => (point, None),
            Self::Axis(point, way) | Self::Plane(point, way) | Self::Circle(point, way) => (point, Some(way)),
        }
    }

    fn checked(&self) -> Result<(Vec3, Vec3)> {
        let (point, way) = self.parts();
        Ok((position("a point of a mate", point)?, direction("a direction of a mate", way.unwrap_or(Vec3::unit_z()))?))
    }

    fn has_side(&self) -> bool {
        matches!(self, Self::Plane(..) | Self::Circle(..))
    }

    fn has_axis(&self) -> bool {
        matches!(self, Self::Axis(..) | Self::Circle(..))
    }
}

impl Shape {
    /// What a plane or round face, a straight or round edge, or a vertex stands for in a mate.
    pub fn datum(&self, entity: Entity, index: usize) -> Result<Datum> {
        chosen(["face", "edge", "vertex"][entity as usize], &[index], self.count(entity))?;
        match entity {
            Entity::Vertex => Ok(Datum::Point(self.vertices()[index].point())),
            Entity::Face => match (&self.faces()[index], self.faces()[index].axis()) {
                (face, _) if let Some(normal) = face.normal() => Ok(Datum::Plane(face.center(), normal)),
                (face, Some((center, _))) if matches!(face.surface(), Surface::Sphere { .. }) => {
                    Ok(Datum::Point(center))
                }
                (_, Some((origin, along))) => Ok(Datum::Axis(origin, along)),
                (face, None) => Err(Error::argument("the face is neither plane nor round").at(face.middle().0)),
            },
            Entity::Edge => match (&self.edges()[index], self.edges()[index].path().curve()) {
                (edge, Curve::Circle { frame, .. }) if !edge.is_degenerate() => {
                    // The more squarely a face at it looks along its axis, the more say that has.
                    let point = edge.path().along(0.5).0;
                    let lean = |&face: &usize| self.faces()[face].normal_at(point).map(|normal| normal.dot(frame.z));
                    let lean = self.index().faces_at[index].iter().map(lean).sum::<Result<f64>>()?;
                    Ok(Datum::Circle(frame.origin, frame.z * sign(lean > -PARALLEL)))
                }
                (edge, curve) if curve.is_line() && !edge.is_degenerate() => {
                    Ok(Datum::Axis(edge.center(), unit(edge.path().along(0.5).1)))
                }
                (edge, _) => Err(Error::argument("the edge is neither straight nor a circle").at(edge.center())),
            },
        }
    }
}

/// One datum of the shape that moves, and the datum that it goes to.
///
/// Planes come to face each other, axes to be one line, and circles to do both. An axis or a point comes to lie in a plane.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mate {
    /// That of the shape that moves.
    pub mine: Datum,
    /// That which stays.
    pub theirs: Datum,
    /// The gap in front of a plane or a circle, or the distance between axes.
    pub offset: f64,
    /// A turn about their normal or axis, from the least turn that lines them up. With none, it is left to other mates.
    pub angle: Option<f64>,
    /// Whether it is turned end for end.
    pub flip: bool,
}

/// The ways in which mates still let a shape move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Freedom {
    /// The directions along which it can slide.
    pub slides: Vec<Vec3>,
    /// The directions of axes about which it can turn.
    pub turns: Vec<Vec3>,
}

/// An equation. What is `mine` moves with the shape.
#[derive(Clone, Copy)]
enum Row {
    /// The product of two directions.
    Lean { mine: Vec3, theirs: Vec3, wanted: f64 },
    /// How far my point is beyond theirs along a direction, which is mine or theirs.
    Gap { mine: Vec3, theirs: Vec3, along: Vec3, along_mine: bool, wanted: f64 },
    /// How far my point is from their axis.
    Apart { mine: Vec3, theirs: Frame, wanted: f64 },
}

/// The least turn about a point that takes one unit vector to another.
fn least_turn(pivot: Vec3, from: Vec3, to: Vec3) -> Transform {
    let is_along = from.cross(to).magnitude() < ROUNDING;
    let axis = if is_along { across(level_axis(to), to) } else { from.cross(to) };
    Transform::turning(pivot, unit(axis), angle_between(from, to))
}

impl Mate {
    /// With no offset, angle or flip.
    pub fn new(mine: Datum, theirs: Datum) -> Self {
        Self { mine, theirs, offset: 0.0, angle: None, flip: false }
    }

    /// Whether it lays a plane or a circle against another.
    pub fn is_facing(&self) -> bool {
        self.mine.has_side() && self.theirs.has_side()
    }

    /// Whether it puts two axes in line.
    pub fn is_coaxial(&self) -> bool {
        self.mine.has_axis() && self.theirs.has_axis()
    }

    /// Whether my direction is to be theirs (1) or its opposite (-1), if the mate itself says.
    fn sense(&self) -> Option<f64> {
        self.is_facing().then_some(sign(self.flip))
    }

    fn rows(&self, sense: Option<f64>) -> Result<Vec<Row>> {
        let ((p, u), (q, w), offset) =
            (self.mine.checked()?, self.theirs.checked()?, finite("the offset", self.offset)?);
        let (own, their) = (Frame::new(p, u), Frame::new(q, w));
        let gap =
            |along: Vec3, along_mine: bool, wanted: f64| Row::Gap { mine: p, theirs: q, along, along_mine, wanted };
        let same = |mine: Vec3, to: Vec3| {
            [their.x, their.y, w].map(|theirs| Row::Lean { mine, theirs, wanted: to.dot(theirs) })
        };
        let (on_their_axis, on_my_axis) =
            ([their.x, their.y].map(|way| gap(way, false, 0.0)), [own.x, own.y].map(|way| gap(way, true, 0.0)));
        let mut rows = Vec::new();
        if self.is_facing() || self.is_coaxial() {
            rows.extend(&same(u, w * sense.unwrap_or(1.0))[..if sense.is_some() { 3 } else { 2 }]);
            if let Some((angle, sense)) = self.angle.zip(sense) {
                let turn = least_turn(p, u, w * sense).then(&Transform::turning(q, w, finite("the angle", angle)?));
                rows.extend(same(own.x, turn.direction(own.x)));
            }
        } else if self.angle.is_some() || self.flip {
            return Err(Error::argument("an angle or a flip needs two planes or two axes"));
        }
        match (self.mine, self.theirs) {
            (Datum::Circle(..) | Datum::Point(_), Datum::Circle(..)) => {
                rows.extend([gap(w, false, offset)].iter().chain(&on_their_axis))
            }
            (Datum::Circle(..), Datum::Point(_)) => rows.extend([gap(u, true, -offset)].iter().chain(&on_my_axis)),
            (Datum::Point(_) | Datum::Axis(..), Datum::Point(_)) if offset != 0.0 => {
                return Err(Error::argument("a mate with a point and no plane has no offset"));
            }
            (Datum::Point(_), Datum::Point(_)) => rows.extend([gap(w, false, 0.0)].iter().chain(&on_their_axis)),
            (Datum::Axis(..), Datum::Point(_)) => rows.extend(on_my_axis),
            (Datum::Axis(..), Datum::Plane(..)) => {
                rows.extend([Row::Lean { mine: u, theirs: w, wanted: 0.0 }, gap(w, false, offset)])
            }
            (Datum::Plane(..), Datum::Axis(..)) => {
                rows.extend([Row::Lean { mine: u, theirs: w, wanted: 0.0 }, gap(u, true, -offset)])
            }
            (Datum::Plane(..), Datum::Point(_)) => rows.push(gap(u, true, -offset)),
            (Datum::Plane(..), _) | (_, Datum::Plane(..)) => rows.push(gap(w, false, offset)),
            _ if offset < 0.0 => {
                return Err(Error::argument("the offset from an axis is a distance, and cannot be negative"));
            }
            _ if offset > 0.0 => rows.push(Row::Apart { mine: p, theirs: their, wanted: offset }),
            _ => rows.extend(on_their_axis),
        }
        Ok(rows)
    }
}

/// The equations of some mates.
struct System {
    rows: Vec<Row>,
    /// The point of the shape that is moved as little as can be.
    pivot: Vec3,
    /// The length by which turns are weighed against moves.
    size: f64,
    /// The turns to start from.
    starts: Vec<Transform>,
}

impl System {
    fn new(mates: &[(Mate, Option<f64>)]) -> Result<Self> {
        let rows = mates.iter().map(|(mate, sense)| mate.rows(*sense)).collect::<Result<Vec<_>>>()?.concat();
        let points = || mates.iter().map(|mate| mate.0.mine.parts().0);
        let (pivot, size) = (mates[0].0.mine.parts().0, Bounds::of(points()).diagonal().max(1.0));
        let lined =
            mates.iter().filter(|mate| mate.0.is_facing() || mate.0.is_coaxial()).min_by_key(|mate| mate.1.is_none());
        let leads = match lined {
            Some((mate, sense)) => {
                let (from, to) = (mate.mine.checked()?.1, mate.theirs.checked()?.1);
                let senses = sense.map_or(vec![1.0, -1.0], |sense| vec![sense]);
                Vec::from_iter(senses.into_iter().map(|sense| (least_turn(pivot, from, to * sense), to)))
            }
            None => Vec::from_iter((0..3).map(|at| (Transform::identity(), spread_direction(at, 5)))),
        };
        let spun = |(lead, axis): (Transform, Vec3)| {
            [0.0, 1.0, -1.0, 2.0].map(|quarters| lead.then(&Transform::turning(pivot, axis, quarters * FRAC_PI_2)))
        };
        Ok(Self { rows, pivot, size, starts: leads.into_iter().flat_map(spun).collect() })
    }

    /// By how much each equation is missed, in mm, and how that changes with a move and with a turn about the pivot.
    fn at(&self, by: &Transform) -> (Vec<f64>, DMatrix<f64>) {
        let pivot = by.point(self.pivot);
        let pushed = |miss: f64, at: Vec3, along: Vec3| (miss, [along, (at - pivot).cross(along) / self.size]);
        let one = |row: &Row| match *row {
            Row::Lean { mine, theirs, wanted } => (
                (by.direction(mine).dot(theirs) - wanted) * self.size,
                [Vec3::zero(), by.direction(mine).cross(theirs)],
            ),
            Row::Gap { mine, theirs, along, along_mine, wanted } => {
                let (mine, along) = (by.point(mine), if along_mine { by.direction(along) } else { along });
                pushed((mine - theirs).dot(along) - wanted, if along_mine { theirs } else { mine }, along)
            }
            Row::Apart { mine, theirs, wanted } => {
                let aside = across(by.point(mine) - theirs.origin, theirs.z);
                let away =
                    if aside.magnitude() < NEAR { unit(across(level_axis(theirs.z), theirs.z)) } else { unit(aside) };
                pushed(aside.dot(away) - wanted, by.point(mine), away)
            }
        };
        let (misses, slopes): (Vec<f64>, Vec<[Vec3; 2]>) = self.rows.iter().map(one).unzip();
        (misses, DMatrix::from_fn(slopes.len(), 6, |row, column| slopes[row][column / 3][column % 3]))
    }

    /// The nearest that moving alone comes to a solution.
    fn slid(&self, by: &Transform) -> Transform {
        let (misses, slopes) = self.at(by);
        let step = newton::step(&slopes.columns(0, 3).into_owned(), &misses);
        by.then(&Transform::shift(Vec3::new(step[0], step[1], step[2])))
    }

    fn miss(&self, by: &Transform) -> f64 {
        newton::worst(self.at(by).0)
    }

    fn settled(&self, start: &Transform) -> Transform {
        let mut by = self.slid(start);
        for _ in 0..MOST_STEPS {
            let (misses, slopes) = self.at(&by);
            let step = newton::step(&slopes, &misses);
            let [shift, turn] = [0, 3].map(|at| Vec3::new(step[at], step[at + 1], step[at + 2]));
            let (angle, pivot) = (turn.magnitude() / self.size, by.point(self.pivot));
            if angle < f64::EPSILON {
                break;
            }
            let share = (LONGEST_TURN / angle).min(1.0);
            by = self.slid(
                &by.then(&Transform::turning(pivot, unit(turn), angle * share)).then(&Transform::shift(shift * share)),
            );
        }
        // It may have drifted along a way in which it is free to slide.
        let drift = self.pivot - by.point(self.pivot);
        let back: Vec3 = self.freedom(&by).slides.iter().map(|way| way * way.dot(drift)).sum();
        Some(self.slid(&by.then(&Transform::shift(back)))).filter(|back| self.miss(back) <= SMALLEST).unwrap_or(by)
    }

    /// The solution that turns least, or else the least miss.
    fn solve(&self) -> std::result::Result<Transform, f64> {
        let all = Vec::from_iter(self.starts.iter().map(|start| self.settled(start)));
        let turn = |by: &Transform| by.axis_and_angle().1;
        let solutions = all.iter().copied().filter(|by| self.miss(by) <= SMALLEST);
        let least = solutions.reduce(|best, next| if turn(&next) < turn(&best) - PARALLEL { next } else { best });
        least.ok_or_else(|| all.iter().map(|by| self.miss(by)).fold(f64::MAX, f64::min))
    }

    fn freedom(&self, by: &Transform) -> Freedom {
        let slopes = self.at(by).1;
        let span = |free: Vec<nalgebra::DVector<f64>>, at: usize| {
            plainest(free.iter().map(|step| Vec3::new(step[at], step[at + 1], step[at + 2])).collect())
        };
        Freedom {
            slides: span(newton::free(&slopes.columns(0, 3).into_owned()), 0),
            turns: span(newton::free(&slopes), 3),
        }
    }
}

/// X, unless that is nearly along a unit vector, and then Y.
fn level_axis(along: Vec3) -> Vec3 {
    if along.x.abs() < 0.9 { Vec3::unit_x() } else { Vec3::unit_y() }
}

/// Unit vectors, square to each other, that span what some vectors do. They are as near to the axes as can be.
fn plainest(mut vectors: Vec<Vec3>) -> Vec<Vec3> {
    let take = |vectors: &mut Vec<Vec3>| {
        let longest = vectors.iter().copied().reduce(|a, b| if b.magnitude() > a.magnitude() + NEAR { b } else { a });
        let way = unit(longest.filter(|longest| longest.magnitude() > NEAR)?);
        vectors.iter_mut().for_each(|vector| *vector = across(*vector, way));
        Some(way)
    };
    let basis = Vec::from_iter(std::iter::from_fn(|| take(&mut vectors)));
    let shadow = |axis: Vec3| basis.iter().map(|way| way * way.dot(axis)).sum();
    let mut shadows = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()].map(shadow).to_vec();
    std::iter::from_fn(|| take(&mut shadows)).collect()
}

/// The solution of some mates, or a refusal that names the fewest that contradict each other.
fn solved(mates: &[(Mate, Option<f64>)]) -> Result<(System, Transform)> {
    let whole = System::new(mates)?;
    if let Ok(by) = whole.solve() {
        return Ok((whole, by));
    }
    let pairs = (1..mates.len()).flat_map(|b| (0..b).map(move |a| vec![a, b]));
    for some in pairs.chain((1..=mates.len()).map(|count| (0..count).collect())) {
        if let Err(miss) = System::new(&Vec::from_iter(some.iter().map(|&at| mates[at])))?.solve() {
            let numbers = Vec::from_iter(some.iter().map(|at| (at + 1).to_string())).join(" and ");
            let message = format!("mates {numbers} cannot hold together: at best they miss by {miss:.4} mm");
            return Err(Error::argument(message).at(mates[some[some.len() - 1]].0.theirs.parts().0));
        }
    }
    Err(Error::argument("the mates cannot hold together"))
}

impl Mate {
    /// The motion that makes some mates hold at once, and the freedom that they leave.
    pub fn solve(mates: &[Self]) -> Result<(Transform, Freedom)> {
        if !(1..=MOST_MATES).contains(&mates.len()) {
            return Err(Error::argument(format!("give from 1 to {MOST_MATES} mates, not {}", mates.len())));
        }
        // Which way round an axis goes is first left to the others. A flip and an angle count from that.
        let mut sensed = Vec::from_iter(mates.iter().map(|mate| (*mate, mate.sense())));
        let (mut system, mut by) = solved(&sensed)?;
        let is_open = |mate: &Self| mate.sense().is_none() && (mate.flip || mate.angle.is_some());
        if mates.iter().any(is_open) {
            for (mate, sense) in sensed.iter_mut().filter(|mate| is_open(&mate.0)) {
                *sense =
                    Some(sign((by.direction(mate.mine.checked()?.1).dot(mate.theirs.checked()?.1) > 0.0) != mate.flip));
            }
            (system, by) = solved(&sensed)?;
        }
        Ok((by.squared(), system.freedom(&by)))
    }
}
