//! glTF 2.0, which is in metres, with Y up and linear colours.

use crate::About;
use base64::Engine;
use kernel_adapter::math::*;
use kernel_adapter::{Bounds, Mesh};
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

fn upright(vector: Vec3) -> [f32; 3] {
    [vector.x, vector.z, -vector.y].map(|c| c as f32)
}

fn material([red, green, blue, opacity]: [f64; 4]) -> Value {
    let linear = |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    let factor = [linear(red), linear(green), linear(blue), opacity].map(|channel| channel.clamp(0.0, 1.0));
    let surface = json!({"baseColorFactor": factor, "metallicFactor": 0.1, "roughnessFactor": 0.5});
    json!({"pbrMetallicRoughness": surface, "alphaMode": if opacity < 1.0 { "BLEND" } else { "OPAQUE" }, "doubleSided": true})
}

pub fn write(meshes: &[(&About, Mesh)], binary: bool) -> Vec<u8> {
    let (mut buffer, mut views, mut accessors) = (Vec::<u8>::new(), Vec::new(), Vec::new());
    for (_, mesh) in meshes {
        let points: Vec<[f32; 3]> = mesh.points.iter().map(|point| upright(point / 1000.0)).collect();
        let normals =
            mesh.normals.iter().map(|&normal| upright(if normal.is_zero() { Vec3::unit_z() } else { normal }));
        let Bounds { min, max } = Bounds::of(points.iter().map(|point| point.map(f64::from).into()));
        let vectors = json!({"componentType": FLOAT, "type": "VEC3", "count": points.len()});
        let mut positions = vectors.clone();
        (positions["min"], positions["max"]) = (json!([min.x, min.y, min.z]), json!([max.x, max.y, max.z]));
        let indices = json!({"componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * mesh.triangles.len()});
        let arrays: [(Value, u32, Vec<u8>); 3] = [
            (positions, ARRAY_BUFFER, points.iter().flatten().flat_map(|c| c.to_le_bytes()).collect()),
            (vectors, ARRAY_BUFFER, normals.flatten().flat_map(f32::to_le_bytes).collect()),
            (indices, ELEMENT_ARRAY_BUFFER, mesh.triangles.iter().flatten().flat_map(|i| i.to_le_bytes()).collect()),
        ];
        for (mut accessor, target, bytes) in arrays {
            accessor["bufferView"] = views.len().into();
            views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len(), "target": target}));
            accessors.push(accessor);
            buffer.extend(bytes);
        }
    }
    let each = |item: &dyn Fn(usize, &About) -> Value| {
        meshes.iter().enumerate().map(|(i, mesh)| item(i, mesh.0)).collect::<Value>()
    };
    let primitive =
        |i: usize| json!({"attributes": {"POSITION": 3 * i, "NORMAL": 3 * i + 1}, "indices": 3 * i + 2, "material": i});
    let mut document = json!({
        "asset": {"version": "2.0", "generator": "occtmcp"}, "scene": 0, "scenes": [{"nodes": each(&|i, _| i.into())}],
        "nodes": each(&|i, about| json!({"name": about.name, "mesh": i})),
        "meshes": each(&|i, about| json!({"name": about.name, "primitives": [primitive(i)]})),
        "materials": each(&|_, about| material(about.color.unwrap_or([0.7, 0.7, 0.75, 1.0]))),
        "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": buffer.len()}],
    });
    if !binary {
        let data = base64::engine::general_purpose::STANDARD.encode(&buffer);
        document["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
        return document.to_string().into_bytes();
    }
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, first, second] =
        [2, 28 + text.len() + buffer.len(), text.len(), buffer.len()].map(|n| (n as u32).to_le_bytes());
    [b"glTF", &version[..], &whole, &first, b"JSON", &text, &second, b"BIN\0", &buffer].concat()
}
