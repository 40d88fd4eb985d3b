pub use kernel_adapter::numeric::*;
pub use kernel_adapter::{MeshQuality, Shape, SurfaceType};
pub use occtmcp_scan::skin::Skin;
use std::collections::HashMap;

pub const O: Vec3 = Vec3::new(0.0, 0.0, 0.0);
pub const X: Vec3 = Vec3::new(1.0, 0.0, 0.0);
pub const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);

pub fn v(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

pub fn block(corner: Vec3, size: Vec3) -> Shape {
    Shape::cuboid(corner, size).unwrap()
}

pub fn rod(at: Vec3, axis: Vec3, radius: f64, length: f64) -> Shape {
    Shape::cylinder(at, axis, radius, length).unwrap()
}

/// A plate of 60 by 40 by 8, with a boss of radius 12 that has a fillet of 3, and bores of radius 6 and 4.
pub fn bracket() -> Shape {
    let whole = block(v(-25, -20, 0), v(60, 40, 8)).union(&rod(O, Z, 12.0, 24.0)).unwrap();
    let root =
        Vec::from_iter((0..whole.edges().len()).filter(|&edge| whole.edges()[edge].center().distance(Z * 8.0) < 1e-6));
    whole
        .fillet(&root, 3.0)
        .unwrap()
        .0
        .subtract(&rod(O, Z, 6.0, 24.0))
        .unwrap()
        .subtract(&rod(v(26, 9, 0), Z, 4.0, 8.0))
        .unwrap()
}

pub fn pose(random: &mut fastrand::Rng) -> Transform {
    let mut vector = || v(random.f64(), random.f64(), random.f64()) - v(0.5, 0.5, 0.5);
    let (axis, shift, angle) = (vector(), vector() * 80.0, 3.0 + 6.0 * vector().x);
    Transform::rotation(O, axis, angle).unwrap().then(&Transform::translation(shift).unwrap())
}

pub fn exact(shape: &Shape) -> Skin {
    Skin::of(shape, MeshQuality::new(0.02, 0.25)).unwrap()
}

/// As an STL file has it, in single precision.
pub fn saved(shape: &Shape, quality: MeshQuality) -> Shape {
    let mesh = shape.mesh(quality).unwrap();
    Shape::from_triangles(
        &Vec::from_iter(mesh.points.iter().map(|point| point.map(|x| f64::from(x as f32)))),
        &mesh.triangles,
    )
    .unwrap()
}

/// As a scanner sees a shape: triangles of about one `size` that take no notice of its edges, with their corners off it by
/// `noise`. There is a vertex in each cell of a grid that the surface passes through.
pub fn scanned(shape: &Shape, size: f64, noise: f64, random: &mut fastrand::Rng) -> Skin {
    let (skin, turn) = (exact(shape), pose(random));
    let bounds = shape.transformed(&turn.inverse()).unwrap().bounds().grown(2.0 * size);
    let counts = [0, 1, 2].map(|k| (bounds.size()[k] / size) as usize + 1);
    let place =
        |cell: [usize; 3], inset: f64| turn.point(bounds.min + Vec3::from(cell.map(|at| at as f64 + inset)) * size);
    let cells = Vec::from_iter(
        (0..counts.iter().product())
            .map(|at: usize| [at / counts[2] / counts[1], at / counts[2] % counts[1], at % counts[2]]),
    );
    let turns = skin.winding_numbers(&Vec::from_iter(cells.iter().map(|&cell| place(cell, 0.0))));
    let (mut inside, strides) =
        (Vec::from_iter(turns.iter().map(|&turns| turns > 0.5)), [counts[1] * counts[2], counts[2], 1]);
    // Where only the diagonal of a square is inside, the surface would touch itself.
    for (at, k) in
        (0..3 * (inside.len() - strides[0] - strides[1])).cycle().take(9 * inside.len()).map(|at| (at / 3, at % 3))
    {
        let square = [0, strides[k], strides[k] + strides[(k + 1) % 3], strides[(k + 1) % 3]].map(|step| at + step);
        if (0..3).all(|side| inside[square[side]] != inside[square[side + 1]]) {
            square.into_iter().for_each(|corner| inside[corner] = true);
        }
    }
    let is_inside = |[x, y, z]: [usize; 3]| inside[x * strides[0] + y * strides[1] + z];
    let (mut points, mut numbers, mut triangles) = (Vec::new(), HashMap::new(), Vec::new());
    for (cell, k) in
        cells.iter().flat_map(|&cell| [0, 1, 2].map(|k| (cell, k))).filter(|(cell, k)| cell[*k] + 1 < counts[*k])
    {
        let mut next = cell;
        next[k] += 1;
        if is_inside(cell) != is_inside(next) {
            let mut quad = [[1, 1], [0, 1], [0, 0], [1, 0]].map(|[a, b]| {
                let mut own = cell;
                (own[(k + 1) % 3], own[(k + 2) % 3]) = (cell[(k + 1) % 3] - a, cell[(k + 2) % 3] - b);
                *numbers.entry(own).or_insert_with(|| {
                    let foot = skin.foot_within(place(own, 0.5), f64::INFINITY).unwrap().at;
                    points
                        .push(foot.point + foot.normal * (noise * ((0..12).map(|_| random.f64()).sum::<f64>() - 6.0)));
                    points.len() as u32 - 1
                })
            });
            if !is_inside(cell) {
                quad.reverse();
            }
            let [a, b, c, d] = quad.map(|corner| points[corner as usize]);
            quad.rotate_left(usize::from(a.distance(c) > b.distance(d)));
            triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
        }
    }
    Skin::new(points, triangles).unwrap()
}

/// Moved, and less the triangles within `radius` of some random places.
pub fn spoiled(skin: &Skin, by: &Transform, holes: usize, radius: f64, random: &mut fastrand::Rng) -> Skin {
    let places = Vec::from_iter((0..holes).map(|_| skin.middle(random.u32(skin.all()))));
    let kept = skin.all().filter(|&triangle| places.iter().all(|place| place.distance(skin.middle(triangle)) > radius));
    Skin::new(
        skin.points.iter().map(|&point| by.point(point)).collect(),
        kept.map(|triangle| skin.vertices(triangle)).collect(),
    )
    .unwrap()
}

#[track_caller]
pub fn about(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}
