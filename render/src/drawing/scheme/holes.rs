//! The callouts of holes.

use super::reader::{Reader, Role, range_of};
use super::size::*;
use crate::figure::figures;
use kernel_adapter::geometry::Surface;
use kernel_adapter::numeric::*;
use kernel_adapter::query::features::{FoundHole, Mouth};

fn mouth_lines(mouth: &Mouth, side: &str) -> Vec<String> {
    let bore = |[diameter, depth]: &[f64; 2]| format!("CBORE ⌀{} DEEP {}{side}", figures(*diameter), figures(*depth));
    let sink =
        |[diameter, angle]: [f64; 2]| format!("CSK ⌀{} × {}°{side}", figures(diameter), figures(angle.to_degrees()));
    mouth.counterbores.iter().map(bore).chain(mouth.countersink.map(sink)).collect()
}

/// Its lines, and whether it looks the same from the far side.
fn callout(hole: &FoundHole, thread: Option<(String, Option<f64>)>) -> (Vec<String>, bool) {
    let reach = match (&hole.exit, hole.ends_in) {
        (Some(_), _) => "THRU".into(),
        (None, Some(bore)) => format!("INTO ⌀{}", figures(bore)),
        (None, None) => format!("DEEP {}", figures(hole.depth)),
    };
    let cut = hole.thread.map(|(thread, left)| {
        (format!("M{}×{}{}", thread.diameter, thread.pitch, if left { "-LH" } else { "" }), thread.length)
    });
    let is_alike = mouth_lines(&hole.entry, "") == hole.exit.as_ref().map_or(Vec::new(), |exit| mouth_lines(exit, ""));
    let mut lines = vec![format!("⌀{} {reach}", figures(hole.diameter))];
    lines.extend(thread.or(cut).map(|(name, length)| {
        format!("{name} {}", length.map_or(reach, |length| format!("DEEP {}", figures(length))))
    }));
    lines.extend(mouth_lines(&hole.entry, if is_alike { " BOTH SIDES" } else { "" }));
    lines.extend(hole.exit.iter().filter(|_| !is_alike).flat_map(|exit| mouth_lines(exit, " FAR SIDE")));
    (lines, is_alike && hole.exit.is_some())
}

impl Reader<'_> {
    /// The faces of a mouth that its callout speaks of.
    fn called_out(&self, mouth: &Mouth, wall: &Round) -> Vec<usize> {
        let is_named = |face: &usize| match self.survey.surface(*face) {
            Surface::Cone { .. } => mouth.countersink.is_some_and(|[diameter, _]| {
                is_same(diameter / 2.0, range_of(self.survey.rim(*face).map(|point| wall.distance(point)))[1])
            }),
            other => !matches!(other, Surface::Torus { .. }),
        };
        mouth.faces.iter().copied().filter(is_named).collect()
    }

    /// The flat or the point at which a blind hole ends.
    fn floor(&self, hole: &FoundHole, wall: &Round) -> Option<usize> {
        let is_floor = |face: &usize| {
            let own = range_of(self.survey.rim(*face).map(|point| wall.height(point)));
            let is_round = self.survey.normal(*face).is_some_and(|normal| is_parallel(normal, hole.axis))
                || matches!(self.survey.surface(*face), Surface::Cone { .. });
            is_round
                && own.iter().all(|&height| is_same(height, hole.depth))
                && self.survey.middle(*face).1.dot(hole.axis) < 0.0
        };
        hole.walls.iter().flat_map(|&face| self.beside(face)).find(is_floor).filter(|_| hole.exit.is_none())
    }

    pub fn read_holes(&mut self) {
        for hole in self.survey.holes() {
            let wall = Round { center: hole.position, axis: hole.axis, radius: hole.diameter / 2.0 };
            let (thread, is_bore) = (self.thread(&hole.walls, &wall), self.is_on_spindle(&wall));
            // The bore of a turned part is shown in a section.
            if self.roles[hole.walls[0]] != Role::Open || (is_bore && thread.is_none() && hole.thread.is_none()) {
                continue;
            }
            let (mut lines, is_reversible) = callout(&hole, thread.map(|own| (own.name.clone(), own.length)));
            let (mouths, floor) = (hole.exit.iter().chain([&hole.entry]), self.floor(&hole, &wall));
            let mut faces = hole.walls.clone();
            faces.extend(mouths.flat_map(|mouth| self.called_out(mouth, &wall)).chain(floor));
            if let Some(&Surface::Cone { angle, .. }) = floor.map(|face| self.survey.surface(face)) {
                lines.push(format!("POINT {}°", figures(2.0 * angle.tan().abs().atan().to_degrees())));
            }
            let ends = [(hole.position, -hole.axis), (hole.position + hole.axis * hole.depth, hole.axis)];
            let ends = &ends[..1 + usize::from(is_reversible)];
            let is_seen_along = !is_bore && axis_of(hole.axis).is_some();
            let sight = if is_seen_along { Sight::Along(hole.axis) } else { Sight::Any };
            let widths = hole.entry.counterbores.iter().chain(&hole.entry.countersink).map(|each| each[0]);
            let mouth = widths.fold(hole.diameter, f64::max) / 2.0;
            let mut feature = Feature {
                sites: ends.iter().map(|&end| Site::new(end, sight)).collect(),
                zone: Bounds::ball(hole.position, mouth),
                round: Some(wall),
                count: self.counts[hole.walls[0]],
                faces,
            };
            if self.spindle.is_some_and(|spindle| is_square(spindle.axis, hole.axis)) {
                feature.sites.push(feature.sites[0].spare(Sight::Across(hole.axis)));
            }
            self.settle(&feature.faces, Role::Sized);
            self.centred.push(Size::new(Form::Hole { mouth, is_reversible }, lines, feature));
        }
    }
}
