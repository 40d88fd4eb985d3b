//! `measure_deviation`.

use super::reply::{present, vector};
use super::{Effect, Reply, Tool};
use crate::failure::{Result, fail};
use crate::scene::Scene;
use kernel_adapter::gauge::{Departure, Gauge};
use kernel_adapter::math::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub fn tools() -> Vec<Tool> {
    let description = "Measures how far two bodies' surfaces are from each other, both ways, as of a model and its scan. Signed figures are positive outside.";
    vec![Tool::new("measure_deviation", Effect::Reads, measure_deviation, description)]
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum SignMode {
    #[default]
    Robust,
    Nearest,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Measure {
    from_body_id: String,
    to_body_id: String,
    /// Of the mesh that guides the search, in mm. Distances are to the exact faces.
    deflection: Option<f64>,
    /// Each way, spread evenly by area. Default 20000.
    #[schemars(range(min = 1, max = 5_000_000))]
    max_samples: Option<usize>,
    /// With sections, the axis along which the forward samples are binned.
    section_axis: Option<[f64; 3]>,
    #[schemars(range(min = 2, max = 200))]
    sections: Option<usize>,
    /// robust (default) takes the side only from faces that point the sample's way.
    sign_mode: Option<SignMode>,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// The samples of one surface against another, and the figures for them.
fn one_way(from: &Gauge, to: &Gauge, count: usize, mode: SignMode) -> Result<(Vec<Departure>, Value)> {
    let mut found = map_all(&from.scatter(count), 64, |spot| {
        to.departure(spot.point, (mode == SignMode::Robust).then_some(spot.normal))
    });
    found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    // The worst place is often a corner, which no even spread of samples meets.
    let corners = map_all(&from.corners(count), 64, |&corner| to.departure(corner, None));
    let worst = found.last().map(|last| corners.iter().fold(last, |a, b| if b.distance > a.distance { b } else { a }));
    let Some(worst) = worst.filter(|worst| worst.distance.is_finite()) else {
        fail!("A body has no surface to measure.")
    };
    let (signed, count) = (|| found.iter().filter_map(|each| each.signed), found.len());
    let figures = present(json!({
        "max": worst.distance, "worstPoint": vector(worst.point), "samples": count, "mean": mean(found.iter().map(|each| each.distance)),
        "rms": mean(found.iter().map(|each| each.distance.powi(2))).map(f64::sqrt), "p95": found[((count - 1) as f64 * 0.95).round() as usize].distance,
        "signedMean": mean(signed()), "signedMin": signed().reduce(f64::min), "signedMax": signed().reduce(f64::max), "signedSamples": signed().count(),
        "ambiguousSamples": count - signed().count(), "ambiguousFraction": 1.0 - signed().count() as f64 / count as f64,
    }));
    Ok((found, figures))
}

fn sections(samples: &[Departure], axis: Vec3, count: usize) -> Vec<Value> {
    let places = || samples.iter().map(|each| each.point.dot(axis));
    let (low, mut bins) = (places().fold(f64::MAX, f64::min), vec![Vec::new(); count]);
    let width = (places().fold(f64::MIN, f64::max) - low) / count as f64;
    samples
        .iter()
        .zip(places())
        .for_each(|(each, place)| bins[(((place - low) / width) as usize).min(count - 1)].push(each));
    let section = |(i, bin): (usize, &Vec<&Departure>)| {
        let rms = mean(bin.iter().map(|each| each.distance.powi(2)))?.sqrt();
        let signed = mean(bin.iter().filter_map(|each| each.signed));
        Some(present(
            json!({"offset": (i as f64 + 0.5) * width, "signedMean": signed, "rms": rms, "samples": bin.len()}),
        ))
    };
    bins.iter().enumerate().filter_map(section).collect()
}

fn measure_deviation(scene: &mut Scene, given: Measure) -> Result<Reply> {
    let (from, to) = (scene.loaded(&given.from_body_id)?, scene.loaded(&given.to_body_id)?);
    let axis = given.section_axis.map(|axis| unit(axis.into()));
    if given.deflection.is_some_and(|deflection| deflection <= 0.0) {
        fail!("deflection must be above 0.");
    } else if given.sections.is_some() != axis.is_some_and(|axis| !axis.is_zero()) {
        fail!("Give sections and a sectionAxis that is not the zero vector, or neither.");
    }
    let deflection = given.deflection.unwrap_or((0.005 * from.shape.bounds().diagonal()).max(1e-6));
    let gauge = |shape: &kernel_adapter::Shape| -> Result<Gauge> {
        let mut quality = kernel_adapter::MeshQuality::new(deflection.max(1e-5), 0.5);
        quality.most_triangles = scene.settings.limits.triangles;
        Ok(Gauge::with_mesh(shape, &shape.mesh(quality)?, quality.deflection))
    };
    let (from, to, count, mode) = (
        gauge(&from.shape)?,
        gauge(&to.shape)?,
        given.max_samples.unwrap_or(20_000),
        given.sign_mode.unwrap_or_default(),
    );
    let ((samples, forward), (_, back)) = (one_way(&from, &to, count, mode)?, one_way(&to, &from, count, mode)?);
    Ok(Reply::json(json!({
        "from": given.from_body_id, "to": given.to_body_id, "deflection": deflection, "signMode": mode,
        "symmetricHausdorff": forward["max"].as_f64().zip(back["max"].as_f64()).map(|(a, b)| a.max(b)), "fromToTo": forward, "toToFrom": back,
        "sections": axis.zip(given.sections).map(|(axis, count)| sections(&samples, axis, count)),
    })))
}
