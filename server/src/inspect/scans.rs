//! A body as the tools for scans take it, and the colours and charts of what they find.

use crate::failure::{Failure, Result, excerpt, fail};
use crate::figures::{Xyz, rounded};
use crate::scene::Scene;
use kernel_adapter::numeric::tolerance::{FINEST_MESH, NEAR};
use kernel_adapter::numeric::{Range, Zero, unit};
use kernel_adapter::{MeshQuality, Vec3};
use render::Color;
use render::chart::{Chart, Trace};
use scan::numbers::Sorted;
use scan::skin::Skin;

/// Of a mesh that only guides a search, and of one whose triangles are measured, as shares of the body's diagonal.
pub const GUIDING: f64 = 0.005;
pub const MEASURING: f64 = 2e-4;
/// The facets of a round face fold by less than the 20° that parts zones.
const TURN: f64 = 0.25;

pub const BLUE: Color = [0.13, 0.35, 0.75, 1.0];
pub const RED: Color = [0.8, 0.12, 0.12, 1.0];
pub const GREY: Color = [0.5, 0.5, 0.5, 1.0];

impl From<scan::Error> for Failure {
    fn from(error: scan::Error) -> Self {
        match error {
            scan::Error::Kernel(error) => error.into(),
            scan::Error::Refused { message, place: Some(place) } => {
                Self::new(message + ".").with("place", Xyz::from(place).0.to_vec())
            }
            other => Self::new(format!("{other}.")),
        }
    }
}

pub fn positive(name: &str, value: Option<f64>) -> Result<Option<f64>> {
    match value {
        Some(value) if value <= 0.0 => fail!("{name} must be above 0."),
        _ => Ok(value),
    }
}

pub fn direction(name: &str, given: [f64; 3]) -> Result<Vec3> {
    Some(unit(given.into()))
        .filter(|way| !way.is_zero())
        .ok_or_else(|| Failure::new(format!("{name} must not be the zero vector.")))
}

impl Scene<'_> {
    /// The deflection that is given, or else a share of a body's diagonal.
    pub fn deflection(&mut self, id: &str, given: Option<f64>, share: f64) -> Result<f64> {
        Ok(positive("deflection", given)?.unwrap_or((share * self.loaded(id)?.shape.bounds().diagonal()).max(NEAR)))
    }

    pub fn skin(&mut self, id: &str, deflection: f64) -> Result<Skin> {
        let mut quality = MeshQuality::new(deflection.max(FINEST_MESH), TURN);
        quality.most_triangles = self.settings.limits.triangles;
        Skin::of(&self.loaded(id)?.shape, quality)
            .map_err(|error| Failure::from(error).during(format!("Cannot measure \"{}\"", excerpt(id))))
    }

    /// A body's triangles, for a tool that measures those.
    pub fn facets(&mut self, id: &str, given: Option<f64>, share: f64) -> Result<Skin> {
        let deflection = self.deflection(id, given, share)?;
        Ok(self.skin(id, deflection)?.faceted())
    }

    /// Two bodies at the first one's deflection, and that.
    pub fn skins(&mut self, ids: [&str; 2], given: Option<f64>, share: f64) -> Result<([Skin; 2], f64)> {
        let deflection = self.deflection(ids[0], given, share)?;
        Ok(([self.skin(ids[0], deflection)?, self.skin(ids[1], deflection)?], deflection))
    }
}

/// Even bands from blue through white to red, over as much below zero as above.
pub struct Scale {
    pub limit: f64,
    pub bands: usize,
}

impl Scale {
    fn band(&self, at: usize) -> Color {
        let share = 2.0 * at as f64 / (self.bands - 1) as f64 - 1.0;
        let end = if share < 0.0 { BLUE } else { RED };
        [0, 1, 2, 3].map(|k| 1.0 + (end[k] - 1.0) * share.abs())
    }

    pub fn color(&self, value: f64) -> Color {
        self.band((((value / self.limit + 1.0) / 2.0 * (self.bands - 1) as f64).round() as usize).min(self.bands - 1))
    }

    /// The highest first.
    pub fn legend(&self, unit: &str) -> Vec<(Color, String)> {
        let rows = self.bands.min(11);
        let row = |at: usize| {
            let value = self.limit * (2.0 * at as f64 / (rows - 1) as f64 - 1.0);
            (
                self.color(value),
                format!(
                    "{}{} {unit}",
                    if at == 0 {
                        "≤ "
                    } else if at == rows - 1 {
                        "≥ "
                    } else {
                        ""
                    },
                    rounded(value, 3)
                ),
            )
        };
        (0..rows).rev().map(row).collect()
    }
}

/// Colours that differ from their neighbours in the row.
pub fn distinct_color(number: usize) -> Color {
    let (hue, light) = (0.58 + number as f64 * 0.381_966, [0.58, 0.7, 0.48][number / 8 % 3]);
    let channel = |k: f64| light + 0.3 * (std::f64::consts::TAU * (hue - k / 3.0)).cos();
    [channel(0.0), channel(1.0), channel(2.0), 1.0]
}

/// The range of some values, made wider if they are all one.
pub fn spread_of(values: &Sorted) -> Range {
    let margin = if values.max() - values.min() < kernel_adapter::numeric::tolerance::SLACK { 0.5 } else { 0.0 };
    [values.min() - margin, values.max() + margin]
}

/// With dashed lines at some `limits`, which have a name.
pub fn histogram(title: String, quantity: &str, bars: &[(Range, usize)], limits: Option<(Vec<f64>, &str)>) -> Chart {
    let bars = (Trace::Bars(bars.iter().map(|&(ends, count)| (ends, count as f64)).collect()), BLUE, String::new());
    let limits = limits.map(|(values, name)| (Trace::Limits(0, values), RED, name.into()));
    Chart {
        title,
        axes: [quantity.into(), "Samples".into()],
        traces: [bars].into_iter().chain(limits).collect(),
        is_true_to_shape: false,
    }
}
