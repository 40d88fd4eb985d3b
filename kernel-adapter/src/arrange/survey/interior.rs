//! Where two faces cross, or one crosses itself, with no edge to lead there: in a closed curve, or from vertex to vertex.
//!
//! Analytic surfaces that meet in lines or conics are asked for those. Otherwise pairs of flat patches are cleared by
//! the cheapest proof that holds:
//!
//! 1. their boxes are apart, or a plane parts their hulls;
//! 2. they lie on either side of a common edge, and one plane sees both from outside, so they meet only at that edge;
//! 3. the height of each above the other keeps its sign, also at the bottom of any hollow.
//!
//! Where the height does change sign, its zero is a point on both surfaces. That is a crossing if it is in both faces,
//! and farther from their borders than their gaps can account for.

use super::Sheet;
use super::patch::{FLAT, Patch, ordinates, steps_between, turn};
use super::tree::{Branch, Leaf, Tree};
use crate::geometry::{SignedDistance, Surface};
use crate::intersect::{SectionVertex, closed_sections};
use crate::numeric::roots::{descend, root};
use crate::numeric::tolerance::{MOST_GROWTH, SLACK};
use crate::numeric::*;
use crate::topology::{Bounded, Place};
use smallvec::SmallVec;

/// How often a flat patch is halved again, to be flat to a smaller surface or to tell the sheets of a thin wedge apart.
const MOST_HALVINGS: u8 = 8;
/// Cones are of samples, and normals may turn a little farther between those.
const MARGIN: f64 = 0.1;

/// Where a point stands to a surface, and the parameters of its foot if those came with it.
type Gauge<'a> = &'a dyn Fn(Vec3) -> (SignedDistance, Option<Vec2>);

/// Two faces, or one face twice.
pub struct FacePair<'a> {
    sheets: [&'a Sheet<'a>; 2],
    /// How deep a crossing must be to be more than their gaps.
    depth: f64,
}

/// Whether one plane sees the outside of both.
fn face_one_way(a: Cone, b: Cone) -> bool {
    a.union(b).angle < FRAC_PI_2 - MARGIN
}

/// Whether two rectangles of a surface have a point in common, also across a seam or at a pole.
fn adjoin(surface: &Surface, a: &Rect, b: &Rect) -> bool {
    let touch = |axis: usize| {
        let (from, to) = (lerp(a.0[axis], 0.5), lerp(b.0[axis], 0.5));
        let to = surface.period(axis).map_or(to, |period| nearest_turn(to, from, period));
        (to - from).abs() <= 0.505 * (a.width(axis) + b.width(axis))
    };
    let reaches = |rect: &Rect, axis: usize, value: f64| {
        rect.0[axis].iter().any(|end| (end - value).abs() < 0.01 * rect.width(axis))
    };
    (touch(0) && touch(1))
        || surface.poles().iter().any(|pole| reaches(a, pole.axis, pole.value) && reaches(b, pole.axis, pole.value))
}

impl<'a> FacePair<'a> {
    pub fn new(a: &'a Sheet<'a>, b: &'a Sheet<'a>) -> Self {
        Self { sheets: [a, b], depth: 2.0 * (a.gap + b.gap) }
    }

    fn swapped(&self) -> Self {
        Self { sheets: [self.sheets[1], self.sheets[0]], ..*self }
    }

