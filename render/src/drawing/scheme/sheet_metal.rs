//! A bent sheet. Its views give the outsides of its flanges, and its flat pattern all that is cut.

use super::reader::{Reader, Role};
use super::size::*;
use crate::figure::figures;
use kernel_adapter::FlatPattern;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::*;

impl Reader<'_> {
    /// The end of a flange that has one bend: its coordinate, or if it slants its length on the outside.
    fn place_tip(&mut self, face: usize, thickness: f64) {
        let bends = Vec::from_iter(self.tangents(face).filter_map(|other| Some((other, self.cylinder(other)?))));
        let Some(&(bent, bend)) = bends.first().filter(|first| bends.iter().all(|own| own.1.is_coaxial(&first.1)))
        else {
            return;
        };
        let ((middle, out), feature) = (self.survey.middle(face), self.feature(&[face], Sight::Along(bend.axis)));
        let way = unit(across(across(middle - bend.center, bend.axis), out));
        let Some(tip) = self.survey.rim(face).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))) else { return };
        if let Some(axis) = axis_of(way) {
            return self.place(axis, tip, None, &feature);
        }
        let under = if self.survey.is_hollow(bent) { thickness } else { 0.0 };
        let setback = (bend.radius + under) * (self.sweep(&[bent], &bend).min(FRAC_PI_2) / 2.0).tan();
        let (tip, length) = (tip - out * under, (tip - bend.center).dot(way) + setback);
        let mut size = Size::new(Form::Length { ends: [tip - way * length, tip], way }, vec![figures(length)], feature);
        size.features.push(size.features[0].clone());
        self.sizes.push(size);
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
        outer.into_iter().for_each(|face| self.place_tip(face, flat.thickness));
    }
}
