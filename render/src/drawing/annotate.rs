//! Writes the sizes of one view: ordinates in ladders at its sides, then dimensions, and last whatever has a leader.

use super::board::{Board, Gauge, Written, length_within};
use super::scheme::range_of;
use super::scheme::size::*;
use super::view::{View, cross};
use super::{Layer, PEN};
use crate::figure::*;
use kernel_adapter::numeric::*;

/// What a millimetre of leader or extension line costs, and one more that is over the part.
const LENGTH: [f64; 2] = [0.12, 0.1];
/// What it costs to draw a length over the part. A diameter belongs there.
const OVER: f64 = 7.0;
/// How far beyond the view a leader may end, in mm.
const REACHES: [f64; 9] = [6.0, 11.0, 17.0, 24.0, 32.0, 42.0, 55.0, 75.0, 105.0];
/// Between the lines of dimensions that are stacked.
const TIER: f64 = 8.0;
/// A leader is tried at this many sites.
const MOST_SITES: usize = 8;

/// One rung of a ladder of ordinates: where it is along the ladder, where its line starts across that, and its words.
struct Rung(f64, f64, String);

/// What a leader may point at.
#[derive(Clone, Copy)]
struct Aim {
    point: Vec2,
    /// A circle is pointed at from any side.
    radius: f64,
    /// The way from which it is best pointed at.
    out: Option<Vec2>,
    round: Option<Round>,
    /// What it costs that it is not the feature's best site.
    rank: f64,
}

struct Writer<'a> {
    view: &'a View,
    board: &'a mut Board,
}

/// A symbol at the end of a leader, on the side that the leader runs to.
fn flagged(marks: &[Mark], is_datum: bool, tip: Vec2, elbow: Vec2) -> Vec<Mark> {
    let (own, out) = (extent(marks), way(tip, elbow));
    let (leader, shift) = if is_datum {
        let to_side = (own.width(0) / out.x.abs()).min(own.width(1) / out.y.abs()) / 2.0;
        let foot = Mark::Solid(vec![tip + left(out) * 1.6, tip - left(out) * 1.6, tip + out * 2.8]);
        ([Mark::Line(vec![tip, elbow]), foot], elbow + out * to_side - own.at(0.5, 0.5))
    } else {
        let end = elbow + xy(PEN.0 * sign(out.x >= 0.0), 0.0);
        ([Mark::Line(vec![tip, elbow, end]), PEN.head(tip, -out)], end - xy(own.0[0][usize::from(out.x < 0.0)], 0.0))
    };
    leader.into_iter().chain(marks.iter().map(|mark| mark.placed(1.0, shift))).collect()
}

