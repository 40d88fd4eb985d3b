//! The general boolean: one arrangement of any number of solids, from which each operation chooses its pieces.
//!
//! 1. `table` loads the faces that are near another solid into one graph. The rest are never looked at.
//! 2. `contacts` finds the vertices where edges meet faces and other edges, each decided once for every face.
//! 3. `imprint` runs curves between those vertices, cuts every edge at them, and merges edges that coincide.
//! 4. `split` cuts each face into regions, and `classify` finds which solids each is in or on.
//! 5. `sew` keeps the regions with the result on one side only, merges those on one surface, and closes the shells.

mod classify;
mod coincide;
mod contacts;
mod imprint;
mod result;
mod sew;
mod split;
mod table;

use crate::geometry::Probe;
use crate::history::{History, Tags};
use crate::math::*;
use crate::topology::{Bounded, Part, Place, Shape};
use crate::{Error, ErrorKind, Result};
use classify::Standing;
use table::Table;

/// What a boolean keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boolean {
    /// What is in the shape or in any tool.
    Union,
    /// What is in the shape and in no tool.
    Subtract,
    /// What is in the shape and in some tool.
    Intersect,
    /// All of the shape, in the separate solids that the tools' faces cut it into.
    Split,
}

/// Whether a point is in the result, given the operands that it is in.
type Rule<'a> = &'a (dyn Fn(&[usize]) -> bool + Sync);

fn run(operation: Boolean, inputs: &[Shape], tags: &mut Tags) -> Result<Vec<Part>> {
    let mut table = Table::load(inputs);
    table.find_contacts();
    table.imprint()?;
    let regions = table.split()?;
    let standings = table.classify(&regions)?;
    let targets = table.operands.iter().take_while(|operand| operand.input == 0).count();
    let in_target = |within: &[usize]| within.iter().any(|&operand| operand < targets);
    let in_tool = |within: &[usize]| within.iter().any(|&operand| operand >= targets);
    let rule: Rule = match operation {
        Boolean::Union => &|within| !within.is_empty(),
        Boolean::Intersect => &|within| in_target(within) && in_tool(within),
        Boolean::Subtract => &|within| in_target(within) && !in_tool(within),
        Boolean::Split => {
            let tools =
                |within: &[usize]| within.iter().copied().filter(|&operand| operand >= targets).collect::<Vec<_>>();
            let sides = standings.iter().flat_map(|standing: &Standing| &standing.within);
            let mut cells: Vec<Vec<usize>> =
                sides.filter(|side| in_target(side)).map(|side| tools(side)).chain([Vec::new()]).collect();
            cells.sort();
            cells.dedup();
            let mut parts = Vec::new();
            for cell in cells {
                let rule = |within: &[usize]| in_target(within) && tools(within) == cell;
                parts.extend(table.build(table.graph.clone(), regions.clone(), &standings, &rule, tags)?);
            }
            return Ok(parts);
        }
    };
    let graph = std::mem::take(&mut table.graph);
    table.build(graph, regions, &standings, rule, tags)
}

/// Names the inputs' faces at the place of an error.
fn blame(error: Error, inputs: &[Shape]) -> Error {
    let Some(point) = error.place.map(Vec3::from) else { return error };
    let mut faces = error.faces.to_vec();
    for (input, shape) in inputs.iter().enumerate() {
        let reach = 1e-5 * shape.hull().diagonal();
        for (i, face) in shape.faces().iter().enumerate().filter(|(_, face)| face.hull().grown(reach).contains(point)) {
            let mut probe = Probe::new(face.surface());
            if probe.level(point).distance <= reach && face.locate(point, reach, probe.last) != Place::Outside {
                faces.push((input, i));
            }
        }
    }
    Error { faces: faces.into_iter().take(8).collect(), ..error }
}

impl Shape {
    /// A boolean with any number of tools, in one pass, and what became of every face, edge and vertex.
    ///
    /// The solids of a compound may overlap. Neighbouring faces that end up on one surface are merged, and faces that the
    /// operation does not touch are shared with the inputs.
    pub fn boolean(&self, operation: Boolean, tools: &[Self]) -> Result<(Self, History)> {
        let inputs: Vec<Self> = [self].into_iter().chain(tools).cloned().collect();
        if let Some(i) = inputs.iter().position(|shape| shape.triangle_count() > 0) {
            return Err(Error::argument(format!(
                "shape {} is a mesh: heal it first, which makes plane faces of its triangles",
                i + 1
            )));
        } else if let Some(i) = inputs.iter().position(|shape| shape.solid_count() == 0) {
            return Err(Error::argument(format!("a boolean needs solids, and shape {} has none", i + 1)));
        }
        let mut tags = Tags::default();
        let parts = run(operation, &inputs, &mut tags).map_err(|error| blame(error, &inputs))?;
        if parts.is_empty() {
            let cause = if operation == Boolean::Intersect {
                "the shapes have no volume in common"
            } else {
                "the cut removes everything"
            };
            return Err(Error::new(ErrorKind::Empty, format!("the result is empty: {cause}")));
        }
        let result = Self::new(parts, operation != Boolean::Split);
        Ok((result.clone(), History { inputs, result, tags }))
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