    fn surface(&self, which: usize) -> &'a Surface {
        self.sheets[which].face.surface()
    }

    fn is_one_face(&self) -> bool {
        std::ptr::eq(self.sheets[0], self.sheets[1])
    }

    fn outward(&self, which: usize, normals: Cone) -> Cone {
        normals.flipped(self.sheets[which].face.is_reversed())
    }

    /// The point of the first surface at `uv`, if the faces cross there.
    fn confirm(&self, uv: Vec2, other: Gauge) -> Option<Vec3> {
        let (point, [first, second]) = (self.surface(0).point(uv), self.sheets);
        let (signed, foot) = other(point);
        // Surfaces that are off by a gap cross anywhere within the gap over the sine of their angle.
        let band = self.depth / self.surface(0).normal(uv).cross(signed.normal).magnitude();
        let inside = |sheet: &Sheet, uv: Option<Vec2>| {
            uv.is_none_or(|uv| sheet.face.covers(uv)) && sheet.face.locate(point, band, uv) == Place::Inside
        };
        let crosses = signed.distance <= self.depth
            && band < first.face.bounding_box().diagonal().min(second.face.bounding_box().diagonal())
            && inside(first, Some(uv))
            && inside(second, foot);
        // A face meets itself at its seams and creases, and at every point in one and the same place.
        let elsewhere = |foot: Vec2| {
            let between = self.surface(0).point((uv + self.surface(0).nearest_turn(foot, uv)) / 2.0);
            between.distance(point) > MOST_GROWTH * self.depth
        };
        (crosses && (!self.is_one_face() || foot.is_some_and(elsewhere))).then_some(point)
    }

    /// A crossing in a flat patch of the first face, whose samples are at `signed_distances` above the second. Also gives whether
    /// the surfaces cross there at all.
    fn search_heights(
        &self,
        patch: &Patch,
        signed_distances: &[SignedDistance; 9],
        other: Gauge,
    ) -> (Option<Vec3>, bool) {
        let (surface, heights) = (self.surface(0), signed_distances.map(|signed| signed.height));
        let zero_between = |(from, low): (Vec2, f64), (to, high): (Vec2, f64)| {
            let at = |share: f64| from + (to - from) * share;
            // The last digits of a height are noise, which the search would chase.
            let height = |share: f64| {
                Some(other(surface.point(at(share))).0.height).filter(|own| own.abs() > self.depth / 100.0)
            };
            self.confirm(at(root(|share| height(share).unwrap_or(0.0), (0.0, low), (1.0, high))), other)
        };
        let sample = |i: usize| (patch.place(i), heights[i]);
        let [above, below] = [1.0, -1.0].map(|side| heights.iter().any(|height| height * side > self.depth));
        if above && below {
            let changes = steps_between().filter(|&[a, b]| (heights[a] < 0.0) != (heights[b] < 0.0));
            return (changes.into_iter().find_map(|[a, b]| zero_between(sample(a), sample(b))), true);
        }
        // A closed curve between the samples goes round a hollow, at whose bottom the normals are parallel.
        let side = sign(above);
        let rises = heights.map(|height| height * side);
        let order = |a: &usize, b: &usize| rises[*a].total_cmp(&rises[*b]);
        let (lowest, highest) = ((0..9).min_by(order).unwrap_or(4), (0..9).max_by(order).unwrap_or(4));
        let ordinates = ordinates(rises);
        let bend = ordinates.iter().zip(&rises).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        let floor = ordinates.into_iter().fold(f64::MAX, f64::min) - patch.hull.slack - 0.25 * bend;
        if !(above || below)
            || floor > -self.depth
            || !patch.cones.normal.may_be_parallel(&Cone::of(&signed_distances.map(|signed| signed.normal)), MARGIN)
        {
            return (None, false);
        }
        let (from, to) = (patch.place(0), patch.place(8));
        let clamp = |uv: Vec2| Vec2::from([0, 1].map(|axis| uv[axis].max(from[axis]).min(to[axis])));
        let rise = |uv: Vec2| {
            let [point, du, dv] = surface.at(clamp(uv));
            let signed = other(point).0;
            (signed.height * side, Vec2::new(du.dot(signed.normal), dv.dot(signed.normal)) * side)
        };
        let start = patch.place(lowest) * 0.8 + patch.place(4) * 0.2;
        let (bottom, depth) = descend(rise, start, (to - from) / 4.0, -10.0 * self.depth);
        if depth >= -self.depth {
            return (None, false);
        }
        let mut rim = [highest, 0, 2, 6, 8].into_iter().filter(|&i| rises[i] > self.depth);
        (rim.find_map(|i| zero_between((clamp(bottom), depth * side), sample(i))), true)
    }

    /// A patch of the first face against the second, which is analytic and so needs no patches.
    fn against_analytic(&self, patch: &Patch, on_common_edge: bool, halvings: u8) -> Option<Vec3> {
        let (surface, other) = (self.surface(0), self.surface(1));
        if !patch.hull.bounds().overlaps(&self.sheets[1].face.bounding_box()) {
            return None;
        }
        let signed_distances = patch.points.map(|point| other.signed_distance(point));
        let spacing = steps_between().map(|[a, b]| patch.points[a].distance2(patch.points[b])).fold(0.0, f64::max);
        if signed_distances.iter().all(|signed| signed.distance > spacing.sqrt() + patch.hull.slack) {
            return None;
        }
        let normals = signed_distances.map(|signed| signed.normal);
        let turns = [0, 1].map(|axis| turn(&normals, axis));
        let axis = usize::from(turns[1] > turns[0]);
        if turns[axis] > FLAT && halvings > 0 {
            let half_edges = patch.halves(surface, axis);
            return half_edges.iter().find_map(|half| self.against_analytic(half, on_common_edge, halvings - 1));
        }
        if on_common_edge && face_one_way(self.outward(0, patch.cones.normal), self.outward(1, Cone::of(&normals))) {
            return None;
        }
        self.search_heights(patch, &signed_distances, &|point| (other.signed_distance(point), None)).0
    }

    /// A patch of each face.
    fn between_patches(&self, patches: [&Patch; 2], halvings: u8) -> Option<Vec3> {
        if patches[0].is_parted(patches[1], self.depth) {
            return None;
        }
        let mut surfaces_cross = false;
        for (pair, own, other) in [(self, patches[0], patches[1]), (&self.swapped(), patches[1], patches[0])] {
            let gauge = |point: Vec3| {
                let (signed, foot) = other.signed_distance(pair.surface(1), point);
                (signed, Some(foot))
            };
            let (found, crosses) = pair.search_heights(own, &own.points.map(|point| gauge(point).0), &gauge);
            if found.is_some() {
                return found;
            }
            surfaces_cross |= crosses;
        }
        // No edge reveals a face that passes through itself, or the two sides of a wedge that pass through each other.
        let [a, b] = [0, 1].map(|which| self.outward(which, patches[which].cones.normal));
        if !surfaces_cross || halvings == 0 || (!self.is_one_face() && face_one_way(a, b)) {
            return None;
        }
        let length = |patch: &Patch| patch.chord(patch.long_axis()).magnitude2();
        let longer = usize::from(length(patches[1]) > length(patches[0]));
        patches[longer].halves(self.surface(longer), patches[longer].long_axis()).iter().find_map(|half| {
            self.between_patches(if longer == 0 { [half, patches[1]] } else { [patches[0], half] }, halvings - 1)
        })
    }

    /// The crossing of two analytic faces, if their surfaces meet in closed form. Such a curve enters and leaves the
    /// faces at their common vertices, or else an edge passes through a face.
    fn in_closed_form(&self) -> Option<Option<Vec3>> {
        let [first, second] = self.sheets;
        let (few, many) = if first.corners.len() < second.corners.len() { (first, second) } else { (second, first) };
        let common = few.corners.iter().filter(|corner| many.corners.contains_key(corner.0));
        let mut vertices: Vec<SectionVertex> = common.map(|corner| *corner.1).collect();
        let planes = self.surface(0).is_plane() && self.surface(1).is_plane();
        if planes && vertices.len() < 2 + usize::from(few.edges.iter().any(|edge| many.edges.contains(edge))) {
            return Some(None);
        }
        vertices
            .sort_by(|a, b| (0..3).fold(std::cmp::Ordering::Equal, |by, i| by.then(a.point[i].total_cmp(&b.point[i]))));
        let sections = closed_sections([first.face, second.face], &mut vertices)?;
        let gauge = |point: Vec3| (self.surface(1).signed_distance(point), None);
        let middles = sections.iter().map(|section| self.surface(0).parameters(section.path.along(0.47).0, None));
        Some(middles.into_iter().find_map(|uv| self.confirm(uv, &gauge)))
    }

    /// A point at which two different faces cross.
    pub fn crossing(&self) -> Option<Vec3> {
        let analytic = [0, 1].map(|which| self.surface(which).is_analytic());
        if analytic == [true; 2]
            && let Some(found) = self.in_closed_form()
        {
            return found;
        }
        // The face that is cut into patches is freeform if either is, else curved, else the smaller.
        let rank = |which: usize| {
            (analytic[which], self.surface(which).is_plane(), self.sheets[which].face.bounding_box().diagonal())
        };
        if rank(1) < rank(0) {
            return self.swapped().search_patches();
        }
        self.search_patches()
    }

    fn search_patches(&self) -> Option<Vec3> {
        let [first, second] = self.sheets;
        if self.surface(1).is_analytic() {
            return first.tree()?.find_near(&second.face.bounding_box(), &mut |leaf| {
                let on_common_edge = leaf.edges.iter().any(|edge| second.edges.contains(&edge.0));
                self.against_analytic(&leaf.patch, on_common_edge, MOST_HALVINGS)
            });
        }
        first.tree()?.find_pair(second.tree()?, self.depth, &|_, _| false, &|a, b| {
            let normals = [self.outward(0, a.patch.cones.normal), self.outward(1, b.patch.cones.normal)];
            let clear = a.shares_an_edge(b) && face_one_way(normals[0], normals[1]);
            (!clear).then(|| self.between_leaves([a, b]))?
        })
    }

    /// A leaf of each face. Halves are kept, and cost far less than heights do.
    fn between_leaves(&self, leaves: [&Leaf; 2]) -> Option<Vec3> {
        let may_meet = !self.are_parted(leaves, MOST_HALVINGS / 2);
        may_meet.then(|| self.between_patches(leaves.map(|leaf| &leaf.patch), MOST_HALVINGS / 2))?
    }

    fn are_parted(&self, leaves: [&Leaf; 2], halvings: u8) -> bool {
        let halves_are_parted = || {
            let looser = usize::from(leaves[1].patch.looseness().0 > leaves[0].patch.looseness().0);
            leaves[looser].halves(self.sheets[looser].face).iter().all(|half| {
                self.are_parted(if looser == 0 { [half, leaves[1]] } else { [leaves[0], half] }, halvings - 1)
            })
        };
        leaves[0].patch.is_parted(&leaves[1].patch, self.depth) || (halvings > 0 && halves_are_parted())
    }

    /// Whether a plane parts each patch of one face from each of the other, so that they do not even touch.
    pub fn are_apart(&self) -> bool {
        let (Some(first), Some(second)) = (self.sheets[0].tree(), self.sheets[1].tree()) else { return false };
        let may_meet = |a: &Leaf, b: &Leaf| (!self.are_parted([a, b], MOST_HALVINGS)).then_some(());
        first.find_pair(second, self.depth, &|_, _| false, &may_meet).is_none()
    }

    /// The point between two places with opposed normals at which the face turns straight back, if it does not just bend
    /// tightly there.
    fn fold_between(&self, from: Vec2, to: Vec2) -> Option<Vec3> {
        let (surface, face) = (self.surface(0), self.sheets[0].face);
        let sample = |uv: Vec2| {
            let [point, du, dv] = surface.at(uv);
            (uv, point, unit(du.cross(dv)))
        };
        let outer = [sample(from), sample(surface.nearest_turn(to, from))];
        // A fold that runs back by no more than the gaps is only how a surface was fitted. The way from it may lead nearly
        // along it, so what counts is also how far that gets from the border.
        let runs_back = |fold: (Vec2, Vec3, Vec3), end: (Vec2, Vec3, Vec3)| {
            let onward = (0..30).map(|doubling| fold.0 + (end.0 - fold.0) * 2f64.powi(doubling));
            let side = onward.take_while(|&uv| face.covers(uv)).map(sample);
            side.take_while(|at| at.2.dot(end.2) > 0.0).any(|(uv, point, _)| {
                point.distance(fold.1) > 10.0 * self.depth && face.locate(point, self.depth, Some(uv)) == Place::Inside
            })
        };
        let [mut a, mut b] = outer;
        for _ in 0..60 {
            let middle = sample((a.0 + b.0) / 2.0);
            if a.2.dot(b.2) > 0.0 {
                return None;
            } else if a.1.distance(middle.1).max(b.1.distance(middle.1)) < self.depth {
                let beyond_doubt = a.2.dot(b.2) < -0.99
                    && outer.iter().all(|end| runs_back(middle, *end))
                    && surface.pole_at(middle.1, MOST_GROWTH * self.depth).is_none();
                return beyond_doubt.then_some(middle.1);
            }
            (a, b) = if a.2.dot(middle.2) < b.2.dot(middle.2) { (a, middle) } else { (middle, b) };
        }
        None
    }

    /// Looks at the leaves of the face, and at pairs of them, unless their cones show that they cannot meet.
    fn search_itself(&self, tree: &Tree, look: &impl Fn(&Leaf, &Leaf) -> Option<Vec3>) -> Option<Vec3> {
        match &tree.branch {
            _ if tree.cones.is_one_to_one() => None,
            Branch::Leaf(leaf) => look(leaf, leaf),
            Branch::Fork(half_edges) => {
                half_edges.iter().find_map(|half| self.search_itself(half, look)).or_else(|| {
                    let clear = |a: &Tree, b: &Tree| {
                        adjoin(self.surface(0), &a.rect, &b.rect) && a.cones.union(b.cones).is_one_to_one()
                    };
                    half_edges[0].find_pair(&half_edges[1], self.depth, &clear, look)
                })
            }
        }
    }

    /// A point at which the one face folds over.
    pub fn fold(&self) -> Option<Vec3> {
        self.search_itself(self.sheets[0].tree()?, &|Leaf { patch: a, .. }, Leaf { patch: b, .. }| {
            let pairs: SmallVec<[[usize; 2]; 12]> = match std::ptr::eq(a, b) {
                true => steps_between().collect(),
                false => adjoin(self.surface(0), &a.rect, &b.rect).then_some([4, 4]).into_iter().collect(),
            };
            let opposed = pairs.into_iter().filter(|&[i, j]| a.normals[i].dot(b.normals[j]) < 0.0);
            opposed.into_iter().find_map(|[i, j]| self.fold_between(a.place(i), b.place(j)))
        })
    }

    /// A point at which the one face lies on itself, because it goes more than once round a closed surface.
    pub fn lap(&self) -> Option<Vec3> {
        let (surface, face) = (self.surface(0), self.sheets[0].face);
        let laps = |axis: &usize| {
            surface.period(*axis).is_some_and(|period| face.rect().width(*axis) > period * (1.0 + SLACK))
        };
        (0..2).filter(laps).find_map(|axis| {
            let border = face.outer().1.coedges().filter(|used| used.is_border());
            let mut places = border.flat_map(|used| [0.03, 0.5, 0.97].map(|share| (used, share)));
            places.find_map(|(used, share)| {
                // On both sides of its border, so that turns which only touch do not count.
                let (uv, step) = used.pcurve.sidestep(surface, lerp(used.pcurve.range(), share), 10.0 * self.depth);
                let is_covered = |turn: f64| {
                    let mut shift = Vec2::zero();
                    shift[axis] = turn * surface.period(axis).unwrap_or_default();
                    [step, -step].iter().all(|step| face.outer().1.outline().winding(uv + step + shift) != 0)
                };
                [-1.0, 1.0].into_iter().any(is_covered).then(|| surface.point(uv))
            })
        })
    }

    /// A point at which the one face passes through itself.
    pub fn self_crossing(&self) -> Option<Vec3> {
        self.search_itself(self.sheets[0].tree()?, &|first, second| {
            let (a, b) = (&first.patch, &second.patch);
            let clear = std::ptr::eq(a, b)
                || (adjoin(self.surface(0), &a.rect, &b.rect) && face_one_way(a.cones.normal, b.cones.normal));
            (!clear).then(|| self.between_leaves([first, second]))?
        })
    }
}
