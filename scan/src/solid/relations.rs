//! Fits all primitives together, under relations between them.
//!
//! A relation is some numbers that must be zero. They join the least squares of the points with a weight that rises, so
//! relations that follow from others do no harm. At the end the points no longer pull, and only say which way is cheapest.

use super::contact::Contact;
use crate::fit::{Primitive, Step};
use crate::numbers::{SparseSquares, most};
use kernel_adapter::numeric::*;

/// The weight of the relations in each step for which the points pull, and in those after.
const WEIGHTS: [f64; 6] = [1.0, 1e2, 1e4, 1e4, 1e6, 1e6];
const LAST_WEIGHT: f64 = 1e6;
/// Holds still what neither points nor relations fix.
const DAMPING: f64 = 1e-6;
/// A relation holds within this, in mm.
const HOLDS: f64 = 2e-9;

/// A number that a primitive has.
#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Radius,
    Second,
    /// Of its origin, along a direction.
    Place(Vec3),
    /// A cone's radius beside a point, and the place of its tip.
    RadiusBeside(Vec3),
    Tip(Vec3),
}

impl Measure {
    pub fn of(self, primitive: &Primitive) -> f64 {
        match self {
            Self::Radius => primitive.radius,
            Self::Second => primitive.second,
            Self::Place(way) => primitive.frame.origin.dot(way),
            Self::RadiusBeside(point) => {
                primitive.radius + (point - primitive.frame.origin).dot(primitive.frame.z) * primitive.second.tan()
            }
            Self::Tip(way) => primitive.tip().dot(way),
        }
    }
}

/// Faces are given by their numbers.
#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// With the number of its border.
    Tangent(Contact, usize),
    Along(usize, Vec3),
    SquareTo(usize, Vec3),
    Parallel([usize; 2]),
    Coaxial([usize; 2]),
    Is(usize, Measure, f64),
    Equal([usize; 2], [Measure; 2]),
}

impl Relation {
    /// One that is about one face has it twice.
    pub fn faces(&self) -> [usize; 2] {
        match *self {
            Self::Tangent(Contact { faces, .. }, _)
            | Self::Parallel(faces)
            | Self::Coaxial(faces)
            | Self::Equal(faces, _) => faces,
            Self::Along(face, _) | Self::SquareTo(face, _) | Self::Is(face, ..) => [face; 2],
        }
    }

    fn slid(self, by: f64) -> Self {
        if let Self::Tangent(contact, border) = self { Self::Tangent(contact.slid(by), border) } else { self }
    }

    /// Angles count at the length `arm`.
    fn misses(&self, [a, b]: [&Primitive; 2], arm: f64) -> Vec<f64> {
        let parts = |vector: Vec3| vec![vector.x, vector.y, vector.z];
        match *self {
            Self::Tangent(contact, _) => contact.misses([a, b]),
            Self::Along(_, way) => parts(a.frame.z.cross(way) * arm),
            Self::SquareTo(_, way) => vec![a.frame.z.dot(way) * arm],
            Self::Parallel(_) => parts(a.frame.z.cross(b.frame.z) * arm),
            Self::Coaxial(_) => parts(across(b.frame.origin - a.frame.origin, a.frame.z)),
            Self::Is(_, measure, value) => vec![measure.of(a) - value],
            Self::Equal(_, [first, second]) => vec![first.of(a) - second.of(b)],
        }
    }
}

/// What is known of a face.
#[derive(Clone)]
pub struct Evidence {
    pub points: Vec<Vec3>,
    /// The length at which its angles count.
    pub arm: f64,
    /// How far it may move from its best fit, as an rms over its points, and the rms of their heights then.
    pub play: f64,
    pub most_rms: f64,
}

/// One of the seven steps, by a small length.
pub fn nudge(k: usize, length: f64) -> Step {
    std::array::from_fn(|at| if at == k { length } else { 0.0 })
}

#[derive(Clone)]
pub struct System<'a> {
    pub evidence: Vec<&'a Evidence>,
    pub primitives: Vec<Primitive>,
    pub relations: Vec<Relation>,
}

