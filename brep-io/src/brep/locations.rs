//! Locations, which are equal only if they are the same product of a file's matrices.

use super::Result;
use super::tokens::Tokens;
use kernel_adapter::Transform;
use std::sync::Arc;

/// The most factors in a location, and the highest power of one.
const MOST_FACTORS: usize = 1000;

/// Matrices by number, each with its power, in the order in which they act.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location(Option<Arc<[(usize, i64)]>>);

impl Location {
    fn factors(&self) -> &[(usize, i64)] {
        self.0.as_deref().unwrap_or(&[])
    }

    pub fn is_identity(&self) -> bool {
        self.0.is_none()
    }

    fn of(factors: impl IntoIterator<Item = (usize, i64)>) -> Self {
        let mut product: Vec<(usize, i64)> = Vec::new();
        for (matrix, power) in factors {
            let power = power + product.pop_if(|last| last.0 == matrix).map_or(0, |last| last.1);
            product.extend((power != 0).then_some((matrix, power)));
        }
        Self((!product.is_empty()).then(|| product.into()))
    }

    /// This location inside `parent`.
    pub fn within(&self, parent: &Self) -> Self {
        if self.is_identity() {
            parent.clone()
        } else {
            Self::of(self.factors().iter().chain(parent.factors()).copied())
        }
    }
}

#[derive(Default)]
pub struct Locations {
    matrices: Vec<Transform>,
    listed: Vec<Location>,
}

impl Locations {
    pub fn parse(tokens: &mut Tokens) -> Result<Self> {
        let mut matrices = Vec::new();
        let listed = tokens.section("Locations", |tokens, earlier: &[Location]| {
            if tokens.whole()? == 1 {
                let matrix = Transform::from_rows([tokens.numbers()?, tokens.numbers()?, tokens.numbers()?]);
                matrices.push(matrix.ok_or_else(|| tokens.error("a location shears or scales unevenly"))?);
                return Ok(Location::of([(matrices.len() - 1, 1)]));
            }
            let mut factors: Vec<(usize, i64)> = Vec::new();
            while let number @ 1.. = tokens.whole()? {
                let (base, word) =
                    (earlier[tokens.resolve(number, earlier.len(), "earlier location")?].factors(), tokens.word()?);
                let power: i32 = tokens.parse(word, "a power")?;
                let weight: usize = base.iter().chain(&factors).map(|factor| factor.1.unsigned_abs() as usize).sum();
                if weight.max(1).saturating_mul(power.unsigned_abs() as usize) > MOST_FACTORS {
                    return Err(tokens.error(format!("a location has more than {MOST_FACTORS} factors")));
                }
                let once: Vec<_> = if power < 0 {
                    base.iter().rev().map(|&(matrix, k)| (matrix, -k)).collect()
                } else {
                    base.to_vec()
                };
                factors.extend(once.repeat(power.unsigned_abs() as usize));
            }
            Ok(Location::of(factors))
        })?;
        Ok(Self { matrices, listed })
    }

    pub fn first(&self) -> Option<Transform> {
        self.matrices.first().copied()
    }

    /// Reads a reference to a location, where 0 is none.
    pub fn read(&self, tokens: &mut Tokens) -> Result<Location> {
        match tokens.whole()? {
            0 => Ok(Location::default()),
            number => Ok(self.listed[tokens.resolve(number, self.listed.len(), "location")?].clone()),
        }
    }

    pub fn transform(&self, location: &Location) -> Transform {
        let steps = location.factors().iter().flat_map(|&(matrix, power)| {
            std::iter::repeat_n(
                if power < 0 { self.matrices[matrix].inverse() } else { self.matrices[matrix] },
                power.unsigned_abs() as usize,
            )
        });
        steps.fold(Transform::identity(), |sum, step| sum.then(&step))
    }
}
