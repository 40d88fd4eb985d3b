//! The zones of meshes, as `zones.json` keeps them.

use super::scans::GUIDING;
use crate::failure::{Failure, Result, excerpt, fail};
use crate::figures::{SAME_PLACE, Xyz};
use crate::scene::{Scene, ZONES, pretty};
use kernel_adapter::numeric::{InnerSpace, MetricSpace};
use scan::fit::{Fit, Kind};
use scan::inspect::slippage::{Sliding, Slippage};
use scan::skin::Skin;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fitting {
    pub kind: String,
    /// plane: normal, d. sphere: centre, radius. cylinder: point, axis, radius. cone: apex, axis, half angle. torus: centre, axis, major and minor radius.
    params: Vec<f64>,
    residual_rms_mm: f64,
    residual_max_mm: f64,
    inlier_ratio: f64,
}

impl From<&Fit> for Fitting {
    fn from(fit: &Fit) -> Self {
        let (own, frame) = (fit.primitive, fit.primitive.frame);
        let (vectors, numbers) = match own.kind {
            Kind::Plane => (vec![frame.z], vec![frame.z.dot(frame.origin)]),
            Kind::Sphere => (vec![frame.origin], vec![own.radius]),
            Kind::Cylinder => (vec![frame.origin, frame.z], vec![own.radius]),
            Kind::Cone => (vec![own.tip(), frame.z], vec![own.second]),
            Kind::Torus => (vec![frame.origin, frame.z], vec![own.radius, own.second]),
        };
        let params = vectors.into_iter().flat_map(|vector| Xyz::from(vector).0).chain(numbers).collect();
        Self {
            kind: own.kind.name().into(),
            params,
            residual_rms_mm: fit.rms,
            residual_max_mm: fit.most,
            inlier_ratio: fit.inliers,
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Slide {
    pub kind: String,
    axis_point: Option<Xyz>,
    axis_direction: Option<Xyz>,
    pitch_per_radian_mm: Option<f64>,
    confidence: f64,
    #[serde(default)]
    erosion_skipped: bool,
}

impl From<Slippage> for Slide {
    fn from(found: Slippage) -> Self {
        let kind = match found.kind {
            Sliding::Plane => "plane",
            Sliding::Sphere => "sphere",
            Sliding::Cylinder => "cylinder",
            Sliding::Extrusion => "extrusion",
            Sliding::Revolution => "revolution",
            Sliding::Helix => "helix",
            Sliding::Freeform => "freeform",
        };
        let [axis_point, axis_direction] = [found.point, found.direction].map(|vector| vector.map(Xyz::from));
        Self {
            kind: kind.into(),
            axis_point,
            axis_direction,
            pitch_per_radian_mm: found.pitch,
            confidence: found.confidence,
            erosion_skipped: found.is_doubtful,
        }
    }
}

impl Slide {
    /// The axis along which the zone runs, if that is sure enough.
    pub fn axis(&self) -> Option<Xyz> {
        self.axis_direction.filter(|_| self.kind != "plane" && self.confidence >= 0.25 && !self.erosion_skipped)
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Dividing {
    pub max_dihedral_degrees: f64,
    pub merge_relative_tolerance: f64,
    pub max_merge_angle_degrees: f64,
    pub min_region_triangles: usize,
    pub max_zones: Option<usize>,
    pub deflection: f64,
}

/// Tells whether a mesh has changed.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MeshSignature {
    triangle_count: usize,
    bbox_min: Xyz,
    bbox_max: Xyz,
}

impl MeshSignature {
    pub fn of(skin: &Skin) -> Self {
        Self {
            triangle_count: skin.triangles.len(),
            bbox_min: skin.bounds.min.into(),
            bbox_max: skin.bounds.max.into(),
        }
    }
}

#[skip_serializing_none]
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Zone {
    pub zone_id: String,
    pub body_id: String,
    pub index: usize,
    pub triangle_indices: Vec<u32>,
    pub area_mm2: f64,
    pub fit: Fitting,
    pub slippage: Option<Slide>,
    pub params: Dividing,
    pub mesh_signature: MeshSignature,
}

impl Zone {
    pub fn is_of(&self, skin: &Skin) -> bool {
        let MeshSignature { triangle_count, bbox_min, bbox_max } = self.mesh_signature;
        let is_in_place = bbox_min.vector().distance(skin.bounds.min).max(bbox_max.vector().distance(skin.bounds.max))
            <= 2.0 * SAME_PLACE;
        triangle_count == skin.triangles.len()
            && is_in_place
            && self.triangle_indices.iter().all(|&index| (index as usize) < triangle_count)
    }
}

#[derive(Deserialize, Serialize)]
struct File {
    version: u32,
    zones: Vec<Zone>,
}

impl Scene<'_> {
    pub fn zones(&self) -> Result<Vec<Zone>> {
        Ok(self.read_json::<File>(ZONES)?.map_or(Vec::new(), |file| file.zones))
    }

    pub fn keep_zones(&mut self, mut zones: Vec<Zone>) {
        zones.sort_by(|a, b| a.zone_id.cmp(&b.zone_id));
        self.write(ZONES, Some(pretty(&File { version: 1, zones }).into_bytes()));
    }

    /// The triangles of a body, or of one of its zones.
    pub fn zone_or_body(
        &mut self,
        body: &str,
        id: Option<&str>,
        deflection: Option<f64>,
        share: f64,
    ) -> Result<(Skin, Option<Zone>)> {
        let Some(id) = id else { return Ok((self.facets(body, deflection, share)?, None)) };
        self.body(body)?;
        let unknown = || {
            Failure::new(format!("Unknown zone: {}. list_zones has those that segment_mesh_zones made.", excerpt(id)))
        };
        let zone = self.zones()?.into_iter().find(|zone| zone.zone_id == id).ok_or_else(unknown)?;
        if zone.body_id != body {
            fail!("The zone {id} is of the body \"{}\", and not of \"{body}\".", zone.body_id);
        }
        let skin = self.facets(body, Some(zone.params.deflection), GUIDING)?;
        if !zone.is_of(&skin) {
            fail!("The zone {id} is stale: its body has changed. Call segment_mesh_zones again.");
        }
        Ok((skin.part(&zone.triangle_indices)?, Some(zone)))
    }
}
