//! Cylinders, balls and rings that are no holes or fillets. Each needs its radius and its centre.

use super::reader::{Reader, Role};
use super::size::*;
use crate::figure::figures;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::*;
use std::collections::BTreeMap;

/// What goes further round than this has a diameter, and the rest a radius.
pub const HALF_ROUND: f64 = 1.1 * PI;

impl Reader<'_> {
    /// The open faces of revolution, with those together that lie abreast on one surface.
    pub fn whole_rounds(&self) -> Vec<(Round, Vec<usize>)> {
        let mut alike = BTreeMap::<_, Vec<(Round, Vec<usize>)>>::new();
        for (face, round) in self.open().into_iter().filter_map(|face| Some((face, self.round(face)?))) {
            let (kind, slant, height) = match *self.survey.surface(face) {
                Surface::Cone { frame, radius, angle } => {
                    (0, angle.tan().abs(), (frame.origin - frame.z * (radius / angle.tan())).dot(round.axis))
                }
                Surface::Torus { major, .. } => (1, major, round.center.dot(round.axis)),
                Surface::Sphere { .. } => (2, 0.0, 0.0),
                _ => (3, 0.0, 0.0),
            };
            let foot: [f64; 3] = across(round.center, round.axis).into();
            let key = (kind, self.survey.is_hollow(face), foot.map(shown), [round.radius, slant, height].map(shown));
            let ([low, high], known) = (self.heights(&[face], &round), alike.entry(key).or_default());
            let is_abreast = |(own, faces): &&mut (Round, Vec<usize>)| {
                let [from, to] = self.heights(faces, &round);
                own.is_coaxial(&round) && from < high + SHOWN && low < to + SHOWN
            };
            match known.iter_mut().find(is_abreast) {
                Some(whole) => whole.1.push(face),
                None => known.push((round, vec![face])),
            }
        }
        let mut all = Vec::from_iter(alike.into_values().flatten());
        all.sort_by_key(|each| each.1[0]);
        all
    }

    /// A circle of some faces, to be seen from its end or from the side.
    pub fn circle_feature(&self, faces: &[usize], circle: Round, from_end: bool) -> Feature {
        let mut feature = Feature { round: Some(circle), ..self.feature(faces, Sight::Along(circle.axis)) };
        let (of_end, mut of_side) = (std::mem::take(&mut feature.sites), self.model.outline_sites(faces, &circle));
        of_side.extend(of_end.iter().map(|site| Site { sight: Sight::Across(circle.axis), ..*site }));
        let [best, spare] = if from_end { [of_end, of_side] } else { [of_side, of_end] };
        feature.sites = best.into_iter().chain(spare.iter().map(|site| site.spare(site.sight))).collect();
        feature
    }

    fn cylinder_size(&self, faces: &[usize], round: Round) -> Size {
        let center = round.center + round.axis * lerp(self.heights(faces, &round), 0.5);
        let (round, is_whole) = (Round { center, ..round }, self.sweep(faces, &round) > HALF_ROUND);
        let thread = self.thread(faces, &round).map(|thread| match thread.length {
            Some(length) => format!("{} LONG {}", thread.name, figures(length)),
            None => thread.name.clone(),
        });
        let is_aligned = axis_of(round.axis).is_some();
        let from_side = is_whole && (thread.is_some() || self.is_on_spindle(&round) || !is_aligned);
        let mut feature = self.circle_feature(faces, round, !from_side);
        feature.sites.retain(|site| is_whole || !site.is_spare);
        feature.sites.iter_mut().filter(|_| !is_aligned && !is_whole).for_each(|site| site.sight = Sight::Any);
        match is_whole {
            true => {
                Size::new(Form::Diameter, vec![thread.unwrap_or(format!("⌀{}", figures(2.0 * round.radius)))], feature)
            }
            false => Size::new(Form::Note, vec![format!("R{}", figures(round.radius))], feature),
        }
    }

    pub fn read_rounds(&mut self) {
        for (round, faces) in self.whole_rounds() {
            let size = match *self.survey.surface(faces[0]) {
                Surface::Cylinder { .. } if (0..3).any(|axis| is_square(round.axis, along_axis(axis))) => {
                    self.cylinder_size(&faces, round)
                }
                Surface::Sphere { .. } => {
                    let feature = Feature { round: Some(round), ..self.feature(&faces, Sight::Any) };
                    Size::new(Form::Note, vec![format!("SR{}", figures(round.radius))], feature)
                }
                Surface::Torus { major, .. } if axis_of(round.axis).is_some() => {
                    let circle = Round { radius: major, ..round };
                    let (spine, mut tube) = (
                        self.circle_feature(&faces, circle, !self.is_on_spindle(&round)),
                        self.circle_feature(&faces, circle, false),
                    );
                    self.place(axis_of(round.axis).unwrap_or(0), round.center, None, &tube);
                    self.pitch_circles.push(circle);
                    tube.round = None;
                    tube.sites.retain(|site| !site.is_spare);
                    let aslant = tube.sites.iter_mut().filter(|site| site.sight == Sight::Across(round.axis));
                    aslant.for_each(|site| *site = site.spare(Sight::Any));
                    self.note(format!("R{}", figures(round.radius)), tube);
                    Size::new(Form::Diameter, vec![format!("⌀{} TO CENTRES", figures(2.0 * major))], spine)
                }
                _ => continue,
            };
            self.settle(&faces, Role::Centred);
            self.centred.push(size);
        }
    }
}
