//! Files of triangles.

use crate::support::*;
use std::io::Read;

fn written(shape: Shape, format: MeshFormat) -> Vec<u8> {
    write_mesh(&[Component::new(shape, "a<b> & \"c\"\nv 9 9 9")], format, MeshQuality::new(0.01, 0.5)).unwrap()
}

#[test]
fn meshes_come_back_closed_and_within_their_deflection() {
    let readers: [(MeshFormat, Reader); 3] =
        [(MeshFormat::Stl, read_stl), (MeshFormat::AsciiStl, read_stl), (MeshFormat::Obj, read_obj)];
    for (format, read) in readers {
        let (part, copy) = (pierced_ring(), read(&written(pierced_ring(), format)).unwrap());
        assert_eq!(copy.warnings, [""; 0]);
        assert!((copy.shape.volume() - part.volume()).abs() < 0.01 * part.area());
    }
}

#[test]
fn a_mesh_stays_a_mesh_until_it_is_healed() {
    let mesh = read_stl(&written(block(), MeshFormat::Stl)).unwrap().shape;
    assert_eq!(read_brep(&write_brep(&mesh)).unwrap().shape.triangle_count(), 12);
    assert!(matches!(write_step(&named(mesh.clone())), Err(WriteError::Mesh(_))));
    let healed = mesh.heal(1e-3).unwrap().0;
    assert_eq!(healed.faces().len(), 6);
    assert_solid(&healed, 6000.0);
}

#[test]
fn a_polygon_that_is_not_convex_keeps_its_area() {
    let ell = "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 2/1/1 3//2 4 -2 -1 1\n";
    assert_eq!(read_obj(ell.as_bytes()).unwrap().shape.area(), 3.0);
}

#[test]
fn gltf_is_in_metres_with_y_up() {
    let binary = written(block(), MeshFormat::Glb);
    let word = |at: usize| u32::from_le_bytes(binary[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((&binary[..4], word(8)), (&b"glTF"[..], binary.len()));
    for json in [&written(block(), MeshFormat::Gltf)[..], &binary[20..20 + word(12)]] {
        let file: serde_json::Value = serde_json::from_slice(json).unwrap();
        let points =
            &file["accessors"][file["meshes"][0]["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap() as usize];
        let in_millimetres = |end: &str| [0, 1, 2].map(|axis| (1e3 * points[end][axis].as_f64().unwrap()).round());
        assert_eq!([in_millimetres("min"), in_millimetres("max")], [[0.0, 0.0, -20.0], [30.0, 10.0, 0.0]]);
    }
}

#[test]
fn a_3mf_file_shares_its_points_and_escapes_its_names() {
    let mut package = zip::ZipArchive::new(std::io::Cursor::new(written(block(), MeshFormat::ThreeMf))).unwrap();
    let mut model = String::new();
    package.by_name("3D/3dmodel.model").unwrap().read_to_string(&mut model).unwrap();
    assert_eq!([model.matches("<vertex ").count(), model.matches("<triangle ").count()], [8, 12]);
    assert!(model.contains(r#"unit="millimeter""#) && model.contains("a&lt;b&gt; &amp; &quot;c&quot;"));
}
