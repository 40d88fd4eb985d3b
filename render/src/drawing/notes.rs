//! What a spec asks to be written at points of its views.

use super::board::{Board, Gauge, Written};
use super::scheme::sized_words;
use super::spec::{Anchor, Dimension, Direction, Measure, Point, Spec, Thread};
use super::view::{View, cross};
use super::{Layer, Marks, PEN, on_layer, symbols};
use crate::Error;
use crate::dimension::Pen;
use crate::figure::*;
use kernel_adapter::numeric::tolerance::NEAR;
use kernel_adapter::numeric::*;

/// A point lies on a line if it is this near, in mm: as near as two decimals can say.
const ON_LINE: f64 = 0.0075;

pub fn positive(field: &str, value: f64) -> Result<f64, Error> {
    if value >= NEAR {
        Ok(value)
    } else {
        Err(Error::options(format!("\"spec.{field}\" must be above 0, not {value}")))
    }
}

/// The position of the view that a field names.
pub fn named(views: &[View], field: &str, name: &str) -> Result<usize, Error> {
    let missing = || {
        let names: Vec<&str> = views.iter().map(|view| view.name.as_str()).collect();
        Error::options(format!("\"spec.{field}\" is \"{name}\", and the views are: {}", names.join(", ")))
    };
    let is_it = |view: &View| {
        view.name.eq_ignore_ascii_case(name) || (view.is_isometric() && ["iso", "isometric"].contains(&name))
    };
    views.iter().position(is_it).ok_or_else(missing)
}

impl View {
    /// The nearest place to a point at which it has a line, or the centre of an arc; and how far off a curve may be drawn there.
    fn nearest(&self, point: Vec2, deflection: f64) -> Option<(Vec2, f64)> {
        let on_chord = |a: Vec2, b: Vec2| nearest_on_chord(point.extend(0.0), a.extend(0.0), b.extend(0.0)).truncate();
        let on_mark = |(_, mark): &(Layer, Mark)| match *mark {
            Mark::Arc { center, radius, angles } => {
                let angle = nearest_turn(heading(point - center), lerp(angles, 0.5), TAU).clamp(angles[0], angles[1]);
                vec![(center, 0.0), (center + polar(angle) * radius, 0.0)]
            }
            Mark::Line(ref points) => {
                let slack = if points.len() > 2 { deflection } else { 0.0 };
                points.windows(2).map(|pair| (on_chord(pair[0], pair[1]), slack)).collect()
            }
            _ => Vec::new(),
        };
        let drawn = self.marks.iter().filter(|mark| mark.0 != Layer::Hatch).flat_map(on_mark);
        let all = drawn.chain(self.axes.iter().map(|&[a, b]| (on_chord(a, b), 0.0)));
        all.min_by(|a, b| (a.0.distance(point) - a.1).total_cmp(&(b.0.distance(point) - b.1)))
    }

    /// Whether two of its lines would meet at a point, as at a corner that is rounded off.
    fn has_corner(&self, point: Vec2) -> bool {
        let ways =
            Vec::from_iter(self.marks.iter().filter(|mark| mark.0 != Layer::Hatch).filter_map(|mark| match &mark.1 {
                Mark::Line(ends) if ends.len() == 2 => {
                    Some(way(ends[0], ends[1])).filter(|way| way.perp_dot(point - ends[0]).abs() < ON_LINE)
                }
                _ => None,
            }));
        ways.iter().any(|way| way.perp_dot(ways[0]).abs() > 0.05)
    }
}

/// A dimension that is given by points. It takes the place of an automatic one that says the same.
pub struct Pointed<'a> {
    given: &'a Dimension,
    /// The ends of a linear one, the centre and the rim of a round one, or the vertex and the rays of an angle.
    points: Vec<Vec2>,
    lines: Vec<String>,
    view: usize,
}

