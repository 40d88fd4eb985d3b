//! `zone_continuity_sweep`.

use super::shown::{Charting, Coat, Showing, Shown};
use crate::failure::{Result, fail};
use crate::figures::{SAME_PLACE, Xyz};
use crate::inspect::scans::{BLUE, GREY, MEASURING, RED, direction};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::Scene;
use kernel_adapter::numeric::{Frame, InnerSpace, Vec2, Vec3, Zero, sign};
use render::chart::{Chart, Trace};
use scan::compare::profile::{Profile, stations};
use scan::inspect::sweep::{Change, Run, runs};
use scan::numbers::most;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Constant runs take these in turn.
const GREENS: [[f64; 4]; 2] = [[0.3, 0.68, 0.4, 1.0], [0.6, 0.82, 0.55, 1.0]];

pub fn tools() -> Vec<Tool> {
    vec![Tool::new(
        "zone_continuity_sweep",
        Effect::Exports,
        sweep,
        "Finds and shows the runs along an axis over which the profile of a body or a zone is constant.",
    )]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Sweep {
    body_id: String,
    zone_id: Option<String>,
    axis: Option<[f64; 3]>,
    #[schemars(range(min = 2, max = 200))]
    stations: Option<usize>,
    /// Default 0.5.
    #[schemars(range(min = 0))]
    tolerance_mm: Option<f64>,
    #[schemars(range(min = 0))]
    lateral_tolerance_mm: Option<f64>,
    deflection: Option<f64>,
    #[serde(flatten)]
    showing: Showing,
    #[serde(flatten)]
    charting: Charting,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Station {
    index: usize,
    axis_coord: f64,
    offset: f64,
    lateral_offset_mm: Option<f64>,
    profile_rms_mm: Option<f64>,
    profile_max_mm: Option<f64>,
    arc_length_delta_mm: Option<f64>,
    open_profile: bool,
    verdict: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Stretch {
    start_axis_coord: f64,
    end_axis_coord: f64,
    station_count: usize,
    kind: &'static str,
    max_profile_rms_mm: f64,
    max_lateral_offset_mm: f64,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Swept {
    body_id: String,
    zone_id: Option<String>,
    axis: Xyz,
    axis_source: &'static str,
    overlap: [f64; 2],
    stations: Vec<Station>,
    runs: Vec<Stretch>,
    #[serde(flatten)]
    shown: Shown,
}

fn chart(id: &str, levels: &[f64], changes: &[Option<Change>], tolerance: f64) -> Chart {
    let line = |of: fn(&Change) -> f64| {
        Trace::Lines(vec![
            levels
                .iter()
                .zip(changes)
                .filter_map(|(&level, change)| Some(Vec2::new(level, of(change.as_ref()?))))
                .collect(),
        ])
    };
    let traces = vec![
        (line(|change| change.rms), BLUE, "Profile rms".into()),
        (line(|change| change.shift), GREY, "Lateral offset".into()),
        (Trace::Limits(1, vec![tolerance]), RED, "Tolerance".into()),
    ];
    Chart {
        title: format!("The profile of {id}, against the first of its run"),
        axes: ["Along the axis, in mm".into(), "mm".into()],
        traces,
        is_true_to_shape: false,
    }
}

fn sweep(scene: &mut Scene, given: Sweep) -> Result<Pictured<Swept>> {
    let (skin, zone) = scene.zone_or_body(&given.body_id, given.zone_id.as_deref(), given.deflection, MEASURING)?;
    let upward = |way: Vec3| way * sign(way.dot(Vec3::new(0.3, 0.5, 0.8)) > 0.0);
    let (axis, axis_source) = match (given.axis, zone.and_then(|zone| zone.slippage?.axis())) {
        (Some(axis), _) => (direction("axis", axis)?, "explicit"),
        (_, Some(axis)) => (upward(direction("The zone's axis", axis.0)?), "slippage"),
        _ => (upward(skin.moments().frame.x), "pca"),
    };
    let frame = Frame::new(Vec3::zero(), axis);
    let (overlap, tolerance) = (skin.extent(&frame), given.tolerance_mm.unwrap_or(0.5));
    if overlap[1] - overlap[0] <= SAME_PLACE {
        fail!("It has no length along that axis.");
    }
    let levels = stations(overlap, given.stations.unwrap_or(32));
    let profiles = Profile::of(&skin, &frame, &levels);
    let (found, changes) = runs(&profiles, tolerance, given.lateral_tolerance_mm.unwrap_or(tolerance));
    let run_at = |station: usize| found.iter().position(|run| run.stations.contains(&station));
    let station = |(index, (&level, change)): (usize, (&f64, &Option<Change>))| Station {
        index,
        axis_coord: level,
        offset: level - overlap[0],
        lateral_offset_mm: change.map(|change| change.shift),
        profile_rms_mm: change.map(|change| change.rms),
        profile_max_mm: change.map(|change| change.most),
        arc_length_delta_mm: change.map(|change| change.length),
        open_profile: profiles[index].count(false) > 0,
        verdict: run_at(index).map_or("missed", |at| if found[at].is_constant { "constant" } else { "deviating" }),
    };
    let stretch = |Run { stations, is_constant }: &Run| Stretch {
        start_axis_coord: levels[stations.start],
        end_axis_coord: levels[stations.end - 1],
        station_count: stations.len(),
        kind: if *is_constant { "constant" } else { "deviation" },
        max_profile_rms_mm: most(changes[stations.clone()].iter().flatten().map(|change| change.rms)),
        max_lateral_offset_mm: most(changes[stations.clone()].iter().flatten().map(|change| change.shift)),
    };
    let (mut shown, longest) = (Shown::default(), 0.012 * skin.size());
    let skin = skin.subdivided(longest);
    shown.paint(scene, &given.body_id, &skin, given.showing, || {
        let nearest = |triangle: u32| {
            (((skin.middle(triangle).dot(axis) - levels[0]) / (levels[1] - levels[0])).round() as usize)
                .min(levels.len() - 1)
        };
        let turn = |at: usize| found[..at].iter().filter(|run| run.is_constant).count() % 2;
        let colors = Vec::from_iter((0..levels.len()).map(|station| {
            run_at(station).map_or(GREY, |at| if found[at].is_constant { GREENS[turn(at)] } else { RED })
        }));
        let legend =
            vec![(GREENS[0], "Constant".into()), (GREENS[1], "The next constant run".into()), (RED, "Changing".into())];
        Coat { colors: skin.all().map(|triangle| colors[nearest(triangle)]).collect(), legend, aids: Vec::new() }
    })?;
    shown.chart(scene, given.charting, [&given.body_id, "sweep_chart"], || {
        chart(&given.body_id, &levels, &changes, tolerance)
    });
    let (stations, runs) =
        (levels.iter().zip(&changes).enumerate().map(station).collect(), found.iter().map(stretch).collect());
    Ok(shown.with(|shown| Swept {
        body_id: given.body_id,
        zone_id: given.zone_id,
        axis: axis.into(),
        axis_source,
        overlap,
        stations,
        runs,
        shown,
    }))
}
