//! The calls for sheet metal.

use super::call::Call;
use super::features::required_edges;
use super::given::{Argument, Given};
use super::thing::Thing;
use super::value::Value;
use crate::failure::{Result, fail};
use crate::naming::notes::{as_sheet, bending};
use crate::naming::roles::Roles;
use kernel_adapter::numeric::{FRAC_PI_2, PI};
use kernel_adapter::{Bending, Figure, Flange, FlangePosition, FlatPattern, Region, Shape, Vec3, Wire};
use std::rc::Rc;

/// What the call says of the radius and the K factor, and otherwise what `known` does.
fn amended(given: &Given, mut known: Bending, radius: &str) -> Result<Bending> {
    known.radius = given.maybe(radius)?.or(known.radius);
    known.k_factor = given.maybe("k_factor")?.unwrap_or(known.k_factor);
    Ok(known)
}

fn sheet(given: &mut Given) -> Result<Value> {
    let (origin, thickness) = (given.origin("sheet")?, given.get::<f64>("thickness")?);
    given.step(Some(&origin), || {
        let bending = amended(given, Bending::default(), "bend_radius")?;
        bending.radius_for(thickness)?;
        let path = given.value("profile").and_then(Wire::read).transpose()?.filter(|wire| !wire.is_closed());
        let named = match (path, given.maybe("width")?) {
            (Some(path), Some(width)) => origin.formed(&Shape::sheet_along(&path, width, thickness, &bending)?),
            (Some(_), None) => fail!("an open wire needs a width"),
            (None, Some(_)) => fail!("width is only for an open wire"),
            (None, None) => {
                let region: Region = given.get("profile")?;
                let up = region.normal()?;
                let (shape, roles) = Roles::Prisms(up).drawn(region.extrude(up, thickness)?, &[region]);
                origin.solid(&shape, roles)
            }
        };
        Ok(as_sheet(&named, &bending))
    })
}

fn flanged(given: &mut Given, kind: &str, angle: f64) -> Result<Value> {
    let origin = given.origin(kind)?;
    given.step(Some(&origin), || {
        let (shape, mut flange) = (given.shape()?, Flange::new(given.get("length")?, angle));
        (flange.relief, flange.gap) = (given.maybe("relief")?, given.maybe("gap")?);
        flange.insets = given.maybe::<(f64, f64)>("insets")?.unwrap_or_default().into();
        flange.position = match given.maybe::<String>("position")?.as_deref() {
            None | Some("inside") => FlangePosition::Inside,
            Some("outside") => FlangePosition::Outside,
            Some("adjacent") => FlangePosition::Adjacent,
            Some(_) => fail!("position must be \"inside\", \"outside\" or \"adjacent\""),
        };
        let bending = amended(given, bending(shape), "radius")?;
        Ok(origin.formed(&shape.flanged(&required_edges(given, "edges")?, &flange, &bending)?))
    })
}

fn bent(given: &mut Given) -> Result<Value> {
    let origin = given.origin("bend")?;
    given.step(Some(&origin), || {
        let (shape, points) = (given.shape()?, given.list::<Vec3>("line").unwrap_or_default());
        let line = match (&points[..], given.get::<Figure>("line")) {
            (&[from, to], _) | (_, Ok(Figure::Line([from, to]))) => [from, to],
            _ => fail!("line must be two points, or a straight wire"),
        };
        let bending = amended(given, bending(shape), "radius")?;
        Ok(origin.formed(&shape.bent(line, given.get("angle")?, given.maybe("fixed")?, &bending)?))
    })
}

fn pattern(given: &Given) -> Result<(FlatPattern, Bending)> {
    let bending = amended(given, bending(given.shape()?), "radius")?;
    Ok((given.shape()?.unfolded(&bending)?, bending))
}

fn unfolded(given: &mut Given) -> Result<Value> {
    let (origin, (flat, bending)) = (given.origin("flat")?, pattern(given)?);
    given.run.outcome.warnings.extend(crate::inspect::facts::flat_caveat(&flat));
    Ok(as_sheet(&origin.solid(&flat.shape, Roles::Prisms(flat.plane.normal())), &bending).into())
}

pub const CALLS: &[Call] = &[
    Call::new(
        "Shape",
        "sheet(profile, thickness, bend_radius=None, k_factor=0.44, width=None) -> Shape",
        "A flat sheet on a closed profile; or one that is width wide, with an open wire as its middle layer. It keeps its inside bend radius (the thickness, by default) and K factor for later calls.",
        "Shape.sheet(wire, 1, bend_radius=1.5)",
        sheet,
    ),
    Call::new(
        "shape",
        "flanged(edges, length, angle=math.pi/2, radius=None, position=\"inside\", insets=(0,0), relief=None, gap=None, name=None) -> Shape",
        "Bends a leg up from each edge, towards the face that the edge is on. length is measured outside. inside keeps the outer size, outside puts the inner face at the edge, and adjacent starts the bend there. Flanges of one call are mitred, gap apart. insets leave the edge's ends free, with a slot relief wide.",
        "sheet.flanged(sheet.extreme_face((0, 0, 1)).edges(), 8)",
        |g| flanged(g, "flange", g.maybe("angle")?.unwrap_or(FRAC_PI_2)),
    ),
    Call::new(
        "shape",
        "hemmed(edges, length, radius=None, insets=(0,0), relief=None, gap=None, name=None) -> Shape",
        "Folds an edge right back over the face that it is on.",
        "sheet.hemmed(sheet.nearest_edge((0, 5, 1)), 4, radius=0.2)",
        |g| flanged(g, "hem", PI),
    ),
    Call::new(
        "shape",
        "bent(line, angle, radius=None, fixed=None, k_factor=None, name=None) -> Shape",
        "line, on a flat face, is the middle of the bend; holes may cross it. The side with the point fixed stays, or else the heavier. A positive angle turns the other towards +Z (if upright: +Y, or else +X).",
        "sheet.bent([(4, -5), (4, 5)], math.pi / 2)",
        bent,
    ),
    Call::new(
        "shape",
        "unfolded(k_factor=None, name=None) -> Shape",
        "The flat pattern of any solid of even thickness with cylindrical bends, where its largest flat part is. One that would overlap itself is refused.",
        "sheet.bent([(4, -5), (4, 5)], 1).unfolded()",
        unfolded,
    ),
    Call::new(
        "shape",
        "bends(k_factor=None) -> list[Bend]",
        "The bend table of that pattern, in an order in which bent folds it back.",
        "sheet.bent([(4, -5), (4, 5)], 1).bends()[0].allowance",
        |g| Ok(pattern(g)?.0.bends.into_iter().map(|bend| Thing::Bend(Rc::new(bend))).collect()),
    ),
];
