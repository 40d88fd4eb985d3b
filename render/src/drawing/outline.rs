//! Contours to be cut: each is one closed run of lines and arcs, which every cutting machine takes.

use super::dxf::{DxfLayer, Groups};
use crate::Picture;
use crate::camera::facing;
use crate::canvas::{Canvas, Ink};
use crate::figure::*;
use kernel_adapter::geometry::{Curve, Path};
use kernel_adapter::numeric::tolerance::{NEAR, SLACK};
use kernel_adapter::numeric::*;
use kernel_adapter::{Bend, Region, Wire};

const CUT: DxfLayer = DxfLayer { name: "CUT", color: 7, pattern: "Continuous", dashes: &[], width: 0.1 };
/// Down, and up.
const BENDS: [DxfLayer; 2] = [
    DxfLayer { name: "BEND_DOWN", color: 1, pattern: "DASHED", dashes: &[2.0, 1.0], width: 0.1 },
    DxfLayer { name: "BEND_UP", color: 5, pattern: "DASHED", dashes: &[2.0, 1.0], width: 0.1 },
];
const BEND_COLORS: [&str; 2] = ["red", "blue"];

/// A corner of a contour, and the bulge of what follows it: the tangent of a quarter of the angle that it turns left.
type Corner = (Vec2, f64);

/// Flat contours, with the lower left corner of their box at the origin.
pub struct Outline {
    /// Holes come first, so that the part is not yet loose when they are cut.
    contours: Vec<Vec<Corner>>,
    /// Each with whether it is bent towards the viewer.
    pub bend_lines: Vec<([Vec2; 2], bool)>,
    pub size: Vec2,
    /// Whether any curve was no line or arc.
    pub has_fitted_arcs: bool,
}

/// That of the arc through three points.
fn bulge([from, through, to]: [Vec2; 3]) -> f64 {
    let (a, b) = (through - from, to - through);
    Some((a.perp_dot(b).atan2(a.dot(b)) / 2.0).tan()).filter(|bulge| bulge.abs() > SLACK).unwrap_or(0.0)
}

fn mark(&(from, bulge): &Corner, to: Vec2) -> Mark {
    if bulge == 0.0 {
        return Mark::Line(vec![from, to]);
    }
    let center = (from + to) / 2.0 + left(to - from) * ((1.0 / bulge - bulge) / 4.0);
    let start = heading(if bulge > 0.0 { from } else { to } - center);
    Mark::Arc { center, radius: center.distance(from), angles: [start, start + 4.0 * bulge.abs().atan()] }
}

fn sides(contour: &[Corner]) -> impl Iterator<Item = (&Corner, Vec2)> {
    contour.iter().zip(contour.iter().cycle().skip(1).map(|next| next.0))
}

/// Adds arcs that follow a stretch of a curve. Each meets it at its middle, so that they stray to both sides alike.
fn add_arcs(corners: &mut Vec<Corner>, at: &impl Fn(f64) -> Vec2, shares: Range) {
    let points = [0.0, 0.5, 1.0].map(|share| at(lerp(shares, share)));
    let corner = (points[0], bulge(points));
    let strays = |share: f64| {
        let (point, chord) = (at(lerp(shares, share)), points[2] - points[0]);
        match mark(&corner, points[2]) {
            Mark::Arc { center, radius, .. } => (point.distance(center) - radius).abs(),
            _ => (chord.perp_dot(point - points[0]) / chord.magnitude()).abs(),
        }
    };
    let fits = corner.1.abs() < 0.5 && steps([0.1, 0.9], 7).all(|share| strays(share) < Outline::ARC_FIT / 2.0);
    if fits || (shares[1] - shares[0]).abs() < NEAR {
        corners.push(corner);
    } else {
        add_arcs(corners, at, [shares[0], lerp(shares, 0.5)]);
        add_arcs(corners, at, [lerp(shares, 0.5), shares[1]]);
    }
}

impl Outline {
    /// How far in mm the arcs may be from a curve of another kind.
    pub const ARC_FIT: f64 = 1e-4;

    fn add(&mut self, wire: &Wire, frame: &Frame) {
        let mut corners = Vec::new();
        for (path, forward) in wire.paths() {
            let path: Path =
                if path.curve().is_analytic() { None } else { path.recognize(NEAR) }.unwrap_or(path.clone());
            let at = |share: f64| frame.local(path.along(if forward { share } else { 1.0 - share }).0).truncate();
            match path.curve() {
                Curve::Line { .. } => corners.push((at(0.0), 0.0)),
                Curve::Circle { .. } => {
                    let count = if path.range()[1] - path.range()[0] > PI + SLACK { 2.0 } else { 1.0 };
                    let arcs = (0..count as usize).map(|i| [0.0, 0.5, 1.0].map(|share| at((i as f64 + share) / count)));
                    corners.extend(arcs.map(|points| (points[0], bulge(points))));
                }
                _ => {
                    self.has_fitted_arcs = true;
                    (0..4).for_each(|i| add_arcs(&mut corners, &at, [i, i + 1].map(|end| f64::from(end) / 4.0)));
                }
            }
        }
        self.contours.push(corners);
    }

