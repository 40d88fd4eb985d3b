//! Which piece of a spline has a parameter.

/// The domain is cut into this many slots for each piece.
const SLOTS_EACH: usize = 4;

/// Where the pieces of a spline start and end. Even slots over the domain say where to look, so that a search seldom takes a step.
#[derive(Clone, Debug)]
pub struct Joints {
    joints: Vec<f64>,
    slots_per_unit: f64,
    /// For each slot, and once more for the end: the last piece that starts in an earlier one, or else the first.
    slots: Vec<u32>,
}

impl Joints {
    /// From two or more rising values.
    pub fn new(joints: Vec<f64>) -> Self {
        let (count, pieces) = (SLOTS_EACH * (joints.len() - 1), joints.len() - 1);
        let slots_per_unit = count as f64 / (joints[pieces] - joints[0]);
        let mut own = Self { joints, slots_per_unit, slots: vec![0; count + 1] };
        for piece in 1..pieces {
            let slot = own.slot(own.joints[piece]);
            own.slots[slot + 1] = piece as u32;
        }
        (1..=count).for_each(|slot| own.slots[slot] = own.slots[slot].max(own.slots[slot - 1]));
        own
    }

    #[inline(always)]
    fn slot(&self, t: f64) -> usize {
        (((t - self.joints[0]) * self.slots_per_unit) as u32 as usize).min(self.slots.len() - 2)
    }

    /// The number of the piece that has `t`. Beyond the ends the last pieces carry on.
    #[inline(always)]
    pub fn piece(&self, t: f64) -> usize {
        let slot = self.slot(t);
        let [first, last] = [slot, slot + 1].map(|slot| self.slots[slot] as usize);
        if first == last { first } else { first + self.joints[first + 1..=last].partition_point(|&joint| joint <= t) }
    }

    #[inline(always)]
    pub fn start(&self, piece: usize) -> f64 {
        self.joints[piece]
    }
}
