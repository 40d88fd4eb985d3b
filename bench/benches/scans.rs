//! Prints the least seconds of three for aligning and for deviation, the peak bytes, and the residual of the alignment.
//!
//! Usage: scans REFERENCE.ply ALIGNED.ply MOVED.ply

use kernel_adapter::{MeshQuality, Shape};
use scan::compare::align::Aligning;
use scan::skin::Skin;
use std::error::Error;
use std::time::Instant;

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() -> Result<(), Box<dyn Error>> {
    let read = |path: String| Ok(brep_io::read_ply(&std::fs::read(path)?)?.shape);
    let shapes = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .map(read)
        .collect::<Result<Vec<Shape>, Box<dyn Error>>>()?;
    let [reference, aligned, moved] = &shapes[..] else {
        return Err("usage: scans REFERENCE.ply ALIGNED.ply MOVED.ply".into());
    };
    let (skin, mut best, mut residual) = (|shape| Skin::of(shape, MeshQuality::new(1.0, 1.0)), [f64::MAX; 2], 0.0);
    MEMORY.reset_peak_usage();
    for _ in 0..3 {
        let (start, fixed) = (Instant::now(), skin(reference)?);
        residual = fixed
            .align(&skin(moved)?, Aligning { samples: 2000, trim: 0.1, reach: 0.15 * fixed.size(), iterations: 50 })?
            .residual;
        let (aligning, [first, second]) = (start.elapsed(), [skin(reference)?, skin(aligned)?]);
        for (from, to) in [(&first, &second), (&second, &first)] {
            std::hint::black_box(to.farthest_of(from, &to.departures(from, 20_000, true), 5000));
        }
        best = [best[0].min(aligning.as_secs_f64()), best[1].min((start.elapsed() - aligning).as_secs_f64())];
    }
    println!("{} {} {} {residual}", best[0], best[1], MEMORY.peak_usage());
    Ok(())
}