impl Writer<'_> {
    fn at(&self, point: Vec3) -> Vec2 {
        self.view.at(point) * self.board.scale
    }

    fn flat(&self, vector: Vec3) -> Vec2 {
        self.view.frame.local_vector(vector).truncate()
    }

    /// How far the features of a size reach along a direction of the sheet, those that are seen if some are.
    fn reaches(&self, size: &Size, way: Vec2) -> Vec<Range> {
        let seen = size.features.iter().filter(|feature| !feature.sites.is_empty());
        seen.map(|feature| range_of(feature.zone.corners().map(|corner| self.at(corner).dot(way)))).collect()
    }

    /// A dimension between two points along a direction. What each point belongs to reaches over a range to the left of that.
    /// `over` is what it costs to draw its line over the part.
    fn span(&mut self, ends: [Vec2; 2], way: Vec2, ranges: [Range; 2], words: &str, over: f64) {
        let (aside, body) = (left(way), self.board.body);
        let [low, high] =
            range_of([(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)].map(|(u, v)| body.at(u, v).dot(aside)));
        let shared = [ranges[0][0].max(ranges[1][0]), ranges[0][1].min(ranges[1][1])];
        let within = [0.5, 0.3, 0.7, 0.15, 0.85]
            .into_iter()
            .filter(|_| shared[0] < shared[1])
            .map(|share| (lerp(shared, share), (share - 0.5).abs()));
        let beyond =
            (1..12).map(|tier| TIER * f64::from(tier) + 1.0).flat_map(|by| [(low - by, 0.0), (high + by, 0.1)]);
        let near = [-TIER, TIER].into_iter().zip(shared).map(|(by, end)| (end + by, 1.0));
        let texts = PEN.text_places((ends[1] - ends[0]).dot(way).abs(), words);
        let places =
            within.chain(beyond).chain(near).flat_map(|line| texts.iter().enumerate().map(move |text| (line, text)));
        self.board.choose(Layer::Dimension, places, |&((line, cost), (rank, &text_at))| {
            let point = |end: usize, across: f64| way * ends[end].dot(way) + aside * across;
            let (feet, tips) = (
                [0, 1].map(|end| point(end, line.clamp(ranges[end][0], ranges[end][1]))),
                [0, 1].map(|end| point(end, line)),
            );
            let extensions = [0, 1].map(|end| [feet[end], tips[end]]);
            let lengths =
                extensions.map(|ends| LENGTH[0] * ends[0].distance(ends[1]) + LENGTH[1] * length_within(&body, ends));
            let over = if (low..high).contains(&line) { over } else { 0.0 };
            (
                cost + over + 0.5 * rank as f64 + (lengths[0] + lengths[1]) / 2.0,
                Written::linear(feet, tips, words, text_at),
            )
        });
    }

    fn length(&mut self, size: &Size, ends: [Vec3; 2], way: Vec3) {
        let (ends, along) = (ends.map(|end| self.at(end)), self.flat(way));
        let range = |end: usize| match size.features.get(end).filter(|_| size.features.len() == 2) {
            Some(feature) if axis_of(way).is_some() && self.view.side.is_some() => {
                range_of(feature.zone.corners().map(|corner| self.at(corner).dot(left(along))))
            }
            None if size.field.is_none() => {
                // An overall size starts where the outline is furthest out.
                let points =
                    self.view.marks.iter().flat_map(|mark| mark.1.points()).map(|point| point * self.board.scale);
                let points =
                    Vec::from_iter(points.map(|point| ((point - ends[end]).dot(along).abs(), point.dot(left(along)))));
                let nearest = range_of(points.iter().map(|point| point.0))[0];
                range_of(points.iter().filter(|point| point.0 < nearest + 0.01).map(|point| point.1))
            }
            _ => [ends[end].dot(left(along)); 2],
        };
        let ranges = [0, 1].map(range);
        if ranges.iter().all(|range| range[0] <= range[1]) {
            self.span(ends, along, ranges, &size.lines[0], OVER);
        }
    }

    fn ladder(&mut self, axis: usize, is_high: bool, mut rungs: Vec<Rung>, zero: f64) {
        rungs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (out, edge) = (sign(is_high), self.board.body.0[1 - axis][usize::from(is_high)]);
        let at = |along: f64, across: f64| if axis == 0 { xy(along, across) } else { xy(across, along) };
        let labels = spread(&Vec::from_iter(rungs.iter().map(|rung| rung.0)), |_| 1.55 * PEN.0);
        let jog = rungs.iter().zip(&labels).map(|(rung, label)| 0.5 * (rung.0 - label).abs()).fold(3.0, f64::max);
        let written = |offset: f64| {
            let one = |(Rung(place, start, words), &label): (&Rung, &f64)| {
                let stops = [(*place, 0.0), (label, jog), (label, jog + 1.5), (label, jog + 2.5)];
                let [knee, shin, end, text] =
                    stops.map(|(along, beyond)| at(along, edge + out * (4.0 + offset + beyond)));
                let (align, angle) =
                    (if is_high { Align::Left } else { Align::Right }, if axis == 0 { FRAC_PI_2 } else { 0.0 });
                let marks = vec![
                    Mark::Line(vec![at(*place, start + out), knee, shin, end]),
                    Mark::Text(Text::new(words, text, align, PEN.0, angle)),
                ];
                Written {
                    marks,
                    gauge: Some(Gauge::Ordinate { axis, origin: at(zero, edge), foot: at(*place, *start), end }),
                }
            };
            Vec::from_iter(rungs.iter().zip(&labels).map(one))
        };
        let cost = |offset: f64| offset + written(offset).iter().map(|each| self.board.cost(each)).sum::<f64>();
        let offsets = (0..8).map(|step| 6.0 * f64::from(step)).map(|offset| (offset, cost(offset)));
        let offset = offsets.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |best| best.0);
        written(offset).into_iter().for_each(|each| self.board.write(Layer::Dimension, each));
    }

    /// The places along one of the sheet's axes. Each goes to the nearer side. A single one is given back, to be a plain dimension.
    fn ordinates(&mut self, axis: usize) -> Option<([Vec2; 2], [Range; 2], String)> {
        let (view, aside) = (self.view, if axis == 0 { xy(0.0, 1.0) } else { xy(1.0, 0.0) });
        let own = axis_of([view.frame.x, view.frame.y][axis])?;
        let datum = view.sized.datums[own].as_ref()?;
        let places =
            Vec::from_iter(view.sized.sizes.iter().filter(|size| size.place().is_some_and(|place| place.0 == own)));
        let value = |size: &Size| size.place().unwrap_or_default().1;
        let position = |size: &Size| self.at(along_axis(own) * value(size))[axis];
        let words = |size: &Size| {
            [figures((value(size) - value(datum)).abs())]
                .into_iter()
                .chain(size.lines.iter().map(|line| format!("({line})")))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let reach = |size: &Size| range_of(self.reaches(size, aside).into_iter().flatten());
        let has_table = view.sized.sizes.iter().any(|size| matches!(size.form, Form::Tag));
        if let ([only], false) = (&places[..], has_table)
            && only.lines.is_empty()
        {
            let ends = [datum, only].map(|size| xy(position(size), position(size)));
            let is_centre = |size: &Size| matches!(size.form, Form::Place { through: Some(_), .. });
            if !is_centre(only) && !is_centre(datum) {
                return Some((ends, [datum, only].map(reach), words(only)));
            }
        }
        let ([low, high], zero, mut sides) =
            (self.board.body.0[1 - axis], position(datum), [Vec::<Rung>::new(), Vec::new()]);
        let is_needed =
            (has_table || !places.is_empty()) && places.iter().all(|size| !is_same(value(size), value(datum)));
        for size in places.iter().copied().chain(is_needed.then_some(datum)) {
            let [from, to] = reach(size);
            let is_high = high - to + 0.2 * (high - low) < from - low
                || (std::ptr::eq(size, datum) && sides[0].is_empty() && !sides[1].is_empty());
            let rung = Rung(position(size), if is_high { to.min(high) } else { from.max(low) }, words(size));
            // Two features that have one number share it, where the view shows both.
            match sides
                .iter_mut()
                .flatten()
                .find(|old| old.2 == rung.2 && (old.0 - rung.0).abs() < SHOWN * self.board.scale)
            {
                Some(_) => {}
                None => sides[usize::from(is_high)].push(rung),
            }
        }
        sides.into_iter().zip([false, true]).for_each(|(rungs, is_high)| self.ladder(axis, is_high, rungs, zero));
        None
    }

    fn aims(&self, size: &Size) -> Vec<Aim> {
        let of_feature = |feature: &Feature| {
            let round =
                feature.round.filter(|round| is_parallel(round.axis, self.view.frame.z) && !round.axis.is_zero());
            let radius = match (&size.form, round) {
                _ if feature.sites.is_empty() => None,
                (Form::Hole { mouth, .. }, Some(_)) => Some(*mouth),
                (Form::Tag, Some(_)) => Some(feature.zone.size().x / 2.0),
                _ => None,
            };
            let aim = |(rank, site): (u8, &Site)| {
                let out = Some(self.flat(site.out)).filter(|out| out.magnitude() > 0.9).map(|out| out.normalize());
                // A bore is pointed at from outside, as a hole is.
                let is_bore = matches!(size.form, Form::Diameter)
                    && round.is_some_and(|own| (site.point - own.center).dot(site.out) < 0.0);
                let on_circle = |own: Round| own.center + unit(across(site.point - own.center, own.axis)) * own.radius;
                let point = round.filter(|_| matches!(size.form, Form::Diameter)).map_or(site.point, on_circle);
                Aim {
                    point: self.at(point),
                    radius: 0.0,
                    out: out.map(|out| out * sign(!is_bore)),
                    round,
                    rank: rank.min(1).into(),
                }
            };
            match radius.zip(round) {
                Some((radius, own)) => {
                    vec![Aim {
                        point: self.at(own.center),
                        radius: radius * self.board.scale,
                        out: None,
                        round,
                        rank: 0.0,
                    }]
                }
                None => (0..).zip(feature.sites.iter().take(MOST_SITES)).map(aim).collect(),
            }
        };
        let mut aims = Vec::from_iter(size.features.iter().flat_map(of_feature));
        // Those nearest to the sides of the view.
        let depth = |aim: &Aim| {
            (0..4).map(|at| (self.board.body.0[at / 2][at % 2] - aim.point[at / 2]).abs()).fold(f64::MAX, f64::min)
        };
        aims.sort_by_key(|aim| (depth(aim) / 8.0 + aim.rank) as i64);
        aims.into_iter().take(2 * MOST_SITES).collect()
    }

    fn leader(&mut self, size: &Size) {
        let (mut lines, body, scale) = (size.words(), self.board.body, self.board.scale);
        if let (Form::Hole { is_reversible: false, .. }, Some(hole)) = (&size.form, size.features[0].round) {
            lines.extend((hole.axis.dot(self.view.frame.z) > 1.0 - SQUARE).then(|| "FROM FAR SIDE".into()));
        }
        let (mut places, is_datum) = (Vec::new(), matches!(size.form, Form::Symbol { is_datum: true, .. }));
        for aim in self.aims(size) {
            let slants =
                [30.0, 45.0, 65.0].into_iter().flat_map(|angle: f64| [angle, 180.0 - angle, -angle, angle - 180.0]);
            let slants = slants.map(|angle| polar(angle.to_radians())).filter(|_| !is_datum || aim.out.is_none());
            let is_arc = aim.round.is_some() && aim.out.is_some();
            for way in aim.out.filter(|out| is_datum || (out.x * out.y).abs() > 0.2).into_iter().chain(slants) {
                let (tip, lean) = (aim.point + way * aim.radius, aim.out.map_or(1.0, |out| out.dot(way)));
                let over = length_within(&body, [tip, tip + way * body.flat().diagonal()]);
                // It may reach an arc from behind, along its radius.
                let askew = if lean < 0.0 { 5.0 } else { 0.0 }
                    + (1.0 - lean.abs()) * if is_arc { 14.0 } else { 2.0 }
                    + aim.rank;
                let lengths =
                    [7.0, 13.0].into_iter().filter(|&length| length < over).chain(REACHES.map(|reach| over + reach));
                places.extend(lengths.map(|length| {
                    (aim, tip, tip + way * length, askew + LENGTH[0] * length + LENGTH[1] * over.min(length))
                }));
            }
        }
        let center = |aim: &Aim| aim.round.map(|round| (self.view.at(round.center) * scale, round.radius * scale));
        self.board.choose(Layer::Dimension, places, |&(aim, rim, elbow, cost)| {
            let center = center(&aim).filter(|(center, radius)| (center.distance(rim) - radius).abs() < SHOWN * scale);
            let written = match &size.form {
                Form::Symbol { marks, is_datum } => {
                    Written { marks: flagged(marks, *is_datum, rim, elbow), gauge: None }
                }
                form => {
                    let gauge = |(center, _)| {
                        if matches!(form, Form::Note) {
                            Gauge::Radius { center, rim }
                        } else {
                            Gauge::Diameter { center, rim }
                        }
                    };
                    Written { marks: PEN.leader(rim, elbow, &lines), gauge: center.map(gauge) }
                }
            };
            (cost, written)
        });
    }

    fn tag(&mut self, size: &Size) {
        let Some(&Aim { point, radius, .. }) = self.aims(size).first() else { return };
        let half = xy(crate::font::width(&size.lines[0], 2.5) / 2.0, 1.4);
        let places = (0..12).flat_map(|ring| (0..8).map(move |turn| (ring, polar(PI / 4.0 * f64::from(1 + turn)))));
        self.board.choose(Layer::Outline, places, |&(ring, way)| {
            let end = point + way * (radius + 0.7 + 3.0 * f64::from(ring));
            let middle = end + xy(half.x * (1.5 * way.x).clamp(-1.0, 1.0), half.y * (1.5 * way.y).clamp(-1.0, 1.0));
            let mut marks = vec![crate::dimension::Pen(2.5).text(&size.lines[0], middle, Align::Middle)];
            marks.extend((ring > 0).then(|| Mark::Line(vec![point + way * radius, end])));
            (8.0 * f64::from(ring), Written { marks, gauge: None })
        });
    }

    /// A diameter that is seen from the side, across the part or beyond its end.
    fn girth(&mut self, size: &Size) -> Option<()> {
        let seen = size.features.iter().filter(|feature| !feature.sites.is_empty());
        let feature = seen.max_by_key(|feature| shown(feature.zone.diagonal()))?;
        let round = feature.round.filter(|round| is_square(round.axis, self.view.frame.z) && !round.axis.is_zero())?;
        let (axis, center) = (self.flat(round.axis), self.at(round.center));
        let (way, radius) = (-left(axis), round.radius * self.board.scale);
        let range = match axis_of(round.axis) {
            Some(_) => range_of(feature.zone.corners().map(|corner| self.at(corner).dot(axis))),
            None => range_of(feature.sites.iter().map(|site| self.at(site.point).dot(axis))),
        };
        self.span([center - way * radius, center + way * radius], way, [range; 2], &size.words().join(" "), 0.0);
        Some(())
    }

    fn angle(&mut self, size: &Size, apex: Vec3, arms: [Vec3; 2]) {
        let (apex, arms, words) = (self.at(apex), arms.map(|arm| self.flat(arm)), size.words().join(" "));
        let places = (0..16).flat_map(|step| [1.0, -1.0].map(|side| (12.0 + 5.0 * f64::from(step), side)));
        self.board.choose(Layer::Dimension, places, |&(radius, side)| {
            (LENGTH[0] * radius - side, Written::angle(apex, arms.map(|arm| apex + arm * side), radius, &words))
        });
    }
}

