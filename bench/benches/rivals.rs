//! Builds the same parts with the other Rust kernels, `brepkit` and `cad-kernel`, and prints their time over ours.
//!
//! A part is solids that are added to the first, or cut from it, one by one. A kernel has built it if its volume is ours
//! within a thousandth, and it has not fallen back on facets.

use brepkit_math::mat::Mat4;
use brepkit_operations::boolean::{BooleanOp, boolean, mesh_fallback_count};
use brepkit_operations::{measure, primitives, transform};
use kernel_adapter::{Shape, Vec3};
use std::f64::consts::FRAC_PI_2;
use std::time::Instant;

const X: [f64; 3] = [1.0, 0.0, 0.0];
const Z: [f64; 3] = [0.0, 0.0, 1.0];

#[derive(Clone, Copy)]
enum Form {
    Block([f64; 3]),
    /// Along x or z, with a radius and a height.
    Rod([f64; 3], f64, f64),
    Ball(f64),
}

/// A form, where it starts, and whether it is added.
type Step = (Form, [f64; 3], bool);

/// Gives the volume of a part when that is asked for, which is not timed.
type Built = Option<Box<dyn Fn() -> f64>>;

fn ours(steps: &[Step]) -> Built {
    let solid = |&(form, at, _): &Step| match form {
        Form::Block(size) => Shape::cuboid(at.into(), size.into()),
        Form::Rod(axis, radius, height) => Shape::cylinder(at.into(), axis.into(), radius, height),
        Form::Ball(radius) => Shape::sphere(at.into(), radius),
    };
    let next = |part: Shape, step: &Step| if step.2 { part.union(&solid(step)?) } else { part.subtract(&solid(step)?) };
    let part = steps[1..].iter().try_fold(solid(&steps[0]).ok()?, next).ok()?;
    Some(Box::new(move || part.volume()))
}

fn cad_kernel(steps: &[Step]) -> Built {
    use cad_kernel::{Op, block, combined, cone, sphere, volume};
    let solid = |&(form, at, _): &Step| match form {
        Form::Block(size) => block(at, (Vec3::from(at) + Vec3::from(size)).into()),
        Form::Rod(axis, radius, height) => cone(at, axis, radius, radius, height),
        Form::Ball(radius) => sphere(at, Z, radius),
    };
    let next = |part, step: &Step| combined(&part, &solid(step)?, if step.2 { Op::Union } else { Op::Cut }, 0.0);
    let part = steps[1..].iter().try_fold(solid(&steps[0]).ok()?, next).ok()?;
    Some(Box::new(move || volume(&part)))
}

fn brepkit(steps: &[Step]) -> Built {
    let (mut store, mut part, fallbacks) = (brepkit_topology::Topology::new(), None, mesh_fallback_count());
    for &(form, [x, y, z], is_added) in steps {
        let solid = match form {
            Form::Block([x, y, z]) => primitives::make_box(&mut store, x, y, z),
            Form::Rod(_, radius, height) => primitives::make_cylinder(&mut store, radius, height),
            Form::Ball(radius) => primitives::make_sphere(&mut store, radius, 32),
        };
        let turn = Mat4::rotation_y(if matches!(form, Form::Rod(X, ..)) { FRAC_PI_2 } else { 0.0 });
        let (solid, how) = (solid.ok()?, if is_added { BooleanOp::Fuse } else { BooleanOp::Cut });
        transform::transform_solid(&mut store, solid, &(Mat4::translation(x, y, z) * turn)).ok()?;
        part = Some(part.map_or(Ok(solid), |part| boolean(&mut store, how, part, solid)).ok()?);
    }
    let part = part.filter(|_| mesh_fallback_count() == fallbacks)?;
    Some(Box::new(move || measure::solid_volume(&store, part, 0.001).unwrap_or(f64::NAN)))
}

/// A plate, and a tool at each place of a square grid.
fn plate(across: u32, (form, depth, is_added): (Form, f64, bool)) -> Vec<Step> {
    let (width, place) = (f64::from(10 * (across + 1)), |i: u32| f64::from(10 * (i + 1)));
    let tools = (0..across * across).map(|i| (form, [place(i % across), place(i / across), 5.0 - depth], is_added));
    [(Form::Block([width, width, 5.0]), [0.0; 3], true)].into_iter().chain(tools).collect()
}

/// The least seconds of five, and the volume.
fn timed(kernel: fn(&[Step]) -> Built, steps: &[Step]) -> Option<(f64, f64)> {
    let (mut least, mut built) = (f64::INFINITY, None);
    for _ in 0..5 {
        let start = Instant::now();
        let new = kernel(steps)?;
        (least, built) = (least.min(start.elapsed().as_secs_f64()), Some(new));
    }
    Some((least, built?()))
}

fn main() {
    let (hole, shaft) = ((Form::Rod(Z, 3.0, 7.0), 6.0, false), (Form::Rod(Z, 10.0, 40.0), [0.0; 3], true));
    let parts = [
        ("1 hole", plate(1, hole)),
        ("16 holes", plate(4, hole)),
        ("225 holes", plate(15, hole)),
        ("16 pockets", plate(4, (Form::Block([6.0; 3]), 3.0, false))),
        ("16 bosses", plate(4, (Form::Rod(Z, 3.0, 8.0), 0.0, true))),
        ("16 dimples", plate(4, (Form::Ball(3.0), -1.0, false))),
        ("a drilled shaft", vec![shaft, (Form::Rod(X, 4.0, 30.0), [-15.0, 0.0, 20.0], false)]),
        ("a tee", vec![shaft, (Form::Rod(X, 6.0, 30.0), [0.0, 2.0, 20.0], true)]),
        ("a bored ball", vec![(Form::Ball(10.0), [0.0; 3], true), (Form::Rod(Z, 4.0, 30.0), [3.0, 0.0, -15.0], false)]),
    ];
    for (name, steps) in parts {
        let (seconds, volume) = timed(ours, &steps).expect("we build every part");
        let [first, second] = [brepkit, cad_kernel].map(|kernel| match timed(kernel, &steps) {
            Some(theirs) if (theirs.1 / volume - 1.0).abs() < 1e-3 => format!("{:.1}", theirs.0 / seconds),
            _ => "does not build it".into(),
        });
        println!("{name}: brepkit {first}, cad-kernel {second}");
    }
}
