//! The sizes that define a part, with none twice.
//!
//! Rules take the faces in turn: holes, keyways and hexagons as wholes, then fillets and chamfers, which need only a size,
//! then rounds, planes and cones. Each face asks for what would fix it, and equal requests become one. A face that no rule
//! takes, such as a spline, is reported. Nothing here knows of views: a size only says from where it can be read.

mod blends;
mod centres;
mod given;
mod holes;
mod patterns;
mod places;
mod reader;
mod rounds;
mod sheet_metal;
pub mod size;
mod slopes;
mod turned;

pub use centres::letters;
pub use given::{Finder, sized_words};
pub use reader::range_of;
pub use turned::Pose;

use super::hidden::Model;
use crate::figure::figures;
use kernel_adapter::FlatPattern;
use kernel_adapter::numeric::*;
use reader::{Reader, Role};
use size::*;
use std::collections::{BTreeMap, BTreeSet};

/// A sheet has room for this many places on an axis, and for this many other sizes. Those of the largest faces are kept.
const MOST_PLACES: usize = 48;
const MOST_OTHERS: usize = 60;
/// A part with more faces gets only its holes and its overall sizes.
pub const MOST_FACES: usize = 3000;

#[derive(Default)]
pub struct Scheme {
    pub sizes: Vec<Size>,
    /// The place from which each axis is measured.
    pub datums: [Option<Size>; 3],
    pub pitch_circles: Vec<Round>,
    pub spindle: Option<Round>,
    /// The faces that nothing fixes.
    pub unfixed: BTreeSet<usize>,
    /// How many sizes there was no room for.
    pub left_out: usize,
}

/// Those that say the same, and are read from the same side, as one.
fn gathered(sizes: Vec<Size>) -> Vec<Size> {
    let (mut all, mut known) = (Vec::<Size>::new(), BTreeMap::new());
    for size in sizes {
        let (axis, sight) = (size.features[0].round.map(|round| round.axis), size.features[0].sites[0].sight);
        let (kind, way) = match size.form {
            Form::Note => (0, axis.map(|axis| axis.map(f64::abs))),
            Form::Diameter => (1 + usize::from(matches!(sight, Sight::Along(own) if Some(own) == axis)), axis),
            Form::Hole { is_reversible, .. } => {
                (3, axis.map(|axis| if is_reversible { axis.map(f64::abs) } else { axis }))
            }
            Form::Angle { arms, .. } => (4, Some(unit(arms[0].cross(arms[1])).map(f64::abs))),
            _ => (5 + all.len(), None),
        };
        let key = (kind, size.lines.clone(), way.map(|way| [way.x, way.y, way.z].map(shown)));
        let at = *known.entry(key).or_insert(all.len());
        match all.get_mut(at) {
            Some(alike) => alike.features.extend(size.features),
            None => all.push(size),
        }
    }
    all
}

/// An overall size, which is in brackets if it follows from others.
fn overall(bounds: &Bounds, axis: usize, is_derived: bool) -> Size {
    let (mut far, length) = (bounds.min, figures(bounds.size()[axis]));
    far[axis] = bounds.max[axis];
    let feature = Feature { faces: Vec::new(), sites: Vec::new(), zone: *bounds, round: None, count: 1 };
    let form = Form::Length { ends: [bounds.min, far], way: along_axis(axis) };
    Size::new(form, vec![if is_derived { format!("({length})") } else { length }], feature)
}

impl Scheme {
    /// That of an assembly, or of a mesh.
    pub fn overall(bounds: &Bounds) -> Self {
        let axes = (0..3).filter(|&axis| bounds.size()[axis] > SHOWN);
        Self { sizes: axes.map(|axis| overall(bounds, axis, false)).collect(), ..Self::default() }
    }

    pub fn new(model: &Model, spindle: Option<Round>, flat: Option<&FlatPattern>) -> Self {
        let mut reader = Reader::new(model, spindle);
        let is_small = reader.roles.len() <= MOST_FACES;
        flat.into_iter().for_each(|flat| reader.read_sheet(flat));
        if is_small {
            reader.read_hexagons();
            reader.read_circular_patterns();
        }
        reader.read_holes();
        if is_small {
            reader.read_keyways();
            reader.read_fillets();
            reader.read_chamfers();
            reader.read_rounds();
            reader.read_levels();
            reader.read_slopes();
        }
        reader.read_centres();
        reader.merge_places();
        let datums = [0, 1, 2].map(|axis| reader.datum(axis));
        let mut sizes = gathered(std::mem::take(&mut reader.sizes));
        sizes.sort_by_cached_key(|size| -shown(size.faces().map(|face| model.shape.faces()[face].area()).sum()));
        let mut scheme = Self {
            datums,
            pitch_circles: reader.pitch_circles.clone(),
            spindle,
            unfixed: reader.open().into_iter().collect(),
            ..Self::default()
        };
        let mut room = [MOST_PLACES, MOST_PLACES, MOST_PLACES, MOST_OTHERS, usize::MAX];
        for size in sizes {
            let left = &mut room[size.place().map_or(3 + usize::from(matches!(size.form, Form::Tag)), |place| place.0)];
            match left.checked_sub(1) {
                Some(fewer) => (*left, _) = (fewer, scheme.sizes.push(size)),
                None => scheme.leave_out(&size),
            }
        }
        for (face, role) in reader.roles.iter().enumerate() {
            if matches!(role, Role::CopyOf(first) if scheme.unfixed.contains(first)) {
                scheme.unfixed.insert(face);
            }
        }
        (0..3).for_each(|axis| scheme.add_overall(&reader.bounds, axis));
        let datums = scheme.datums.each_ref().map(|datum| datum.as_ref().and_then(Size::place));
        let is_datum = |(axis, value): (usize, f64)| datums[axis].is_some_and(|datum| is_same(datum.1, value));
        scheme.sizes.retain(|size| !size.lines.is_empty() || !size.place().is_some_and(is_datum));
        scheme
    }

    pub fn leave_out(&mut self, size: &Size) {
        self.unfixed.extend(size.faces());
        self.left_out += 1;
    }

    /// Adds the overall size along an axis, unless it can be read off.
    fn add_overall(&mut self, bounds: &Bounds, axis: usize) {
        let is_placed =
            |end: f64| self.sizes.iter().filter_map(Size::place).any(|own| own.0 == axis && is_same(own.1, end));
        let diameters = self.sizes.iter().filter(|size| size.place().is_none()).flat_map(|size| &size.features);
        let spans = |round: Round| {
            is_square(round.axis, along_axis(axis))
                && (is_same(2.0 * round.radius, bounds.size()[axis])
                    || self.spindle.is_some() && 2.0 * round.radius > bounds.size()[axis])
        };
        let is_round = diameters.filter_map(|feature| feature.round).any(spans);
        let is_twin = axis == 1 && self.spindle.is_some_and(|own| is_square(own.axis, Vec3::unit_y()));
        if !(is_placed(bounds.min[axis]) && is_placed(bounds.max[axis]) || is_round || is_twin)
            && bounds.size()[axis] > SHOWN
        {
            self.sizes.push(overall(bounds, axis, self.unfixed.is_empty()));
        }
    }
}
