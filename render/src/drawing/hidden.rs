//! Tells the visible parts of a shape's curves from the hidden ones.
//!
//! A curve can go out of sight only where it passes behind another, as the view shows them. It is cut at those places,
//! and a ray from each piece towards the viewer is tried against the exact faces.

use super::Threaded;
use super::spec::Tangents;
use super::strokes::{Carrier, Stroke};
use super::trails::{Trail, trails};
use kernel_adapter::numeric::roots::root;
use kernel_adapter::numeric::search::BoxIndex;
use kernel_adapter::numeric::tolerance::{COARSEST_MESH, FINEST_MESH};
use kernel_adapter::numeric::*;
use kernel_adapter::query::Gauge;
use kernel_adapter::{Mesh, MeshQuality, Result, Shape};

/// Of the mesh that finds what hides what. This and the next four are shares of the model's diagonal.
const DEFLECTION: f64 = 4e-4;
/// The least lift of a point off its face, and the least tolerance of a drawn curve.
const HAIR: f64 = 2e-6;
/// The greatest tolerance of a drawn curve.
const LOOSEST: f64 = 1e-4;
/// How far an outline's chords may be from it.
const OUTLINE_SLACK: f64 = 5e-4;
/// Cuts closer than this share of a curve are one.
const SHORTEST_STRETCH: f64 = 1e-7;

/// A shape that is ready to be seen from any side.
pub struct Model {
    pub shape: Shape,
    pub mesh: Mesh,
    pub threads: Vec<Threaded>,
    gauge: Gauge,
    size: f64,
    deflection: f64,
}

/// A trail as a view shows it.
struct Seen<'a> {
    trail: Trail<'a>,
    /// Parameters, and points in the view's frame.
    stations: Vec<(f64, Vec3)>,
    turns: Vec<f64>,
    carrier: Carrier,
}

/// A stretch of a trail that the view shows as straight.
struct Chord {
    trail: usize,
    range: Range,
    ends: [Vec3; 2],
    /// Its least and its greatest nearness.
    depths: Range,
    /// Whether each end is one of the trail's.
    tips: [bool; 2],
}

fn flat(point: Vec3) -> Vec3 {
    point.truncate().extend(0.0)
}

impl Seen<'_> {
    fn chords(&self, trail: usize) -> Vec<Chord> {
        let (count, mut chords) = (self.stations.len(), Vec::<Chord>::new());
        for (i, pair) in self.stations.windows(2).enumerate() {
            let (ends, depths) =
                ([flat(pair[0].1), flat(pair[1].1)], [pair[0].1.z.min(pair[1].1.z), pair[0].1.z.max(pair[1].1.z)]);
            let goes_on = |last: &&mut Chord| {
                matches!(self.carrier, Carrier::Line { .. })
                    && (last.ends[1] - last.ends[0]).dot(ends[1] - ends[0]) >= 0.0
                    && !self.turns.contains(&pair[0].0)
            };
            match chords.last_mut().filter(goes_on) {
                Some(last) => {
                    (last.range[1], last.ends[1], last.tips[1]) = (pair[1].0, ends[1], i + 2 == count);
                    last.depths = [last.depths[0].min(depths[0]), last.depths[1].max(depths[1])];
                }
                None => chords.push(Chord {
                    trail,
                    range: [pair[0].0, pair[1].0],
                    ends,
                    depths,
                    tips: [i == 0, i + 2 == count],
                }),
            }
        }
        chords
    }
}

impl Model {
    pub fn new(shape: &Shape, threads: &[Threaded], deflection: f64) -> Result<Self> {
        let size = shape.bounding_box().diagonal();
        let quality = MeshQuality::new((DEFLECTION * size).clamp(FINEST_MESH, COARSEST_MESH), 0.35);
        let mesh = shape.mesh(quality)?;
        Ok(Self {
            shape: shape.clone(),
            gauge: Gauge::with_mesh(shape, &mesh, quality.deflection),
            mesh,
            threads: threads.into(),
            size,
            deflection,
        })
    }

