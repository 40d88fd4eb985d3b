//! Fillets and chamfers: sheets that are made too long, arranged with the solid, and cells chosen.
//!
//! 1. `chains` strings the edges into tangent chains, and `rounds` picks those that are blended together.
//! 2. `section` finds where a ball, or a chamfer's chord, touches two faces. `roll` takes it along a chain and past its ends,
//!    from the sections that `seed` and `corner` give, and `sheet` and `lay` make pieces of surface of that.
//! 3. `caps` lengthens the faces at which a blend would be left open.
//! 4. `faces` sews the sheets and declares their rails, which are never found again by marching. They are arranged with the
//!    solid, and `choose` says which cells change.
//!
//! Mitres, run-outs, holes in the way and blends that cross all come from the last step, with no rule for any of them.

mod caps;
mod chains;
mod choose;
mod corner;
mod ease;
mod events;
mod faces;
mod full;
mod inflect;
mod lay;
mod overrun;
mod piece;
mod pivot;
mod profile;
mod roll;
mod round;
mod rounds;
mod section;
mod seed;
mod sheet;
mod stripe;
mod support;

use crate::numeric::arguments::chosen;
use crate::numeric::error::{Error, ErrorKind, Result};
use crate::numeric::tolerance::NEAR;
use crate::numeric::*;
use crate::ops::local::{Workbench, or_largest};
use crate::topology::{History, Shape};
use chains::{Wanted, chains, sharpness};
use inflect::with_inflections;
pub use profile::Blend;
use profile::Profile;
use round::Round;

/// Blends wait for each other through no more rounds than this.
const MOST_ROUNDS: usize = 100;
/// No more edges than this are named in a refusal.
const MOST_BLAMED: usize = 6;
/// An edge whose turn has a sine below this is smooth to a fillet that would be less deep than this, in mm.
const SHALLOW: f64 = 0.02;
const LEAST_DEPTH: f64 = 1e-5;

/// A shape with as many of its blends as can be built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blended {
    /// The result.
    pub shape: Shape,
    /// What became of the faces, edges and vertices.
    pub history: History,
    /// The edges that were left sharp, by their indices in the input, each with the reason.
    pub skipped: Vec<(usize, Error)>,
}

/// Blends edges of one solid, in as many rounds as their corners need. `done` counts those before.
fn blend_solid(bench: &Workbench, wanted: &Wanted, done: usize) -> Result<(Shape, History)> {
    let chains = chains(bench, wanted)?;
    if let Some(chain) = chains.first().filter(|_| done == MOST_ROUNDS) {
        let place = bench.graph.along(chain.half_edges[0], 0.5).0;
        return Err(Error::unresolved("each blend leaves another edge to blend", place));
    }
    let followed = chains.iter().flat_map(|chain| chain.half_edges.iter().zip(&chain.profiles));
    if let Some((cut, parts)) = with_inflections(
        bench,
        &followed.map(|(half, profile)| (half.segment, profile.flipped(!half.forward))).collect(),
    )? {
        let (result, history) = blend_solid(&Workbench::new(&cut.result)?, &parts, done + 1)?;
        return Ok((result, cut.then(&history)));
    }
    let (now, later) = rounds::next(bench, chains);
    let now = Round::new(bench, &now).chains_between_balls();
    let (result, history) = Round::new(bench, &now).run()?;
    if later.is_empty() {
        return Ok((result, history));
    }
    let (after, size) = (Workbench::new(&result)?, now.iter().map(chains::Chain::size).fold(0.0, f64::max));
    let mut rest = rounds::carried_over(bench, &after, &history, &later, size);
    rest.retain(|&edge, _| sharpness(&after, edge) != 0.0);
    if rest.is_empty() {
        return Ok((result.clone(), history));
    }
    let (last, onward) = blend_solid(&after, &rest, done + 1)?;
    Ok((last, history.then(&onward)))
}

/// Blends the sharp edges among those that are wanted, with no search for a size that works.
fn blend_edges(bench: &Workbench, wanted: &Wanted) -> Result<(Shape, History)> {
    let shape = bench.shape;
    if shape.solid_count() == 1 {
        return blend_solid(bench, wanted, 0);
    }
    shape.edit_each_solid(|solid| {
        let number = |face: usize| solid.index().face_numbers[&shape.faces()[face].id()];
        let own =
            |(at, edge): (usize, &crate::topology::Edge)| match *wanted.get(&shape.index().edge_numbers[&edge.id()])? {
                Profile::Full { far, size } => Some((at, Profile::Full { far: number(far), size })),
                ref profile => Some((at, profile.clone())),
            };
        let wanted = Wanted::from_iter(solid.edges().iter().enumerate().filter_map(own));
        (!wanted.is_empty()).then(|| blend_solid(&Workbench::new(solid)?, &wanted, 0))
    })
}

