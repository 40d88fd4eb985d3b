//! Writes glTF: a mesh for each part, with a primitive for each of its colours, and a node for each use of it.

use crate::mesh::{PLAIN, Painted, Use};
use crate::{About, Color, Level};
use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Material, Mesh, Node, Root, Scene};
use kernel_adapter::Bounds;
use kernel_adapter::numeric::*;

const MM_IN_A_METRE: f64 = 1000.0;

/// glTF has Y up.
fn upright(vector: Vec3) -> [f32; 3] {
    [vector.x, vector.z, -vector.y].map(|c| c as f32)
}

fn material(color: Option<Color>, about: &About) -> Material {
    let [red, green, blue, opacity] = color.unwrap_or(PLAIN);
    let [metallic, roughness] =
        [about.metallic.unwrap_or(0.1), about.roughness.unwrap_or(0.5)].map(|share| share.clamp(0.0, 1.0));
    let linear = |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    let factor = [linear(red), linear(green), linear(blue), opacity].map(|channel| channel.clamp(0.0, 1.0));
    let pbr_metallic_roughness = PbrMetallicRoughness {
        base_color_factor: PbrBaseColorFactor(factor.map(|channel| channel as f32)),
        metallic_factor: StrengthFactor(metallic as f32),
        roughness_factor: StrengthFactor(roughness as f32),
        ..Default::default()
    };
    let alpha_mode = Valid(if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque });
    Material { pbr_metallic_roughness, alpha_mode, double_sided: true, ..Default::default() }
}

/// A file's description, and its one buffer.
#[derive(Default)]
struct Document {
    root: Root,
    buffer: Vec<u8>,
    roots: Vec<Index<Node>>,
}

impl Document {
    /// Adds vectors of three floats, or else indices.
    fn add_array(&mut self, kind: Type, words: impl Iterator<Item = [u8; 4]>) -> Index<Accessor> {
        let (component, target) = match kind {
            Type::Vec3 => (ComponentType::F32, Target::ArrayBuffer),
            _ => (ComponentType::U32, Target::ElementArrayBuffer),
        };
        let start = self.buffer.len();
        self.buffer.extend(words.flatten());
        let length = self.buffer.len() - start;
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_length: length.into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: Some(Valid(target)),
            extensions: None,
            extras: Default::default(),
        });
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: (length / component.size() / kind.multiplicity()).into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(kind),
            min: None,
            max: None,
            name: None,
            normalized: false,
            sparse: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    fn add_mesh(&mut self, Painted { about, mesh, palette, paints, .. }: &Painted) -> Index<Mesh> {
        let points: Vec<[f32; 3]> = mesh.points.iter().map(|point| upright(point / MM_IN_A_METRE)).collect();
        let positions = self.add_array(Type::Vec3, points.iter().flatten().map(|c| c.to_le_bytes()));
        let Bounds { min, max } = Bounds::of(points.iter().map(|point| point.map(f64::from).into()));
        let accessor = &mut self.root.accessors[positions.value()];
        [accessor.min, accessor.max] = [min, max].map(|corner| Some(vec![corner.x, corner.y, corner.z].into()));
        let normals =
            mesh.normals.iter().flat_map(|&normal| upright(if normal.is_zero() { Vec3::unit_z() } else { normal }));
        let normals = self.add_array(Type::Vec3, normals.map(f32::to_le_bytes));
        let mut by_color = vec![Vec::<u32>::new(); palette.len()];
        mesh.triangles.iter().zip(paints).for_each(|(triangle, &paint)| by_color[paint as usize].extend(*triangle));
        let primitive = |(corners, color): (&Vec<u32>, &Option<Color>)| Primitive {
            attributes: [(Valid(Semantic::Positions), positions), (Valid(Semantic::Normals), normals)].into(),
            indices: Some(self.add_array(Type::Scalar, corners.iter().map(|corner| corner.to_le_bytes()))),
            material: Some(self.root.push(material(*color, about))),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        };
        let primitives = by_color.iter().zip(palette).filter(|found| !found.0.is_empty()).map(primitive).collect();
        let name = Some(about.name.clone());
        self.root.push(Mesh { name, primitives, weights: None, extensions: None, extras: Default::default() })
    }

    fn add_node(&mut self, node: Node, parent: Option<Index<Node>>) -> Index<Node> {
        let index = self.root.push(node);
        match parent {
            Some(parent) => self.root.nodes[parent.value()].children.get_or_insert_default().push(index),
            None => self.roots.push(index),
        }
        index
    }
}

fn node(level: &Level) -> Node {
    let by = level.transform();
    let axes = [Vec3::unit_x(), Vec3::unit_z(), -Vec3::unit_y()].map(|axis| upright(by.direction(axis)));
    let columns = [axes[0], axes[1], axes[2], upright(by.point(Vec3::zero()) / MM_IN_A_METRE)];
    let matrix = std::array::from_fn(|at| columns[at / 4].get(at % 4).map_or(f32::from(at == 15), |c| c + 0.0));
    let name = if level.instance.is_empty() { &level.product } else { &level.instance };
    Node { name: Some(name.clone()), matrix: (by != Transform::identity()).then_some(matrix), ..Default::default() }
}

pub fn write(meshes: &[Painted], uses: &[Use], binary: bool) -> Vec<u8> {
    let (mut document, mut written, mut levels) =
        (Document::default(), vec![None; meshes.len()], rustc_hash::FxHashMap::default());
    for used in uses {
        let mesh = Some(*written[used.part].get_or_insert_with(|| document.add_mesh(&meshes[used.part])));
        let mut holder = None;
        for level in used.path {
            let key = (
                holder.map(|node: Index<Node>| node.value()),
                &level.key,
                level.placement.map(|row| row.map(f64::to_bits)),
            );
            holder = Some(*levels.entry(key).or_insert_with(|| document.add_node(node(level), holder)));
        }
        match holder.map(|holder| &mut document.root.nodes[holder.value()]).filter(|node| node.mesh.is_none()) {
            Some(node) => node.mesh = mesh,
            None => {
                _ = document.add_node(
                    Node { name: Some(meshes[used.part].about.name.clone()), mesh, ..Default::default() },
                    holder,
                )
            }
        }
    }
    let Document { mut root, buffer, roots: nodes } = document;
    root.scene = Some(root.push(Scene { nodes, name: None, extensions: None, extras: Default::default() }));
    root.asset.generator = Some("occtmcp".into());
    let embedded = || {
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(&buffer))
    };
    let uri = (!binary).then(embedded);
    root.push(Buffer {
        byte_length: buffer.len().into(),
        uri,
        name: None,
        extensions: None,
        extras: Default::default(),
    });
    // Both write into memory, which cannot fail.
    let json = root.to_vec().unwrap_or_default();
    if !binary {
        return json;
    }
    // The crate works out the length.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: json.into(), bin: Some(buffer.into()) }.to_vec().unwrap_or_default()
}
