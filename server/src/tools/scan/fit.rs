//! `fit_solid` and `fit_primitives`.

use super::shown::{Showing, Shown};
use super::zones::{WORTH_LISTING, coat};
use crate::failure::{Failure, Result};
use crate::figures::{Xyz, rounded};
use crate::inspect::facts::{Facts, Made};
use crate::inspect::scans::{GUIDING, positive};
use crate::inspect::zones::Fitting;
use crate::paging::{Paging, described_page};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Loaded, Origin, Scene};
use kernel_adapter::Shape;
use kernel_adapter::numeric::map_all;
use scan::fit::Fit;
use scan::skin::Skin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeMap;

pub fn tools() -> Vec<Tool> {
    let description = "Turns a closed mesh into an exact solid that can be edited, drawn and written as STEP: planes, cylinders, cones, spheres, tori, and splines for the rest. It measures the deviation.";
    vec![
        Tool::new("fit_solid", Effect::Alters(Access::Write), fit_solid, description).repeated(),
        Tool::new(
            "fit_primitives",
            Effect::Exports,
            fit_primitives,
            "Finds and shows the planes, cylinders, cones, spheres and tori of a mesh, which may be open.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Solidify {
    body_id: String,
    /// Default: <bodyId>-solid. The mesh's own id replaces it.
    output_body_id: Option<String>,
    /// The most deviation, in mm. Default: from the mesh's coarseness and noise.
    tolerance: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Deviation {
    /// Either way.
    max: f64,
    rms: f64,
    worst_point: Xyz,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Solidified {
    body_id: String,
    source_body_id: String,
    tolerance: f64,
    noise: f64,
    deviation: Deviation,
    /// By the kind of their surfaces.
    face_counts: BTreeMap<&'static str, usize>,
    #[serde(flatten)]
    made: Made,
}

fn face_counts(shape: &Shape) -> BTreeMap<&'static str, usize> {
    shape.faces().iter().fold(BTreeMap::new(), |mut counts, face| {
        *counts.entry(crate::naming::terms::surface_type(face)).or_default() += 1;
        counts
    })
}

fn fit_solid(scene: &mut Scene, given: Solidify) -> Result<Solidified> {
    let (body, id) = (scene.body(&given.body_id)?, given.body_id);
    let (mesh, new) = (scene.load(&body)?.shape, given.output_body_id.unwrap_or(format!("{id}-solid")));
    if new != id {
        scene.require_free(&new)?;
    }
    let fitted = scan::fit_solid(&mesh, positive("tolerance", given.tolerance)?).map_err(|error| {
        let mut failure = Failure::from(error).during(format!("Cannot fit a solid to \"{id}\""));
        failure
            .message
            .push_str(" mesh_diagnose shows the faults of a mesh, and fit_primitives what was found of its faces.");
        failure
    })?;
    let shape = Origin::named(&new, 0).fill(&fitted.shape);
    match new == id {
        true => scene.replace(body, Loaded::new(shape.clone()), Vec::new())?,
        false => scene.add(
            body.derived(&new, body.name.clone()),
            &format!("fit-{new}"),
            true,
            Loaded::new(shape.clone()),
            Vec::new(),
        )?,
    };
    Ok(Solidified {
        body_id: new,
        source_body_id: id,
        tolerance: rounded(fitted.tolerance, 4),
        noise: rounded(fitted.noise, 2),
        deviation: Deviation {
            max: rounded(fitted.deviation, 4),
            rms: rounded(fitted.rms, 3),
            worst_point: fitted.worst_point.into(),
        },
        face_counts: face_counts(&shape),
        made: Facts::of(&shape).made(),
    })
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Strategy {
    #[default]
    Ransac,
    Auto,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Extract {
    body_id: String,
    zone_id: Option<String>,
    strategy: Option<Strategy>,
    inlier_epsilon_mm: Option<f64>,
    #[schemars(range(min = 1))]
    min_support_triangles: Option<usize>,
    max_primitives: Option<usize>,
    deflection: Option<f64>,
    /// The first primitive to list.
    offset: Option<usize>,
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    #[serde(flatten)]
    showing: Showing,
}

/// The share of the area that each way covers.
#[derive(Serialize, JsonSchema)]
struct Scores {
    dihedral: f64,
    ransac: f64,
    chosen: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Supported {
    #[serde(flatten)]
    fit: Fitting,
    support_triangles: usize,
    support_fraction: f64,
    area_mm2: f64,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Primitives {
    body_id: String,
    zone_id: Option<String>,
    strategy: Strategy,
    strategy_scores: Option<Scores>,
    primitives: Vec<Supported>,
    uncovered_fraction: f64,
    #[serde(flatten)]
    paging: Paging,
    #[serde(flatten)]
    shown: Shown,
}

type Found = Vec<(Fit, Vec<u32>)>;

/// The zones that lie on a primitive.
fn of_zones(skin: &Skin, tolerance: f64) -> Found {
    let zones = skin.zones(20f64.to_radians(), tolerance);
    map_all(&zones, |own| Some((Fit::of(skin, own).filter(|fit| fit.most <= tolerance)?, own.clone())))
        .into_iter()
        .flatten()
        .collect()
}

fn fit_primitives(scene: &mut Scene, given: Extract) -> Result<Pictured<Primitives>> {
    let (skin, _) = scene.zone_or_body(&given.body_id, given.zone_id.as_deref(), given.deflection, GUIDING)?;
    let (tolerance, area) =
        (positive("inlierEpsilonMm", given.inlier_epsilon_mm)?.unwrap_or(GUIDING * skin.size()), skin.moments().area);
    let supported = |mut found: Found| {
        found.retain(|(_, own)| {
            given
                .min_support_triangles
                .map_or(own.len() >= 30 || skin.area_of(own) >= WORTH_LISTING * area, |least| own.len() >= least)
        });
        (found.iter().map(|each| skin.area_of(&each.1)).sum::<f64>() / area, found)
    };
    let ((ransac, mut found), strategy, mut strategy_scores) =
        (supported(skin.primitives(tolerance)), given.strategy.unwrap_or_default(), None);
    if strategy == Strategy::Auto {
        let (dihedral, zones) = supported(of_zones(&skin, tolerance));
        let chosen = if dihedral > ransac + 0.01 { "dihedral" } else { "ransac" };
        (found, strategy_scores) =
            (if chosen == "ransac" { found } else { zones }, Some(Scores { dihedral, ransac, chosen }));
    }
    let share = |count: usize| count as f64 / skin.triangles.len() as f64;
    let (uncovered_fraction, mut shown) = (1.0 - share(found.iter().map(|each| each.1.len()).sum()), Shown::default());
    found.truncate(given.max_primitives.unwrap_or(usize::MAX));
    let groups = Vec::from_iter(found.iter().map(|each| &each.1));
    shown.paint(scene, &given.body_id, &skin, given.showing, || {
        coat(&skin, &groups, |at| format!("#{at} {}", found[at].0.primitive.kind.name()))
    })?;
    let (primitives, paging) = described_page(found, given.offset, given.limit, |(fit, own)| {
        Ok(Supported {
            fit: (&fit).into(),
            support_triangles: own.len(),
            support_fraction: share(own.len()),
            area_mm2: skin.area_of(&own),
        })
    })?;
    Ok(shown.with(|shown| Primitives {
        body_id: given.body_id,
        zone_id: given.zone_id,
        strategy,
        strategy_scores,
        primitives,
        uncovered_fraction,
        paging,
        shown,
    }))
}
