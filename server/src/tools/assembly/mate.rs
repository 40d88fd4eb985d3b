//! `mate_body`.

use crate::assembly::mates::{in_words, sole};
use crate::edit::copies::move_body;
use crate::edit::motion::Motion;
use crate::failure::{Failure, Result, fail};
use crate::figures::Xyz;
use crate::inspect::facts::Made;
use crate::protocol::reply::Told;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Scene};
use crate::selection::id::SelectionId;
use crate::selection::lookup::registered;
use crate::selection::remap::Mapper;
use kernel_adapter::{Datum, Mate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn tools() -> Vec<Tool> {
    let description = "Moves a body, or a copy of it, as little as will make some mates hold. Plane faces meet, round faces line up, and round edges do both. Says what is left free.";
    vec![Tool::new("mate_body", Effect::Alters(Access::Write), mate_body, description).repeated()]
}

#[derive(Deserialize, JsonSchema)]
struct GivenMate {
    /// The name or selection id of a face, an edge or a vertex of the body.
    mine: String,
    /// The same on another body, such as base#plate/+z.
    to: String,
    /// A gap, or the distance between axes.
    offset: Option<f64>,
    /// Radians about the normal or the axis.
    angle: Option<f64>,
    #[serde(default)]
    flip: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Mates {
    body_id: String,
    mates: Vec<GivenMate>,
    output_body_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Free {
    slides: Vec<Xyz>,
    turns: Vec<Xyz>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Mated {
    body_id: String,
    freedom: Free,
    #[serde(flatten)]
    made: Made,
}

/// What a name or an id stands for, and its body. An id is registered, so that it is found again by its name.
fn datum(scene: &mut Scene, mapper: &mut Mapper, text: &str, only: Option<&str>) -> Result<(Datum, String)> {
    let (found, mut all) = (mapper.resolve(scene, text, only.map(String::from))?, Vec::new());
    for SelectionId { body, place, .. } in &found {
        let (Some((entity, index)), target) = (*place, mapper.target(scene, body)?) else {
            fail!("{text} is a whole body")
        };
        if SelectionId::parse(text).map(|id| registered(scene, &id)).transpose()?.is_some_and(|known| known.is_none()) {
            target.register(scene, *place)?;
        }
        all.push(target.shape.datum(entity, index)?);
    }
    Ok((sole(&all, text)?, found[0].body.clone()))
}

fn mate_body(scene: &mut Scene, Mates { body_id: id, mates, output_body_id }: Mates) -> Result<Told<Mated>> {
    scene.body(&id)?;
    let mut mapper = Mapper::default();
    let mut mate = |given: &GivenMate| {
        let (mine, (theirs, other)) =
            (datum(scene, &mut mapper, &given.mine, Some(&id))?.0, datum(scene, &mut mapper, &given.to, None)?);
        if other == id && output_body_id.is_none() {
            fail!("{} is on the body that moves", given.to);
        }
        let mut mate = Mate::new(mine, theirs);
        (mate.offset, mate.angle, mate.flip) = (given.offset.unwrap_or(0.0), given.angle, given.flip);
        Ok(mate)
    };
    let mates = (1..)
        .zip(&mates)
        .map(|(number, given)| mate(given).map_err(|failure| failure.during(format!("Mate {number}"))));
    let solved = Mate::solve(&mates.collect::<Result<Vec<_>>>()?);
    let (by, freedom) = solved.map_err(|error| Failure::from(error).during(format!("Cannot mate \"{id}\"")))?;
    let (body, facts) = move_body(scene, &id, Motion::rigid(&by), output_body_id.as_deref())?;
    let text = format!("Mated \"{}\". It is {}.\n{}", body.key(), in_words(&freedom), facts.sentence(&body.key()));
    let [slides, turns] = [freedom.slides, freedom.turns].map(|ways| ways.into_iter().map(Xyz::from).collect());
    Ok(Told(text, Mated { body_id: body.key(), freedom: Free { slides, turns }, made: facts.made() }))
}
