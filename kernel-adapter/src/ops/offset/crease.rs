//! The curve in which a moved surface passes through itself, from the swallowtail at which that starts.
//!
//! A point of it has two places in the parameter plane, one on each side of the fold. One of those four numbers is held, and
//! Newton's method finds the rest: near the swallowtail the width between the places, which grows steadily there, and
//! farther on the line of the scan. The first stretch, along which the sheets are within tolerance, is straight.

use super::folds::{Cut, Scan};
use super::side::{Rail, Side};
use crate::geometry::fit::fit;
use crate::geometry::{Path, Pcurve};
use crate::numeric::roots::root;
use crate::numeric::tolerance::{FREEFORM_FIT, LINEAR, NEAR, OBLIQUE, noise};
use crate::numeric::*;

/// The trace starts where the fold is this deep, or half as deep as it gets.
const FIRST_DEPTH: f64 = 0.02;
/// The width is held until the sheets cross at this angle, which marching can follow too.
const CLEAR_ANGLE: f64 = 0.8;
/// The width of a crease over that between its fences. In the normal form of a swallowtail the crease is √3 times as wide as
/// the fold, and the fences 1.12 times.
const CREASE_WIDTH: f64 = 1.55;
/// The ratio between the widths of two steps.
const STEP: f64 = 1.25;
const MOST_STEPS: usize = 60;
/// The number of steps from line to line.
const LINE_STEPS: usize = 12;

/// The two places of one point.
type Pair = [Vec2; 2];

#[derive(Clone, Copy, PartialEq)]
enum Held {
    /// Both places: the sheets are within tolerance there.
    All,
    Width,
    Line,
}

/// Points from a swallowtail on, each with what is held on the way to it.
#[derive(Clone)]
pub struct Crease(Vec<(Pair, Held)>);

fn between(from: Pair, to: Pair, share: f64) -> Pair {
    [0, 1].map(|i| from[i] + (to[i] - from[i]) * share)
}

impl Scan<'_> {
    fn width(&self, pair: Pair) -> f64 {
        (pair[1] - pair[0])[self.axis]
    }

    fn line(&self, pair: Pair) -> f64 {
        (pair[0] + pair[1])[1 - self.axis] / 2.0
    }

    fn solve(&self, mut pair: Pair, held: Held) -> Option<Pair> {
        let (along, across, none) = (self.uv(1.0, 0.0), self.uv(0.0, 1.0), Vec2::zero());
        let free = match held {
            Held::All => return Some(pair),
            Held::Width => [[along, along], [across, none], [none, across]],
            Held::Line => [[along, none], [none, along], [across, -across]],
        };
        let width = self.width(pair);
        for round in 0..16 {
            let [a, b] = pair.map(|uv| self.surface.at(uv));
            let miss = b[0] - a[0];
            if miss.magnitude() <= 8.0 * noise(a[0]) || (round > 5 && miss.magnitude() < FREEFORM_FIT / 4.0) {
                let is_upright = pair.iter().all(|uv| self.stretch(uv.dot(along), uv.dot(across)) > 0.0);
                return (is_upright && (0.5..2.0).contains(&(self.width(pair) / width))).then_some(pair);
            }
            let columns = free.map(|[p, q]| a[1] * p.x + a[2] * p.y - b[1] * q.x - b[2] * q.y);
            let volume = columns[0].dot(columns[1].cross(columns[2]));
            let amounts = [0, 1, 2].map(|i| miss.dot(columns[(i + 1) % 3].cross(columns[(i + 2) % 3])) / volume);
            let steps = [0, 1].map(|side| (0..3).map(|i| free[i][side] * amounts[i]).sum::<Vec2>());
            let most = self.uv(0.3 * width, 0.3 * self.rect.width(1 - self.axis));
            let share =
                steps.iter().flat_map(|step| [most.x / step.x.abs(), most.y / step.y.abs()]).fold(1.0, f64::min);
            pair = [0, 1].map(|side| pair[side] + steps[side] * share);
            if !volume.is_normal() {
                break;
            }
        }
        None
    }

    /// The point of the crease on the line of a cut.
    pub fn crossing_beside(&self, cut: &Cut) -> Option<Pair> {
        self.solve(self.around(cut, CREASE_WIDTH), Held::Line)
    }

    /// Places on both sides of a cut that are some times as far apart as its fences.
    fn around(&self, cut: &Cut, times: f64) -> Pair {
        [-0.5, 0.5].map(|share| self.uv(lerp(cut.range, 0.5 + share * times), cut.line))
    }

    /// The point of another width, on from two that are known.
    fn at_width(&self, [before, last]: [Pair; 2], width: f64) -> Option<Pair> {
        let share = (width - self.width(before)) / (self.width(last) - self.width(before));
        self.solve(between(before, last, share), Held::Width)
    }

    /// How far apart the sheets are on the way from a straight start to a point.
    fn parting(&self, start: Pair, to: Pair) -> f64 {
        let [a, b] = between(start, to, 0.6).map(|uv| self.surface.point(uv));
        a.distance(b)
    }
}

