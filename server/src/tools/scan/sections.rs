//! `cross_section_compare`.

use crate::failure::{Result, fail};
use crate::figures::{Xyz, rounded};
use crate::inspect::scans::{BLUE, MEASURING, RED, direction};
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Format, Scene};
use kernel_adapter::Plane;
use kernel_adapter::numeric::{Frame, InnerSpace, MetricSpace, Vec2, Zero};
use render::chart::{Chart, Trace};
use scan::compare::profile::{Profile, stations};
use scan::numbers::{Sorted, least_by};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub fn tools() -> Vec<Tool> {
    vec![Tool::new(
        "cross_section_compare",
        Effect::Exports,
        cross_section_compare,
        "Cuts two bodies at stations along an axis, compares the profiles, and shows the worst.",
    )]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Compare {
    from_body_id: String,
    reference_body_id: String,
    axis: [f64; 3],
    #[schemars(range(min = 1, max = 100))]
    stations: Option<usize>,
    through: Option<[f64; 3]>,
    deflection: Option<f64>,
    /// Default true: compares the outermost radii. false: the main loops.
    outer_envelope: Option<bool>,
    /// For a picture of each station.
    output_dir: Option<String>,
    image_prefix: Option<String>,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Section {
    station: usize,
    offset: f64,
    axis_coord: f64,
    from_contours: usize,
    reference_contours: usize,
    from_open_paths: usize,
    reference_open_paths: usize,
    registration_smell: bool,
    open_profile: bool,
    /// If not, its figures are 0.
    comparable: bool,
    from_area: f64,
    reference_area: f64,
    area_ratio: f64,
    centroid_offset: f64,
    signed_mean: f64,
    rms: f64,
    max_abs: f64,
    shape_l2: f64,
    image_path: Option<String>,
}

impl Section {
    fn of(from: &Profile, reference: &Profile, is_envelope: bool) -> Self {
        let counted = Self {
            from_contours: from.count(true),
            reference_contours: reference.count(true),
            from_open_paths: from.count(false),
            reference_open_paths: reference.count(false),
            registration_smell: from.is_empty() != reference.is_empty(),
            open_profile: from.count(false) + reference.count(false) > 0,
            from_area: from.area(),
            reference_area: reference.area(),
            ..Self::default()
        };
        if from.is_empty() || reference.is_empty() {
            return counted;
        }
        let apart = Sorted::from_iter(if is_envelope {
            from.beyond_envelope(reference)
        } else {
            from.main().outside(&reference.main(), Vec2::zero())
        });
        Self {
            comparable: !apart.0.is_empty(),
            area_ratio: if counted.reference_area > 0.0 { counted.from_area / counted.reference_area } else { 0.0 },
            centroid_offset: from.centroid().distance(reference.centroid()),
            signed_mean: apart.mean(),
            rms: apart.rms(),
            max_abs: apart.max().max(-apart.min()),
            shape_l2: from.unlikeness(reference),
            ..counted
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Compared {
    from: String,
    reference: String,
    axis: Xyz,
    deflection: f64,
    stations: usize,
    overlap: [f64; 2],
    reference_mode: &'static str,
    mean_signed_across_sections: f64,
    max_abs_signed_section: f64,
    worst_station: usize,
    worst_axis_coord: f64,
    warnings: Vec<String>,
    sections: Vec<Section>,
}

fn cross_section_compare(scene: &mut Scene, given: Compare) -> Result<Pictured<Compared>> {
    let (axis, is_envelope) = (direction("axis", given.axis)?, given.outer_envelope != Some(false));
    let (skins, deflection) =
        scene.skins([&given.from_body_id, &given.reference_body_id], given.deflection, MEASURING)?;
    let through = given.through.map_or(skins[0].bounds.center(), Into::into);
    let frame = Frame::with_x(through, axis, Plane::new(through, axis, None)?.axes()[0]);
    let [first, second] = skins.each_ref().map(|skin| skin.extent(&frame));
    let overlap = [first[0].max(second[0]), first[1].min(second[1])];
    if overlap[0] >= overlap[1] {
        fail!("The bodies have no overlap along that axis. align_bodies lays one on the other.");
    }
    let levels = stations(overlap, given.stations.unwrap_or(12));
    let [from, reference] = skins.each_ref().map(|skin| Profile::of(skin, &frame, &levels));
    let picture = |section: &Section| {
        let trace = |profiles: &[Profile]| {
            Trace::Lines(profiles[section.station].0.iter().map(|contour| contour.points.clone()).collect())
        };
        let traces = vec![
            (trace(&reference), BLUE, given.reference_body_id.clone()),
            (trace(&from), RED, given.from_body_id.clone()),
        ];
        let title = format!(
            "Station {} at {}: up to {} mm apart",
            section.station,
            rounded(section.axis_coord, 5),
            rounded(section.max_abs, 3)
        );
        Chart { title, axes: ["mm".into(), "mm".into()], traces, is_true_to_shape: true }.picture().png()
    };
    let section = |(station, level): (usize, &f64)| Section {
        station,
        offset: level - overlap[0],
        axis_coord: level + through.dot(axis),
        ..Section::of(&from[station], &reference[station], is_envelope)
    };
    let mut sections = Vec::from_iter(levels.iter().enumerate().map(section));
    for (section, folder) in sections.iter_mut().zip(given.output_dir.iter().cycle()) {
        let name = format!(
            "{}_{:02}.png",
            crate::files::name_part(given.image_prefix.as_deref().unwrap_or("section")),
            section.station
        );
        section.image_path = Some(scene.export(
            &std::path::Path::new(folder).join(name).to_string_lossy(),
            Format::PNG,
            &picture(section),
        )?);
    }
    let means = Sorted::from_iter(sections.iter().filter(|each| each.comparable).map(|each| each.signed_mean));
    let worst =
        least_by(&sections, |each| f64::from(!each.comparable) - each.signed_mean.abs()).unwrap_or(&sections[0]);
    let counted = |is: fn(&Section) -> bool, words: &str| {
        Some(sections.iter().filter(|each| is(each)).count())
            .filter(|&count| count > 0)
            .map(|count| format!("At {count} stations {words}."))
    };
    let warnings = [
        counted(|each| each.registration_smell, "only one body is cut, so they may not be aligned"),
        counted(|each| each.open_profile, "a profile is open"),
    ];
    let png = picture(worst);
    let compared = Compared {
        from: given.from_body_id.clone(),
        reference: given.reference_body_id.clone(),
        axis: axis.into(),
        deflection,
        stations: levels.len(),
        overlap,
        reference_mode: if is_envelope { "envelope" } else { "profile" },
        mean_signed_across_sections: means.mean(),
        max_abs_signed_section: worst.signed_mean.abs(),
        worst_station: worst.station,
        worst_axis_coord: worst.axis_coord,
        warnings: warnings.into_iter().flatten().collect(),
        sections,
    };
    Ok(Pictured(png, compared))
}
