//! DXF as text: pairs of lines, each a group code and its value. The code 0 starts a record.

use super::{Affine, Outline, Sketch};
use crate::splines::knots_of;
use crate::{ReadError, Result};
use kernel_adapter::Wire;
use kernel_adapter::geometry::{Path, Spline};
use kernel_adapter::numeric::tolerance::{PARALLEL, SLACK};
use kernel_adapter::numeric::*;
use std::collections::HashMap;

/// The values of `$INSUNITS`, each with its unit in mm.
const UNITS: [(u8, f64); 10] = [
    (1, 25.4),
    (2, 304.8),
    (4, 1.0),
    (5, 10.0),
    (6, 1e3),
    (8, 25.4e-6),
    (9, 25.4e-3),
    (10, 914.4),
    (13, 1e-3),
    (14, 100.0),
];

/// These say something about a part, and are no edges of it.
const NOTES: [&str; 19] = [
    "TEXT",
    "MTEXT",
    "DIMENSION",
    "ARC_DIMENSION",
    "LEADER",
    "MLEADER",
    "MULTILEADER",
    "TOLERANCE",
    "HATCH",
    "SOLID",
    "POINT",
    "ATTDEF",
    "ATTRIB",
    "VERTEX",
    "SEQEND",
    "VIEWPORT",
    "XLINE",
    "RAY",
    "ACAD_TABLE",
];
/// Nor are lines of the types whose names have these in them.
const BROKEN_LINES: [&str; 5] = ["CENTER", "HIDDEN", "DASH", "PHANTOM", "DOT"];

struct Record<'a> {
    kind: String,
    /// Each with its line.
    groups: Vec<(i32, &'a str, usize)>,
    line: usize,
}

impl<'a> Record<'a> {
    fn text(&self, code: i32) -> Option<&'a str> {
        self.groups.iter().find(|group| group.0 == code).map(|group| group.1)
    }

    /// Names are the same in any case.
    fn name(&self, code: i32) -> String {
        self.text(code).unwrap_or_default().to_uppercase()
    }

    fn numbers(&self, code: i32) -> Result<Vec<f64>> {
        self.groups.iter().filter(|group| group.0 == code).map(number).collect()
    }

    fn number(&self, code: i32, usual: f64) -> Result<f64> {
        self.groups.iter().find(|group| group.0 == code).map_or(Ok(usual), number)
    }

    fn flags(&self) -> Result<u32> {
        Ok(self.number(70, 0.0)? as u32)
    }

    fn point(&self, code: i32) -> Result<Vec2> {
        Ok(Vec2::new(self.number(code, 0.0)?, self.number(code + 10, 0.0)?))
    }

    fn points(&self, code: i32) -> Result<Vec<Vec3>> {
        Ok(self.numbers(code)?.into_iter().zip(self.numbers(code + 10)?).map(|(x, y)| Vec3::new(x, y, 0.0)).collect())
    }

    /// 1 if it is drawn as seen from above, and -1 if from below. Its own X then runs the other way.
    fn side(&self) -> Result<f64> {
        match (self.point(210)?, self.number(230, 1.0)?) {
            (lean, up) if lean.magnitude() < PARALLEL * up.abs() => Ok(up.signum()),
            _ => Err(ReadError::new(self.line, format!("a {} does not lie in the XY plane", self.kind))),
        }
    }
}

fn number(&(code, text, line): &(i32, &str, usize)) -> Result<f64> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| ReadError::new(line, format!("the group {code} must be a number, with a point for decimals")))
}