impl Crease {
    /// The crease at that end of a fold which is towards the line `clear`, as far as its width leads.
    pub fn start(scan: &Scan, fold: &[Cut], clear: f64) -> Option<Self> {
        let deepest = fold.iter().min_by(|a, b| a.bottom.1.total_cmp(&b.bottom.1))?;
        let depth = FIRST_DEPTH.min(-deepest.bottom.1 / 2.0);
        let deep = fold.iter().filter(|cut| cut.bottom.1 < -depth);
        let near = deep.min_by(|a, b| (a.line - clear).abs().total_cmp(&(b.line - clear).abs()))?;
        let range = [-0.5, 1.5].map(|share| lerp(near.range, share));
        let excess = |line: f64| scan.bottom(line, range).1 + depth;
        let cut = scan.cut(root(excess, (clear, excess(clear)), (near.line, excess(near.line))), range)?;
        let solve = |times: f64| scan.solve(scan.around(&cut, times), Held::Width);
        let mut pairs = vec![solve(CREASE_WIDTH / STEP)?, solve(CREASE_WIDTH)?];
        let tip = |pairs: &[Pair]| {
            let back =
                between(pairs[0], pairs[1], scan.width(pairs[0]) / (scan.width(pairs[0]) - scan.width(pairs[1])));
            [(back[0] + back[1]) / 2.0; 2]
        };
        while scan.parting(tip(&pairs), pairs[0]) > NEAR / 2.0 && pairs.len() < MOST_STEPS {
            let Some(narrower) = scan.at_width([pairs[1], pairs[0]], scan.width(pairs[0]) / STEP) else { break };
            pairs.insert(0, narrower);
        }
        let goes_on = |pair: Pair| {
            let [a, b] = pair.map(|uv| scan.surface.normal(uv));
            angle_between(a, b) < CLEAR_ANGLE && pair.iter().all(|&uv| scan.rect.contains(uv))
        };
        while let Some(&known @ [_, last]) =
            pairs.last_chunk().filter(|&&[_, last]| goes_on(last) && pairs.len() < 2 * MOST_STEPS)
        {
            // The width of a fold that closes again stops growing near its deepest line.
            let share = |pair: Pair| (scan.line(pair) - clear) / (deepest.line - clear);
            let is_onward =
                |next: &Pair| share(*next) > share(last) && (share(*next) < 0.6 || share(last) - share(pairs[0]) < 0.1);
            let Some(wider) = scan.at_width(known, scan.width(last) * STEP).filter(is_onward) else { break };
            pairs.push(wider);
        }
        let held = |i: usize| if i == 0 { Held::All } else { Held::Width };
        // A fit needs far fewer points than the trace did.
        let kept = pairs
            .iter()
            .enumerate()
            .filter(|(i, _)| i % 3 == 0 || i + 1 == pairs.len())
            .map(|(i, &pair)| (pair, held(i)));
        // A fitted surface bends unevenly, and may still be folded where the crease points to.
        let (start, aim) = (tip(&pairs)[0], scan.line(tip(&pairs)) - scan.line(pairs[0]));
        let farther = (0..8).map(|doubling| start + scan.uv(0.0, aim * (1.5f64.powi(doubling) - 1.0)));
        let around = [0, 1].map(|side| pairs[0][side][scan.axis]);
        let start = farther.into_iter().find(|uv| scan.bottom(uv[1 - scan.axis], around).1 > -OBLIQUE).unwrap_or(start);
        Some(Self([([start; 2], Held::All)].into_iter().chain(kept).collect()))
    }

