//! One view as it is being written on. Of the places offered for a dimension, it takes that which is least in the way.

use super::{Layer, Marks, PEN, on_layer};
use crate::figure::*;
use kernel_adapter::numeric::search::BoxIndex;
use kernel_adapter::numeric::*;

/// What a place costs, beside a unit for about 8 mm of leader: text on text, or close to it,
const TEXT_ON_TEXT: [f64; 2] = [1000.0, 4.0];
/// text on a line, or on a centre line,
const TEXT_ON_LINE: [f64; 2] = [150.0, 12.0];
/// text within the view's box,
const TEXT_INSIDE: f64 = 4.0;
/// a line across the part's, or across another dimension's,
const CROSSING: [f64; 2] = [2.0, 3.0];
/// and a dimension's line that runs along another, within `CLEAR` mm.
const ALONGSIDE: f64 = 25.0;
const CLEAR: f64 = 2.0;

/// What a dimension measures, by points of the sheet.
#[derive(Clone, Copy)]
pub enum Gauge {
    Linear {
        feet: [Vec2; 2],
        tips: [Vec2; 2],
    },
    Ordinate {
        axis: usize,
        origin: Vec2,
        foot: Vec2,
        end: Vec2,
    },
    Radius {
        center: Vec2,
        rim: Vec2,
    },
    Diameter {
        center: Vec2,
        rim: Vec2,
    },
    /// Anticlockwise.
    Angle {
        apex: Vec2,
        arms: [Vec2; 2],
        on_arc: Vec2,
    },
}

/// Marks that belong together.
pub struct Written {
    pub marks: Vec<Mark>,
    pub gauge: Option<Gauge>,
}

pub struct Dimension {
    pub marks: Vec<Mark>,
    pub gauge: Gauge,
    pub scale: f64,
}

impl Written {
    pub fn linear(feet: [Vec2; 2], tips: [Vec2; 2], words: &str, text_at: f64) -> Self {
        Self { marks: PEN.spanning(feet, tips, words, text_at), gauge: Some(Gauge::Linear { feet, tips }) }
    }

    pub fn angle(apex: Vec2, arms: [Vec2; 2], radius: f64, words: &str) -> Self {
        let [a, b] = arms.map(|arm| way(apex, arm));
        let on_arc = apex + way(Vec2::zero(), a + b) * radius;
        let gauge = Gauge::Angle {
            apex,
            arms: if a.perp_dot(b) < 0.0 { [b, a] } else { [a, b] }.map(|way| apex + way * radius),
            on_arc,
        };
        Self { marks: PEN.angular(apex, arms, radius, words), gauge: Some(gauge) }
    }
}

impl Dimension {
    /// The number that its points give, as it is written.
    pub fn measured(&self) -> String {
        match self.gauge {
            Gauge::Linear { tips, .. } => figures(tips[0].distance(tips[1]) / self.scale),
            Gauge::Ordinate { axis, origin, foot, .. } => figures((foot - origin)[axis].abs() / self.scale),
            Gauge::Radius { center, rim } => format!("R{}", figures(center.distance(rim) / self.scale)),
            Gauge::Diameter { center, rim } => format!("⌀{}", figures(2.0 * center.distance(rim) / self.scale)),
            Gauge::Angle { apex, arms: [a, b], .. } => {
                format!("{}°", figures(angle_between((a - apex).extend(0.0), (b - apex).extend(0.0)).to_degrees()))
            }
        }
    }

    pub fn shift(&mut self, by: Vec2) {
        self.marks.iter_mut().for_each(|mark| *mark = mark.placed(1.0, by));
        let points = match &mut self.gauge {
            Gauge::Linear { feet: [a, b], tips: [c, d] } | Gauge::Angle { apex: a, arms: [b, c], on_arc: d } => {
                vec![a, b, c, d]
            }
            Gauge::Ordinate { origin, foot, end, .. } => vec![origin, foot, end],
            Gauge::Radius { center, rim } | Gauge::Diameter { center, rim } => vec![center, rim],
        };
        points.into_iter().for_each(|point| *point += by);
    }
}