impl System<'_> {
    fn misses(&self, relation: &Relation, pair: [&Primitive; 2]) -> Vec<f64> {
        relation.misses(pair, self.evidence[relation.faces()[0]].arm)
    }

    fn miss(&self, relation: &Relation) -> f64 {
        most(self.misses(relation, relation.faces().map(|face| &self.primitives[face])).into_iter().map(f64::abs))
    }

    /// A relation's misses, and their rates for each unknown that it has. `own` is the unknown for sliding it.
    fn linearised(&self, relation: &Relation, own: usize) -> (Vec<f64>, Vec<(usize, Vec<f64>)>) {
        let faces = relation.faces();
        let pair = faces.map(|face| &self.primitives[face]);
        let (misses, length) =
            (self.misses(relation, pair), 1e-7 * self.evidence[faces[0]].arm.min(self.evidence[faces[1]].arm));
        let rates = |moved: Vec<f64>| Vec::from_iter(moved.iter().zip(&misses).map(|(new, old)| (new - old) / length));
        let mut columns = vec![(own, rates(self.misses(&relation.slid(length), pair)))];
        for (side, k) in (0..1 + usize::from(faces[0] != faces[1])).flat_map(|side| (0..7).map(move |k| (side, k))) {
            let moved = pair[side].stepped(&nudge(k, length), self.evidence[faces[side]].arm);
            let pair = [0, 1].map(|at| if faces[at] == faces[side] { &moved } else { pair[at] });
            columns.push((7 * faces[side] + k, rates(self.misses(relation, pair))));
        }
        (misses, columns)
    }

    fn step(&mut self, weight: f64, do_points_pull: bool) -> Option<()> {
        let (first_slide, count) = (7 * self.primitives.len(), 7 * self.primitives.len() + self.relations.len());
        let mut squares = SparseSquares::<1>::new(count);
        (0..count).for_each(|unknown| squares.add(&[(unknown, 1.0)], [0.0], DAMPING));
        for (face, (primitive, evidence)) in self.primitives.iter().zip(&self.evidence).enumerate() {
            squares.add_block(7 * face, &primitive.equations(&evidence.points, evidence.arm), do_points_pull);
        }
        for (at, relation) in self.relations.iter().enumerate() {
            let (misses, columns) = self.linearised(relation, first_slide + at);
            squares.add_columns(&columns, &misses, weight);
        }
        let steps = squares.solve()?.into_flattened();
        for ((primitive, evidence), step) in
            self.primitives.iter_mut().zip(&self.evidence).zip(steps.as_chunks::<7>().0)
        {
            *primitive = primitive.stepped(step, evidence.arm);
        }
        self.relations.iter_mut().zip(&steps[first_slide..]).for_each(|(relation, &by)| *relation = relation.slid(by));
        Some(())
    }

    /// For each relation from the `first` on, how badly it does after the fit: 0 if it holds and its faces still fit.
    pub fn solve(&mut self, first: usize) -> Vec<f64> {
        let worst = |own: &Self| most(own.relations.iter().map(|relation| own.miss(relation)));
        let mut is_sound = WEIGHTS.into_iter().all(|weight| self.step(weight, true).is_some());
        let mut before = f64::INFINITY;
        while is_sound && worst(self) < 0.7 * before && worst(self) > 1e-3 * HOLDS {
            before = worst(self);
            is_sound = self.step(LAST_WEIGHT, false).is_some();
        }
        let strain = |face: usize| {
            (self.primitives[face].rms(&self.evidence[face].points) - self.evidence[face].most_rms).max(0.0)
        };
        let strains = Vec::from_iter((0..self.primitives.len()).map(strain));
        let mut troubles = strains.clone();
        // A face also has the troubles of the older relations that tie it to others.
        for old in &self.relations[..first] {
            let own = most([strains[old.faces()[0]], strains[old.faces()[1]], self.miss(old) - HOLDS]);
            old.faces().into_iter().for_each(|face| troubles[face] = troubles[face].max(0.1 * own));
        }
        let trouble =
            |new: &Relation| most([troubles[new.faces()[0]], troubles[new.faces()[1]], 1e3 * (self.miss(new) - HOLDS)]);
        let found = Vec::from_iter(self.relations[first..].iter().map(trouble));
        let is_unexplained = !is_sound || (most(found.clone()) == 0.0 && most(troubles) > 0.0);
        if is_unexplained { vec![1.0; found.len()] } else { found }
    }

    /// Adds as many of some relations as can hold together.
    pub fn impose(&mut self, mut new: Vec<Relation>) {
        for round in 0.. {
            if new.is_empty() {
                return;
            }
            let mut trial = Self { relations: [&self.relations[..], &new].concat(), ..self.clone() };
            let troubles = trial.solve(self.relations.len());
            let worst = most(troubles.clone());
            if worst == 0.0 {
                return *self = trial;
            }
            // Ever more go at a time, so that it ends soon.
            let least = worst * 0.5f64.powi(1 + round * round);
            new = new
                .into_iter()
                .zip(troubles)
                .filter(|each| each.1 < least || each.1 == 0.0)
                .map(|each| each.0)
                .collect();
        }
    }
}