fn records(text: &str) -> Result<Vec<Record<'_>>> {
    let (mut lines, mut records) = (text.lines().map(str::trim).zip(1..), Vec::<Record>::new());
    while let Some((code, line)) = lines.find(|line| !line.0.is_empty()) {
        let code = code
            .parse()
            .map_err(|_| ReadError::new(line, "a DXF group code, which is a whole number, was expected"))?;
        match (code, lines.next(), records.last_mut()) {
            (0, Some((kind, _)), _) if kind.eq_ignore_ascii_case("EOF") => return Ok(records),
            (0, Some((kind, _)), _) => records.push(Record { kind: kind.to_uppercase(), groups: Vec::new(), line }),
            (_, Some((value, line)), Some(record)) => record.groups.push((code, value, line)),
            _ => {}
        }
    }
    match records.last() {
        Some(last) if last.kind == "ENDSEC" => Ok(records),
        last => Err(ReadError::new(last.map_or(0, |last| last.line), "the file is cut short")),
    }
}

struct Reader<'a> {
    layers: HashMap<String, &'a Record<'a>>,
    /// Each starts with its own record.
    blocks: HashMap<String, &'a [Record<'a>]>,
    wanted: Option<String>,
    sketch: Sketch,
}

impl Reader<'_> {
    /// Corners, each with the bulge of the side after it: the tangent of a quarter of the angle that it turns through.
    fn polyline(&mut self, corners: &[(Vec2, f64)], is_closed: bool, by: &Affine) -> Result<()> {
        for at in 0..corners.len().saturating_sub(usize::from(!is_closed)) {
            let ((from, bulge), to) = (corners[at], corners[(at + 1) % corners.len()].0);
            if bulge.abs() < PARALLEL || from == to {
                self.sketch.line([from, to], by)?;
                continue;
            }
            let center =
                (from + to) / 2.0 + Vec2::new(from.y - to.y, to.x - from.x) * ((1.0 - bulge * bulge) / (4.0 * bulge));
            let arm = from - center;
            self.sketch.arc(
                arm.y.atan2(arm.x),
                4.0 * bulge.atan(),
                &by.after(Affine::new([arm.magnitude(); 2], 0.0, center)),
            )?;
        }
        Ok(())
    }

    fn spline(&mut self, record: &Record, by: &Affine) -> Result<()> {
        let (points, weights) = (record.points(10)?, record.numbers(41)?);
        if points.is_empty() {
            let fits = record.points(11)?;
            let mut tangents = vec![None; fits.len().max(1)];
            (tangents[0], tangents[fits.len().max(1) - 1]) = (record.points(12)?.pop(), record.points(13)?.pop());
            let wire = Wire::interpolate_along(&fits, &tangents, record.flags()? & 1 != 0)
                .map_err(|error| self.sketch.error(error.to_string()))?;
            return wire.to_shape().edges().iter().try_for_each(|edge| self.sketch.add(edge.path(), by));
        }
        let knots = Vec::from_iter(record.numbers(40)?.into_iter().map(|knot| (knot, 1)));
        let knots = knots_of(record.number(71, 3.0)? as usize, &knots, points.len())
            .filter(|_| weights.iter().all(|&weight| weight > 0.0));
        let knots =
            knots.ok_or_else(|| self.sketch.error("a spline's knots or weights do not suit its control points"))?;
        let controls = Vec::from_iter(
            points.iter().enumerate().map(|(at, point)| point.extend(1.0) * *weights.get(at).unwrap_or(&1.0)),
        );
        // It may have a corner wherever a knot is repeated as often as its degree.
        let ([first, last], degree) = (knots.domain(), knots.degree());
        let corners = knots
            .distinct()
            .into_iter()
            .filter(|knot| knot.1 >= degree && first < knot.0 && knot.0 < last)
            .map(|knot| knot.0);
        let (ends, whole) = (
            Vec::from_iter([first].into_iter().chain(corners).chain([last])),
            Path::new(Spline::new(knots, &controls).into(), [first, last]),
        );
        ends.windows(2).try_for_each(|pair| self.sketch.add(&whole.part([pair[0], pair[1]]), by))
    }

    fn curve(&mut self, record: &Record, after: &[Record], by: &Affine) -> Result<()> {
        let own = || Ok::<_, ReadError>(by.after(Affine::scaling(record.side()?, 1.0)));
        let sweep = |from: f64, to: f64| {
            Some((to - from).rem_euclid(TAU)).filter(|sweep| (SLACK..TAU - SLACK).contains(sweep)).unwrap_or(TAU)
        };
        match record.kind.as_str() {
            "LINE" => self.sketch.line([record.point(10)?, record.point(11)?], by),
            "CIRCLE" | "ARC" => {
                let (from, to) = (record.number(50, 0.0)?.to_radians(), record.number(51, 0.0)?.to_radians());
                self.sketch.arc(
                    from,
                    sweep(from, to),
                    &own()?.after(Affine::new([record.number(40, 0.0)?; 2], 0.0, record.point(10)?)),
                )
            }
            "ELLIPSE" => {
                let (major, from, to) = (record.point(11)?, record.number(41, 0.0)?, record.number(42, TAU)?);
                let minor = Vec2::new(-major.y, major.x) * (record.number(40, 1.0)? * record.side()?);
                // A whole turn may be written to a few digits.
                let sweep = if ((to - from).abs() - TAU).abs() < 10.0 * PARALLEL { TAU } else { sweep(from, to) };
                self.sketch.arc(from, sweep, &by.after(Affine([major, minor, record.point(10)?])))
            }
            "LWPOLYLINE" => {
                let mut corners = Vec::<(Vec2, f64)>::new();
                for group in &record.groups {
                    match (group.0, corners.last_mut()) {
                        (10, _) => corners.push((Vec2::new(number(group)?, 0.0), 0.0)),
                        (20, Some(last)) => last.0.y = number(group)?,
                        (42, Some(last)) => last.1 = number(group)?,
                        _ => {}
                    }
                }
                self.polyline(&corners, record.flags()? & 1 != 0, &own()?)
            }
            "POLYLINE" if record.flags()? & (16 | 64) == 0 => {
                // The frame that a fitted spline was made from is listed too.
                let vertices = after
                    .iter()
                    .take_while(|next| next.kind == "VERTEX")
                    .filter(|vertex| !vertex.flags().is_ok_and(|flags| flags & 16 != 0));
                let corners = vertices
                    .map(|vertex| Ok((vertex.point(10)?, vertex.number(42, 0.0)?)))
                    .collect::<Result<Vec<_>>>()?;
                self.polyline(&corners, record.flags()? & 1 != 0, &own()?)
            }
            "SPLINE" => self.spline(record, by),
            kind => {
                self.sketch.warnings.insert(format!(
                    "Entities of the kind {} were left out.",
                    String::from_iter(kind.chars().take(40))
                ));
                Ok(())
            }
        }
    }

    fn insert(&mut self, record: &Record, (layer, depth): (&str, usize), by: &Affine) -> Result<()> {
        let block = *self
            .blocks
            .get(&record.name(2))
            .ok_or_else(|| self.sketch.error("the block that is inserted is not in the file"))?;
        let placed = Affine::new([1.0; 2], record.number(50, 0.0)?.to_radians(), record.point(10)?);
        let scaled = Affine::scaling(record.number(41, 1.0)?, record.number(42, 1.0)?)
            .after(Affine::shift(-block[0].point(10)?));
        let (by, steps) = (
            by.after(Affine::scaling(record.side()?, 1.0)).after(placed),
            [record.number(44, 0.0)?, record.number(45, 0.0)?],
        );
        for column in 0..record.number(70, 1.0)?.max(1.0) as usize {
            for row in 0..record.number(71, 1.0)?.max(1.0) as usize {
                let shift = Affine::shift(Vec2::new(column as f64 * steps[0], row as f64 * steps[1]));
                self.entities(&block[1..], (layer, depth + 1), &by.after(shift).after(scaled))?;
            }
        }
        Ok(())
    }

    /// What is on the layer 0 of a block is on that of its insert.
    fn entities(&mut self, records: &[Record], (outer, depth): (&str, usize), by: &Affine) -> Result<()> {
        self.sketch.enter(depth)?;
        for (at, record) in records.iter().enumerate() {
            self.sketch.line = record.line;
            self.sketch.enter(depth)?;
            let layer = record.text(8).filter(|&layer| layer != "0").unwrap_or(outer);
            let (key, is_hidden) =
                (layer.to_uppercase(), record.number(60, 0.0)? != 0.0 || record.number(67, 0.0)? != 0.0);
            let about = self.layers.get(&key).copied();
            let is_off = about.map_or(Ok(false), |about| {
                Ok::<_, ReadError>(about.flags()? & 1 != 0 || about.number(62, 1.0)? < 0.0)
            })?;
            if is_hidden || NOTES.contains(&record.kind.as_str()) {
                continue;
            } else if record.kind == "INSERT" {
                if !is_off || self.wanted.is_some() {
                    self.insert(record, (layer, depth), by)?;
                }
                continue;
            }
            let style = Some(record.name(6))
                .filter(|style| !["", "BYLAYER"].contains(&style.as_str()))
                .or(about.map(|about| about.name(6)));
            let is_broken = style.is_some_and(|style| BROKEN_LINES.iter().any(|word| style.contains(word)));
            self.sketch.layers.insert(layer.into());
            if self.wanted.as_ref().map_or(!is_off && !is_broken && key != "DEFPOINTS", |wanted| *wanted == key) {
                self.curve(record, &records[at + 1..], by)?;
            }
        }
        Ok(())
    }
}

