//! Short constructors, and the one check of soundness.

pub use kernel_adapter::numeric::{InnerSpace, MetricSpace};
pub use kernel_adapter::*;
use std::collections::HashMap;
pub use std::f64::consts::{PI, TAU};

pub const O: Vec3 = Vec3::new(0.0, 0.0, 0.0);
pub const X: Vec3 = Vec3::new(1.0, 0.0, 0.0);
pub const Y: Vec3 = Vec3::new(0.0, 1.0, 0.0);
pub const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);

pub fn v(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

pub fn block(corner: Vec3, extent: Vec3) -> Shape {
    Shape::cuboid(corner, extent).unwrap()
}

pub fn rod(base: Vec3, axis: Vec3, radius: f64, height: f64) -> Shape {
    Shape::cylinder(base, axis, radius, height).unwrap()
}

pub fn polygon(points: &[(i32, i32)]) -> Wire {
    Wire::polygon(&points.iter().map(|&(x, y)| v(x, y, 0)).collect::<Vec<_>>(), true).unwrap()
}

pub fn shift(by: Vec3) -> Transform {
    Transform::translation(by).unwrap()
}

#[track_caller]
pub fn close(found: f64, wanted: f64, share: f64) {
    assert!((found - wanted).abs() <= share * wanted.abs(), "{found} is not {wanted}");
}

/// The shape passes the gate, and its mesh is watertight and holds about its volume.
#[track_caller]
pub fn sound(shape: &Shape) {
    assert!(shape.check().is_empty(), "{:?}", shape.check());
    let deflection = 1e-3 * shape.bounds().diagonal();
    let mesh = shape.mesh(MeshQuality::new(deflection, 0.3)).unwrap();
    let (mut sides, mut volume) = (HashMap::new(), 0.0);
    for corners in mesh.triangles.iter().map(|triangle| triangle.map(|i| mesh.points[i as usize])) {
        let keys = corners.map(|point| [point.x, point.y, point.z].map(|c| (c + 0.0).to_bits()));
        for (a, b) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (keys[a], keys[b])) {
            *sides.entry((a.min(b), a.max(b))).or_insert(0) += a.cmp(&b) as i32;
        }
        let [a, b, c] = corners.map(|point| point - mesh.points[0]);
        volume += a.cross(b).dot(c) / 6.0;
    }
    assert!(sides.values().all(|&net| net == 0), "the mesh leaks");
    assert!((volume - shape.volume()).abs() <= deflection * shape.area(), "the mesh holds {volume}");
}

/// The shape is sound, and has this volume and this many faces.
#[track_caller]
pub fn is(shape: &Shape, volume: f64, faces: usize) {
    sound(shape);
    close(shape.volume(), volume, 1e-8);
    assert_eq!(shape.faces().len(), faces);
}

/// Simpson's rule, for closed forms that end in one integral.
pub fn integral(from: f64, to: f64, f: impl Fn(f64) -> f64) -> f64 {
    let step = (to - from) / 4000.0;
    let panel = |at: f64| f(at) + 4.0 * f(at + step / 2.0) + f(at + step);
    (0..4000).map(|i| panel(from + f64::from(i) * step)).sum::<f64>() * step / 6.0
}

/// The indices of the edges whose centres pass a test.
pub fn edges(shape: &Shape, test: impl Fn(Vec3) -> bool) -> Vec<usize> {
    (0..shape.edges().len()).filter(|&i| test(shape.edges()[i].center())).collect()
}

pub fn faces(shape: &Shape, test: impl Fn(&Face) -> bool) -> Vec<usize> {
    (0..shape.faces().len()).filter(|&i| test(&shape.faces()[i])).collect()
}

pub fn of_kind(shape: &Shape, kind: Convexity) -> Vec<usize> {
    (0..shape.edges().len()).filter(|&edge| shape.convexity(edge) == kind).collect()
}
