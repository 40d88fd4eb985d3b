//! Where a vertex goes: the point that its moved faces have in common, or else the points in which some of them meet.

use super::Join;
use super::carrier::Carrier;
use super::links::{LONGEST_MITRE, Link, Links};
use super::track::Station;
use crate::assemble::HalfEdge;
use crate::geometry::{Probe, Surface};
use crate::numeric::search::BoxIndex;
use crate::numeric::tolerance::{CLEARLY_CROSSING, LINEAR, SMOOTH, fuzz};
use crate::numeric::*;
use crate::ops::local::settle;

/// Faces within this many times the move of a vertex may come to meet there, and so many of the nearest are looked at.
const NEIGHBOURHOOD: f64 = 2.5;
const MOST_FACES: usize = 6;

impl<'a> Links<'a> {
    fn probes(&self, faces: &[(usize, Vec2)]) -> Vec<Probe<'a>> {
        let carriers = faces.iter().map(|&(face, uv)| (&self.carriers[face], uv));
        carriers.map(|(carrier, uv)| Probe::near(&carrier.surface, Some(carrier.image.at(uv)))).collect()
    }

    /// The point that is nearest some moved faces, and how far it is from the farthest.
    fn common_point(&self, faces: &[(usize, Vec2)]) -> (Vec3, f64) {
        let start = faces.iter().map(|&(face, uv)| self.carriers[face].moved(uv)).sum::<Vec3>() / faces.len() as f64;
        let mut probes = self.probes(faces);
        settle(start, |point| {
            Vec::from_iter(probes.iter_mut().map(|probe| probe.signed_distance(point)).map(|at| (at.height, at.normal)))
        })
    }

    /// Where the tip of a pointed surface goes, if all the faces at a vertex have that tip.
    fn apex(&self, faces: &[(usize, Vec2)], old: Vec3, tolerance: f64) -> Option<Vec3> {
        let moved = |&(face, _): &(usize, Vec2)| {
            let Carrier { base, surface, .. } = &self.carriers[face];
            let high = base.pole_at(old, 10.0 * tolerance)?.high;
            Some(surface.poles().iter().find(|pole| pole.high == high)?.point)
        };
        let apexes = faces.iter().map(moved).collect::<Option<Vec<_>>>()?;
        apexes.first().copied().filter(|first| apexes.iter().all(|apex| apex.distance(*first) <= tolerance))
    }

    /// Where a smooth track, from one of its ends, passes an apex, or else through the face that it meets most squarely.
    fn piercing(&self, link: &Link, end: usize, faces: &[(usize, Vec2)], apex: Option<Vec3>) -> Option<Station> {
        let (mut t, mut probes) = (link.track.guide.range()[end], self.probes(faces));
        let (mut station, slope) = (link.track.at(t)?, link.track.guide.slope(t).1);
        let square = apex.map(|apex| Surface::Plane(Frame::new(apex, unit(slope))));
        probes.extend(square.iter().map(Probe::new));
        let rates = probes.iter_mut().map(|probe| probe.signed_distance(station.point).normal.dot(slope));
        let (face, mut rate) = rates.enumerate().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let mut height = probes[face].signed_distance(station.point).height;
        for _ in 0..20 {
            let step = -height / rate;
            if height.abs() < LINEAR / 1000.0 || !step.is_finite() {
                break;
            } else if (step * slope.magnitude()).abs() > LONGEST_MITRE * link.size {
                return None;
            }
            t += step;
            station = link.track.at(t)?;
            let next = probes[face].signed_distance(station.point).height;
            (rate, height) = ((next - height) / step, next);
        }
        Some(station)
    }

    pub fn place(&self, vertex: usize, size: f64) -> Option<(Vec3, Vec<f64>)> {
        let (node, spokes, faces) = (&self.bench.graph.nodes[vertex], self.spokes(vertex), self.faces_at(vertex));
        let own = || spokes.clone().map(|(_, link, end)| link.track.guide.range()[end]).collect();
        if faces.iter().all(|face| !self.carriers[face.0].moves()) {
            return Some((node.point, own()));
        } else if spokes.clone().any(|(_, link, _)| link.is_bridged() || !link.is_alive()) {
            return None;
        }
        let widest = spokes.clone().map(|spoke| spoke.1.track.tolerance).fold(0.0, f64::max);
        let tolerance = (2.0 * node.tolerance).min(10.0 * widest) + fuzz(node.point);
        let of_spoke = |(_, link, end): (HalfEdge, &Link, usize)| {
            [0, 1].map(|i| link.track.flanks[i].carrier.moved(link.track.flanks[i].pcurve.ends()[end]))
        };
        let images = Vec::from_iter(spokes.clone().flat_map(of_spoke));
        let even = spokes.clone().all(|spoke| spoke.1.even);
        if Bounds::of(images.iter().copied()).diagonal() <= tolerance + if even { 2.0 * SMOOTH * size } else { 0.0 } {
            // An edge that fades out here cannot be bent to it, as a smooth one can.
            let mut sharp = spokes.clone().filter(|spoke| !spoke.1.track.smooth && even);
            let fading = sharp.find_map(|(_, link, end)| {
                link.track
                    .at(link.track.guide.range()[end])
                    .filter(|at| at.point.distance(images[0]) <= 2.0 * SMOOTH * size)
            });
            return Some((fading.map_or(images.iter().sum::<Vec3>() / images.len() as f64, |at| at.point), own()));
        }
        if self.collars.iter().any(|collar| collar.vertex == vertex) {
            return None;
        }
        let (first, smooth) = (spokes.clone().next()?, spokes.clone().find(|spoke| spoke.1.track.smooth));
        let apex = self.apex(&faces, node.point, tolerance);
        let pierced = smooth.map(|(_, link, end)| self.piercing(link, end, &faces, apex));
        let point = match pierced {
            Some(station) => station?.point,
            None if faces.len() == 2 => first.1.track.at(first.1.track.guide.range()[first.2])?.point,
            None => self.common_point(&faces).0,
        };
        let parameter = |(half, link, end): (HalfEdge, &Link, usize)| {
            let station = match link.track.smooth {
                true if smooth.is_some_and(|spoke| spoke.0 == half) => pierced.flatten()?,
                true => self.piercing(link, end, &faces, apex)?,
                false => link.track.at(link.track.guide.station(point, link.track.guide.range()[end]))?,
            };

            let slant = if link.track.smooth { 1.0 } else { station.sine.max(CLEARLY_CROSSING) };
            let sound = !link.track.smooth || link.track.gap(&station) <= 4.0 * tolerance;
            (sound && station.point.distance(point) <= 2.0 * tolerance / slant).then_some(station.t)
        };
        let is_near = point.distance(node.point) < 1e3 * (size + self.bench.shape.bounding_box().diagonal());
        Some((point, spokes.clone().map(parameter).collect::<Option<_>>().filter(|_| is_near)?))
    }

    /// Where all the faces at a vertex come nearest each other, and where each three in a row meet.
    pub fn hints(&self, vertex: usize) -> Vec<Vec3> {
        let (mut faces, old) = (self.faces_at(vertex), self.bench.graph.nodes[vertex].point);
        faces.retain(|face| self.carriers[face.0].alive);
        let round = |&(face, _): &(usize, Vec2)| {
            let is_near = |other: usize| {
                self.spokes(vertex).any(|spoke| spoke.1.faces.contains(&face) && spoke.1.faces.contains(&other))
            };
            Vec::from_iter(faces.iter().copied().filter(|other| is_near(other.0)))
        };
        let groups = faces.iter().filter(|_| faces.len() > 3).map(round).chain([faces.clone()]);
        let points =
            groups.filter(|group| group.len() > 2 && self.join == Join::Sharp).map(|group| self.common_point(&group).0);
        points.filter(|point| point.distance(old) < LONGEST_MITRE * self.corners[vertex].size).collect()
    }
}

