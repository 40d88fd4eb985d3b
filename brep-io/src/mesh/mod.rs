//! Files of triangles.

mod gltf;
mod obj;
mod painted;
mod placed;
mod ply;
mod stl;
mod threemf;
mod uses;

pub use self::gltf::read_gltf;
pub use obj::read_obj;
pub use ply::read_ply;
pub use stl::read_stl;
pub use threemf::read_3mf;

use painted::{PLAIN, Painted};
use uses::Use;

use crate::{About, Component, Contents, ReadError, WriteError};
use kernel_adapter::topology::Part;
use kernel_adapter::{Facets, Mesh, MeshQuality, Shape, Vec3};

/// A format that holds triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshFormat {
    /// Binary STL, in millimetres with Z up.
    Stl,
    /// The same as text.
    AsciiStl,
    /// Wavefront OBJ, in millimetres with Z up.
    Obj,
    /// 3MF, in millimetres with Z up.
    ThreeMf,
    /// glTF 2.0 as JSON, in metres with Y up.
    Gltf,
    /// The same in its binary container.
    Glb,
}

/// A file of the components' faces as triangles, with their names and colours where the format has any. glTF and 3MF
/// hold once what components have as their `original`.
pub fn write_mesh(components: &[Component], format: MeshFormat, quality: MeshQuality) -> Result<Vec<u8>, WriteError> {
    let has_instances = matches!(format, MeshFormat::ThreeMf | MeshFormat::Gltf | MeshFormat::Glb);
    let (parts, mut uses) = uses::parts_and_uses(components, has_instances)?;
    let meshes = Mesh::of_each(&Vec::from_iter(parts.iter().map(|part| part.shape.clone())), quality)?;
    uses.retain(|used| !meshes[used.part].triangles.is_empty());
    let meshes = Vec::from_iter(parts.iter().zip(meshes).map(|(part, mesh)| Painted::new(part, mesh)));
    let welded = || Vec::from_iter(uses.iter().map(|used| (meshes[used.part].about, meshes[used.part].mesh.welded())));
    Ok(match format {
        _ if uses.is_empty() => return Err(WriteError::NoFaces),
        MeshFormat::Stl => stl::binary(&welded()),
        MeshFormat::AsciiStl => stl::text(&welded()),
        MeshFormat::Obj => obj::write(&welded()),
        MeshFormat::ThreeMf => threemf::write(&meshes, &uses),
        MeshFormat::Gltf | MeshFormat::Glb => gltf::write(&meshes, &uses, format == MeshFormat::Glb),
    })
}

/// A name on one line.
fn one_line(name: &str) -> String {
    name.chars().map(|c| if c.is_control() || "\\#\u{2028}\u{2029}".contains(c) { '_' } else { c }).collect()
}

/// The lines of a text that have any words, each with its number, its first word in small letters, and the rest.
fn lines(text: &str) -> impl Iterator<Item = (usize, String, &str)> {
    let lines = (1..)
        .zip(text.trim_start_matches('\u{feff}').split('\n'))
        .flat_map(|(number, line)| line.split('\r').map(move |line| (number, line.trim())));
    lines.filter(|line| !line.1.is_empty()).map(|(number, line)| {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        (number, word.to_ascii_lowercase(), rest.trim_start())
    })
}

fn point(line: usize, words: &str) -> crate::Result<Vec3> {
    let mut numbers = words.split_whitespace().map(|word| word.parse().ok().filter(|number: &f64| number.abs() < 1e30));
    let mut next = || {
        numbers
            .next()
            .flatten()
            .ok_or_else(|| ReadError::new(line, "a point needs three finite numbers, with a point as the decimal mark"))
    };
    Ok(Vec3::new(next()?, next()?, next()?))
}

fn welded(triangles: impl Iterator<Item = [Vec3; 3]>) -> Facets {
    Facets::welded(triangles).without_noise()
}

fn named(name: &str) -> About {
    About { name: name.into(), ..About::default() }
}

/// Meshes in which the open ones are one, if that leaves few `enough` open sides of those that they had.
fn joined(meshes: Vec<(About, Facets)>, enough: fn(usize, usize) -> bool) -> Vec<(About, Facets)> {
    let open = || meshes.iter().filter(|mesh| mesh.1.faults().open > 0);
    let whole = (open().count() > 1).then(|| welded(open().flat_map(|mesh| mesh.1.corners())));
    let mut whole = whole.filter(|whole| enough(whole.faults().open, open().map(|mesh| mesh.1.faults().open).sum()));
    match whole.is_some() {
        true => meshes
            .into_iter()
            .filter_map(|(about, own)| Some((about, if own.faults().open > 0 { whole.take()? } else { own })))
            .collect(),
        false => meshes,
    }
}

/// Lists of triangles as contents. Lists that close up only together are one mesh.
fn contents(objects: Vec<(About, Vec<[Vec3; 3]>)>, warnings: Vec<String>) -> crate::Result<Contents> {
    let count = objects.iter().map(|object| object.1.len()).sum();
    of_meshes(
        objects.into_iter().map(|(about, triangles)| (about, welded(triangles.into_iter()))).collect(),
        count,
        warnings,
    )
}

/// The same, of meshes that were made of `count` triangles.
fn of_meshes(meshes: Vec<(About, Facets)>, count: usize, mut warnings: Vec<String>) -> crate::Result<Contents> {
    let mut meshes = joined(meshes, |open, _| open == 0);
    meshes.retain(|mesh| !mesh.1.triangles.is_empty());
    let sum = |count: fn(&Facets) -> usize| meshes.iter().map(|mesh| count(&mesh.1)).sum::<usize>();
    let (dropped, open) = (count - sum(|mesh| mesh.triangles.len()), sum(|mesh| mesh.faults().open));
    let inside_out = open == 0 && meshes.iter().filter_map(|mesh| mesh.1.volume()).sum::<f64>() < 0.0;
    let notes = [
        (dropped > 0).then(|| format!("Skipped {dropped} triangles that have two corners in one place.")),
        (open > 0).then(|| {
            format!(
                "The mesh is not closed, so it has no volume: {open} sides lack a neighbour that runs the other way."
            )
        }),
        inside_out.then(|| "The mesh was inside out, and was turned over.".into()),
    ];
    let component = |(about, mesh): (About, Facets)| Component {
        shape: Shape::foreign(vec![Part::Mesh(if inside_out { mesh.turned_over() } else { mesh }.into())]),
        about,
    };
    warnings.extend(notes.into_iter().flatten());
    Contents::of(meshes.into_iter().map(component).collect(), warnings)
}