    /// Whether nothing is between a point of the surface and a viewer who is far along `back`. The point is lifted off
    /// by a hair, along `out`, so that neither its own faces nor those of a body that it touches hide it.
    pub fn sees(&self, point: Vec3, out: Vec3, gap: f64, back: Vec3) -> bool {
        let lift = self.lift(gap);
        !self.gauge.is_blocked(point + out * lift, back, |hit| hit.distance > 4.0 * lift)
    }

    /// Where the first face is that hides it.
    pub fn cover(&self, point: Vec3, out: Vec3, gap: f64, back: Vec3) -> Option<Vec3> {
        let lift = self.lift(gap);
        self.gauge.cast(point + out * lift, back, |hit| hit.distance > 4.0 * lift).map(|hit| hit.spot.point)
    }

    fn lift(&self, gap: f64) -> f64 {
        2.0 * gap + HAIR * self.size
    }

    /// The pieces of a trail between cuts, each with whether it is visible.
    fn pieces(&self, seen: &Seen, cuts: &[f64], frame: &Frame) -> Vec<(Range, bool)> {
        let visible = |t: f64| {
            let point = seen.trail.at(t);
            self.sees(point, seen.trail.out(point), seen.trail.gap, frame.z)
        };
        let mut pieces: Vec<(Range, bool)> = Vec::new();
        let mut add = |range: Range, state: bool| match pieces.last_mut().filter(|last| last.1 == state) {
            Some(last) => last.0[1] = range[1],
            None => pieces.push((range, state)),
        };
        for range in cuts.windows(2).map(|pair| [pair[0], pair[1]]) {
            // A curve that only touches an outline may go behind it with no crossing, so a long one is tried all along.
            let inner = seen.stations.partition_point(|station| station.0 < range[1])
                - seen.stations.partition_point(|station| station.0 < range[0]);
            let count = if seen.stations.len() == 2 { 1 } else { (1 + inner / 6).min(12) };
            let tries: Vec<(f64, bool)> =
                (0..count).map(|i| lerp(range, (i as f64 + 0.47) / count as f64)).map(|t| (t, visible(t))).collect();
            let mut from = range[0];
            for pair in tries.windows(2).filter(|pair| pair[0].1 != pair[1].1) {
                let halve = |span: Range, _| {
                    Some(lerp(span, 0.5))
                        .map_or(span, |t| if visible(t) == pair[0].1 { [t, span[1]] } else { [span[0], t] })
                };
                let change = lerp((0..9).fold([pair[0].0, pair[1].0], halve), 0.5);
                add([std::mem::replace(&mut from, change), change], pair[0].1);
            }
            add([from, range[1]], tries[count - 1].1);
        }
        pieces
    }

