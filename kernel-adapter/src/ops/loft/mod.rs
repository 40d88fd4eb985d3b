//! Solids through a row of sections.
//!
//! `section` matches the sections, and `skin` makes the faces through them. `guides` and `along` bend those faces: to pass
//! through curves, or to follow a path. A hole is a loft of its own, which is cut out.

mod along;
mod guides;
mod section;
mod skin;

use super::sketch::region::Region;
use super::sketch::wire::Wire;
use super::sweep::allow_twist;
use crate::numeric::arguments::{direction, position};
use crate::numeric::error::{Error, Result};
use crate::numeric::*;
use crate::topology::Shape;
use section::Section;
use skin::Course;

/// How a loft goes from each section to the next.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Loft {
    /// Straight, and not smooth.
    pub ruled: bool,
    /// Smooth, but never wider or narrower than the sections on either side.
    pub taut: bool,
    /// The points at which it starts before its first profile, and ends after its last.
    pub tips: [Option<Vec3>; 2],
    /// The ways that it goes at its start and at its end.
    pub directions: [Option<Vec3>; 2],
    /// Curves that touch the outline of every section, and that its faces pass through.
    pub guides: Vec<Wire>,
}

/// The outlines of some profiles, and then each row of their holes. A hole goes on to the one that is most nearly in its place.
fn rows(profiles: &[Region]) -> Result<Vec<Vec<Wire>>> {
    let mut rows: Vec<Vec<Wire>> = Vec::new();
    for (at, profile) in profiles.iter().enumerate() {
        let [piece] = &profile.pieces[..] else {
            return Err(Error::argument(format!("profile {at} is in several pieces")));
        };
        rows.resize(if at == 0 { piece.len() } else { rows.len() }, Vec::new());
        if piece.len() != rows.len() {
            return Err(Error::argument(format!(
                "profile {at} has {} holes, and profile 0 has {}",
                piece.len() - 1,
                rows.len() - 1
            )));
        }
        let place = |hole: &Wire, outline: &Wire| {
            (hole.bounds().center() - outline.bounds().center()) / outline.bounds().diagonal()
        };
        let mut holes = Vec::from_iter(&piece[1..]);
        for row in 1..rows.len() {
            let wanted = rows[row].last().zip(rows[0].last()).map(|(hole, outline)| place(hole, outline));
            let apart = |at: &usize| wanted.map_or(0.0, |wanted| wanted.distance2(place(holes[*at], &piece[0])));
            let nearest = (0..holes.len()).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(0);
            rows[row].push(holes.remove(nearest).clone());
        }
        rows[0].push(piece[0].clone());
    }
    Ok(rows)
}

/// The solid of the outlines less those of the holes, none of which may break out.
fn hollowed(solids: &[Shape]) -> Result<Shape> {
    let (result, faces) = (Shape::less(solids)?, |shape: &Shape| shape.faces().len());
    match faces(&result) == solids.iter().map(faces).sum::<usize>() - 2 * (solids.len() - 1) {
        true => Ok(result),
        false => {
            Err(Error::invalid("a hole breaks through the side, or into another hole", result.bounding_box().center()))
        }
    }
}

impl Loft {
    fn course<'a>(&self, sections: &'a [Section]) -> Course<'a> {
        let course = Course::new(sections, self.directions.map(|way| way.map(unit)));
        if self.taut { course.taut() } else { course }
    }

    fn solid(&self, wires: &[Wire], guides: &[Wire]) -> Result<Shape> {
        let mut sections = section::sections(wires, self.tips)?;
        if !guides.is_empty() {
            return guides::guided(sections, guides, |sections| self.course(sections));
        }
        let (cuts, count) = (section::matched(&mut sections, false)?, if self.ruled { 2 } else { sections.len() });
        skin::solid(&sections, &cuts, &Vec::from_iter(sections.windows(count).map(|part| self.course(part))), None)
    }

    fn check(&self, profiles: usize) -> Result<()> {
        self.tips.iter().flatten().try_for_each(|&tip| position("a point", tip).map(drop))?;
        self.directions.iter().flatten().try_for_each(|&way| direction("a direction", way).map(drop))?;
        let count = profiles + self.tips.iter().flatten().count();
        Err(Error::argument(match () {
            () if count < 2 || profiles == 0 => {
                format!("a loft needs at least 2 profiles, or one and a point, not {profiles}")
            }
            () if self.ruled && (self.directions != [None; 2] || !self.guides.is_empty()) => {
                "a ruled loft is straight, so it can have no directions or guides".into()
            }
            () if (0..2).any(|end| self.tips[end].and(self.directions[end]).is_some()) => {
                "an end that is a point can have no direction".into()
            }
            () => return Ok(()),
        }))
    }
}

impl Shape {
    /// The solid through two or more closed plane wires, which may be unlike. It is straight from each to the next if
    /// `ruled`, and otherwise smooth.
    pub fn loft(profiles: &[Wire], ruled: bool) -> Result<Self> {
        let loft = Loft { ruled, ..Loft::default() };
        loft.check(profiles.len()).and_then(|()| loft.solid(profiles, &[]))
    }

    /// The same with more to choose, through profiles that each have the same number of holes.
    pub fn lofted(profiles: &[Region], loft: &Loft) -> Result<Self> {
        let rows = loft.check(profiles.len()).and_then(|()| rows(profiles))?;
        if rows.len() > 1 && loft.tips != [None; 2] {
            return Err(Error::argument("a loft to a point can have no holes"));
        }
        let solids = rows.iter().enumerate().map(|(at, row)| loft.solid(row, if at == 0 { &loft.guides } else { &[] }));
        hollowed(&solids.collect::<Result<Vec<_>>>()?)
    }

    /// [`Shape::sweep`] for profiles with holes. If there are several, each lies where the path passes through it, and the section
    /// changes tautly from one to the next. It also turns about the path, by `twist` radians in all.
    pub fn sweep_through(profiles: &[Region], along: &Wire, frenet: bool, twist: f64) -> Result<Self> {
        match (profiles, allow_twist(twist)?) {
            ([], _) => Err(Error::argument("a sweep needs a profile")),
            ([only], 0.0) => only.hollowed(|wire| Self::sweep(wire, along, frenet)),
            ([only], _) => only.hollowed(|wire| along::swept(std::slice::from_ref(wire), along, frenet, twist)),
            _ => hollowed(
                &rows(profiles)?
                    .iter()
                    .map(|row| along::swept(row, along, frenet, twist))
                    .collect::<Result<Vec<_>>>()?,
            ),
        }
    }
}
