//! `segment_mesh_zones`, `list_zones` and `clear_zones`.

use super::shown::{Coat, Showing, Shown};
use crate::failure::Result;
use crate::figures::{Corners, Xyz};
use crate::inspect::scans::{GREY, GUIDING, distinct_color, positive};
use crate::inspect::zones::{Dividing, Fitting, MeshSignature, Slide, Zone};
use crate::paging::{Paging, described_page};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Access, Loaded, Scene};
use kernel_adapter::numeric::{map_all, triangle, unit};
use kernel_adapter::{Bounds, Shape};
use scan::fit::Fit;
use scan::inspect::zones::WIDEST_JOIN;
use scan::skin::{NONE, Skin};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use std::collections::BTreeSet;

/// Unless a caller says, a zone or a primitive with few triangles counts if it has this share of the area.
pub const WORTH_LISTING: f64 = 1e-4;
const MOST_IN_LEGEND: usize = 14;

pub fn tools() -> Vec<Tool> {
    let alters = Effect::Alters(Access::Write);
    vec![
        Tool::new(
            "segment_mesh_zones",
            alters,
            segment_mesh_zones,
            "Divides a mesh into zones at its creases, fits a primitive to each, keeps them and shows them.",
        )
        .repeated(),
        Tool::new("list_zones", Effect::Reads, list_zones, "Lists the zones that are kept."),
        Tool::new("clear_zones", alters, clear_zones, "Forgets the zones of one body, or all."),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Segment {
    body_id: String,
    /// Default 20.
    #[schemars(range(min = 0, max = 180))]
    max_dihedral_degrees: Option<f64>,
    merge_tolerance_mm: Option<f64>,
    #[schemars(range(min = 1))]
    min_region_triangles: Option<usize>,
    #[schemars(range(min = 1))]
    max_zones: Option<usize>,
    deflection: Option<f64>,
    /// Adds the zones as bodies.
    register_zones: Option<bool>,
    register_cap: Option<usize>,
    /// The first zone to list.
    offset: Option<usize>,
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    #[serde(flatten)]
    showing: Showing,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Described {
    id: String,
    triangle_count: usize,
    area_mm2: f64,
    area_fraction: f64,
    bbox: Corners,
    mean_normal: Xyz,
    boundary_loops: usize,
    adjacent_zones: Vec<String>,
    fit: Fitting,
    slippage: Option<Slide>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Segmented {
    body_id: String,
    zone_count: usize,
    truncated_triangle_count: usize,
    zones: Vec<Described>,
    registered_body_ids: Option<Vec<String>>,
    #[serde(flatten)]
    paging: Paging,
    #[serde(flatten)]
    shown: Shown,
}

/// A colour for each of some groups of triangles, which have names.
pub fn coat(skin: &Skin, groups: &[&Vec<u32>], name: impl Fn(usize) -> String) -> Coat {
    let colors = skin
        .owners(groups)
        .into_iter()
        .map(|owner| if owner == NONE { GREY } else { distinct_color(owner as usize) })
        .collect();
    Coat {
        colors,
        legend: (0..groups.len().min(MOST_IN_LEGEND)).map(|at| (distinct_color(at), name(at))).collect(),
        aids: Vec::new(),
    }
}

fn register(scene: &mut Scene, skin: &Skin, zone: &Zone) -> Result<String> {
    let (id, part) = (format!("{}_zone{}", zone.body_id, zone.index), skin.part(&zone.triangle_indices)?);
    scene.require_free(&id)?;
    let mut body = scene.body(&zone.body_id)?.derived(&id, None);
    body.color = Some(distinct_color(zone.index).into());
    scene.add(body, &id, true, Loaded::new(Shape::from_triangles(&part.points, &part.triangles)?), Vec::new())?;
    Ok(id)
}

fn segment_mesh_zones(scene: &mut Scene, given: Segment) -> Result<Pictured<Segmented>> {
    let (deflection, id) = (scene.deflection(&given.body_id, given.deflection, GUIDING)?, given.body_id);
    let skin = scene.skin(&id, deflection)?.faceted();
    let (tolerance, area) =
        (positive("mergeToleranceMm", given.merge_tolerance_mm)?.unwrap_or(0.004 * skin.size()), skin.moments().area);
    let params = Dividing {
        max_dihedral_degrees: given.max_dihedral_degrees.unwrap_or(20.0),
        merge_relative_tolerance: tolerance / skin.size(),
        max_merge_angle_degrees: WIDEST_JOIN,
        min_region_triangles: given.min_region_triangles.unwrap_or(1),
        max_zones: given.max_zones,
        deflection,
    };
    let counts = |own: &Vec<u32>| {
        given
            .min_region_triangles
            .map_or(own.len() >= 8 || skin.area_of(own) >= WORTH_LISTING * area, |least| own.len() >= least)
    };
    let groups = Vec::from_iter(
        skin.zones(params.max_dihedral_degrees.to_radians(), tolerance)
            .into_iter()
            .filter(counts)
            .take(given.max_zones.unwrap_or(usize::MAX)),
    );
    let fits = map_all(&groups, |own| {
        let fit = Fit::of(&skin, own)?;
        Some((fit, skin.slippage(own, Some(&fit).filter(|fit| fit.rms <= tolerance / 4.0))))
    });
    let zone = |(index, (triangle_indices, (fit, slippage))): (
        usize,
        (Vec<u32>, (Fit, scan::inspect::slippage::Slippage)),
    )| Zone {
        zone_id: format!("zone:{id}#{index}"),
        body_id: id.clone(),
        index,
        area_mm2: skin.area_of(&triangle_indices),
        triangle_indices,
        fit: (&fit).into(),
        slippage: Some(slippage.into()),
        params,
        mesh_signature: MeshSignature::of(&skin),
    };
    let zones =
        Vec::from_iter(groups.into_iter().zip(fits).filter_map(|(own, fit)| Some((own, fit?))).enumerate().map(zone));
    let groups = Vec::from_iter(zones.iter().map(|zone| &zone.triangle_indices));
    let (owners, mut shown) = (skin.owners(&groups), Shown::default());
    shown.paint(scene, &id, &skin, given.showing, || {
        coat(&skin, &groups, |at| format!("#{at} {}", zones[at].slippage.as_ref().map_or("", |slide| &slide.kind)))
    })?;
    let (listed, paging) = described_page(zones.iter().collect(), given.offset, given.limit, |zone: &Zone| {
        let (own, (boundary_loops, beside)) = (&zone.triangle_indices, skin.borders(&zone.triangle_indices));
        let beside = BTreeSet::from_iter(beside.into_iter().map(|triangle| owners[triangle as usize] as usize));
        Ok(Described {
            id: zone.zone_id.clone(),
            triangle_count: own.len(),
            area_mm2: zone.area_mm2,
            area_fraction: zone.area_mm2 / area,
            bbox: Bounds::of(own.iter().flat_map(|&triangle| skin.corners(triangle))).into(),
            mean_normal: unit(
                own.iter()
                    .map(|&each| triangle::normal(skin.corners(each)) / zone.area_mm2)
                    .sum::<kernel_adapter::Vec3>()
                    .map(|x| crate::figures::to_decimals(x, 9)),
            )
            .into(),
            boundary_loops,
            adjacent_zones: beside.into_iter().filter_map(|at| Some(zones.get(at)?.zone_id.clone())).collect(),
            fit: zone.fit.clone(),
            slippage: zone.slippage.clone(),
        })
    })?;
    let added = given.register_zones.filter(|&wanted| wanted).map(|_| {
        zones.iter().take(given.register_cap.unwrap_or(32)).map(|zone| register(scene, &skin, zone)).collect()
    });
    let (registered_body_ids, zone_count) =
        (added.map_or(Ok(None), |ids: Result<Vec<String>>| ids.map(Some))?, zones.len());
    let others = scene.zones()?.into_iter().filter(|zone| zone.body_id != id);
    scene.keep_zones(others.chain(zones).collect());
    let truncated_triangle_count = owners.iter().filter(|&&owner| owner == NONE).count();
    Ok(shown.with(|shown| Segmented {
        body_id: id,
        zone_count,
        truncated_triangle_count,
        zones: listed,
        registered_body_ids,
        paging,
        shown,
    }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct List {
    body_id: Option<String>,
    offset: Option<usize>,
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    zone_id: String,
    body_id: String,
    index: usize,
    triangle_count: usize,
    area_mm2: f64,
    fit_kind: String,
    slippage_kind: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    count: usize,
    zones: Vec<Entry>,
    #[serde(flatten)]
    paging: Paging,
}

fn list_zones(scene: &mut Scene, given: List) -> Result<Listed> {
    let mut all = scene.zones()?;
    if let Some(id) = &given.body_id {
        scene.body(id)?;
        all.retain(|zone| zone.body_id == *id);
        all.sort_by_key(|zone| zone.index);
    }
    let (zones, paging) = described_page(
        all,
        given.offset,
        given.limit,
        |Zone { zone_id, body_id, index, area_mm2, triangle_indices, fit, slippage, .. }| {
            Ok(Entry {
                zone_id,
                body_id,
                index,
                triangle_count: triangle_indices.len(),
                area_mm2,
                fit_kind: fit.kind,
                slippage_kind: slippage.map(|slide| slide.kind),
            })
        },
    )?;
    Ok(Listed { count: paging.matched, zones, paging })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Clear {
    body_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Cleared {
    cleared: usize,
}

fn clear_zones(scene: &mut Scene, given: Clear) -> Result<Cleared> {
    given.body_id.as_ref().map(|id| scene.body(id)).transpose()?;
    let (gone, kept): (Vec<_>, Vec<_>) =
        scene.zones()?.into_iter().partition(|zone| given.body_id.as_ref().is_none_or(|id| *id == zone.body_id));
    if !gone.is_empty() {
        scene.keep_zones(kept);
    }
    Ok(Cleared { cleared: gone.len() })
}
