//! An edit of a compound, one solid at a time.

use crate::numeric::error::Result;
use crate::topology::{Entity, History, Shape, Tags};

impl Shape {
    /// The compound of its solids after `edit`, which leaves alone those that it gives nothing for. Solids that were apart must
    /// stay so.
    pub(crate) fn edit_each_solid(
        &self,
        edit: impl Fn(&Self) -> Option<Result<(Self, History)>>,
    ) -> Result<(Self, History)> {
        let (mut members, mut tags) = (Vec::new(), Tags::default());
        for solid in self.solids() {
            let Some((member, mut history)) = edit(&solid).transpose()? else {
                members.push(solid);
                continue;
            };
            for (entity, index, _) in &mut history.tags.made {
                *index = match entity {
                    Entity::Face => self.index().face_numbers[&solid.faces()[*index].id()],
                    Entity::Edge => self.index().edge_numbers[&solid.edges()[*index].id()],
                    Entity::Vertex => self.index().vertex_numbers[&solid.vertices()[*index].id()],
                };
            }
            tags.append(history.tags);
            members.push(member);
        }
        let result = Self::compound(&members)?;
        match result.overlap().filter(|_| self.overlap().is_none()) {
            Some(overlap) => Err(overlap.clone().unnamed()),
            None => Ok((result.clone(), History { inputs: vec![self.clone()], result, tags })),
        }
    }
}