/// Writes all the sizes of a view, and the centre lines that they refer to.
pub fn write(view: &View, board: &mut Board) {
    let mut writer = Writer { view, board };
    for circle in &view.sized.pitch_circles {
        let (center, radius) = (writer.at(circle.center), circle.radius * writer.board.scale);
        writer.board.draw([(Layer::Center, Mark::circle(center, radius))].into_iter().chain(cross(center, 2.0)));
    }
    let places = view.sized.sizes.iter().filter(|size| matches!(size.form, Form::Place { through: Some(_), .. }));
    let points = places.flat_map(|size| &size.features).filter(|feature| feature.zone.diagonal() == 0.0);
    let mut centres = Vec::from_iter(points.map(|feature| writer.at(feature.zone.min)));
    centres.dedup();
    writer.board.draw(centres.into_iter().flat_map(|center| cross(center, 1.5)));
    for (axis, (ends, ranges, words)) in Vec::from_iter((0..2).filter_map(|axis| Some((axis, writer.ordinates(axis)?))))
    {
        // The ranges are to the left of the dimension's direction.
        writer.span(ends, if axis == 0 { xy(1.0, 0.0) } else { xy(0.0, -1.0) }, ranges, &words, OVER);
    }
    let mut sizes = Vec::from_iter(view.sized.sizes.iter().filter(|size| size.place().is_none()));
    // What has the fewest places to choose from goes first, and the shorter inside the longer.
    sizes.sort_by_key(|size| match size.form {
        Form::Tag => (0, 0),
        Form::Diameter => (1, size.features[0].round.map_or(0, |round| shown(round.radius))),
        Form::Length { ends, way } => (2, shown((ends[1] - ends[0]).dot(way).abs())),
        Form::Angle { .. } => (3, 0),
        _ => (4, 0),
    });
    for size in sizes {
        match size.form {
            Form::Tag => writer.tag(size),
            Form::Length { ends, way } => writer.length(size, ends, way),
            Form::Angle { apex, arms } => writer.angle(size, apex, arms),
            Form::Diameter if writer.girth(size).is_some() => {}
            _ => writer.leader(size),
        }
    }
}
