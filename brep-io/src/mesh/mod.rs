//! Files of triangles.

mod gltf;
mod obj;
mod stl;
mod threemf;

pub use obj::read_obj;
pub use stl::read_stl;

use crate::{About, Component, Contents, ReadError, WriteError};
use kernel_adapter::topology::Part;
use kernel_adapter::{Facets, MeshQuality, Shape, Vec3};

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

/// A file of the components' faces as triangles, with their names and colours where the format has any.
pub fn write_mesh(
    components: &[Component],
    format: MeshFormat,
    mut quality: MeshQuality,
) -> Result<Vec<u8>, WriteError> {
    let mut meshes = Vec::new();
    for Component { shape, about } in components {
        let mesh = shape.mesh(quality)?;
        quality.most_triangles = quality.most_triangles.saturating_sub(mesh.triangles.len());
        meshes.extend((!mesh.triangles.is_empty()).then_some((about, mesh)));
    }
    let welded = || meshes.iter().map(|(about, mesh)| (*about, mesh.welded())).collect::<Vec<(&About, Facets)>>();
    Ok(match format {
        _ if meshes.is_empty() => return Err(WriteError::NoFaces),
        MeshFormat::Stl => stl::binary(&welded()),
        MeshFormat::AsciiStl => stl::text(&welded()),
        MeshFormat::Obj => obj::write(&welded()),
        MeshFormat::ThreeMf => threemf::write(&welded()),
        MeshFormat::Gltf | MeshFormat::Glb => gltf::write(&meshes, format == MeshFormat::Glb),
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

/// Named lists of triangles as contents. Lists that close up only together are one mesh.
fn contents(mut objects: Vec<(String, Vec<[Vec3; 3]>)>) -> crate::Result<Contents> {
    objects.retain(|object| !object.1.is_empty());
    let all = || objects.iter().flat_map(|object| &object.1).copied();
    let mut meshes: Vec<(String, Facets)> =
        objects.iter().map(|(name, corners)| (name.clone(), Facets::welded(corners.iter().copied()))).collect();
    if meshes.len() > 1 && meshes.iter().any(|mesh| mesh.1.faults().open > 0) {
        let whole = Facets::welded(all());
        if whole.faults().open == 0 {
            meshes = vec![(meshes.swap_remove(0).0, whole)];
        }
    }
    meshes.retain(|mesh| !mesh.1.triangles.is_empty());
    let sum = |count: fn(&Facets) -> usize| meshes.iter().map(|mesh| count(&mesh.1)).sum::<usize>();
    let (dropped, open) = (all().count() - sum(|mesh| mesh.triangles.len()), sum(|mesh| mesh.faults().open));
    let inside_out = open == 0 && meshes.iter().filter_map(|mesh| mesh.1.volume()).sum::<f64>() < 0.0;
    let warnings = [
        (dropped > 0).then(|| format!("Skipped {dropped} triangles that have two corners in one place.")),
        (open > 0).then(|| {
            format!(
                "The mesh is not closed, so it has no volume: {open} sides lack a neighbour that runs the other way."
            )
        }),
        inside_out.then(|| "The mesh was inside out, and was turned over.".into()),
    ];
    let component = |(name, mesh): (String, Facets)| {
        Component::new(
            Shape::from_parts(vec![Part::Mesh(if inside_out { mesh.turned_over() } else { mesh }.into())]),
            &name,
        )
    };
    Contents::of(meshes.into_iter().map(component).collect(), warnings.into_iter().flatten().collect())
}
