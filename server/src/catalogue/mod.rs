//! Standard parts, made from the dimensions that their standards give.

pub mod bearings;
pub mod fasteners;
pub mod gears;
pub mod holes;
pub mod shafts;
mod tables;

use crate::failure::{Result, excerpt, fail};
use crate::naming::notes;
use crate::naming::roles::Roles;
use crate::scene::{Origin, hash};
use kernel_adapter::{Pen, Region, Shape, Vec3, Wire};

const ORIGIN: Vec3 = Vec3::new(0.0, 0.0, 0.0);
const UP: Vec3 = Vec3::new(0.0, 0.0, 1.0);

/// Makes the pieces of one standard part, whose faces are named after its kind, as `screw/shank`.
struct Maker {
    origin: Origin,
    designation: String,
}

/// A point of a section through the Z axis.
fn at(radius: f64, height: f64) -> Vec3 {
    Vec3::new(radius, 0.0, height)
}

/// Draws straight on through some corners of such a section, each with the role of the face that leads to it.
fn through(pen: Pen, corners: &[(f64, f64, &str)]) -> Result<Pen> {
    corners.iter().try_fold(pen, |pen, &(radius, height, role)| Ok(pen.line_to(at(radius, height))?.named(role)))
}

impl Maker {
    fn new(kind: &str, designation: String) -> Self {
        Self { origin: Origin { key: hash(&designation), ..Origin::named(kind, 0) }, designation }
    }

    fn revolved(&self, section: Pen, angle: f64) -> Result<Shape> {
        let section = Region::new(&section.end()?)?;
        let (shape, roles) = Roles::Swept(None).drawn(section.revolve(ORIGIN, UP, angle)?, &[section]);
        Ok(self.origin.solid(&shape, roles))
    }

    /// What a polygon sweeps out in a turn. It starts at its last corner.
    fn turned(&self, corners: &[(f64, f64, &str)]) -> Result<Shape> {
        let (radius, height, _) = corners[corners.len() - 1];
        self.revolved(through(Pen::new(at(radius, height))?, corners)?, std::f64::consts::TAU)
    }

    /// A prism between two heights, whose faces have a role and a number; or else those of an extrusion.
    fn prism(&self, outline: &Wire, [from, to]: [f64; 2], role: Option<&str>) -> Result<Shape> {
        let shape = Shape::extrude(
            &outline.transformed(&kernel_adapter::Transform::translation(UP * from)?)?,
            &[],
            UP,
            to - from,
        )?;
        Ok(match role {
            Some(role) => shape.relabelled(|index, _| [self.origin.label(&format!("{role}{}", index + 1), &[])]),
            None => self.origin.solid(&shape, Roles::Prisms(UP)),
        })
    }

    /// A cylinder that goes up from a point, and whose side has a role.
    fn rod(&self, foot: Vec3, radius: f64, height: f64, role: &str) -> Result<Shape> {
        let rod = Shape::cylinder(foot, UP, radius, height)?;
        Ok(self.origin.solid(&rod, Roles::Given([(0, role.into())].into(), Roles::Round(UP).into())))
    }

    fn finish(&self, shape: &Shape) -> Shape {
        notes::as_standard(&shape.as_one_part(), &self.designation, "steel")
    }
}

/// The entry that has a standard among its names, however that is spaced.
fn by_standard<'a, T>(given: &str, all: &'a [(&'static [&'static str], T)]) -> Result<(&'static str, &'a T)> {
    let plain = |name: &str| {
        name.to_uppercase().replace([' ', '_', '-'], "").replace("DINENISO", "ISO").replace("ENISO", "ISO")
    };
    match all.iter().find(|entry| entry.0.iter().any(|name| plain(name) == plain(given))) {
        Some((names, entry)) => Ok((names[0], entry)),
        None => {
            let known =
                Vec::from_iter(all.iter().map(|entry| format!("{} ({})", entry.0[0], entry.0[entry.0.len() - 1])));
            fail!("\"{}\" is not among the standards here: {}", excerpt(given), known.join(", "))
        }
    }
}

/// The row of a table that starts with a size. `prefix` goes before sizes in a message.
fn row<const N: usize>(table: &[[f64; N]], size: f64, standard: &str, prefix: &str) -> Result<[f64; N]> {
    match table.iter().find(|row| row[0] == size) {
        Some(row) => Ok(*row),
        None => {
            let sizes = Vec::from_iter(table.iter().map(|row| format!("{prefix}{}", row[0])));
            fail!("{standard} has no size {prefix}{size} here. It has {}", sizes.join(", "))
        }
    }
}
