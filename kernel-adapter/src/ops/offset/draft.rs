//! Leans faces, so that a part comes out of its mould.

use super::lean::Lean;
use super::{Join, Shift};
use crate::numeric::arguments::{chosen, direction, finite, position, size};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::*;
use crate::ops::boolean::Boolean;
use crate::ops::local::or_largest;
use crate::topology::{Convexity, Entity, History, Shape, Tags};

type Leaning = fn(&Shape, &[usize], Lean) -> Result<(Shape, History)>;

impl Shape {
    /// Some faces, and all that carry on smoothly from them and can lean.
    fn leaning_with(&self, faces: &[usize], lean: Lean) -> Vec<usize> {
        let (mut waiting, mut taken) = (faces.to_vec(), vec![false; self.faces().len()]);
        while let Some(face) = waiting.pop() {
            if !taken[face] && lean.suits(&self.faces()[face]) {
                taken[face] = true;
                let smooth =
                    self.edges_of_face(face).into_iter().filter(|&edge| self.convexity(edge) == Convexity::Smooth);
                waiting.extend(smooth.flat_map(|edge| &self.index().faces_at[edge]));
            }
        }
        (0..taken.len()).filter(|&face| taken[face]).collect()
    }

    fn leaned(&self, faces: &[usize], lean: Lean) -> Result<(Self, History)> {
        self.with_fillets_following(faces, 0.0, |shape, faces| {
            let shift = |face: usize| faces.binary_search(&face).map_or(Shift::None, |_| Shift::Lean(lean));
            shape.shifted(&Vec::from_iter((0..shape.faces().len()).map(shift)), Join::Sharp)
        })
    }

    /// The part of the shape that is above the neutral plane, with its share of the faces leaned, if there is any.
    fn leaned_above(&self, faces: &[usize], lean: Lean) -> Result<Option<History>> {
        let above = self.half_space(lean.neutral.origin, lean.neutral.z)?;
        let (half, cut) = match self.boolean(Boolean::Intersect, &[above]) {
            Err(Error { kind: ErrorKind::Empty, .. }) => return Ok(None),
            other => other.map_err(Error::unnamed)?,
        };
        let now = cut.successors(0, Entity::Face);
        let mut own = Vec::from_iter(faces.iter().flat_map(|&face| now[face].iter().copied()));
        own.sort_unstable();
        Ok(Some(if own.is_empty() { cut } else { cut.then(&half.leaned(&own, lean)?.1) }))
    }

    /// Each half is leaned alone. They keep their section in the parting plane, and so fit together again.
    fn leaned_both_ways(&self, faces: &[usize], lean: Lean) -> Result<(Self, History)> {
        let under = Lean { neutral: Frame::new(lean.neutral.origin, -lean.neutral.z), ..lean };
        let halves =
            Vec::from_iter([self.leaned_above(faces, lean)?, self.leaned_above(faces, under)?].into_iter().flatten());
        let (result, joint) = match &halves[..] {
            [upper, lower] => {
                upper.result.boolean(Boolean::Union, std::slice::from_ref(&lower.result)).map_err(Error::unnamed)?
            }
            [only] => return Ok((only.result.clone(), only.clone())),
            _ => return Err(Error::argument("only solids can be drafted")),
        };
        let mut tags = Tags::default();
        halves.iter().for_each(|half| {
            tags.append(half.then(&History { inputs: vec![half.result.clone()], ..joint.clone() }).tags)
        });
        Ok((result.clone(), History { inputs: vec![self.clone()], result, tags }))
    }

    /// Checks the arguments of a draft, and makes it with `lean`.
    fn drafted_by(
        &self,
        lean: Leaning,
        faces: &[usize],
        pull: Vec3,
        angle: f64,
        neutral: Vec3,
    ) -> Result<(Self, History)> {
        let neutral = Frame::new(position("the neutral point", neutral)?, direction("the direction", pull)?);
        let (faces, amount) =
            (chosen("face", faces, self.faces().len())?, size("the angle", finite("the angle", angle)?.abs())?);
        if amount >= FRAC_PI_2 {
            return Err(Error::argument(format!(
                "the angle must be less than a right angle (1.5708 radians), not {angle}"
            )));
        } else if let Some(face) = faces.iter().find(|&&face| !Lean { neutral, angle }.suits(&self.faces()[face])) {
            return Err(Error::argument(format!(
                "face {face} cannot be drafted: it must be a plane that is not square to the direction, or a cone or a wall along it"
            )));
        }
        let faces = self.leaning_with(&faces, Lean { neutral, angle });
        or_largest("angle in radians", amount, |amount| {
            lean(self, &faces, Lean { neutral, angle: amount.copysign(angle) })
        })
    }

    /// Leans faces, given by index, to `angle` from the direction `pull`, about where they cross the plane through
    /// `neutral` that is square to it. A positive angle narrows the part along `pull`. Faces that carry on smoothly from
    /// them, such as rounded corners, lean too, and their fillets follow.
    pub fn draft(&self, faces: &[usize], pull: Vec3, angle: f64, neutral: Vec3) -> Result<(Self, History)> {
        self.drafted_by(Self::leaned, faces, pull, angle, neutral)
    }

    /// The same for a mould that parts in that plane: the faces are split there, and the part narrows away from it on both
    /// sides.
    pub fn draft_parted(&self, faces: &[usize], pull: Vec3, angle: f64, parting: Vec3) -> Result<(Self, History)> {
        self.drafted_by(Self::leaned_both_ways, faces, pull, angle, parting)
    }
}
