//! Cuts square grids of holes in a plate, and prints how time and memory grow with ten times the holes.

#[cfg(feature = "baseline")]
mod baseline;

use kernel_adapter::{Boolean, Result, Shape, Vec3};
use std::time::Instant;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const RADIUS: f64 = 3.0;
const THICKNESS: f64 = 5.0;

/// The size of a plate for `count` holes, and where each starts, a little below it.
fn layout(count: usize) -> (Vec3, Vec<Vec3>) {
    let across = count.isqrt();
    let place = |i: usize| Vec3::new((1 + i % across) as f64 * 10.0, (1 + i / across) as f64 * 10.0, -1.0);
    (Vec3::new(10.0 * (across + 1) as f64, 10.0 * (across + 3) as f64, THICKNESS), (0..count).map(place).collect())
}

fn drill(count: usize, at_once: bool) -> Result<Shape> {
    let (size, places) = layout(count);
    let plate = Shape::cuboid(Vec3::new(0.0, 0.0, 0.0), size)?;
    let mut tools = places.into_iter().map(|at| Shape::cylinder(at, Vec3::unit_z(), RADIUS, THICKNESS + 2.0));
    match at_once {
        true => Ok(plate.boolean(Boolean::Subtract, &tools.collect::<Result<Vec<_>>>()?)?.0),
        false => tools.try_fold(plate, |plate, tool| plate.subtract(&tool?)),
    }
}

/// The least of five runs' milliseconds, and the peak of the heap in MiB. `job` gives the count of faces that it made.
fn cost(count: usize, job: impl Fn() -> Option<usize>) -> [f64; 2] {
    HEAP.reset_peak_usage();
    let run = |_| {
        let start = Instant::now();
        assert!(job().is_some_and(|faces| faces >= count + 6), "the holes were not cut");
        start.elapsed().as_secs_f64() * 1e3
    };
    [(0..5).map(run).fold(f64::INFINITY, f64::min), f64::from(HEAP.peak_usage_as_mb())]
}

fn ours(count: usize, at_once: bool) -> [f64; 2] {
    cost(count, || drill(count, at_once).ok().map(|plate| plate.faces().len()))
}

fn main() {
    for (way, at_once) in [("at once", true), ("one by one", false)] {
        for count in [160, 1600] {
            let [few, many] = [count, 10 * count].map(|count| ours(count, at_once));
            let growth = |i: usize| format!("{:.1} to {:.1} ({:.1}x)", few[i], many[i], many[i] / few[i]);
            println!("{way}, {count} to {} holes: ms {}, MiB {}", 10 * count, growth(0), growth(1));
        }
    }
    #[cfg(feature = "baseline")]
    for count in [1, 4, 16] {
        let ratio = cost(count, || baseline::drill(count))[0] / ours(count, false)[0];
        println!("one by one, {count} holes: truck-shapeops takes {ratio:.0} times as long");
    }
}
