//! A face of blend before it is trimmed, and the wedge between it and its edge, which it fills or clears.

use super::section::Section;
use crate::geometry::{Path, Pcurve, Surface};
use crate::numeric::*;
use crate::topology::Entity;

/// A point may be outside a wedge by this share of its depth, and still count as in it.
const LENIENCY: f64 = 0.01;
/// No wedge is undercut by more than this share of its depth.
const MOST_UNDERCUT: f64 = 0.45;

/// A part of a piece's border, with the piece on its left when seen from outside.
#[derive(Clone)]
pub struct Side {
    pub path: Path,
    pub forward: bool,
    /// The vertices at the ends of the path.
    pub ends: [Vec3; 2],
    pub pcurve: Option<Pcurve>,
    /// The face on whose surface it lies, or the edge that it lies along.
    pub rests_on: Option<usize>,
    pub along: Option<usize>,
}

impl Side {
    pub fn new(path: Path, forward: bool) -> Self {
        Self { ends: path.ends(), path, forward, pcurve: None, rests_on: None, along: None }
    }
}

pub enum Wedge {
    /// Beyond the ball that runs along a spine, or beyond a chord, and between two rails. All have the parameter of
    /// the guide, whose normal planes hold the sections. Where faces curve away, it goes on by `undercut` under the planes that
    /// touch the ball, or that join the edge to the rails.
    Swept { guide: Path, spine: Path, rails: [Path; 2], is_round: bool, convex: bool, undercut: f64 },
    /// Beyond a ball, and inside the planes through its centre that have these inward normals.
    Ball { center: Vec3, radius: f64, walls: Vec<Vec3> },
    /// Beyond a plane that cuts off a vertex.
    Tip { vertex: Vec3, on: Vec3, toward: Vec3 },
}

pub struct Piece {
    pub surface: Surface,
    /// A point of it, and about the outward normal there.
    pub sample: (Vec3, Vec3),
    pub border: Vec<Side>,
    /// The faces that it rests on; those of them that bend back through it; and others that it touches at a corner.
    pub supports: Vec<usize>,
    pub crossed: Vec<usize>,
    pub touched: Vec<usize>,
    pub wedge: Wedge,
    /// How far the wedge reaches from its spine, its centre or its vertex.
    pub depth: f64,
    /// Points of its wedge that reach beyond its border, and a box round both.
    pub tips: Vec<Vec3>,
    pub bounds: Bounds,
    /// How many radians it turns by along its length, as far as that may bring it back to a neighbour.
    pub bend: f64,
    pub tolerance: f64,
    /// How far its wedge may be from its surface. That of a radius which varies is known only roughly.
    pub blur: f64,
    pub made_for: Vec<(Entity, usize)>,
}

impl Piece {
    /// An exact piece that rests on no face and does not bend. `sample` is a point of it and about the normal there.
    pub fn new(surface: Surface, sample: (Vec3, Vec3), border: Vec<Side>, wedge: Wedge, depth: f64) -> Self {
        Self {
            bounds: Bounds::around(border.iter().map(|side| side.path.bounds())),
            surface,
            sample,
            border,
            wedge,
            depth,
            supports: Vec::new(),
            crossed: Vec::new(),
            touched: Vec::new(),
            tips: Vec::new(),
            bend: 0.0,
            tolerance: 0.0,
            blur: 0.0,
            made_for: Vec::new(),
        }
    }

    /// The same with a wedge that reaches out to these points.
    pub fn tipped(self, tips: Vec<Vec3>) -> Self {
        Self { bounds: self.bounds.union(Bounds::of(tips.iter().copied())), tips, ..self }
    }

    /// A box round all that its wedge may hold.
    pub fn reach(&self) -> Bounds {
        self.bounds.grown(1.5 * MOST_UNDERCUT * self.depth)
    }

    /// A box round the piece and its wedge, once they are moved.
    pub fn bounds_in(&self, view: &Transform) -> Bounds {
        let border = Bounds::around(self.border.iter().map(|side| side.path.transformed(view).bounds()));
        border.union(Bounds::of(self.tips.iter().map(|&tip| view.point(tip))))
    }

    /// How far beyond its surface a point is, if that is within the other bounds of its wedge.
    pub fn depth_of(&self, point: Vec3) -> Option<f64> {
        let slack = LENIENCY * self.depth + self.blur;
        if !self.reach().contains(point) {
            return None;
        }
        let (hub, beyond) = match &self.wedge {
            Wedge::Swept { guide, spine, rails, is_round, convex, undercut } => {
                let t = guide.nearest(point).0;
                let (along, [hub, left, right]) =
                    (guide.curve().at(t).1, [spine, &rails[0], &rails[1]].map(|path| path.curve().point(t)));
                let (arm, chord) = (point - hub, right - left);
                // From the hub's side to the other. The edge may pass through a chord, so its own place does not tell.
                let outward = if *is_round {
                    unit(across(left - hub, unit(chord)))
                } else {
                    unit(along.cross(chord)) * sign(*convex)
                };
                let sides = [(left, chord), (right, -chord)].map(|(contact, inward)| {
                    let radial = unit(contact - hub);
                    (arm.dot(unit(across(inward, radial))), (point - contact).dot(radial))
                });
                let lowest = undercut + slack;
                let is_between = |(inside, under): (f64, f64)| match is_round {
                    true => {
                        inside > -slack && under < lowest.min(MOST_UNDERCUT * self.depth) && arm.dot(outward) >= -slack
                    }
                    false => inside > -lowest,
                };
                if arm.dot(unit(along)).abs() > slack || !sides.into_iter().all(is_between) {
                    return None;
                }
                (hub, if *is_round { arm.magnitude() - left.distance(hub) } else { (left - point).dot(outward) })
            }
            Wedge::Ball { center, radius, walls } => {
                let is_between = walls.iter().all(|wall| (point - center).dot(*wall) > -slack);
                (*center, is_between.then(|| point.distance(*center) - radius)?)
            }
            Wedge::Tip { vertex, on, toward } => (*vertex, (point - on).dot(*toward)),
        };
        (point.distance(hub) <= self.depth).then_some(beyond)
    }

    /// Whether it passes through a section.
    pub fn has_section(&self, section: &Section) -> bool {
        let Wedge::Swept { rails, .. } = &self.wedge else { return false };
        rails
            .iter()
            .zip(section.contacts())
            .all(|(rail, contact)| rail.within(contact, 100.0 * self.tolerance).is_some())
    }

    /// Whether a point is in its wedge, or on the border of that.
    pub fn holds(&self, point: Vec3) -> bool {
        self.depth_of(point).is_some_and(|beyond| beyond > -LENIENCY * self.depth - self.blur)
    }

    /// Whether a point is in its wedge, and clear of its surface.
    pub fn hides(&self, point: Vec3) -> bool {
        self.depth_of(point).is_some_and(|beyond| beyond > self.tolerance + self.blur)
    }
}