impl<'a> Pointed<'a> {
    fn new(given: &'a Dimension, field: &str, views: &mut [View], deflection: f64) -> Result<Self, Error> {
        let wrong = |name: &str, why: &str| Error::options(format!("\"spec.{field}.{name}\" {why}"));
        let missing = |name: &str| wrong(name, "is missing, and this type of dimension needs it");
        let at = named(views, &format!("{field}.view"), given.view.as_deref().ok_or_else(|| missing("view"))?)?;
        let view = &views[at];
        let point = |name: &str, point: Option<Point>| {
            let point = Vec2::from(point.ok_or_else(|| missing(name))?);
            match view.nearest(point, deflection) {
                Some((near, slack)) if near.distance(point) > ON_LINE + slack && !view.has_corner(point) => {
                    let [x, y, apart] = [near.x, near.y, near.distance(point)].map(figures);
                    Err(wrong(
                        name,
                        &format!(
                            "lies on nothing in that view. The nearest line or centre is {apart} away, at [{x}, {y}]"
                        ),
                    ))
                }
                _ => Ok(point),
            }
        };
        let end = |name: &str, end: &Option<Anchor>| {
            point(name, if let Some(Anchor::At(at)) = end { Some(*at) } else { None })
        };
        let apart = |name: &str, a: Vec2, b: Vec2| {
            if a == b { Err(wrong(name, "is at the point that it is measured from")) } else { Ok(b) }
        };
        let (points, lines) = match given.kind {
            Measure::Linear => {
                let points = [end("from", &given.from)?, end("to", &given.to)?];
                let gap = apart("to", Vec2::zero(), measured(points, given))?;
                let (ends, along) =
                    (points.map(|end| view.frame.flat(end.x, end.y)), unit(view.frame.flat(gap.x, gap.y)));
                super::looks::replace_length(views, ends, along);
                (points.to_vec(), vec![sized_words(given, field, gap.magnitude())?])
            }
            Measure::Radial | Measure::Diameter => {
                let radius = positive(&format!("{field}.radius"), given.radius.ok_or_else(|| missing("radius"))?)?;
                let center = Vec2::from(given.centre.ok_or_else(|| missing("centre"))?);
                let is_it = |own: Vec2, its: f64| own.distance(center) < ON_LINE && (its - radius).abs() < ON_LINE;
                if !view
                    .marks
                    .iter()
                    .any(|mark| matches!(mark.1, Mark::Arc { center, radius, .. } if is_it(center, radius)))
                {
                    return Err(wrong("centre", "and its radius are those of no circle or arc in that view"));
                }
                let (frame, words) = (view.frame, sized_words(given, field, radius)?);
                let lines = super::looks::replace_round(views, &frame, &is_it, words);
                (vec![center, center + polar(given.leader_angle.unwrap_or(PI / 4.0)) * radius], lines)
            }
            Measure::Angular => {
                let apex = point("vertex", given.vertex)?;
                let ray = |name: &str, ray: Option<Point>| apart(name, apex, ray.ok_or_else(|| missing(name))?.into());
                let arms = [ray("ray1", given.ray1)?, ray("ray2", given.ray2)?];
                positive(&format!("{field}.arcRadius"), given.arc_radius.unwrap_or(1.0))?;
                let angle = angle_between((arms[0] - apex).extend(0.0), (arms[1] - apex).extend(0.0));
                (vec![apex, arms[0], arms[1]], vec![sized_words(given, field, angle.to_degrees())?])
            }
        };
        Ok(Self { given, points, lines, view: at })
    }

    pub fn all(spec: &'a Spec, views: &mut [View]) -> Result<Vec<Self>, Error> {
        let given = spec.dimensions.iter().flatten().enumerate().filter(|given| !given.1.is_named());
        given
            .map(|(i, given)| Self::new(given, &format!("dimensions[{i}]"), views, spec.deflection.unwrap_or(0.1)))
            .collect()
    }

    fn written(&self, scale: f64) -> Written {
        let points = Vec::from_iter(self.points.iter().map(|point| point * scale));
        match self.given.kind {
            Measure::Linear => {
                let (feet, offset) = ([points[0], points[1]], self.given.offset.unwrap_or(10.0));
                let gap = measured(feet, self.given);
                let out = left(gap.normalize()) * sign(offset >= 0.0);
                let first = feet[0] + out * (offset.abs() + (feet[1] - feet[0]).dot(out).max(0.0));
                Written::linear(
                    feet,
                    [first, first + gap],
                    &self.lines[0],
                    PEN.text_places(gap.magnitude(), &self.lines[0])[0],
                )
            }
            Measure::Radial | Measure::Diameter => {
                let (center, rim, across) = (points[0], points[1], self.given.kind == Measure::Diameter);
                let gauge = if across { Gauge::Diameter { center, rim } } else { Gauge::Radius { center, rim } };
                Written { marks: PEN.radial(center, rim, across, &self.lines), gauge: Some(gauge) }
            }
            Measure::Angular => {
                Written::angle(points[0], [points[1], points[2]], self.given.arc_radius.unwrap_or(20.0), &self.lines[0])
            }
        }
    }
}

/// What a linear dimension measures of the way between two points.
fn measured([from, to]: [Vec2; 2], given: &Dimension) -> Vec2 {
    match given.orientation.unwrap_or(Direction::Aligned) {
        Direction::Aligned => to - from,
        Direction::Horizontal => xy(to.x - from.x, 0.0),
        Direction::Vertical => xy(0.0, to.y - from.y),
    }
}

