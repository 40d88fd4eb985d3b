//! `export_outline`.

use crate::failure::{Failure, Result, fail};
use crate::figures::{FEW_DIGITS, rounded, to_decimals};
use crate::formats::extension;
use crate::inspect::facts::flat_caveat;
use crate::naming::notes::bending;
use crate::protocol::reply::Pictured;
use crate::protocol::tool::{Effect, Tool};
use crate::scene::{Format, Scene};
use crate::selection::remap::Mapper;
use kernel_adapter::numeric::{InnerSpace, Vec2};
use kernel_adapter::{Bend, Entity, Join, Plane, Region, Shape, Vec3};
use render::drawing::Outline;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The longer side of the picture that comes back, in pixels.
const PICTURE: usize = 900;

pub fn tools() -> Vec<Tool> {
    let description = "Writes closed contours for a laser, waterjet or router, full size in mm and with true arcs: of a face, a section, a silhouette, or a sheet's flat pattern with its bend lines and bend table.";
    vec![Tool::new("export_outline", Effect::Exports, export_outline, description)]
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Face,
    Section,
    Silhouette,
    Flat,
}

#[derive(Deserialize, JsonSchema)]
struct Cut {
    origin: [f64; 3],
    normal: [f64; 3],
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ask {
    body_id: String,
    /// .dxf or .svg.
    output_path: String,
    /// Default: that which face, plane or direction is for; with none of them, flat.
    kind: Option<Kind>,
    /// A name or a selection id. It is seen from outside.
    face: Option<String>,
    /// Of a section, which is seen from its normal.
    plane: Option<Cut>,
    /// To the viewer of a silhouette. Default +Z.
    direction: Option<[f64; 3]>,
    /// The width of the cut. Contours move half of it into the waste.
    #[schemars(range(min = 0))]
    kerf: Option<f64>,
    /// Default: the sheet's own, or 0.44.
    k_factor: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Row {
    /// In the file.
    line: [[f64; 2]; 2],
    /// Up is towards the viewer.
    direction: &'static str,
    angle_deg: f64,
    radius: f64,
    allowance: f64,
    deduction: f64,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Written {
    output_path: String,
    file_size: usize,
    kind: Kind,
    size: [f64; 2],
    area: f64,
    cut_length: f64,
    contour_count: usize,
    thickness: Option<f64>,
    k_factor: Option<f64>,
    bends: Option<Vec<Row>>,
    warnings: Vec<String>,
}

impl Ask {
    fn kind(&self) -> Result<Kind> {
        let implied = [
            (self.face.is_some(), Kind::Face, "face"),
            (self.plane.is_some(), Kind::Section, "plane"),
            (self.direction.is_some(), Kind::Silhouette, "direction"),
            (self.k_factor.is_some(), Kind::Flat, "kFactor"),
        ];
        let mut given = implied.into_iter().filter(|each| each.0);
        let kind = self.kind.or(given.clone().next().map(|each| each.1)).unwrap_or(Kind::Flat);
        match given.find(|each| each.1 != kind) {
            Some((_, _, field)) => fail!("\"{field}\" is not for the kind \"{}\".", crate::fields::name_of(&kind)),
            None => Ok(kind),
        }
    }

    /// The faces that it names, which are seen from outside.
    fn faces(&self, scene: &mut Scene, shape: &Shape) -> Result<(Region, Vec3)> {
        let Some(name) = &self.face else { fail!("The kind \"face\" needs \"face\": a name or a selection id.") };
        let outline = |id: crate::selection::id::SelectionId| match id.place {
            Some((Entity::Face, face)) => Ok((shape.faces()[face].outline()?, shape.faces()[face].plane()?.normal())),
            _ => fail!("\"face\" must be a face."),
        };
        let found = Mapper::default().resolve(scene, name, Some(self.body_id.clone()))?;
        let (regions, normals): (Vec<Region>, Vec<Vec3>) = found.into_iter().map(outline).collect::<Result<_>>()?;
        if normals.iter().any(|normal| normal.dot(normals[0]) < 0.5) {
            fail!("\"face\" names {} faces, which do not face one way.", normals.len());
        }
        Ok((Region::union_of(&regions)?, normals[0]))
    }
}

fn export_outline(scene: &mut Scene, given: Ask) -> Result<Pictured<Written>> {
    let (write, format): (fn(&Outline) -> Vec<u8>, _) = match extension(&given.output_path).as_str() {
        "dxf" => (Outline::dxf, Format::DXF),
        "svg" => (Outline::svg, Format::SVG),
        _ => fail!("\"outputPath\" must end in .dxf or .svg."),
    };
    scene.settings.permit(&given.output_path)?;
    let (kind, shape) = (given.kind()?, scene.operand(&given.body_id)?.1);
    let (mut rule, mut flat) = (bending(&shape), None);
    rule.k_factor = given.k_factor.unwrap_or(rule.k_factor);
    let (mut region, back) = match kind {
        Kind::Face => given.faces(scene, &shape)?,
        Kind::Section => {
            let Some(Cut { origin, normal }) = given.plane else { fail!("The kind \"section\" needs \"plane\".") };
            let plane = Plane::new(origin.into(), normal.into(), None)?;
            (shape.section(&plane)?, plane.normal())
        }
        Kind::Silhouette => {
            let plane = Plane::new(Plane::XY.origin(), given.direction.map_or(Vec3::unit_z(), Vec3::from), None)?;
            (shape.silhouette(&plane)?, plane.normal())
        }
        Kind::Flat => {
            let pattern = flat.insert(shape.unfolded(&rule).map_err(|error| {
                let mut failure = Failure::from(error).during("The flat pattern");
                failure.message.push_str(" For another kind of outline, give \"face\", \"plane\" or \"direction\".");
                failure
            })?);
            (pattern.outline.clone(), pattern.plane.normal())
        }
    };
    if let Some(kerf) = given.kerf.filter(|&kerf| kerf > 0.0) {
        let grown = region.offset_joined(kerf / 2.0, Join::Round)?;
        if grown.wires().count() != region.wires().count() {
            fail!("A kerf of {kerf} is wider than a hole, or than a gap in the outline. That could not be cut.");
        }
        region = grown;
    }
    let bends = flat.as_ref().map_or(&[][..], |flat| &flat.bends);
    let outline = Outline::new(&region, back, bends);
    let (bytes, short) = (write(&outline), |number: f64| rounded(number, FEW_DIGITS));
    let pair = |point: Vec2| [point.x, point.y].map(|coordinate| to_decimals(coordinate, 6));
    let row = |(bend, (line, _)): (&Bend, &([Vec2; 2], bool))| Row {
        line: line.map(pair),
        direction: if bend.angle > 0.0 { "up" } else { "down" },
        angle_deg: short(bend.angle.abs().to_degrees()),
        radius: short(bend.radius),
        allowance: short(bend.allowance),
        deduction: short(bend.deduction),
    };
    let mut warnings = Vec::from_iter(flat.as_ref().and_then(flat_caveat));
    warnings.extend(outline.has_fitted_arcs.then(|| {
        format!("Curves that are no lines or arcs are written as runs of arcs, within {} mm.", Outline::ARC_FIT)
    }));
    let written = Written {
        file_size: bytes.len(),
        kind,
        size: pair(outline.size),
        area: short(region.area()?),
        cut_length: short(region.wires().map(|wire| wire.length()).sum()),
        contour_count: region.wires().count(),
        thickness: flat.as_ref().map(|flat| short(flat.thickness)),
        k_factor: flat.as_ref().map(|_| rule.k_factor),
        bends: flat.as_ref().map(|_| bends.iter().zip(&outline.bend_lines).map(row).collect()),
        warnings,
        output_path: scene.export(&given.output_path, format, &bytes)?,
    };
    Ok(Pictured(outline.picture(PICTURE).png(), written))
}