    /// A region as it is seen from `back`.
    pub fn new(region: &Region, back: Vec3, bends: &[Bend]) -> Self {
        let mut frame = facing(Vec3::zero(), back, Vec3::unit_z());
        let flattened = |(path, _): (&Path, bool)| Path::new(path.curve().flattened(&frame), path.range()).bounds();
        let bounds = Bounds::around(region.wires().flat_map(Wire::paths).map(flattened));
        frame.origin = frame.flat(bounds.min.x, bounds.min.y);
        let line = |bend: &Bend| (bend.line.map(|end| frame.local(end).truncate()), bend.angle > 0.0);
        let (bend_lines, size) = (bends.iter().map(line).collect(), bounds.size().truncate());
        let mut outline = Self { contours: Vec::new(), bend_lines, size, has_fitted_arcs: false };
        let mut wires = Vec::from_iter(region.wires());
        wires.sort_by_cached_key(|wire| (wire.bounds().diagonal() as f32).to_bits());
        wires.into_iter().for_each(|wire| outline.add(wire, &frame));
        outline
    }

    /// The lines and arcs of its contours.
    pub(super) fn marks(&self) -> Vec<Mark> {
        let marks = |contour: &Vec<Corner>| match circle(contour) {
            Some((center, radius)) => vec![Mark::circle(center, radius)],
            None => sides(contour).map(|(corner, to)| mark(corner, to)).collect(),
        };
        self.contours.iter().flat_map(marks).collect()
    }

    pub fn dxf(&self) -> Vec<u8> {
        let mut file = Groups::new();
        for contour in &self.contours {
            match circle(contour) {
                Some((center, radius)) => _ = file.mark(CUT.name, &Mark::circle(center, radius)),
                None => file.contour(CUT.name, contour),
            }
        }
        for (line, is_up) in &self.bend_lines {
            file.mark(BENDS[usize::from(*is_up)].name, &Mark::Line(line.into()));
        }
        let used = [false, true].into_iter().filter(|&way| self.bend_lines.iter().any(|line| line.1 == way));
        file.finish(self.size, &Vec::from_iter([CUT].into_iter().chain(used.map(|way| BENDS[usize::from(way)]))))
    }

    pub fn svg(&self) -> Vec<u8> {
        let number = |value: f64| ((value * 1e9).round() / 1e9 + 0.0).to_string();
        let pair = |point: Vec2| [number(point.x), number(self.size.y - point.y)];
        let element = |contour: &Vec<Corner>| {
            if let Some(([x, y], radius)) = circle(contour).map(|(center, radius)| (pair(center), number(radius))) {
                return format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"/>"#);
            }
            // The centre of half a circle is lost in the rounding of its ends, so no arc is more than a quarter.
            let side = |(corner, to): (&Corner, Vec2)| match mark(corner, to) {
                Mark::Arc { radius, .. } => {
                    let crown = (corner.0 + to) / 2.0 - left(to - corner.0) * (corner.1 / 2.0);
                    let stops = (corner.1.abs() > 0.42).then_some(crown).into_iter().chain([to]);
                    let (radius, sweep) = (number(radius), u8::from(corner.1 < 0.0));
                    stops.map(|stop| format!(" A{radius},{radius} 0 0 {sweep} {}", pair(stop).join(","))).collect()
                }
                _ => format!(" L{}", pair(to).join(",")),
            };
            format!(r#"<path d="M{}{} Z"/>"#, pair(contour[0].0).join(","), String::from_iter(sides(contour).map(side)))
        };
        let [width, height] = [self.size.x, self.size.y].map(number);
        let mut lines = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" fill="none" stroke-width="0.1">"#
            ),
            format!(r#"<g id="{}" stroke="black">"#, CUT.name),
        ];
        lines.extend(self.contours.iter().map(element).chain(["</g>".into()]));
        for way in [0, 1] {
            let own = self.bend_lines.iter().filter(|line| usize::from(line.1) == way).map(|line| line.0.map(pair));
            let own = Vec::from_iter(own.map(|[[x1, y1], [x2, y2]]| {
                format!(r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke-dasharray="2 1"/>"#)
            }));
            let group =
                format!("<g id=\"{}\" stroke=\"{}\">\n{}\n</g>", BENDS[way].name, BEND_COLORS[way], own.join("\n"));
            lines.extend((!own.is_empty()).then_some(group));
        }
        (lines.join("\n") + "\n</svg>\n").into_bytes()
    }

    /// As a picture whose longer side has this many pixels.
    pub fn picture(&self, side: usize) -> Picture {
        let (scale, margin) = (0.94 * side as f64 / self.size.x.max(self.size.y), 0.03 * side as f64);
        let size = [self.size.x, self.size.y].map(|length| (length * scale + 2.0 * margin).round() as usize);
        let mut canvas = Canvas::new(size, vec![[255; 4]; size[0] * size[1]], 1.0);
        let placed = |mark: Mark| mark.placed(scale, xy(margin, margin));
        let ink = Ink { color: [0.0, 0.0, 0.0, 1.0], width: 1.5, dashes: &[], halo: None };
        canvas.paint(&Vec::from_iter(self.marks().into_iter().map(placed)), ink);
        for &(line, is_up) in &self.bend_lines {
            let color = if is_up { [0.0, 0.0, 1.0, 1.0] } else { [1.0, 0.0, 0.0, 1.0] };
            canvas.paint([&placed(Mark::Line(line.into()))], Ink { color, dashes: &[8.0, 6.0], ..ink });
        }
        canvas.finish()
    }
}

/// The centre and the radius of a contour that is one circle.
fn circle(contour: &[Corner]) -> Option<(Vec2, f64)> {
    let is_half = |bulge: f64| (bulge.abs() - 1.0).abs() < NEAR;
    let &[(a, first), (b, second)] = contour else { return None };
    (is_half(first) && is_half(second)).then(|| ((a + b) / 2.0, a.distance(b) / 2.0))
}