/// Thin lines at the thread's root, from the side; or three quarters of a circle, from the end.
fn thread(given: &Thread, field: &str, scale: f64) -> Result<Marks, Error> {
    let (major, pitch) = (
        positive(&format!("{field}.majorDiameter"), given.major_diameter)?,
        positive(&format!("{field}.pitch"), given.pitch)?,
    );
    let (start, end, root) = (
        Vec2::from(given.axis_start) * scale,
        Vec2::from(given.axis_end) * scale,
        (major - 1.0825 * pitch) / 2.0 * scale,
    );
    if root <= 0.0 {
        return Err(Error::options(format!("\"spec.{field}.pitch\" is too coarse for that diameter")));
    }
    let (aside, words) =
        (left(way(start, end)), given.callout.clone().unwrap_or(format!("M{}×{}", figures(major), figures(pitch))));
    let tip = (start + end) / 2.0 + aside * (major / 2.0 * scale);
    let lines = match start == end {
        true => vec![Mark::Arc { center: start, radius: root, angles: [FRAC_PI_2, TAU] }],
        false => vec![
            Mark::Line(vec![start + aside * root, end + aside * root]),
            Mark::Line(vec![start - aside * root, end - aside * root]),
        ],
    };
    let callout = PEN.leader(tip, tip + (aside * 9.0) + way(start, end) * 5.0, &[words]);
    Ok(on_layer(Layer::Outline, lines).chain(on_layer(Layer::Dimension, callout)).collect())
}

/// Draws what the spec puts at points of the views.
pub fn write(spec: &Spec, pointed: &[Pointed], views: &[View], boards: &mut [Board]) -> Result<(), Error> {
    for dimension in pointed {
        let board = &mut boards[dimension.view];
        board.write(Layer::Dimension, dimension.written(board.scale));
    }
    let mut put = |field: String, name: Option<&String>, make: &dyn Fn(f64) -> Result<Marks, Error>| {
        let name =
            name.ok_or_else(|| Error::options(format!("\"spec.{field}\" is missing, and a position needs it")))?;
        let board = &mut boards[named(views, &field, name)?];
        make(board.scale).map(|marks| board.draw(marks))
    };
    // A symbol at a position, whose leader starts at its origin or else at the nearer end.
    let symbol = |marks: Vec<Mark>, (at, tip): (Point, Option<Point>), has_ends: bool, scale: f64| {
        let (at, width) = (Vec2::from(at) * scale, if has_ends { extent(&marks).width(0) } else { 0.0 });
        let leader =
            |tip: Vec2| symbols::pointer(at + xy(if tip.x > at.x + width / 2.0 { width } else { 0.0 }, 0.0), tip);
        let leader = tip.into_iter().flat_map(|tip| leader(Vec2::from(tip) * scale));
        Ok(on_layer(Layer::Dimension, marks.iter().map(|mark| mark.placed(1.0, at)).chain(leader)).collect())
    };
    for (i, given) in spec.placed_centermarks.iter().enumerate() {
        put(format!("centermarks[{i}].view"), Some(&given.view), &|scale| {
            Ok(cross(xy(given.x, given.y) * scale, given.extent.unwrap_or(8.0) / 2.0).into())
        })?;
    }
    for (i, given) in spec.cosmetic_threads.iter().flatten().enumerate() {
        put(format!("cosmeticThreads[{i}].view"), Some(&given.view), &|scale| {
            thread(given, &format!("cosmeticThreads[{i}]"), scale)
        })?;
    }
    for (i, given) in spec.surface_finish.iter().flatten().enumerate() {
        let Some(at) = given.position else { continue };
        put(format!("surfaceFinish[{i}].view"), given.view.as_ref(), &|scale| {
            symbol(symbols::finish(given), (at, given.leader_to), false, scale)
        })?;
    }
    for (i, given) in spec.gdt.iter().flatten().enumerate() {
        let Some(at) = given.position else { continue };
        put(format!("gdt[{i}].view"), given.view.as_ref(), &|scale| {
            symbol(symbols::control(given), (at, given.leader_to), true, scale)
        })?;
    }
    for (i, given) in spec.detail_views.iter().flatten().enumerate() {
        put(format!("detailViews[{i}].fromView"), Some(&given.from_view), &|scale| {
            let (center, radius) = (Vec2::from(given.centre) * scale, given.radius * scale);
            let letter = Pen(4.0).text(&given.name, center + polar(PI / 4.0) * (radius + 3.5), Align::Middle);
            Ok(on_layer(Layer::Outline, [Mark::circle(center, radius), letter]).collect())
        })?;
    }
    Ok(())
}
