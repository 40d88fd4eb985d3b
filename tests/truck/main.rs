//! `and` and `or` on truck-modeling's solids, and what truck's other crates make of our solids.

use kernel_adapter::truck_modeling::{self as truck, Point3, Rad, Solid, Vector3, builder};
use kernel_adapter::{Shape, and, or};
use std::f64::consts::PI;
use truck_meshalgo::prelude::{CalcVolume, MeshableShape, MeshedShape, OptimizingFilter, ShellCondition, Topology};
use truck_stepio::r#in::{Table, alias};
use truck_stepio::out::{CompleteStepDisplay, StepModel};
use truck_topology::compress::{CompressedEdge, CompressedFace, CompressedShell};

fn block([x, y, z]: [f64; 3], size: [f64; 3]) -> Solid {
    let side = builder::tsweep(&builder::vertex(Point3::new(x, y, z)), Vector3::unit_x() * size[0]);
    builder::tsweep(&builder::tsweep(&side, Vector3::unit_y() * size[1]), Vector3::unit_z() * size[2])
}

fn rod([x, y, z]: [f64; 3], radius: f64, length: f64) -> Solid {
    let rim = builder::rsweep(
        &builder::vertex(Point3::new(x + radius, y, z)),
        Point3::new(x, y, z),
        Vector3::unit_z(),
        Rad(7.0),
    );
    builder::tsweep(&builder::try_attach_plane(&[rim]).unwrap(), Vector3::unit_z() * length)
}

fn not(mut solid: Solid) -> Solid {
    solid.not();
    solid
}

#[track_caller]
fn has_volume(shape: &Shape, volume: f64, share: f64) {
    assert!(
        shape.check().is_empty() && (shape.volume() / volume - 1.0).abs() < share,
        "{} is not {volume}",
        shape.volume()
    );
}

/// Results whose operands are flush or tangent, each with its volume.
fn results() -> Vec<(Solid, f64)> {
    let cube = block([0.0; 3], [10.0; 3]);
    let drilled = and(&cube, &not(rod([5.0, 5.0, 0.0], 2.0, 10.0)), 0.05).unwrap();
    vec![
        (or(&cube, &block([10.0, 0.0, 0.0], [5.0, 10.0, 4.0]), 0.05).unwrap(), 1200.0),
        (or(&cube, &rod([10.0, 5.0, 0.0], 5.0, 10.0), 0.05).unwrap(), 1000.0 + 125.0 * PI),
        (and(&cube, &rod([5.0, 5.0, -1.0], 5.0, 9.0), 0.05).unwrap(), 200.0 * PI),
        (and(&not(rod([5.0, 5.0, 6.0], 3.0, 4.0)), &drilled, 0.05).unwrap(), 1000.0 - 60.0 * PI),
        (not(or(&not(cube.clone()), &block([0.0; 3], [3.0; 3]), 0.05).unwrap()), 973.0),
        (drilled, 1000.0 - 40.0 * PI),
    ]
}

/// Those, and solids that were built here.
fn solids() -> Vec<(Solid, f64)> {
    let (origin, cube) = (Vector3::new(0.0, 0.0, 0.0), Shape::from_truck(&block([0.0; 3], [10.0; 3])).unwrap());
    let own = [
        cube.fillet(&Vec::from_iter(0..12), 2.0).unwrap().0,
        Shape::sphere(origin, 4.0).unwrap(),
        Shape::torus(origin, Vector3::unit_z(), 5.0, 2.0).unwrap(),
        Shape::cone(origin, Vector3::unit_z(), 4.0, 2.0, 5.0).unwrap(),
        cube.subtract(&Shape::sphere(Vector3::new(5.0, 5.0, 10.0), 3.0).unwrap()).unwrap(),
    ];
    results().into_iter().chain(own.iter().map(|shape| (shape.to_truck().unwrap().remove(0), shape.volume()))).collect()
}

#[test]
fn flush_and_tangent_booleans_are_right() {
    for (solid, volume) in results() {
        Solid::try_new(solid.boundaries().clone()).unwrap();
        has_volume(&Shape::from_truck(&solid).unwrap(), volume, 1e-8);
    }
}

#[test]
fn nothing_and_separate_pieces_are_solids_too() {
    let [near, far] = [0.0, 20.0].map(|x| block([x, 0.0, 0.0], [2.0; 3]));
    let (nothing, both) = (and(&near, &far, 0.05).unwrap(), or(&near, &far, 0.05).unwrap());
    assert_eq!([nothing.boundaries().len(), both.boundaries().len()], [0, 2]);
    has_volume(&Shape::from_truck(&or(&nothing, &both, 0.05).unwrap()).unwrap(), 16.0, 1e-12);
    assert!(or(&near, &not(near.clone()), 0.05).is_none(), "all of space has no boundary");
}

#[test]
fn truck_meshes_them_watertight() {
    for (solid, volume) in solids() {
        let mut mesh = solid.triangulation(0.005).to_polygon();
        mesh.put_together_same_attrs(1e-6).remove_degenerate_faces();
        assert_eq!(mesh.shell_condition(), ShellCondition::Closed, "of the volume {volume}");
        assert!((mesh.volume() / volume - 1.0).abs() < 0.01, "{} is not {volume}", mesh.volume());
    }
}

/// truck-stepio reads into types of its own, which hold truck-modeling's.
fn modelled(shell: CompressedShell<Point3, alias::Curve3D, alias::Surface>) -> truck::Shell {
    let curve = |curve| match curve {
        alias::Curve3D::Line(line) => truck::Curve::Line(line),
        alias::Curve3D::BSplineCurve(spline) => truck::Curve::BSplineCurve(spline),
        alias::Curve3D::NurbsCurve(spline) => truck::Curve::NurbsCurve(spline),
        other => panic!("{other:?}"),
    };
    let surface = |surface| match surface {
        alias::Surface::ElementarySurface(own) if let alias::ElementarySurface::Plane(plane) = *own => {
            truck::Surface::Plane(plane)
        }
        alias::Surface::NurbsSurface(spline) => truck::Surface::NurbsSurface(*spline),
        other => panic!("{other:?}"),
    };
    let edges = shell
        .edges
        .into_iter()
        .map(|edge| CompressedEdge { vertices: edge.vertices, curve: curve(edge.curve) })
        .collect();
    let faces = shell.faces.into_iter().map(|face| CompressedFace {
        boundaries: face.boundaries,
        orientation: face.orientation,
        surface: surface(face.surface),
    });
    truck::Shell::extract(CompressedShell { vertices: shell.vertices, edges, faces: faces.collect() }).unwrap()
}

#[test]
fn what_truck_writes_as_step_and_reads_comes_back() {
    for (solid, volume) in solids() {
        let text = CompleteStepDisplay::new(StepModel::from(&solid.compress()), Default::default()).to_string();
        has_volume(&brep_io::read_step(text.as_bytes()).unwrap().shape, volume, 1e-6);
        let table = Table::from_step(&text).unwrap();
        let shells = table.shell.values().map(|shell| modelled(table.to_compressed_shell(shell).unwrap()));
        has_volume(&Shape::from_truck(&Solid::new(shells.collect())).unwrap(), volume, 1e-6);
    }
}