    /// What a view along the frame's z axis shows, in its x and y.
    pub fn strokes(&self, frame: &Frame, tangents: Tangents, with_hidden: bool) -> Vec<Stroke> {
        let mut trails = trails(&self.shape, &self.mesh, frame.z);
        trails.retain(|trail| !trail.smooth || tangents != Tangents::None);
        let looks = map_all(&trails, |trail| {
            let (stations, turns) = trail.stations(frame, self.deflection);
            (stations.into_iter().map(|t| (t, frame.local(trail.at(t)))).collect::<Vec<_>>(), turns)
        });
        let see = |(trail, (stations, turns)): (_, (Vec<(f64, Vec3)>, _))| {
            let (trail, points): (Trail, Vec<Vec2>) =
                (trail, stations.iter().map(|station| station.1.truncate()).collect());
            Some(Seen { carrier: Carrier::of(&points, self.tolerance(trail.gap))?, trail, stations, turns })
        };
        let seen: Vec<Seen> = trails.into_iter().zip(looks).filter_map(see).collect();
        let own: Vec<Vec<Chord>> = seen.iter().enumerate().map(|(i, each)| each.chords(i)).collect();
        let outlines: Vec<&Chord> = own.iter().flatten().filter(|chord| !seen[chord.trail].trail.smooth).collect();
        let (index, slack) =
            (BoxIndex::new(outlines.iter().map(|chord| Bounds::of(chord.ends))), OUTLINE_SLACK * self.size);
        let of_trail = |chords: &Vec<Chord>| {
            let each = &seen[chords[0].trail];
            let mut cuts = vec![each.stations[0].0];
            for chord in chords {
                let near =
                    index.overlapping(&Bounds::of(chord.ends).grown(slack)).into_iter().map(|other| outlines[other]);
                let places = chord.meetings(near, slack, self.tolerance(each.trail.gap));
                let along = |t: f64| {
                    (flat(frame.local(each.trail.at(t))) - chord.ends[0]).dot(unit(chord.ends[1] - chord.ends[0]))
                };
                let length = chord.ends[0].distance(chord.ends[1]);
                let parameter = |place: f64| {
                    if place >= length {
                        chord.range[1]
                    } else {
                        root(|t| along(t) - place, (chord.range[0], -place), (chord.range[1], length - place))
                    }
                };
                cuts.extend(
                    places
                        .into_iter()
                        .map(parameter)
                        .chain(each.turns.contains(&chord.range[1]).then_some(chord.range[1])),
                );
            }
            cuts.push(each.stations[each.stations.len() - 1].0);
            let least = SHORTEST_STRETCH * (cuts[cuts.len() - 1] - cuts[0]);
            cuts.dedup_by(|later, earlier| *later - *earlier <= least);
            let stroke = |(range, visible): (Range, bool)| {
                let inner = each
                    .stations
                    .iter()
                    .filter(|station| range[0] < station.0 && station.0 < range[1])
                    .map(|station| station.1);
                let [start, end] = range.map(|t| frame.local(each.trail.at(t)));
                let points = [start].into_iter().chain(inner).chain([end]).map(Vec3::truncate).collect();
                Stroke { points, carrier: each.carrier, visible, tolerance: self.tolerance(each.trail.gap) }
            };
            let wanted =
                |piece: &(Range, bool)| piece.1 || (with_hidden && (!each.trail.smooth || tangents == Tangents::All));
            self.pieces(each, &cuts, frame).into_iter().filter(wanted).map(stroke).collect::<Vec<_>>()
        };
        map_all(&own, of_trail).into_iter().flatten().collect()
    }

    /// How far a curve may be from the line or the circle that it is drawn as.
    fn tolerance(&self, gap: f64) -> f64 {
        (2.0 * gap).clamp(HAIR * self.size, LOOSEST * self.size)
    }
}

impl Chord {
    /// How far along it others cross in front of it, or end within `slack` of it; rising, and more than `least` apart.
    fn meetings<'a>(&self, others: impl Iterator<Item = &'a Self>, slack: f64, least: f64) -> Vec<f64> {
        let (start, way, length) =
            (self.ends[0], unit(self.ends[1] - self.ends[0]), self.ends[0].distance(self.ends[1]));
        let mut places = Vec::new();
        for other in others.filter(|other| other.depths[1] >= self.depths[0] - slack) {
            let [a, b] = other.ends.map(|end| Vec2::new((end - start).dot(way), way.cross(end - start).z));
            let neighbours = other.trail == self.trail && other.range.iter().any(|t| self.range.contains(t));
            let (touches, crosses) =
                ((a.y.abs() < least) != (b.y.abs() < least), a.y * b.y < 0.0 && (a.y - b.y).abs() > least);
            if (touches || crosses) && !neighbours {
                places.push(a.x + (b.x - a.x) * (a.y / (a.y - b.y)).clamp(0.0, 1.0));
            }
            let ends = [a, b]
                .into_iter()
                .zip(other.tips)
                .filter(|(end, tip)| *tip && end.y.abs() <= slack && other.trail != self.trail);
            places.extend(ends.map(|end| end.0.x));
        }
        places.retain(|&place| place > least && place < length + least && !(self.tips[1] && place > length - least));
        places.sort_by(f64::total_cmp);
        places.dedup_by(|later, earlier| *later - *earlier <= least);
        places
    }
}