/// The profiles of those edges that are sharp, with every size passed through `resized`.
fn wanted(bench: &Workbench, blends: &[(usize, Blend)], resized: impl Fn(f64) -> f64) -> Result<Wanted> {
    chosen("edge", &Vec::from_iter(blends.iter().map(|blend| blend.0)), bench.sides.len())?;
    let all = blends.iter().map(|(edge, blend)| Ok((*edge, blend.profile(bench, *edge, &resized)?)));
    let mut wanted = all.collect::<Result<Wanted>>()?;
    // A fillet on an edge that is all but smooth would be lost in its tolerance.
    wanted.retain(|&edge, profile| {
        let turn =
            [0.1, 0.5, 0.9].map(|share| chains::turn_at(bench, edge, share).abs()).into_iter().fold(0.0, f64::max);
        let is_lost = profile.radius(Vec3::zero()).is_some()
            && turn < SHALLOW
            && profile.size() * turn * turn / 8.0 < LEAST_DEPTH;
        sharpness(bench, edge) != 0.0 && !is_lost
    });
    match wanted.is_empty() {
        true => Err(Error::argument("every one of the edges is smooth or a seam, so there is nothing to blend")),
        false => Ok(wanted),
    }
}

/// Names the edges that are nearest the place of an error.
fn blame(bench: &Workbench, wanted: &Wanted, mut error: Error) -> Error {
    let Some(place) = error.place.map(Vec3::from).filter(|_| error.edges.is_empty()) else { return error };
    let chains = chains(bench, wanted).unwrap_or_default();
    let mut near = Vec::from_iter(chains.iter().map(|chain| {
        let (nearest, distance) = chain.nearest(bench, place);
        let asked = chain.half_edges.iter().map(|half| half.segment).find(|edge| wanted.contains_key(edge));
        (distance, if wanted.contains_key(&nearest) { nearest } else { asked.unwrap_or(nearest) })
    }));
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let at_fault = near.iter().take_while(|found| found.0 <= 1.2 * near[0].0 + NEAR).take(MOST_BLAMED);
    error.edges = at_fault.map(|found| found.1).collect();
    error.edges.sort_unstable();
    error.unnamed()
}

fn each(edges: &[usize], blend: &Blend) -> Vec<(usize, Blend)> {
    edges.iter().map(|&edge| (edge, blend.clone())).collect()
}

impl Shape {
    /// A fillet on sharp edges, with no search for a radius that works.
    pub(crate) fn fillet_if_it_fits(&self, edges: &[usize], radius: f64) -> Result<(Self, History)> {
        let bench = Workbench::new(self)?;
        blend_edges(&bench, &wanted(&bench, &each(edges, &Blend::Fillet(radius)), |size| size)?)
    }

    /// Blends edges, given by index, each in its own way.
    ///
    /// Smooth edges and seams are ignored, and a blend carries on along tangent edges. If the blends are too large, the error
    /// has the largest size that works when all of them are made smaller in proportion.
    pub fn blend(&self, blends: &[(usize, Blend)]) -> Result<(Self, History)> {
        let bench = Workbench::new(self)?;
        let whole = wanted(&bench, blends, |size| size)?;
        let (what, largest) =
            blends.iter().map(|blend| blend.1.size()).fold(("", 0.0), |a, b| if b.1 > a.1 { b } else { a });
        let at_size = |tried: f64| match tried == largest {
            true => blend_edges(&bench, &whole),
            false => blend_edges(
                &bench,
                &wanted(&bench, blends, |size| if size == largest { tried } else { size * tried / largest })?,
            ),
        };
        or_largest(what, largest, at_size).map_err(|error| blame(&bench, &whole, error))
    }

    /// The same, but the edges whose blends cannot be built are left sharp. It is refused only if that is all of them.
    pub fn blend_where_possible(&self, blends: &[(usize, Blend)]) -> Result<Blended> {
        let bench = Workbench::new(self)?;
        let (mut wanted, mut skipped) = (wanted(&bench, blends, |size| size)?, Vec::new());
        loop {
            let error = match blend_edges(&bench, &wanted) {
                Ok((shape, history)) => return Ok(Blended { shape, history, skipped }),
                Err(error) if matches!(error.kind, ErrorKind::Argument | ErrorKind::Limit) => return Err(error),
                Err(error) => blame(&bench, &wanted, error),
            };
            let at_fault = chains(&bench, &wanted)?
                .into_iter()
                .filter(|chain| chain.half_edges.iter().any(|half| error.edges.contains(&half.segment)));
            let (edges, before) =
                (Vec::from_iter(at_fault.flat_map(|chain| chain.half_edges).map(|half| half.segment)), wanted.len());
            skipped.extend(
                edges.into_iter().filter(|edge| wanted.remove(edge).is_some()).map(|edge| (edge, error.clone())),
            );
            if wanted.is_empty() || wanted.len() == before {
                return Err(self.blend(blends).err().unwrap_or(error));
            }
        }
    }

    /// Rounds edges, given by index, with a ball that rolls along them. See [`Shape::blend`].
    pub fn fillet(&self, edges: &[usize], radius: f64) -> Result<(Self, History)> {
        self.blend(&each(edges, &Blend::Fillet(radius)))
    }

    /// Bevels edges, given by index, to `distance` from them on both faces. See [`Shape::blend`].
    pub fn chamfer(&self, edges: &[usize], distance: f64) -> Result<(Self, History)> {
        self.blend(&each(edges, &Blend::Chamfer(distance)))
    }
}