/// The outlines in the model space of a DXF file: those of one layer, or all that are shown in unbroken lines.
///
/// Lines, arcs, circles, ellipses, polylines and splines are read, in blocks too. Heights along Z are ignored.
pub fn read_dxf(bytes: &[u8], layer: Option<&str>) -> Result<Outline> {
    if bytes.starts_with(b"AutoCAD Binary DXF") {
        return Err(ReadError::new(0, "it is a binary DXF file: save it as ASCII DXF"));
    }
    let text = crate::bytes::text(bytes);
    let records = records(text.trim_start_matches('\u{feff}'))?;
    let section = |name: &str| {
        let mut sections = records.split(|record| record.kind == "ENDSEC");
        sections
            .find(|section| section.first().is_some_and(|start| start.kind == "SECTION" && start.name(2) == name))
            .unwrap_or_default()
    };
    let layers = section("TABLES")
        .iter()
        .filter(|record| record.kind == "LAYER")
        .map(|record| (record.name(2), record))
        .collect();
    let blocks = section("BLOCKS").get(1..).unwrap_or_default().split(|record| record.kind == "ENDBLK");
    let blocks = blocks.filter_map(|block| Some((block.first()?.name(2), block))).collect();
    let mut reader = Reader { layers, blocks, wanted: layer.map(str::to_uppercase), sketch: Sketch::default() };
    let mut header = section("HEADER")
        .iter()
        .flat_map(|start| &start.groups)
        .skip_while(|group| !group.1.eq_ignore_ascii_case("$INSUNITS"));
    let unit = match header.nth(1).map(number).transpose()? {
        None | Some(0.0) => {
            reader.sketch.warnings.insert("The drawing gives no unit, and was taken to be in mm.".into());
            1.0
        }
        Some(code) => match UNITS.iter().find(|unit| f64::from(unit.0) == code) {
            Some(unit) => unit.1,
            None => {
                return Err(ReadError::new(
                    0,
                    format!("its unit, $INSUNITS {code}, is not one that parts are drawn in"),
                ));
            }
        },
    };
    reader.entities(section("ENTITIES").get(1..).unwrap_or_default(), ("0", 0), &Affine::scaling(unit, unit))?;
    reader.sketch.outline(layer)
}
