//! The general boolean: one arrangement of any number of solids, from which each operation chooses its cells.
//!
//! The operations differ only in a rule, which says of a cell whether it is kept, given the solids that it is in. A piece of
//! face is in the result if the rule holds on just one of its sides.

use crate::arrange::{Arrangement, Boundary, Known, Operand, Rule, Side};
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::*;
use crate::topology::{History, Part, Shape, Shell, Tags};
use crate::validate;
use std::collections::{BTreeMap, BTreeSet};

/// A face is named in an error if it is within this share of its shape's diagonal of the place.
const BLAME_REACH: f64 = 1e-5;

/// What a boolean keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boolean {
    /// What is in the shape or in any tool.
    Union,
    /// What is in the shape and in no tool.
    Subtract,
    /// What is in the shape and in some tool.
    Intersect,
    /// All of the shape, in the separate solids that the tools' faces cut it into. A tool may be loose faces.
    Split,
}

/// A shape's solids: all in one operand if they are known to be apart.
fn operands(shape: &Shape) -> Vec<Operand<'_>> {
    match shape.is_apart() {
        true => vec![Operand::solids(shape.shells_by_solid().flatten())],
        false => shape.shells_by_solid().map(Operand::solids).collect(),
    }
}

/// The pieces of the first `targets` operands: for each set of tools that some are in, the boundaries of those.
fn pieces(arrangement: &Arrangement, targets: usize, tags: &mut Tags) -> Result<Vec<Vec<Boundary>>> {
    let in_target = |side: &Side| side.within().any(|operand| operand < targets);
    let tools = |side: &Side| side.within().filter(|&operand| operand >= targets).collect::<Vec<_>>();
    let mut walls: BTreeMap<Vec<usize>, BTreeSet<usize>> = [(Vec::new(), [Side::UNTOUCHED].into())].into();
    for side in arrangement.sides().filter(|side| in_target(side)) {
        walls.entry(tools(side)).or_default().insert(side.wall);
    }
    let of_cell = |(cell, walls): (&Vec<usize>, &BTreeSet<usize>)| {
        let of_wall = |&wall: &usize| {
            arrangement.boundary(&|side| in_target(side) && side.wall == wall && tools(side) == *cell, tags)
        };
        walls.iter().map(of_wall).collect()
    };
    walls.iter().map(of_cell).collect()
}

fn run(operation: Boolean, inputs: &[Shape], incidences: &[[usize; 3]], tags: &mut Tags) -> Result<Shape> {
    let loose = inputs[1..].iter().flat_map(Shape::parts).filter(|part| !matches!(part, Part::Solid(_)));
    let sheets: Shell = loose.filter(|_| operation == Boolean::Split).flat_map(Part::faces).cloned().collect();
    let mut all = operands(&inputs[0]);
    let targets = all.len();
    all.extend(inputs[1..].iter().flat_map(operands));
    all.extend((!sheets.is_empty()).then(|| Operand::sheets(&sheets)));
    let incidence =
        |&[tool, edge, face]: &[usize; 3]| (inputs[1 + tool].edges()[edge].id(), inputs[0].faces()[face].id());
    let arrangement =
        Arrangement::new(all, Known { incidences: incidences.iter().map(incidence).collect(), ..Known::default() })?;
    let in_target = |side: &Side| side.within().any(|operand| operand < targets);
    let in_tool = |side: &Side| side.within().any(|operand| operand >= targets);
    let rule: Rule = match operation {
        Boolean::Union => &|side| in_target(side) || in_tool(side),
        Boolean::Intersect => &|side| in_target(side) && in_tool(side),
        Boolean::Subtract => &|side| in_target(side) && !in_tool(side),
        Boolean::Split => return validate::admit_cells(pieces(&arrangement, targets, tags)?, inputs),
    };
    validate::admit_cells(vec![vec![arrangement.into_boundary(rule, tags)?]], inputs)
}

/// Names the inputs' faces at the place of an error.
fn blame(error: Error, inputs: &[Shape]) -> Error {
    let Some(point) = error.place.map(Vec3::from) else { return error };
    let at_place = |(input, shape): (usize, &Shape)| {
        Vec::from_iter(
            shape.faces_through(point, BLAME_REACH * shape.bounding_box().diagonal()).map(|face| (input, face)),
        )
    };
    Error { faces: inputs.iter().enumerate().flat_map(at_place).take(8).collect(), ..error }
}

fn nothing_left(operation: Boolean) -> Error {
    let cause = match operation {
        Boolean::Intersect => "the shapes have no volume in common",
        _ => "the cut removes everything",
    };
    Error::new(ErrorKind::Empty, format!("the result is empty: {cause}"))
}

