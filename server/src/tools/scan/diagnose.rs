//! `mesh_diagnose`.

use crate::failure::Result;
use crate::figures::{Xyz, rounded};
use crate::inspect::scans::GUIDING;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::Scene;
use scan::inspect::diagnosis::{Diagnosis, Tally};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

const MOST_COMPONENTS: usize = 16;

pub fn tools() -> Vec<Tool> {
    vec![Tool::new(
        "mesh_diagnose",
        Effect::Reads,
        mesh_diagnose,
        "Checks a mesh for holes, flipped, doubled and crossing triangles, and says where they are.",
    )]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ask {
    body_id: String,
    deflection: Option<f64>,
    #[schemars(range(min = 0))]
    weld_tolerance_mm: Option<f64>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Check {
    check: &'static str,
    status: &'static str,
    detail: String,
    /// Of the first fault.
    place: Option<Xyz>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Component {
    triangle_count: usize,
    area_mm2: f64,
}

#[derive(Serialize, JsonSchema)]
struct Angles {
    min: f64,
    p05: f64,
}

#[derive(Serialize, JsonSchema)]
struct Aspects {
    max: f64,
    p95: f64,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Diagnosed {
    body_id: String,
    triangle_count: usize,
    is_watertight: bool,
    is_orientable: bool,
    non_manifold_edge_count: usize,
    non_manifold_vertex_count: usize,
    boundary_loop_count: usize,
    duplicate_triangle_count: usize,
    degenerate_triangle_count: usize,
    self_intersecting_triangle_count: usize,
    euler_characteristic: i64,
    genus: Option<i64>,
    component_count: usize,
    components: Vec<Component>,
    min_angle_degrees: Angles,
    aspect_ratio: Aspects,
    checks: Vec<Check>,
    warnings: Vec<String>,
}

fn checks(found: &Diagnosis) -> Vec<Check> {
    let counted = |check: &'static str, tally: Tally, status: &'static str, what: &str| Check {
        check,
        status: if tally.count > 0 { status } else { "pass" },
        detail: format!("{} {what}", tally.count),
        place: tally.place.map(Xyz::from),
    };
    let (angle, aspect) = (found.least_angles.quantile(0.05).to_degrees(), found.aspect_ratios.quantile(0.95));
    let unsealed = if found.open_sides.count > 0 {
        (found.open_sides, "sides have one triangle")
    } else {
        (found.branching_sides, "sides have other than two triangles")
    };
    let twisted = if found.is_orientable {
        "sides are between triangles that face opposite ways"
    } else {
        "sides are between triangles that face opposite ways, and no turning over mends that"
    };
    let oriented = counted("orientable", found.flipped_sides, "fail", twisted);
    vec![
        counted("watertight", unsealed.0, "fail", unsealed.1),
        Check { status: if found.branching_sides.count > 0 { "warn" } else { oriented.status }, ..oriented },
        counted(
            "single_component",
            Tally { count: found.components.len() - 1, place: None },
            "warn",
            "components beside the largest",
        ),
        counted("non_manifold_edges", found.branching_sides, "fail", "sides have more than two triangles"),
        counted("non_manifold_vertices", found.pinches, "fail", "vertices join separate fans"),
        counted("degenerate_triangles", found.degenerates, "warn", "triangles have no area"),
        counted("duplicate_triangles", found.duplicates, "warn", "triangles repeat another"),
        Check {
            check: "slivers",
            status: if angle < 5.0 || aspect > 20.0 { "warn" } else { "pass" },
            detail: format!(
                "One triangle in 20 has an angle under {}°, and one an aspect over {}",
                rounded(angle, 3),
                rounded(aspect, 3)
            ),
            place: None,
        },
        counted("self_intersections", found.crossings, "fail", "triangles pass through another"),
    ]
}

fn mesh_diagnose(scene: &mut Scene, given: Ask) -> Result<Diagnosed> {
    let skin = scene.facets(&given.body_id, given.deflection, GUIDING)?;
    let found = skin.diagnosis(
        given.weld_tolerance_mm.filter(|&reach| reach > 0.0).unwrap_or(1e-6 * skin.size()).max(1e-12 * skin.size()),
    )?;
    let (is_watertight, count) = (found.open_sides.count + found.branching_sides.count == 0, found.components.len());
    let component = |&(triangle_count, area_mm2): &(usize, f64)| Component { triangle_count, area_mm2 };
    Ok(Diagnosed {
        body_id: given.body_id,
        triangle_count: found.triangle_count,
        is_watertight,
        is_orientable: found.flipped_sides.count == 0,
        non_manifold_edge_count: found.branching_sides.count,
        non_manifold_vertex_count: found.pinches.count,
        boundary_loop_count: found.border_count,
        duplicate_triangle_count: found.duplicates.count,
        degenerate_triangle_count: found.degenerates.count,
        self_intersecting_triangle_count: found.crossings.count,
        euler_characteristic: found.euler_characteristic,
        genus: (is_watertight && found.is_orientable && found.pinches.count == 0)
            .then(|| count as i64 - found.euler_characteristic / 2),
        component_count: count,
        components: found.components.iter().take(MOST_COMPONENTS).map(component).collect(),
        min_angle_degrees: Angles {
            min: found.least_angles.min().to_degrees(),
            p05: found.least_angles.quantile(0.05).to_degrees(),
        },
        aspect_ratio: Aspects { max: found.aspect_ratios.max(), p95: found.aspect_ratios.quantile(0.95) },
        checks: checks(&found),
        warnings: Vec::from_iter(
            (count > MOST_COMPONENTS).then(|| format!("Only the {MOST_COMPONENTS} largest components are listed.")),
        ),
    })
}
