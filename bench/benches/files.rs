//! Reads STEP files and meshes them, and prints a line for each: the least seconds of three for both, and the triangles.
//!
//! Usage: files ANGLE [FILE DEFLECTION]...

use kernel_adapter::MeshQuality;
use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let (angle, jobs) = arguments.split_first().ok_or("usage: files ANGLE [FILE DEFLECTION]...")?;
    for [path, deflection] in jobs.as_chunks().0 {
        let (quality, mut best) = (MeshQuality::new(deflection.parse()?, angle.parse()?), (f64::MAX, f64::MAX, 0));
        for _ in 0..3 {
            let start = Instant::now();
            let shape = brep_io::read_step(&std::fs::read(path)?)?.shape;
            let reading = start.elapsed();
            let triangles = shape.mesh(quality)?.triangles.len();
            best =
                (best.0.min(reading.as_secs_f64()), best.1.min((start.elapsed() - reading).as_secs_f64()), triangles);
        }
        println!("{} {} {}", best.0, best.1, best.2);
    }
    Ok(())
}