    pub fn tip(&self) -> Vec2 {
        self.0[0].0[0]
    }

    fn last(&self) -> Pair {
        self.0[self.0.len() - 1].0
    }

    /// Carried on to a line, or until it has left the scan, if it gets there.
    pub fn carried_to(&self, scan: &Scan, line: f64) -> Option<Self> {
        let (mut crease, from) = (self.clone(), scan.line(self.last()));
        for line in steps([0.0, 1.0], LINE_STEPS).skip(1).map(|share| lerp([from, line], share * (1.0 + share) / 2.0)) {
            let &[(before, _), (last, _)] = crease.0.last_chunk()?;
            if last.iter().all(|&uv| scan.rect.contains(uv)) {
                let share = Some((line - scan.line(before)) / (scan.line(last) - scan.line(before)))
                    .filter(|&share| share > 1.0)?;
                crease.0.push((scan.solve(between(before, last, share), Held::Line)?, Held::Line));
            }
        }
        Some(crease)
    }

    /// All the way to the swallowtail at the other end of its fold.
    pub fn joined(&self, scan: &Scan, other: &Self) -> Option<Self> {
        let mut crease = self.carried_to(scan, scan.line(other.last()))?;
        let (arrived, _) = crease.0.pop().filter(|_| crease.0.len() >= self.0.len())?;
        let back =
            (0..other.0.len()).rev().map(|i| (other.0[i].0, other.0.get(i + 1).map_or(Held::Line, |next| next.1)));
        crease.0.extend(back);
        ((0..2).all(|i| (arrived[i] - other.last()[i])[scan.axis].abs() < 0.01 * scan.width(arrived))).then_some(crease)
    }

    /// The rail on each side of the fold.
    pub fn sides(&self, scan: &Scan) -> Option<[Side; 2]> {
        let point = |pair: Pair| pair.map(|uv| scan.surface.point(uv)).into_iter().sum::<Vec3>() / 2.0;
        // The parameter keeps pace with the places, which move at the swallowtail while the point hardly does.
        let mut breaks = vec![0.0];
        for ends in self.0.windows(2) {
            let stride = (ends[1].0[0] - ends[0].0[0], scan.rect);
            breaks.push(
                breaks[breaks.len() - 1] + (stride.0.x / stride.1.width(0)).hypot(stride.0.y / stride.1.width(1)),
            );
        }
        let places = |t: f64| {
            let after = breaks.partition_point(|&at| at < t).clamp(1, breaks.len() - 1);
            let guess = between(
                self.0[after - 1].0,
                self.0[after].0,
                (t - breaks[after - 1]) / (breaks[after] - breaks[after - 1]),
            );
            scan.solve(guess, self.0[after].1).unwrap_or(guess)
        };
        let straight = self.0.windows(2).filter(|ends| ends[1].1 == Held::All);
        let parting = straight.map(|ends| scan.parting(ends[0].0, ends[1].0)).fold(LINEAR, f64::max);
        let tolerance = FREEFORM_FIT.max(parting / 4.0).max(scan.roughness());
        let path = Path::new(
            fit(&breaks, |t| Some(point(places(t))), |a, b| a.distance(b) / tolerance)?,
            [0.0, *breaks.last()?],
        );
        let [left, right] = [0, 1].map(|i| Pcurve::follow(scan.surface, &breaks, tolerance, |t| places(t)[i]));
        let pcurves = [left?, right?];
        let gap = pcurves.iter().map(|pcurve| 2.0 * pcurve.gap(scan.surface, &path).0).fold(parting, f64::max);
        let rail = Rail::new(path, Some(gap).filter(|&gap| gap < 100.0 * NEAR)?);
        Some(pcurves.map(|pcurve| Side::on_rail(&rail, pcurve, true)))
    }
}
