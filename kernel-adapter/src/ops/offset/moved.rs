//! Finds where a moved spline surface folds or passes through itself, and parts it there into charts that do neither.

use super::charts::{Chart, Room, fence};
use super::clip::periods;
use super::folds::{Cut, FAR_FROM_FOLDING, MOST_HALVINGS, Scan};
use super::side::{Kind, Side};
use crate::geometry::{Surface, sample_lines};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{OBLIQUE, SLACK};
use crate::numeric::*;

/// A moved surface, as functions of its parameters.
pub struct Moved<'a> {
    pub surface: &'a Surface,
    /// Where a point came from.
    pub before: &'a (dyn Fn(Vec2) -> Vec3 + Sync),
    /// See [`crate::geometry::stretch`].
    pub stretch: &'a (dyn Fn(Vec2) -> (f64, usize) + Sync),
    pub roughness: f64,
    /// What lies outside this is only margin.
    pub own: Rect,
    /// If it is swept, the parameter of its profile.
    pub profile: Option<usize>,
    /// Makes the surface of a chart.
    pub part: &'a (dyn Fn(Rect) -> Option<Surface> + Sync),
}

/// A band of the scan's parameter that holds folds, or else a mere line.
#[derive(Clone, Copy)]
struct Column {
    range: Range,
    middle: f64,
}

/// Adds lines to the columns of a scan that starts at `start`, until they part each pair of values.
fn part_pairs(columns: &mut Vec<Column>, pairs: impl Iterator<Item = Range>, start: f64, period: Option<f64>) {
    let lifted = |t: f64| period.map_or(t, |period| start + (t - start).rem_euclid(period));
    let line = |at: f64| Column { range: [lifted(at); 2], middle: lifted(at) };
    for [from, to] in
        pairs.map(|pair| pair.map(lifted)).map(|[a, b]| [a.min(b), a.max(b)]).filter(|pair| pair[0] < pair[1])
    {
        for way in [[from, to]].into_iter().chain(period.map(|period| [to, from + period])) {
            let meets = |column: &Column| {
                [0.0, period.unwrap_or(0.0)]
                    .iter()
                    .any(|lift| way[0] < column.range[1] + lift && column.range[0] + lift < way[1])
            };
            columns.extend((!columns.iter().any(meets)).then(|| line(lerp(way, 0.487))));
        }
    }
    // A closed surface needs two, so that no chart has one line on both of its sides.
    if let (&[only], Some(period)) = (&columns[..], period) {
        columns.push(line(only.middle + 0.487 * period));
    }
    columns.sort_by(|a, b| a.middle.total_cmp(&b.middle));
}

/// The cuts of all lines. Those are joined that have only an island between them: a part that is the right way round, with
/// folds on all sides.
fn without_islands(lines: &[Vec<Cut>]) -> Vec<Cut> {
    let mut all = Vec::new();
    for (at, cuts) in lines.iter().enumerate() {
        let is_island = |a: &Cut, b: &Cut| {
            let spans = |cut: &Cut| cut.range[0] < a.range[1] && b.range[0] < cut.range[1];
            let is_closed = |side: &mut dyn Iterator<Item = &Vec<Cut>>| {
                side.take_while(|line| !line.is_empty()).flatten().any(spans)
            };
            is_closed(&mut lines[..at].iter().rev()) && is_closed(&mut lines[at + 1..].iter())
        };
        all.extend(cuts.chunk_by(is_island).filter_map(|group| group.iter().copied().reduce(Cut::joined)));
    }
    all
}

