//! Surfaces that have borders of their own, and no faces or edges.

use super::units::Units;
use crate::Result;
use crate::charts::{self, Chart, ENDLESS, lifted};
use crate::step::values::Entity;
use kernel_adapter::geometry::{Path, Surface};
use kernel_adapter::interop::{Carrier, Patchwork};
use kernel_adapter::numeric::tolerance::{LINEAR, SMALLEST};
use kernel_adapter::numeric::*;

pub fn is_surface(entity: &Entity) -> bool {
    let mut kinds = [entity].into_iter().chain(&entity.parts).map(|part| part.kind);
    kinds.any(|kind| {
        kind == "PLANE"
            || (kind.contains("SURFACE") && !kind.ends_with("SURFACE_CURVE") && !kind.ends_with("ON_SURFACE"))
    })
}

/// Where a curve is at the file's parameter, and the range of that.
type Course = (Box<dyn Fn(f64) -> Vec3 + Sync>, Range);

impl Units {
    fn course(self, entity: &Entity, depth: usize) -> Result<Course> {
        let (profile, forward) = self.curve(entity, depth)?;
        let basis = if entity.kind == "TRIMMED_CURVE" { entity.get(1)? } else { entity.clone() };
        let (scale, start) = self.parameter(&basis, &profile.curve)?;
        let [from, to] = profile.range.unwrap_or(profile.curve.domain());
        // The parameter of a trimmed curve counts from its first trim.
        let (scale, zero, range) = match profile.range {
            Some(_) => (scale * sign(forward), if forward { from } else { to }, [0.0, (to - from) / scale]),
            None => (scale, -start, [from / scale, to / scale]),
        };
        Ok((Box::new(move |t| profile.curve.point(zero + t * scale)), range))
    }

    /// A surface in the parameters that ISO 10303-42 gives it.
    fn chart(self, entity: &Entity, depth: usize) -> Result<Chart> {
        let (turn, basis) = (TAU / self.angle, || self.chart(&entity.get(1)?, entity.deeper(depth)?));
        let scaled = |surface: Surface, by: [f64; 2], rect: [Range; 2]| -> Chart {
            (Box::new(move |uv| surface.point(Vec2::new(uv.x * by[0], uv.y * by[1]))), Rect(rect))
        };
        Ok(match entity.kind {
            "CURVE_BOUNDED_SURFACE" => basis()?,
            "OFFSET_SURFACE" => charts::offset(basis()?, entity.number(2)? * self.length),
            "RECTANGULAR_TRIMMED_SURFACE" => {
                let (point, whole) = basis()?;
                let start = Vec2::new(entity.number(2)?, entity.number(4)?);
                let senses = Vec2::new(sign(entity.flag(6)), sign(entity.flag(7)));
                let extents = (Vec2::new(entity.number(3)?, entity.number(5)?) - start).zip(senses, |a, b| a * b);
                // Round a closed surface the end may be given before the start.
                let extent = |axis: usize| extents[axis] + if extents[axis] > 0.0 { 0.0 } else { whole.width(axis) };
                let at = move |uv: Vec2| point(start + uv.zip(senses, |a, b| a * b));
                (Box::new(at), Rect([0, 1].map(|axis| [0.0, extent(axis)])))
            }
            "SURFACE_OF_LINEAR_EXTRUSION" => {
                let ((curve, range), vector) = (self.course(&entity.get(1)?, depth)?, entity.get(2)?);
                let step = self.direction(&vector)? * vector.number(2)? * self.length;
                (Box::new(move |uv| curve(uv.x) + step * uv.y), Rect([range, ENDLESS]))
            }
            "SURFACE_OF_REVOLUTION" => {
                let ((curve, range), axis) = (self.course(&entity.get(1)?, depth)?, self.frame(&entity.get(2)?)?);
                let point = move |uv: Vec2| {
                    let (local, (out, round)) = (axis.local(curve(uv.y)), axis.radial(uv.x * self.angle));
                    axis.origin + out * local.x + round * local.y + axis.z * local.z
                };
                (Box::new(point), Rect([[0.0, turn], range]))
            }
            "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => {
                let [major, minor] = [entity.number(2)?, entity.number(3)?].map(|size| size * self.length);
                scaled(
                    Surface::Torus { frame: self.frame(&entity.get(1)?)?, major, minor },
                    [self.angle; 2],
                    [[0.0, turn]; 2],
                )
            }
            _ => match self.surface(entity, depth)?.0 {
                Carrier::Surface(surface) => match &surface {
                    Surface::Plane(_) => scaled(surface, [self.length; 2], [ENDLESS; 2]),
                    Surface::Cylinder { .. } => scaled(surface, [self.angle, self.length], [[0.0, turn], ENDLESS]),
                    // STEP counts along a cone's axis, and the kernel along its slope.
                    &Surface::Cone { angle, .. } => {
                        scaled(surface, [self.angle, self.length / angle.cos()], [[0.0, turn], ENDLESS])
                    }
                    Surface::Freeform(freeform) => scaled(surface.clone(), [1.0; 2], freeform.window().0),
                    _ => scaled(surface, [self.angle; 2], [[0.0, turn], [-turn / 4.0, turn / 4.0]]),
                },
                _ => return Err(entity.error("has no parameters that can be read")),
            },
        })
    }

    /// The path of a curve that may be given only in a surface's parameters, and whether the entity runs its way.
    fn border_path(self, curve: &Entity, depth: usize) -> Result<(Path, bool)> {
        if !curve.kind.ends_with("PCURVE") {
            return self.path(curve, depth);
        }
        let flat = curve.get(2)?.each(1).next().ok_or_else(|| curve.error("has no curve"))??;
        let (flat, forward) = Self { length: 1.0, flat: true, ..self }.path(&flat, depth)?;
        let path = lifted(&self.chart(&curve.get(1)?, depth)?, &flat, LINEAR);
        Ok((path.ok_or_else(|| curve.error("has no length"))?, forward))
    }

    /// The paths of a boundary curve, and whether most of their length runs against it.
    fn border(self, boundary: &Entity) -> Result<(Vec<Path>, bool)> {
        let (mut paths, mut onward) = (Vec::new(), 0.0);
        for segment in boundary.each(1) {
            let segment = segment?;
            let (path, forward) = self.border_path(&segment.get(2)?, 1)?;
            onward += path.bounds().diagonal() * sign(forward == segment.flag(1));
            paths.push(path);
        }
        if onward < 0.0 {
            paths.reverse();
        }
        Ok((paths, onward < 0.0))
    }

    /// Adds the face that a bounded surface is.
    pub fn add_bounded(self, entity: &Entity, work: &mut Patchwork) -> Result<()> {
        let ((carrier, same), by_curves) = (self.surface(entity, 0)?, entity.kind == "CURVE_BOUNDED_SURFACE");
        let boundaries = entity.each(2).take_while(|_| by_curves).map(|boundary| self.border(&boundary?));
        let mut loops = boundaries.collect::<Result<Vec<_>>>()?;
        if !by_curves || entity.word(3) == b"T" {
            let chart = self.chart(entity, 0)?;
            let sides = charts::sides(&chart.1).ok_or_else(|| entity.error("is an endless surface"))?;
            loops.push((sides.iter().filter_map(|side| lifted(&chart, side, LINEAR)).collect(), false));
        }
        work.add_loose(carrier, !same, loops, SMALLEST);
        Ok(())
    }
}
