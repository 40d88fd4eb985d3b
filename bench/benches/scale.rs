//! Runs tools at the usual size and at ten times it, and prints how their time and memory grow.

use occtmcp::{Server, Settings};
use serde_json::{Value, json};
use std::error::Error;
use std::path::Path;
use std::time::Instant;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// Calls, each with what it stands for if it is measured.
type Calls = Vec<(Option<&'static str>, &'static str, Value)>;

/// A measured call, with its milliseconds and MiB.
type Cost = (&'static str, [f64; 2]);

fn script(bodies: &str) -> Value {
    json!({"code": format!("ctx = ScriptContext(export_step=False)\n{bodies}\nctx.emit()")})
}

/// A plate with about `500 * times` faces, through a STEP file.
fn import(times: usize, folder: &Path) -> Calls {
    let (file, rows) = (folder.join("plate.step"), 10 * times);
    let pockets = format!(
        "Shape.box(4, 4, 4, origin=(3, 3, 3)).linear_pattern((1, 0, 0), 10, 10).linear_pattern((0, 1, 0), 10, {rows})"
    );
    vec![
        (None, "execute_script", script(&format!("ctx.add(Shape.box(100, {rows}0, 5, origin=(0, 0, 0)) - {pockets})"))),
        (Some("export 5,000 faces"), "export_scene", json!({"format": "step", "outputPath": file})),
        (Some("import them"), "import_file", json!({"inputPath": file})),
    ]
}

fn scene(times: usize, _: &Path) -> Calls {
    let washer = "Shape.cylinder(5, 2, at=(12 * i, 0, 0)) - Shape.cylinder(2, 2, at=(12 * i, 0, 0))";
    let nudge = json!({"bodyId": "w7", "translate": [0, 1, 0]});
    vec![
        (
            Some("build 1,000 bodies"),
            "execute_script",
            script(&format!("for i in range({times}00):\n ctx.add({washer}, id='w%d' % i)")),
        ),
        (None, "transform_body", nudge.clone()),
        (Some("move one of them"), "transform_body", nudge),
        (Some("measure it"), "compute_metrics", json!({"bodyId": "w7"})),
    ]
}

/// A ring of about `500,000 * times` triangles, through an STL file.
fn mesh(times: usize, folder: &Path) -> Calls {
    let file = folder.join("ring.stl");
    let export = json!({"format": "stl", "outputPath": file, "linearDeflection": 2.4e-3 / times as f64});
    vec![
        (None, "execute_script", script("ctx.add(Shape.torus(50, 20))")),
        (Some("export 5 million triangles"), "export_scene", export),
        (Some("import them"), "import_file", json!({"inputPath": file})),
    ]
}

/// What winds round, and what is rounded.
fn modelling(times: usize, _: &Path) -> Calls {
    let parts = [
        ("a thread of 50 turns", "rod = Shape.cylinder(5, 7.5 * times)\npart = rod.threaded(rod.faces()[0], 'M10')"),
        (
            "a ground spring of 50 turns",
            "coil = Shape.sweep(Wire.circle(1.5, origin=(12, 0, 0), normal=(0, 24 * math.pi, 6)), Wire.helix(12, 6, 5 * times), frenet=True)\n\
            part = coil & Shape.box(40, 40, 30 * times - 4, origin=(-20, -20, 2))",
        ),
        (
            "a knurl of 10 turns",
            "tooth = Wire.polygon([(7.5, 0, 0), (8.5, 0, -1), (8.5, 0, 1)])\n\
            grooves = Shape.sweep(tooth, Wire.helix(8, 20, times + 0.2), frenet=True).circular_pattern((0, 0, 0), (0, 0, 1), 6)\n\
            part = Shape.cylinder(8, 20 * times, at=(0, 0, 2)) - grooves - grooves.mirrored((0, 1, 0)).rotated((0, 0, 1), 0.1)",
        ),
        (
            "2,000 fillets",
            "pins = Shape.cylinder(1.5, 9, at=(6, 6, 4)).linear_pattern((1, 0, 0), 6, 10).linear_pattern((0, 1, 0), 6, 10 * times)\n\
            part = Shape.box(66, 60 * times + 6, 4, origin=(0, 0, 0)) + pins\n\
            part = part.filleted(0.8, edges=[edge for edge in part.edges() if edge.curve_type == 'circle'])",
        ),
    ];
    let call =
        |(what, part)| (Some(what), "execute_script", script(&format!("times = {times}\n{part}\nctx.add(part)")));
    parts.map(call).into()
}

/// For each measured call, the least milliseconds of some runs, and the most MiB that it added to the heap.
fn cost(job: fn(usize, &Path) -> Calls, times: usize) -> Result<Vec<Cost>, Box<dyn Error>> {
    let mut best = Vec::new();
    for _ in 0..2 {
        let (folder, mut costs) = (tempfile::tempdir()?, Vec::new());
        let mut server = Server::new(Settings::new(folder.path().join("scene")));
        for (what, tool, arguments) in job(times, folder.path()) {
            HEAP.reset_peak_usage();
            let (held, start) = (HEAP.current_usage_as_mb(), Instant::now());
            server.call(tool, arguments)?;
            costs.extend(
                what.map(|what| {
                    (what, [start.elapsed().as_secs_f64() * 1e3, f64::from(HEAP.peak_usage_as_mb() - held)])
                }),
            );
        }
        costs.iter_mut().zip(&best).for_each(|(new, old): (_, &Cost)| new.1[0] = new.1[0].min(old.1[0]));
        best = costs;
    }
    Ok(best)
}

fn main() -> Result<(), Box<dyn Error>> {
    for job in [modelling, import, scene, mesh] {
        for ((what, few), (_, many)) in cost(job, 1)?.into_iter().zip(cost(job, 10)?) {
            let growth = |i: usize| format!("{:.1} to {:.1} ({:.1}x)", few[i], many[i], many[i] / few[i]);
            println!("{what}, from a tenth: ms {}, MiB {}", growth(0), growth(1));
        }
    }
    Ok(())
}
