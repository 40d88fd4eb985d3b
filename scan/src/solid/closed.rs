//! A mesh made ready for fitting: closed, facing outward, and without triangles that stand for nothing.

use crate::fit::Grain;
use crate::numbers::least_by;
use crate::skin::Skin;
use crate::{Error, Result};
use kernel_adapter::numeric::*;
use kernel_adapter::{Facets, MeshQuality, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

/// Flipping a side can leave a new triangle that is flat, so it is done this many times over.
const MOST_ROUNDS: usize = 8;

/// Less the pairs of triangles that lie back to back, and hold nothing.
fn without_films(mesh: Facets) -> Facets {
    let turned = |&[a, b, c]: &[u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].into_iter().min().unwrap_or_default();
    let all = FxHashSet::from_iter(mesh.triangles.iter().map(turned));
    let kept = mesh.triangles.iter().copied().filter(|&[a, b, c]| !all.contains(&turned(&[a, c, b]))).collect();
    Facets::new(mesh.points, kept)
}

/// A triangle with its corners in a line lies on every plane through that line, and would give one of them a spike. Its long
/// side is flipped, which cuts the neighbour there in two and moves no point of the surface.
fn without_flats(mut skin: Skin) -> Result<Skin> {
    let rounding = Grain::rounding_of(&skin);
    for _ in 0..MOST_ROUNDS {
        let is_flat = |triangle: u32| skin.height(triangle) <= 3.0 * rounding;
        let flats = Vec::from_iter(skin.all().filter(|&triangle| is_flat(triangle)));
        if flats.is_empty() {
            break;
        }
        let mut sides = FxHashSet::from_iter(skin.sorted_sides().into_iter().map(|side| side.0));
        let (mut flipped, length) = (FxHashMap::default(), |[a, b]: [u32; 2]| skin.point(a).distance(skin.point(b)));
        for flat in flats {
            let k = least_by(0..3, |&k| -length(skin.side(flat, k))).unwrap_or(0);
            let ([a, b, c], other) = ([0, 1, 2].map(|step| skin.vertices(flat)[(k + step) % 3]), skin.links(flat)[k]);
            let d = skin.vertices(other).into_iter().find(|&far| far != a && far != b).unwrap_or(c);
            let is_free = !flipped.contains_key(&flat) && !flipped.contains_key(&other) && !is_flat(other);
            let is_between = length([a, c]).min(length([b, c])) > 30.0 * rounding;
            if is_free && is_between && c != d && sides.insert([c.min(d), c.max(d)]) {
                flipped.extend([(flat, [a, d, c]), (other, [d, b, c])]);
            }
        }
        if flipped.is_empty() {
            break;
        }
        let triangles = skin.all().map(|each| flipped.get(&each).copied().unwrap_or(skin.vertices(each))).collect();
        skin = Skin::new(skin.points, triangles)?;
    }
    Ok(skin)
}

/// A mesh of the shape in which each side has two triangles, also where solids touch.
pub fn closed_skin(shape: &Shape) -> Result<Skin> {
    let whole =
        Skin::of(shape, MeshQuality::new((1e-4 * shape.bounding_box().diagonal()).max(tolerance::FINEST_MESH), 0.3))?;
    let facets = Facets::new(whole.points, whole.triangles);
    let facets = without_films(facets);
    let parted = match facets.volume() {
        Some(volume) if volume.abs() <= tolerance::SLACK * facets.bounds().diagonal().powi(3) => {
            return Err(Error::new("the mesh has no volume"));
        }
        Some(volume) if volume < 0.0 => facets.turned_over().parted().0,
        _ => facets.parted().0,
    };
    let skin = Skin::new(parted.points, parted.triangles)?;
    let sides = skin.sorted_sides();
    let rises = |side: &([u32; 2], u32, u8)| skin.side(side.1, side.2.into()) == side.0;
    let faults = Vec::from_iter(
        sides.chunk_by(|a, b| a.0 == b.0).filter(|round| !matches!(round, [a, b] if rises(a) != rises(b))),
    );
    let Some(first) = faults.first() else { return without_flats(skin) };
    let fault = ["is open", "has triangles that face the wrong way", "has sides with more than two triangles"]
        [first.len().min(3) - 1];
    Err(Error::at(
        format!("the mesh {fault}: {} sides have no proper neighbour", faults.len()),
        skin.point(first[0].0[0]),
    ))
}
