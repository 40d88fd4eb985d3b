//! What 10,000 instances of 20 parts cost, beside those parts alone: in a body for each part, and in one for each instance.

use occtmcp::{Server, Settings};
use serde_json::{Value, json};
use std::error::Error;
use std::time::Instant;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const PARTS: &str = "ctx = ScriptContext(export_step=False)
plates = [Shape.box(20 + i, 20, 6).filleted(2).drilled(Places.grid(9, 9, 2, 2), (0, 0, 1), 1.5) for i in range(10)]
parts = plates + [Parts.screw('ISO 4017', 'M6', 12 + i) for i in range(5)] + [Parts.gear(1, 18 + i, 5, bore=6) for i in range(5)]
ctx.add(Shape.sphere(1, center=(0, 0, -50)), id='one')
for i, part in enumerate(parts):
    places = [Plane((40 * (j % 25), 40 * (j // 25), 40 * i), (0, 0, 1), (1, j % 7, 0)) for j in range(500)]
    ";

const WAYS: [(&str, &str); 3] = [
    ("the parts alone", "ctx.add(part, material='steel')"),
    ("a body for each part", "ctx.add(part.copies(places), material='steel')"),
    ("a body for each instance", "for place in places: ctx.add(part.on(place), material='steel')"),
];

/// A call's name, its milliseconds, and the most MiB that it added to the heap.
type Cost = (&'static str, [f64; 2]);

fn costs(adding: &str) -> Result<Vec<Cost>, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let mut server = Server::new(Settings::new(folder.path().join("scene")));
    let export = |format: &str| json!({"format": format, "outputPath": folder.path().join(format!("out.{format}"))});
    let nudge = json!({"bodyId": "one", "translate": [0, 1, 0]});
    let calls: [(&str, &str, Value); 7] = [
        ("build", "execute_script", json!({"code": format!("{PARTS}{adding}\nctx.emit()")})),
        ("bill", "bill_of_materials", json!({})),
        ("STEP", "export_scene", export("step")),
        ("GLB", "export_scene", export("glb")),
        ("3MF", "export_scene", export("3mf")),
        ("", "transform_body", nudge.clone()),
        ("move one", "transform_body", nudge),
    ];
    let mut all = Vec::new();
    for (what, tool, arguments) in calls {
        HEAP.reset_peak_usage();
        let (held, start) = (HEAP.current_usage_as_mb(), Instant::now());
        server.call(tool, arguments)?;
        all.extend(
            (!what.is_empty())
                .then(|| (what, [start.elapsed().as_secs_f64() * 1e3, f64::from(HEAP.peak_usage_as_mb() - held)])),
        );
    }
    Ok(all)
}

fn main() -> Result<(), Box<dyn Error>> {
    let alone = costs(WAYS[0].1)?;
    for (way, adding) in &WAYS[1..] {
        println!("{way}, beside {}:", WAYS[0].0);
        for ((what, many), (_, few)) in costs(adding)?.into_iter().zip(&alone) {
            let growth = |i: usize| format!("{:.1} to {:.1} ({:.1}x)", few[i], many[i], many[i] / few[i]);
            println!("  {what}: ms {}, MiB {}", growth(0), growth(1));
        }
    }
    Ok(())
}
