//! What every change says about the body that it made.

use crate::figures::{Corners, FEW_DIGITS, Xyz, rounded, to_decimals};
use crate::naming::changes::FaceChanges;
use kernel_adapter::{Boolean, Entity, Shape};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

/// A change of volume below this share of the volume is rounding.
const VOLUME_NOISE: f64 = 1e-11;

/// A body in a few figures.
#[skip_serializing_none]
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    valid: bool,
    solids: usize,
    faces: usize,
    triangles: Option<usize>,
    volume: f64,
    bounding_box: Corners,
    change: Option<Change>,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Change {
    faces: i64,
    volume: f64,
    volume_added: Option<f64>,
    volume_removed: Option<f64>,
    #[serde(flatten)]
    names: FaceChanges,
}

/// The part of an answer that describes the body that the call made.
#[derive(Serialize, JsonSchema)]
pub struct Made {
    pub facts: Figures,
    warnings: Vec<String>,
}

pub struct Facts {
    shape: Shape,
    pub figures: Figures,
    pub warnings: Vec<String>,
}

/// Why a shape's volume may not be what it seems: its faults, and solids that overlap.
pub fn caveats(shape: &Shape) -> Vec<String> {
    let faults = shape.findings().iter().take(5).map(|finding| format!("Invalid: {finding}."));
    faults.chain(overlap(shape)).collect()
}

pub fn overlap(shape: &Shape) -> Option<String> {
    let overlap = shape.overlap()?;
    Some(format!("Its {overlap}. The volume that they share counts once for each; a union would fuse them."))
}

/// What a flat pattern leaves out.
pub fn flat_caveat(flat: &kernel_adapter::FlatPattern) -> Option<String> {
    let words = "Some of the sheet's rims are not square to it, as a countersink is not. The flat pattern has the outline of the side with more material.";
    (!flat.is_square).then(|| words.into())
}

impl Facts {
    pub fn of(shape: &Shape) -> Self {
        let figures = Figures {
            valid: shape.findings().is_empty(),
            solids: shape.solid_count(),
            faces: shape.count(Entity::Face),
            triangles: Some(shape.triangle_count()).filter(|&count| count > 0),
            volume: shape.volume(),
            bounding_box: shape.bounds().into(),
            change: None,
        };
        Self { shape: shape.clone(), figures, warnings: Vec::new() }
    }

    /// With how they differ from those of the shape that it was made of.
    pub fn since(mut self, before: &Shape) -> Self {
        let gain = self.figures.volume - before.volume();
        self.figures.change = Some(Change {
            faces: self.figures.faces as i64 - before.count(Entity::Face) as i64,
            volume: if gain.abs() <= VOLUME_NOISE * self.figures.volume.abs() { 0.0 } else { gain },
            volume_added: None,
            volume_removed: None,
            names: FaceChanges::default(),
        });
        self
    }

    /// The same, with the faces that changed.
    pub fn edited(self, before: &Shape) -> Self {
        let mut facts = self.since(before);
        if let Some(change) = &mut facts.figures.change {
            change.names = FaceChanges::between(before, &facts.shape).without_empty_lists();
        }
        facts
    }

    /// With a warning if a boolean on `before` may not have done what was meant.
    pub fn after_boolean(self, operation: Boolean, before: &Shape) -> Self {
        let mut facts = self.edited(before);
        let Figures { solids, change: Some(change), .. } = &mut facts.figures else { return facts };
        // A boolean either adds material or removes some.
        (change.volume_added, change.volume_removed) = (Some(change.volume.max(0.0)), Some((-change.volume).max(0.0)));
        let same_volume = change.volume == 0.0;
        facts.warnings.extend(match operation {
            Boolean::Subtract if same_volume => {
                Some("The cut removed nothing: the tool does not reach into the body.".into())
            }
            Boolean::Subtract if *solids > before.solid_count() => {
                Some(format!("The cut left {solids} separate solids."))
            }
            Boolean::Union if *solids > 1 => {
                Some(format!("The union left {solids} separate solids: they share no face or volume."))
            }
            Boolean::Union if same_volume => Some("The union added nothing: the tool is inside the body.".into()),
            Boolean::Split if *solids <= before.solid_count() => {
                Some("The split cut nothing: the tool does not pass through the body.".into())
            }
            _ => None,
        });
        facts
    }

    pub fn made(&self) -> Made {
        Made { facts: self.figures.clone(), warnings: [self.warnings.clone(), caveats(&self.shape)].concat() }
    }

    pub fn sentence(&self, id: &str) -> String {
        let Made { facts: Figures { valid, solids, faces, triangles, volume, bounding_box, change }, warnings } =
            self.made();
        let corner = |corner: Xyz| corner.0.map(|coordinate| to_decimals(coordinate, 6).to_string()).join(", ");
        let (more_faces, more_volume, names) = change.map_or_else(Default::default, |change| {
            (
                format!(" ({:+})", change.faces),
                format!(" ({:+})", rounded(change.volume, FEW_DIGITS)),
                change.names.sentences(),
            )
        });
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let first = format!(
            "\"{id}\": {}, {}, {}{more_faces}{}, volume {} mm³{more_volume}, from ({}) to ({}).",
            if valid { "valid" } else { "invalid" },
            counted(solids, "solid"),
            counted(faces, "face"),
            triangles.map(|count| format!(", a mesh of {count} triangles")).unwrap_or_default(),
            rounded(volume, FEW_DIGITS),
            corner(bounding_box.min),
            corner(bounding_box.max),
        );
        [vec![first], names, warnings].concat().join("\n")
    }
}
