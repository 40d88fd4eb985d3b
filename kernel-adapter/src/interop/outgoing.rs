//! Surfaces in forms that other programs read.

use crate::geometry::fit::{fit_surface, fit_within};
use crate::geometry::{Curve, Form, Freeform, Path, Surface};
use crate::numeric::tolerance::FREEFORM_FIT;
use crate::numeric::*;
use crate::ops::sketch::splines::as_spline;

/// Whether a circle or an ellipse reaches the other side of an axis.
fn crosses(curve: &Curve, origin: Vec3, axis: Vec3) -> bool {
    let arms = Vec::from_iter(steps([0.0, TAU], 32).map(|t| across(curve.point(t) - origin, axis)));
    matches!(curve, Curve::Circle { .. } | Curve::Ellipse { .. }) && arms.iter().any(|arm| arm.dot(arms[0]) <= 0.0)
}

/// What stands in a file for a surface that is used over `rect`, with the same normals, and the part of it that is used.
/// Most surfaces stand for themselves.
///
/// - An offset becomes a spline. Readers take offsets only of surfaces whose parameters are smooth, if they take any.
/// - A revolved conic that crosses its axis becomes a revolved arc, or a reader may take the wrong sheet.
pub fn portable(surface: &Surface, rect: &Rect) -> Option<(Surface, Rect)> {
    let Surface::Freeform(freeform) = surface else { return None };
    let along = |axis: usize, at: &(dyn Fn(f64) -> Vec2 + Sync)| {
        fit_within(&surface.breaks(axis, rect.0[axis]), FREEFORM_FIT, |t| surface.point(at(t)))
    };
    let (form, used) = match freeform.form() {
        Form::Offset { basis: Surface::Freeform(basis), .. } => match *basis.form() {
            Form::Extrusion { direction, .. } => {
                (Form::Extrusion { curve: along(0, &|u| Vec2::new(u, 0.0))?, direction }, *rect)
            }
            Form::Revolution { origin, axis, .. } => {
                (Form::Revolution { curve: along(1, &|v| Vec2::new(0.0, v))?, origin, axis }, *rect)
            }
            _ => {
                let breaks = [0, 1].map(|axis| surface.breaks(axis, rect.0[axis]));
                return Some((fit_surface(&breaks, FREEFORM_FIT, |uv| surface.point(uv))?, *rect));
            }
        },
        Form::Revolution { curve, origin, axis } if crosses(curve, *origin, *axis) => {
            let arc = as_spline(&Path::new(curve.clone(), rect.0[1]))?.path(|row| row[0]);
            (
                Form::Revolution { curve: arc.curve().clone(), origin: *origin, axis: *axis },
                Rect([rect.0[0], arc.range()]),
            )
        }
        _ => return None,
    };
    Some((Freeform::surface(form, used), used))
}
