//! The child process that tools run in. All state is on disk, so nothing is lost when it is killed.
//!
//! It writes an empty line once it is ready. Then it reads one call to a line, and answers with one line: an MCP tool
//! result. Before it changes the scene it writes [`ASK`] and waits for a line back, after which its parent will not kill it.

use crate::options::Options;
use base64::Engine;
use occtmcp::{Failure, Reply, Server};
use serde_json::{Value, json};
use std::io::{BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

pub const ASK: &str = "may I commit?";

/// Room for the deepest nesting that scripts are allowed.
const STACK: usize = 64 << 20;

/// The allocator takes this much from the system at a time, for each thread.
const HEAP_STEP: u64 = 16 << 20;

/// Geometry makes and drops many values. These have glibc's allocator keep what is freed, and ask the system for more seldom
/// and in huge pages, which spares most page faults. Other systems ignore them.
pub fn allocator_settings() -> String {
    let settings =
        [("top_pad", HEAP_STEP), ("mmap_threshold", HEAP_STEP), ("trim_threshold", 4 * HEAP_STEP), ("hugetlb", 1)];
    settings.map(|(name, value)| format!("glibc.malloc.{name}={value}")).join(":")
}

pub fn tool_result(outcome: Result<Reply, Failure>) -> Value {
    match outcome {
        Ok(reply) => {
            let encode = |png| json!({"type": "image", "mimeType": "image/png", "data": base64::engine::general_purpose::STANDARD.encode(png)});
            let text = json!({"type": "text", "text": reply.text});
            // Some clients show only the structured part of an answer that has one, and so would drop the picture.
            match reply.png.map(encode) {
                Some(picture) => json!({"content": [text, picture], "isError": false}),
                None => json!({"content": [text], "structuredContent": reply.data, "isError": false}),
            }
        }
        Err(mut failure) => {
            failure.fields.insert("error".into(), failure.message.clone().into());
            json!({"content": [{"type": "text", "text": failure.message}], "structuredContent": failure.fields, "isError": true})
        }
    }
}

fn say(line: &str) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    out.write_all(line.as_bytes()).and_then(|()| out.write_all(b"\n")).and_then(|()| out.flush())
}

fn work(options: &Options, lines: &mpsc::Receiver<String>) -> anyhow::Result<()> {
    // As one of the pool, this thread starts on parallel work at once, and does not sleep until others have done it.
    _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    let mut server = Server::new(options.settings());
    server.warm_up();
    say("")?;
    for line in lines {
        let call = || {
            let (tool, arguments): (String, Value) = serde_json::from_str(&line)
                .map_err(|error| Failure::new(format!("The arguments cannot be read: {error}.")))?;
            server.call_with_consent(&tool, arguments, || say(ASK).is_ok() && lines.recv().is_ok())
        };
        let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
            server = Server::new(options.settings());
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
            Err(Failure::new(format!("The call stopped on an internal error, or asked for more memory than there is ({cause}). The scene is unchanged.")))
        });
        say(&tool_result(outcome).to_string())?;
    }
    Ok(())
}

pub fn serve(options: &Options) -> anyhow::Result<()> {
    // Where the system has no such limit, or a lower one, that stands.
    #[cfg(unix)]
    {
        let threads = 2 + std::thread::available_parallelism().map_or(1, usize::from) as u64;
        let bytes = options.max_memory_mb.saturating_mul(1 << 20).saturating_add(STACK as u64 + threads * HEAP_STEP);
        _ = rlimit::Resource::DATA.set(bytes, bytes);
        _ = rlimit::Resource::CORE.set(0, 0);
    }
    // A panic is reported in the answer. What the runtime prints as it aborts tells the parent why.
    std::panic::set_hook(Box::new(|_| {}));
    let ((sender, lines), options) = (mpsc::channel(), options.clone());
    std::thread::Builder::new().stack_size(STACK).spawn(move || {
        _ = work(&options, &lines);
        std::process::exit(0)
    })?;
    // This thread only listens, so that the process ends with its parent even in the middle of a call.
    std::io::stdin().lock().lines().try_for_each(|line| Ok(sender.send(line?)?))
}