impl Shape {
    /// A boolean with any number of tools, in one pass, and what became of every face, edge and vertex.
    ///
    /// The solids of a compound may overlap. Neighbouring faces that end up on one surface are merged, and faces that the
    /// operation does not touch are shared with the inputs.
    pub fn boolean(&self, operation: Boolean, tools: &[Self]) -> Result<(Self, History)> {
        self.boolean_knowing(operation, tools, &[])
    }

    /// The same, where some edges of the tools are known to lie on faces of this shape. Each is given by the indices of
    /// the tool, its edge and the face.
    #[doc(hidden)]
    pub fn boolean_knowing(
        &self,
        operation: Boolean,
        tools: &[Self],
        incidences: &[[usize; 3]],
    ) -> Result<(Self, History)> {
        let inputs: Vec<Self> = [self].into_iter().chain(tools).cloned().collect();
        let serves = |(i, shape): &(usize, &Self)| {
            shape.solid_count() > 0 || (operation == Boolean::Split && *i > 0 && !shape.faces().is_empty())
        };
        if let Some(i) = inputs.iter().position(|shape| shape.triangle_count() > 0) {
            return Err(Error::argument(format!(
                "shape {} is a mesh: fit a solid to it first, or heal it, which makes plane faces of its triangles",
                i + 1
            )));
        } else if let Some((i, _)) = inputs.iter().enumerate().find(|input| !serves(input)) {
            return Err(Error::argument(format!("a boolean needs solids, and shape {} has none", i + 1)));
        }
        inputs.iter().try_for_each(Self::require_workable)?;
        let mut tags = Tags::default();
        let result = run(operation, &inputs, incidences, &mut tags).map_err(|error| blame(error, &inputs))?;
        if result.parts().is_empty() {
            return Err(nothing_left(operation));
        }
        Ok((result.clone(), History { inputs, result, tags }))
    }

    /// A boolean on each part by itself, so that the members of an assembly are not fused. A union fuses only those that
    /// its tool reaches.
    #[doc(hidden)]
    pub fn boolean_each(&self, operation: Boolean, tool: &Self) -> Result<(Self, History)> {
        let (mut members, mut tags, mut fused) = (Vec::new(), Tags::default(), tool.clone());
        let failed = |error: Error| blame(error, &[self.clone(), tool.clone()]);
        let mut reached = Vec::new();
        for member in (0..self.parts().len()).map(|at| self.with_parts(at..at + 1)) {
            if member.solid_count() == 0 || !member.bounding_box().overlaps(&tool.bounding_box()) {
                members.extend((operation != Boolean::Intersect).then_some(member));
                continue;
            }
            match member.boolean(operation, std::slice::from_ref(tool)) {
                Ok((result, _)) if operation == Boolean::Union => {
                    if result.solid_count() > tool.solid_count() {
                        members.push(member)
                    } else {
                        reached.push(member)
                    }
                }
                Ok((result, history)) => {
                    members.push(result);
                    tags.append(history.tags);
                }
                Err(error) if error.kind == ErrorKind::Empty => {}
                Err(error) => return Err(failed(error)),
            }
        }
        if !reached.is_empty() {
            let history;
            (fused, history) = Self::compound(&reached)?.boolean(operation, &[fused]).map_err(failed)?;
            tags.append(history.tags);
        }
        members.extend((operation == Boolean::Union).then_some(fused));
        let result = Self::compound(&members).map_err(|_| nothing_left(operation))?;
        Ok((result.clone(), History { inputs: vec![self.clone(), tool.clone()], result, tags }))
    }

    /// The first of some solids, less the others.
    pub(crate) fn less(solids: &[Self]) -> Result<Self> {
        if solids.len() == 1 {
            Ok(solids[0].clone())
        } else {
            Ok(solids[0].boolean(Boolean::Subtract, &solids[1..])?.0)
        }
    }

    /// What is in either shape.
    pub fn union(&self, other: &Self) -> Result<Self> {
        Ok(self.boolean(Boolean::Union, std::slice::from_ref(other))?.0)
    }

    /// What is in this shape and not in the other.
    pub fn subtract(&self, other: &Self) -> Result<Self> {
        Ok(self.boolean(Boolean::Subtract, std::slice::from_ref(other))?.0)
    }

    /// What is in both shapes.
    pub fn intersect(&self, other: &Self) -> Result<Self> {
        Ok(self.boolean(Boolean::Intersect, std::slice::from_ref(other))?.0)
    }

    /// Whether a point is inside one of its solids. There is no answer for a point on a face.
    pub fn contains(&self, point: Vec3) -> Option<bool> {
        let mut answers =
            self.shells_by_solid().map(|shells| crate::assemble::contains(&shells.iter().collect::<Vec<_>>(), point));
        answers.try_fold(false, |inside, answer| Some(inside || answer?))
    }
}