/// Pulls in the sides of `room` until it has no folds, if they all lie outside `own`.
fn clear_of_folds(room: &mut Room, own: Rect, folded: &[Vec2]) -> bool {
    let beyond =
        |uv: Vec2, (axis, end): (usize, usize)| (uv[axis] - own.0[axis][end]) * sign(end == 1) / own.width(axis);
    let side_of = |uv: Vec2| {
        [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().max_by(|&a, &b| beyond(uv, a).total_cmp(&beyond(uv, b)))
    };
    let sides =
        Vec::from_iter(folded.iter().filter_map(|&uv| Some((uv, side_of(uv).filter(|&side| beyond(uv, side) > 0.0)?))));
    for &(uv, (axis, end)) in sides.iter().filter(|_| sides.len() == folded.len()) {
        let limit = lerp([own.0[axis][end], uv[axis]], 0.6);
        if (room.0.0[axis][end] - limit) * sign(end == 1) > 0.0 {
            (room.0.0[axis][end], room.1[axis][end]) = (limit, Kind::Free);
        }
    }
    sides.len() == folded.len()
}

impl Moved<'_> {
    pub fn part(&self, mut rect: Rect) -> Option<Surface> {
        let Surface::Freeform(freeform) = self.surface else { return None };
        for axis in 0..2 {
            let (range, domain) = (&mut rect.0[axis], freeform.form().domain(axis));
            if self.surface.period(axis).is_some_and(|period| range[1] - range[0] >= period * (1.0 - SLACK)) {
                *range = freeform.window().0[axis];
            } else if !freeform.form().repeats(axis) {
                *range = [range[0].max(domain[0]), range[1].min(domain[1])];
            }
        }
        (self.part)(rect)
    }

    /// The lines at which a rectangle is looked at.
    fn lines(&self, rect: Rect) -> [Vec<f64>; 2] {
        let mut lines = sample_lines(self.surface, &rect, if self.profile.is_some() { 32 } else { 8 });
        self.profile.into_iter().for_each(|axis| lines[1 - axis] = rect.0[1 - axis].to_vec());
        lines
    }

    fn scan(&self, axis: usize, rect: Rect) -> (Scan<'_>, Vec<f64>) {
        let mut lines = self.lines(rect);
        let scan = Scan { surface: self.surface, moved: self, axis, rect, steps: std::mem::take(&mut lines[axis]) };
        let mut lines = std::mem::take(&mut lines[1 - axis]);
        if self.profile.is_none() {
            lines.extend(scan.lines_through_hollows(&lines));
            lines.sort_by(f64::total_cmp);
            lines.dedup();
        }
        (scan, lines)
    }

    /// The places at which it folds, and the parameter along which it does.
    fn folded(&self, rect: Rect) -> (Vec<Vec2>, usize) {
        let [us, vs] = self.lines(rect);
        let by_stretch = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
        let rows = map_all(&us, |&u| vs.iter().map(|&v| (self.stretch)(Vec2::new(u, v))).min_by(by_stretch));
        let (least, axis) = rows.into_iter().flatten().min_by(by_stretch).unwrap_or_default();
        // A narrow fold may lie between the samples, but not where all of them are far from folding.
        if least >= FAR_FROM_FOLDING {
            return (Vec::new(), axis);
        }
        let (scan, lines) = self.scan(axis, rect);
        let cuts = lines.iter().flat_map(|&line| scan.cuts(line));
        (cuts.map(|cut| scan.uv(cut.bottom.0, cut.line)).collect(), axis)
    }

    /// Pairs of places that are far apart on the surface and have passed through each other, as the sides of a neck do.
    fn passings(&self, rect: Rect, own: Rect) -> Vec<[Vec2; 2]> {
        let [us, vs] = self.lines(rect);
        let count = |axis: usize, all: usize| if self.profile == Some(1 - axis) { 1 } else { all };
        let (rows, columns, mut samples) = (count(0, us.len()), count(1, vs.len()), Vec::new());
        self.surface.lattice(&us[..rows], &vs[..columns], &mut |i, j, [point, du, dv]| {
            let step = |lines: &[f64], at: usize| lines[(at + 1).min(lines.len() - 1)] - lines[at.max(1) - 1];
            let (uv, sides) = (Vec2::new(us[i], vs[j]), [du.magnitude() * step(&us, i), dv.magnitude() * step(&vs, j)]);
            let reach = self.profile.map_or(sides[0].hypot(sides[1]), |axis| sides[axis]) / 2.0;
            samples.push((uv, point, self.surface.normal_from(uv, du, dv), reach));
        });
        if Cone::of(&Vec::from_iter(samples.iter().map(|sample| sample.2))).angle < FRAC_PI_2 - 0.1 {
            return Vec::new();
        }
        let upright = Vec::from_iter((0..samples.len()).filter(|&at| (self.stretch)(samples[at].0).0 > 0.0));
        let index = BoxIndex::new(upright.iter().map(|&at| Bounds::of([samples[at].1])));
        let passing = |&at: &usize| {
            let (uv, point, normal, reach) = samples[at];
            let is_far = |other: Vec2| {
                self.surface.point((uv + self.surface.nearest_turn(other, uv)) / 2.0).distance(point) > 3.0 * reach
            };
            // Most are plainly neighbours, with only near samples between them.
            let is_beside = |other: usize| {
                let between = (at / columns + other / columns) / 2 * columns + (at % columns + other % columns) / 2;
                samples[between].1.distance(point) < 1.5 * reach
            };
            let near = index.overlapping(&Bounds::ball(point, reach)).into_iter().map(|other| upright[other]);
            let near = near
                .filter(|&other| samples[other].2.dot(normal) < 0.5 || (!is_beside(other) && is_far(samples[other].0)))
                .map(|other| samples[other]);
            let other = near.min_by(|a, b| a.1.distance2(point).total_cmp(&b.1.distance2(point)))?;
            let was = ((self.before)(other.0) - (self.before)(uv)).dot(normal);
            // A margin may have been there from the start. It is parted from the face, which stays whole.
            let inside = Vec2::from([0, 1].map(|axis| uv[axis].max(own.0[axis][0]).min(own.0[axis][1])));
            match inside == uv {
                true => (was * (other.1 - point).dot(normal) < 0.0 && own.contains(other.0)).then_some([uv, other.0]),
                false => (is_far(other.0)
                    && (0..2).any(|axis| (uv - inside)[axis].abs() > 2.0 * OBLIQUE * rect.width(axis)))
                .then_some([inside, uv]),
            }
        };
        map_all(&upright, passing).into_iter().flatten().collect()
    }

    /// The folds that a scan crosses, in order. Folds that merge farther on stay apart.
    fn columns(&self, axis: usize, rect: Rect) -> Vec<Column> {
        let (scan, lines) = self.scan(axis, rect);
        let (mut cuts, mut columns) =
            (without_islands(&Vec::from_iter(lines.iter().map(|&line| scan.cuts(line)))), Vec::<Column>::new());
        cuts.sort_by(|a, b| (a.range[1] - a.range[0]).total_cmp(&(b.range[1] - b.range[0])));
        for Cut { range, bottom, .. } in cuts {
            let mut met =
                columns.iter_mut().filter(|column| column.range[0] <= range[1] && range[0] <= column.range[1]);
            match (met.next(), met.next()) {
                (None, _) => columns.push(Column { range, middle: bottom.0 }),
                (Some(only), None) => only.range = [only.range[0].min(range[0]), only.range[1].max(range[1])],
                _ => {}
            }
        }
        columns.sort_by(|a, b| a.middle.total_cmp(&b.middle));
        columns
    }

    /// Its charts in `room`.
    pub fn charts(&self, mut room: Room) -> Option<Vec<Chart>> {
        let mut own = self.own;
        let closed = [0, 1]
            .map(|axis| periods(self.surface)[axis].filter(|&period| room.0.width(axis) >= period * (1.0 - SLACK)));
        (0..2)
            .filter(|&axis| closed[axis].is_some() || self.profile == Some(1 - axis))
            .for_each(|axis| own.0[axis] = room.0.0[axis]);
        let (mut folded, mut axis) = self.folded(room.0);
        for _ in 0..MOST_HALVINGS {
            if !folded.is_empty() && clear_of_folds(&mut room, own, &folded) {
                (folded, axis) = self.folded(room.0);
            }
        }
        let passings = self.passings(room.0, own);
        if folded.is_empty() {
            let Some([a, b]) = passings.first().copied() else {
                let fence = fence(self.surface, room.0, |axis, end| room.1[axis][end].clone());
                return Some(vec![Chart { surface: self.part(room.0)?, rect: room.0, fence }]);
            };
            let apart = self.surface.nearest_turn(b, a) - a;
            axis = usize::from(apart.y.abs() / room.0.width(1) > apart.x.abs() / room.0.width(0));
        }
        if let Some(period) = closed[axis] {
            // From the middle of the widest gap between folds.
            let folds = self.columns(axis, room.0);
            let gaps = (0..folds.len())
                .map(|i| [folds[i].middle, folds.get(i + 1).map_or(folds[0].middle + period, |next| next.middle)]);
            let start = gaps
                .max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))
                .map_or(room.0.0[axis][0], |gap| lerp(gap, 0.493));
            room.0.0[axis] = [start, start + period];
        }
        let (scan, mut columns) = (self.scan(axis, room.0).0, self.columns(axis, room.0));
        part_pairs(&mut columns, passings.iter().map(|pair| pair.map(|uv| uv[axis])), room.0.0[axis][0], closed[axis]);
        // Each column is scanned from the middle of the one before it to that of the next.
        let divide = |at: usize| {
            let (mut rect, count) = (room.0, columns.len());
            for (end, step) in [count - 1, 1].into_iter().enumerate() {
                let next = (at + step) % count;
                let lift = if (next > at) == (end == 1) && next != at {
                    Some(0.0)
                } else {
                    closed[axis].map(|period| period * sign(end == 1))
                };
                rect.0[axis][end] = lift.map_or(rect.0[axis][end], |lift| columns[next].middle + lift);
            }
            let (scan, lines) = self.scan(axis, rect);
            scan.divide(if columns[at].range[0] < columns[at].range[1] { &lines } else { &[] }, columns[at].range)
        };
        let divides = (0..columns.len()).map(divide).collect::<Option<Vec<_>>>()?;
        let rim = |end: usize| {
            let ends = room.0.0[1 - axis].map(|line| scan.stop(room.0.0[axis][end], line));
            vec![Side::straight(room.1[axis][end].clone(), ends)]
        };
        let mut walls = Vec::from_iter(divides.into_iter().flatten());
        match closed[axis] {
            Some(period) => {
                let first = walls.drain(..walls.len().min(1)).next()?;
                walls.push(first.iter().map(|side| side.shifted(scan.uv(period, 0.0))).collect());
            }
            None => walls = [vec![rim(0)], walls, vec![rim(1)]].concat(),
        }
        let has_width = |pair: &&[Vec<Side>]| {
            let [low, high] = [0, 1].map(|i| Rect::around(pair[i].iter().map(|side| side.pcurve.rect())).0[axis]);
            low[0] < high[1]
        };
        walls.chunks_exact(2).filter(has_width).map(|pair| scan.chart(&pair[0], &pair[1], &room.1[1 - axis])).collect()
    }
}
