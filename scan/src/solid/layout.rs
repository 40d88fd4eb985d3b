//! What is next to what: the borders between regions, from corner to corner.

use crate::fit::{Grain, Primitive, Region};
use crate::skin::Skin;
use kernel_adapter::geometry::Path;
use kernel_adapter::interop::spline_through;
use kernel_adapter::numeric::*;
use std::collections::BTreeMap;

/// A border that turns by more than this has a corner there, in radians, unless its surfaces cross too clearly for that.
const KINK: f64 = 0.8;
/// Or unless it is within this share of the mesh's size of a cone's tip.
const NEAR_TIP: f64 = 0.01;

pub struct Border {
    /// On its left and on its right, as seen from outside.
    pub faces: [usize; 2],
    /// Its corners. A ring has one of its own.
    pub ends: [usize; 2],
    pub is_ring: bool,
    /// From end to end.
    pub points: Vec<Vec3>,
    /// Their numbers in the mesh.
    pub vertices: Vec<u32>,
}

impl Border {
    pub fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// A spline through points, with more put in where it would bulge from their chords by over a `sagitta`.
pub fn guide(mut points: Vec<Vec3>, is_closed: bool, sagitta: f64) -> Option<Path> {
    for round in 0.. {
        let path = spline_through(
            Some(&points[..points.len() - usize::from(is_closed)])
                .filter(|own| own.len() > 1 + usize::from(is_closed))?,
            &[],
            is_closed,
        )?;
        let (mut more, mut passed) = (vec![points[0]], 0.0);
        for pair in points.windows(2) {
            let length = pair[0].distance(pair[1]);
            let bulges = [0.25, 0.5, 0.75].iter().any(|share| {
                distance_to_chord(path.curve().point(passed + share * length), pair[0], pair[1]) > sagitta
            });
            more.extend(bulges.then(|| (pair[0] + pair[1]) / 2.0).into_iter().chain([pair[1]]));
            passed += length;
        }
        if more.len() == points.len() || round == 6 {
            return Some(path);
        }
        points = more;
    }
    None
}

pub struct Layout {
    pub corners: Vec<Vec3>,
    pub borders: Vec<Border>,
}

impl Layout {
    /// Of groups that have every triangle of a closed skin. The first of them are `regions`.
    pub fn new(skin: &Skin, groups: &[&Vec<u32>], regions: &[Region], grain: Grain) -> Self {
        let owners = skin.owners(groups);
        let (mut sides, mut spokes) = (Vec::new(), BTreeMap::<u32, Vec<usize>>::new());
        for (triangle, k) in skin.all().flat_map(|triangle| [0, 1, 2].map(|k| (triangle, k))) {
            let faces = [triangle, skin.links(triangle)[k]].map(|each| owners[each as usize] as usize);
            if faces[0] < faces[1] {
                skin.side(triangle, k).into_iter().for_each(|end| spokes.entry(end).or_default().push(sides.len()));
                sides.push((skin.side(triangle, k), faces));
            }
        }
        let is_corner = |at: u32| {
            let &[a, b] = &spokes[&at][..] else { return true };
            let [first, second] = [a, b].map(|side| skin.point(sides[side].0[1]) - skin.point(sides[side].0[0]));
            let normals =
                sides[a].1.map(|face| regions.get(face).map(|region| region.primitive.normal(skin.point(at))));
            let is_plain = matches!(normals, [Some(a), Some(b)] if a.cross(b).magnitude() > 0.01);
            let is_tip = |share: f64| {
                let mut beside = sides[a].1.into_iter().filter_map(|face| regions.get(face));
                beside.any(|region| region.primitive.tip_near(skin.point(at), share * skin.size()).is_some())
            };
            // One ring of vertices fixes a cone's tip only roughly, and near the tip its normal says nothing.
            is_tip(Primitive::AT_TIP)
                || (!grain.is_dense && angle_between(first, second) > KINK && (!is_plain || is_tip(NEAR_TIP)))
        };
        let (mut numbers, mut borders, mut is_used) = (BTreeMap::new(), Vec::new(), vec![false; sides.len()]);
        let (from_corners, others): (Vec<usize>, Vec<usize>) =
            (0..sides.len()).partition(|&side| is_corner(sides[side].0[0]));
        for mut side in from_corners.into_iter().chain(others) {
            let (mut vertices, faces) = (vec![sides[side].0[0]], sides[side].1);
            while !std::mem::replace(&mut is_used[side], true) {
                let at = sides[side].0[1];
                vertices.push(at);
                if !is_corner(at) {
                    side = spokes[&at].iter().sum::<usize>() - side;
                }
            }
            // One that comes back to its corner is cut in two, or it would be taken for a smooth ring.
            let (last, is_loop) = (vertices.len() - 1, vertices.first() == vertices.last() && is_corner(vertices[0]));
            let is_ring = !is_corner(vertices[0]);
            for vertices in
                if is_loop { vec![&vertices[..=last / 2], &vertices[last / 2..]] } else { vec![&vertices[..]] }
            {
                let &[first, .., last] = vertices else { continue };
                let ends = [first, last].map(|end| {
                    let next = numbers.len();
                    *numbers.entry(end).or_insert(next)
                });
                borders.push(Border {
                    faces,
                    ends,
                    is_ring,
                    vertices: vertices.to_vec(),
                    points: vertices.iter().map(|&at| skin.point(at)).collect(),
                });
            }
        }
        let mut corners = vec![Vec3::zero(); numbers.len()];
        numbers.into_iter().for_each(|(vertex, number)| corners[number] = skin.point(vertex));
        Self { corners, borders }
    }
}