impl Links<'_> {
    /// The corners that the result may have near a vertex once faces have vanished: where three of the faces round about meet,
    /// on the image of one of them and clear of all the others. `edges` has the boxes of the input's edges.
    pub fn later_corners(&self, vertex: usize, edges: &BoxIndex) -> Vec<Vec3> {
        let (old, size) = (self.bench.graph.nodes[vertex].point, self.corners[vertex].size);
        let of_edge = |edge: usize| {
            let (link, (t, distance)) = (self.edges[edge].as_ref()?, self.bench.graph.segments[edge].path.nearest(old));
            (distance < NEIGHBOURHOOD * size)
                .then(|| [0, 1].map(|side| (distance, link.faces[side], link.track.flanks[side].pcurve.at(t).0)))
        };
        let near = edges.overlapping(&Bounds::ball(old, NEIGHBOURHOOD * size)).into_iter().filter_map(of_edge);
        let mut near = Vec::from_iter(near.flatten().filter(|found| self.carriers[found.1].alive));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut faces: Vec<(usize, Vec2)> = Vec::new();
        for (_, face, uv) in near {
            faces.extend((faces.len() < MOST_FACES && faces.iter().all(|known| known.0 != face)).then_some((face, uv)));
        }
        // How much farther a point is from a face than that face moves.
        let clearance = |point: Vec3, &(face, uv): &(usize, Vec2)| {
            self.carriers[face].face.nearest(point).distance(point) - self.carriers[face].rise(uv).abs()
        };
        let corner = |three: [(usize, Vec2); 3]| {
            let ((point, miss), slack) = (self.common_point(&three), SMOOTH * size);
            let is_corner = miss < slack
                && point.distance(old) < LONGEST_MITRE * size
                && three.iter().any(|face| self.carriers[face.0].moves() && clearance(point, face) < slack)
                && faces.iter().all(|face| clearance(point, face) > -slack);
            is_corner.then_some(point)
        };
        let (count, own) = (faces.len(), self.faces_at(vertex));
        let threes = (0..count).flat_map(|k| (0..k).flat_map(move |j| (0..j).map(move |i| [i, j, k])));
        let is_own = |three: &[(usize, Vec2); 3]| three.iter().any(|face| own.iter().any(|own| own.0 == face.0));
        threes.map(|three| three.map(|at| faces[at])).filter(is_own).filter_map(corner).collect()
    }
}
