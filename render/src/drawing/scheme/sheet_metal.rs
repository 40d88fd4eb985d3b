//! A bent sheet. Its views give the outsides of its flanges, and its flat pattern all that is cut.

use super::reader::{Reader, Role};
use super::size::*;
use kernel_adapter::FlatPattern;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::*;

impl Reader<'_> {
    /// The end of a flange that has one bend.
    fn place_tip(&mut self, face: usize) {
        let mut bends = Vec::from_iter(self.tangents(face).filter_map(|other| self.cylinder(other)));
        bends.dedup_by(|a, b| a.is_coaxial(b));
        let ([bend], (middle, out)) = (&bends[..], self.survey.middle(face)) else { return };
        let onward = unit(across(across(middle - bend.center, bend.axis), out));
        let axis = (0..3).max_by(|&a, &b| onward[a].abs().total_cmp(&onward[b].abs())).unwrap_or(0);
        if let Some(tip) = self.survey.rim(face).max_by(|a, b| a.dot(onward).total_cmp(&b.dot(onward))) {
            self.place(axis, tip, None, &self.feature(&[face], Sight::Any));
        }
    }

    /// Leaves open only the outer side of each flat part, and the rims that the flat pattern cannot fix either.
    pub fn read_sheet(&mut self, flat: &FlatPattern) {
        let mut outer = Vec::new();
        for (skin, &face) in
            flat.skins.iter().enumerate().flat_map(|(skin, faces)| faces.iter().map(move |face| (skin, face)))
        {
            let (point, out) = self.survey.middle(face);
            let beyond = (point - self.bounds.center()).dot(out) - flat.thickness / 2.0;
            let is_outer = if is_same(beyond, 0.0) { skin == 0 } else { beyond > 0.0 };
            outer.extend((is_outer && self.survey.normal(face).is_some()).then_some(face));
        }
        for face in self.open().into_iter().filter(|face| !outer.contains(face)) {
            let is_in_bend =
                self.beside(face).any(|other| flat.skins[0].contains(&other) && self.cylinder(other).is_some());
            if is_in_bend || matches!(self.survey.surface(face), Surface::Plane(_) | Surface::Cylinder { .. }) {
                self.roles[face] = Role::Sized;
            }
        }
        outer.into_iter().for_each(|face| self.place_tip(face));
    }
}
