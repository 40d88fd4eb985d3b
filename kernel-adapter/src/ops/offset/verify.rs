//! Checks a result against the faces of the input, since a sheet that is missing leaves no piece to object.

use super::carrier::Shift;
use super::judge::Judge;
use super::links::Links;
use super::sheets::Sheets;
use crate::numeric::error::{Error, Result};
use crate::numeric::search::BoxIndex;
use crate::numeric::*;
use crate::topology::{Bounded, Entity, Face, Place, Shape};

/// The result is at least this share of the move away from every face that it has lost.
const LEAST_CLEARANCE: f64 = 0.999;
/// A face's image is looked for only where it has not shrunk below this share.
const CLEAR_OF_FOLDS: f64 = 0.2;

/// Parameters in the middle of a face, and towards a few of its edges.
fn spots(face: &Face) -> Vec<Vec2> {
    let middle = face.surface().parameters(face.middle().0, Some(face.rect().at(0.5, 0.5)));
    let every = face.coedges().count().div_ceil(4).max(1);
    let others = face.coedges().step_by(every).map(|used| middle + (used.pcurve.along(0.4) - middle) * 0.7);
    others.chain([middle]).filter(|&uv| face.covers(uv)).collect()
}

impl Judge<'_> {
    /// Refuses a result in which a face with free edges has not swept what it should, or has lost its image.
    pub fn check_sweeps(&self, result: &Shape, sheets: &Sheets) -> Result<()> {
        let (links, mut sheets_of) = (self.links, vec![Vec::new(); self.links.carriers.len()]);
        for (source, sheet) in sheets.sources.iter().zip(&sheets.faces).filter(|each| each.0.0 == Entity::Face) {
            sheets_of[source.1].push(sheet);
        }
        let is_doubtful = |&face: &usize| {
            links.carriers[face].moves() && self.edges_of(face).any(|(_, link)| link.rails.iter().any(Option::is_none))
        };
        let fault = |&face: &usize| {
            let (carrier, source) = (&links.carriers[face], (Entity::Face, face));
            let is_wrong = |&uv: &Vec2| {
                let (normal, rise, image) = (carrier.face.outward(uv), carrier.rise(uv), carrier.moved(uv));
                let swept = carrier.base.point(uv) + normal * (0.05 * rise);
                let is_unswept = || self.has_swept(face, swept) && result.contains(swept) == Some(rise < 0.0);
                let is_lost =
                    || sheets_of[face].iter().all(|sheet| sheet.locate(image, self.slack, None) == Place::Outside);
                let beyond = image + normal * (0.01 * rise);
                let is_passed =
                    || result.contains(beyond) == Some(rise > 0.0) && self.read(source, beyond, normal).amid.is_none();
                let is_needed = || {
                    self.has_swept(face, image - normal * (0.01 * rise))
                        && self.read(source, image, normal).is_boundary()
                };
                let is_upright = carrier.alive && carrier.stretch(uv).0 > CLEAR_OF_FOLDS;
                rise.abs() > 100.0 * self.slack
                    && ((self.senses != [true; 2] && is_unswept())
                        || (is_upright && (is_lost() || is_passed()) && is_needed()))
            };
            spots(&carrier.face).into_iter().find(is_wrong).map(|uv| carrier.base.point(uv))
        };
        let faces = Vec::from_iter((0..links.carriers.len()).filter(is_doubtful));
        match map_all(&faces, fault).into_iter().flatten().next() {
            Some(place) => Err(Error::invalid("a moved face no longer meets its neighbours", place)),
            None => Ok(()),
        }
    }
}

impl Links<'_> {
    /// Refuses a result that comes too near a part of the input for which it has no sheet.
    pub fn check_clearance(&self, result: &Shape, made_for: &[Option<usize>]) -> Result<()> {
        let distance =
            |face: usize| if let Shift::Even(distance) = self.carriers[face].shift { distance.abs() } else { 0.0 };
        // Beside a face that moves less, such as an open one, the wall ends square and not round.
        let is_even = |vertex: usize| self.spokes(vertex).all(|spoke| spoke.1.even);
        let is_amid = |face: usize| self.bench.border(face).all(|half| is_even(self.bench.graph.ends(half)[0]));
        let edges = self.edges.iter().flatten().filter(|link| !link.meets && link.reach > 0.0);
        let edges = edges
            .filter(|link| link.even && link.faces.into_iter().all(|face| self.carriers[face].alive || is_amid(face)));
        let on_edges = edges.flat_map(|link| {
            steps(link.track.guide.range(), 6).map(|t| (link.track.guide.at(t).0, distance(link.faces[0])))
        });
        let lost = (0..self.carriers.len()).filter(|&face| !self.carriers[face].alive && is_amid(face));
        let points =
            Vec::from_iter(on_edges.chain(lost.map(|face| (self.carriers[face].face.middle().0, distance(face)))));
        let index = BoxIndex::new(result.faces().iter().filter(|_| !points.is_empty()).map(Face::bounding_box));
        let is_near = |&(point, wanted): &(Vec3, f64)| {
            index.overlapping(&Bounds::ball(point, wanted)).into_iter().any(|face| {
                let wanted = made_for[face].map_or(0.0, |old| wanted.min(distance(old)));
                wanted > 0.0 && result.faces()[face].nearest(point).distance(point) < LEAST_CLEARANCE * wanted
            })
        };
        match points.iter().zip(map_all(&points, is_near)).find(|found| found.1) {
            Some((&(place, _), _)) => Err(Error::invalid("the moved faces do not meet round a corner", place)),
            None => Ok(()),
        }
    }
}
