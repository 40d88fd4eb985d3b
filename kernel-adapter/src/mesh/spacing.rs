//! How finely edges and faces are sampled.

use super::MeshQuality;
use crate::geometry::{Pcurve, Surface};
use crate::numeric::tolerance::{NEAR, NOT_ZERO, ROUNDING};
use crate::numeric::*;
use crate::topology::{Edge, Face};

/// A need that passes a whole number of steps by less than this gets no further step.
const SPARE_STEP: f64 = 1e-6;

/// No edge or parameter direction gets more steps, so that a hopeless request is refused before it is stored.
const MOST_STEPS: usize = 1 << 15;

/// Divisions along some curves, between which all keep to the quality. `sample` gives one after the other as its points and
/// derivatives at some parameters.
fn divisions(breaks: &[f64], quality: &MeshQuality, sample: impl Fn(&[f64]) -> Vec<(Vec3, Vec3)>) -> Vec<f64> {
    // Each stretch needs some number of steps, not always a whole one; the steps are spread evenly over that count.
    let count = 16usize.div_ceil(breaks.len() - 1).max(2);
    let fine: Vec<f64> = [breaks[0]]
        .into_iter()
        .chain(breaks.windows(2).flat_map(|pair| steps([pair[0], pair[1]], count).skip(1)))
        .collect();
    let mut needs = vec![0.0f64; fine.len()];
    for samples in sample(&fine).chunks(fine.len()) {
        for (need, pair) in needs[1..].iter_mut().zip(samples.windows(2)) {
            let chord = pair[1].0 - pair[0].0;
            let turn = if chord.magnitude() > NEAR {
                angle_between(pair[0].1, chord) + angle_between(chord, pair[1].1)
            } else {
                0.0
            };
            *need = need.max(turn / quality.angle).max((turn * chord.magnitude() / (8.0 * quality.deflection)).sqrt());
        }
    }
    (1..needs.len()).for_each(|i| needs[i] += needs[i - 1] + ROUNDING);
    let total = needs[needs.len() - 1];
    let count = ((total - SPARE_STEP).ceil() as usize).clamp(1, MOST_STEPS);
    let division = |need: f64| {
        let i = needs.partition_point(|&sum| sum < need).clamp(1, needs.len() - 1);
        lerp([fine[i - 1], fine[i]], (need - needs[i - 1]) / (needs[i] - needs[i - 1]))
    };
    steps([0.0, total], count).map(division).collect()
}

pub fn sample_edge(edge: &Edge, quality: &MeshQuality) -> Vec<f64> {
    let (curve, range) = (edge.path().curve(), edge.path().range());
    if curve.is_line() {
        return range.to_vec();
    }
    match divisions(&curve.breaks(range), quality, |fine| fine.iter().map(|&t| curve.at(t)).collect()) {
        // Two single chords between the same vertices would leave a face between them no area.
        few if few.len() < 3 => steps(range, 2).collect(),
        enough => enough,
    }
}

/// Whether the diagonals of any cell between some lines pass each other at more than twice `deflection`.
fn is_twisted(surface: &Surface, [us, vs]: &[Vec<f64>; 2], deflection: f64) -> bool {
    let points = surface.lattice_points(us, vs);
    (1..us.len()).flat_map(|i| (1..vs.len()).map(move |j| (i, j))).any(|(i, j)| {
        let corner = |i: usize, j: usize| points[i * vs.len() + j];
        let twist = corner(i - 1, j - 1) + corner(i, j) - corner(i - 1, j) - corner(i, j - 1);
        let middle = Vec2::new(us[i - 1] + us[i], vs[j - 1] + vs[j]) / 2.0;
        twist.magnitude() > 4.0 * deflection && twist.dot(surface.normal(middle)).abs() > 4.0 * deflection
    })
}

/// The values of u and of v between which a face keeps to the quality.
pub fn spacing(face: &Face, quality: &MeshQuality) -> [Vec<f64>; 2] {
    let (surface, rect) = (face.surface(), face.rect());
    // A cell's diagonal strays by the sum of what its sides do.
    let share = if surface.is_ruled() { 1.0 } else { 0.5 };
    let quality = MeshQuality { deflection: quality.deflection * share, ..*quality };
    let mut lines = [0, 1].map(|axis| {
        if surface.is_plane() || (axis == 1 && surface.is_ruled()) {
            return rect.0[axis].to_vec();
        }
        // A round surface is alike all round its axis.
        let count = if surface.is_analytic() && axis == 1 { 1 } else { 5 };
        let others = Vec::from_iter(steps(rect.0[1 - axis], 4).take(count));
        divisions(&surface.breaks(axis, rect.0[axis]), &quality, |fine| {
            let (mut samples, lines) = (vec![(Vec3::zero(), Vec3::zero()); count * fine.len()], [fine, &others]);
            surface.lattice(lines[axis], lines[1 - axis], &mut |i, j, at| {
                samples[[i, j][1 - axis] * fine.len() + [i, j][axis]] = (at[0], at[1 + axis])
            });
            samples
        })
    });
    if let Surface::Freeform(_) = surface {
        // A twisted patch is straight both ways and still needs cells.
        for _ in 0..6 {
            if lines[0].len() * lines[1].len() > MOST_STEPS || !is_twisted(surface, &lines, quality.deflection) {
                break;
            }
            let axis = usize::from(lines[1].len() < lines[0].len());
            lines[axis] = [lines[axis][0]]
                .into_iter()
                .chain(lines[axis].windows(2).flat_map(|pair| [(pair[0] + pair[1]) / 2.0, pair[1]]))
                .collect();
        }
    }
    lines
}

/// A parameter counted in cells.
pub fn in_cells(lines: &[f64], value: f64) -> f64 {
    let i = lines.partition_point(|&line| line < value).clamp(1, lines.len() - 1);
    (i - 1) as f64 + (value - lines[i - 1]) / (lines[i] - lines[i - 1]).max(NOT_ZERO)
}

/// An edge's divisions, and more so that no chord of its pcurve spans much more than a cell of the face.
pub fn refined(divisions: &[f64], pcurve: &Pcurve, lines: &[Vec<f64>; 2]) -> Vec<f64> {
    let cells = |t: f64| {
        let uv = pcurve.at(t).0;
        [0, 1].map(|axis| in_cells(&lines[axis], uv[axis]))
    };
    let (mut refined, mut last) = (vec![divisions[0]], cells(divisions[0]));
    for pair in divisions.windows(2) {
        let (from, to) = (last, cells(pair[1]));
        last = to;
        let spanned = (from[0] - to[0]).abs().max((from[1] - to[1]).abs());
        refined.extend(steps([pair[0], pair[1]], ((spanned - 0.25).ceil() as usize).clamp(1, MOST_STEPS)).skip(1));
    }
    refined
}
