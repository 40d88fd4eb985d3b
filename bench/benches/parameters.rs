//! Runs a script of 100 steps, changes the parameter of its last step, and prints how the two times compare.

use occtmcp::{Server, Settings};
use serde_json::json;
use std::error::Error;
use std::time::Instant;

const SCRIPT: &str = r#"
bore = param("bore", 3)
part = Shape.box(510, 40, 20, origin=(0, 0, 0))
for i in range(49):
    part = part.drilled((10 * i + 10, 20, 20), (0, 0, -1), 4, depth=12, name="pocket%d" % i)
    part = part.filleted(0.8, edges=part.edges(between=("pocket%d/side" % i, "*")))
part = part.drilled((503, 20, 20), (0, 0, -1), bore)
ctx = ScriptContext(export_step=False)
ctx.add(part, id="rail")
ctx.emit()
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut best = [f64::MAX; 2];
    for _ in 0..5 {
        let folder = tempfile::tempdir()?;
        let mut server = Server::new(Settings::new(folder.path()));
        let calls = [("execute_script", json!({"code": SCRIPT})), ("set_parameters", json!({"values": {"bore": 2}}))];
        for (least, (tool, arguments)) in best.iter_mut().zip(calls) {
            let start = Instant::now();
            server.call(tool, arguments)?;
            *least = least.min(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    println!("first run {:.1} ms, new parameter {:.1} ms: {:.3} of it", best[0], best[1], best[1] / best[0]);
    Ok(())
}