pub struct Board {
    pub scale: f64,
    /// Of the model.
    pub body: Rect,
    pub marks: Marks,
    pub dimensions: Vec<Dimension>,
    /// Of its marks, those of each size that is no dimension.
    pub callouts: Vec<Vec<Mark>>,
    segments: Vec<([Vec2; 2], Layer)>,
    index: BoxIndex,
    texts: Vec<Rect>,
}

/// Arcs are cut coarsely, as they only stand in the way.
fn segments(mark: &Mark) -> Vec<[Vec2; 2]> {
    let points = match *mark {
        Mark::Arc { center, radius, angles } => {
            let count = 1.0 + (angles[1] - angles[0]) * radius.min(400.0).sqrt();
            steps(angles, count as usize).map(|angle| center + polar(angle) * radius).collect()
        }
        Mark::Text(_) => Vec::new(),
        _ => mark.points(),
    };
    points.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

/// Whether it is text, or a box round some.
fn is_label(mark: &Mark) -> bool {
    match mark {
        Mark::Line(points) => points.len() == 5 && points[0] == points[4],
        other => matches!(other, Mark::Text(_)),
    }
}

fn bounds(segment: [Vec2; 2]) -> Bounds {
    Bounds::of(segment.map(|end| end.extend(0.0)))
}

fn grown(rect: Rect, by: f64) -> Rect {
    Rect(rect.0.map(|[low, high]| [low - by, high + by]))
}

/// How much of a segment is in a box.
pub fn length_within(rect: &Rect, [from, to]: [Vec2; 2]) -> f64 {
    let (direction, mut kept) = (way(from, to), [0.0, from.distance(to)]);
    for axis in 0..2 {
        let [a, b] = rect.0[axis].map(|side| (side - from[axis]) / direction[axis]);
        kept = [a.min(b).max(kept[0]), a.max(b).min(kept[1])];
    }
    (kept[1] - kept[0]).max(0.0)
}

/// Whether one segment passes through another, and does not just end on it.
fn crosses([from, to]: [Vec2; 2], other: [Vec2; 2]) -> bool {
    let direction = way(from, to);
    let [a, b] = other.map(|end| xy(direction.dot(end - from), direction.perp_dot(end - from)));
    (a.y < 0.0) != (b.y < 0.0)
        && (a.y - b.y).abs() > 0.01
        && (0.5..from.distance(to) - 0.5).contains(&at_height([a, b], 0.0).x)
}

fn runs_along([from, to]: [Vec2; 2], other: [Vec2; 2]) -> bool {
    let direction = way(from, to);
    let [a, b] = other.map(|end| xy(direction.dot(end - from), direction.perp_dot(end - from)));
    a.y.abs() < CLEAR && (a.y - b.y).abs() < 0.01 && a.x.max(b.x).min(from.distance(to)) - a.x.min(b.x).max(0.0) > 0.5
}

impl Board {
    pub fn new(marks: Marks, body: Rect, scale: f64) -> Self {
        let segments = Vec::from_iter(
            marks.iter().flat_map(|(layer, mark)| segments(mark).into_iter().map(|ends| (ends, *layer))),
        );
        let index = BoxIndex::new(segments.iter().map(|segment| bounds(segment.0)));
        Self { scale, body, marks, dimensions: Vec::new(), callouts: Vec::new(), segments, index, texts: Vec::new() }
    }

    fn occupy(&mut self, layer: Layer, mark: &Mark) {
        self.texts.extend(is_label(mark).then(|| extent([mark])));
        for ends in segments(mark) {
            self.index.push(bounds(ends));
            self.segments.push((ends, layer));
        }
    }

    pub fn draw(&mut self, marks: impl IntoIterator<Item = (Layer, Mark)>) {
        for (layer, mark) in marks {
            self.occupy(layer, &mark);
            self.marks.push((layer, mark));
        }
    }

    pub fn write(&mut self, layer: Layer, Written { marks, gauge }: Written) {
        let Some(gauge) = gauge else {
            self.callouts.extend((layer == Layer::Dimension).then(|| marks.clone()));
            return self.draw(on_layer(layer, marks));
        };
        marks.iter().for_each(|mark| self.occupy(layer, mark));
        self.dimensions.push(Dimension { marks, gauge, scale: self.scale });
    }

    /// With all that is written on it.
    pub fn whole(&self) -> Rect {
        let written = self.dimensions.iter().flat_map(|dimension| &dimension.marks);
        Rect::around([self.body, extent(self.marks.iter().map(|mark| &mark.1).chain(written))])
    }

    fn near(&self, zone: Bounds) -> impl Iterator<Item = &([Vec2; 2], Layer)> {
        self.index.overlapping(&zone).into_iter().map(|at| &self.segments[at])
    }

    fn text_cost(&self, rect: Rect) -> f64 {
        let struck = self.near(rect.flat().grown(0.3)).filter(|line| length_within(&grown(rect, 0.3), line.0) > 0.0);
        let struck = struck.map(|line| TEXT_ON_LINE[usize::from(line.1 == Layer::Center)]).fold(0.0, f64::max);
        let [covered, crowded] =
            [0.4, CLEAR].map(|gap| self.texts.iter().filter(|other| overlap(&rect, other, gap)).count());
        struck
            + TEXT_ON_TEXT[0] * covered as f64
            + TEXT_ON_TEXT[1] * crowded.min(1) as f64
            + if overlap(&rect, &self.body, 0.0) { TEXT_INSIDE } else { 0.0 }
    }

    fn line_cost(&self, ends: [Vec2; 2]) -> f64 {
        let crossing = |(other, layer): &([Vec2; 2], Layer)| match layer {
            Layer::Visible | Layer::Dimension if crosses(ends, *other) => {
                CROSSING[usize::from(*layer == Layer::Dimension)]
            }
            _ => 0.0,
        };
        let struck = self.texts.iter().filter(|text| length_within(&grown(**text, 0.3), ends) > 0.0).count();
        self.near(bounds(ends)).map(crossing).sum::<f64>() + TEXT_ON_LINE[0] * struck as f64
    }

    /// What some marks would be in the way of.
    pub fn cost(&self, written: &Written) -> f64 {
        let of_mark = |mark: &Mark| match mark {
            _ if is_label(mark) => self.text_cost(extent([mark])),
            _ => segments(mark).into_iter().map(|ends| self.line_cost(ends)).sum(),
        };
        let is_alongside = matches!(written.gauge, Some(Gauge::Linear { tips, .. })
            if self.near(bounds(tips).grown(CLEAR)).any(|line| line.1 != Layer::Hatch && runs_along(tips, line.0)));
        written.marks.iter().map(of_mark).sum::<f64>() + if is_alongside { ALONGSIDE } else { 0.0 }
    }

    /// Writes the best of what `make` gives for some places, each with a cost of its own.
    pub fn choose<P>(
        &mut self,
        layer: Layer,
        places: impl IntoIterator<Item = P>,
        make: impl Fn(&P) -> (f64, Written),
    ) {
        let mut offers = Vec::from_iter(places.into_iter().map(|place| make(&place)));
        offers.sort_by(|a, b| (a.0 as f32).total_cmp(&(b.0 as f32)));
        let mut best = None::<(f64, Written)>;
        for (own, written) in offers {
            let least = best.as_ref().map_or(f64::MAX, |best| best.0);
            if own >= least {
                break;
            }
            best = Some((own + self.cost(&written), written)).filter(|new| new.0 < least - 1e-3).or(best);
        }
        best.into_iter().for_each(|best| self.write(layer, best.1));
    }
}
