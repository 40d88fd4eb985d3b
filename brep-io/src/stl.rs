//! Binary STL.

use kernel_adapter::Mesh;
use kernel_adapter::math::unit;

/// The meshes as one binary STL file, in millimetres.
pub fn write_stl(meshes: &[Mesh]) -> Vec<u8> {
    // A header that starts with "solid" would be taken for the text form.
    let mut bytes = format!("{:80}", "Binary STL, millimetres").into_bytes();
    bytes.extend([0; 4]);
    let mut count: u32 = 0;
    for mesh in meshes {
        for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.points[corner as usize])) {
            let vectors =
                [unit((b - a).cross(c - a)), a, b, c].map(|vector| [vector.x, vector.y, vector.z].map(|c| c as f32));
            // Rounding may close a sliver up. Its neighbours then meet without it.
            if vectors[1] != vectors[2] && vectors[2] != vectors[3] && vectors[3] != vectors[1] {
                bytes.extend(vectors.iter().flatten().flat_map(|c| c.to_le_bytes()).chain([0, 0]));
                count += 1;
            }
        }
    }
    bytes[80..84].copy_from_slice(&count.to_le_bytes());
    bytes
}
