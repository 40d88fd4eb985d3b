//! Keeps a worker, and replaces it when it dies, overruns or is cancelled.

use crate::options::Options;
use crate::worker::{ASK, allocator_settings, tool_result};
use occtmcp::Failure;
use serde_json::{Value, json};
use std::io;
use std::process::Stdio;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::task::JoinHandle;

struct Worker {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    last_words: JoinHandle<String>,
}

/// The end of what a worker writes to stderr. That is read as it comes, since a full pipe would stop the worker, and a
/// graphics driver may write warnings there.
async fn last_words(mut errors: ChildStderr) -> String {
    const KEPT: usize = 1 << 16;
    let mut words = Vec::new();
    while errors.read_buf(&mut words).await.is_ok_and(|count| count > 0) {
        words.drain(..words.len().saturating_sub(KEPT));
    }
    String::from_utf8_lossy(&words).into()
}

impl Worker {
    async fn start(options: &Options) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        if std::env::var_os("GLIBC_TUNABLES").is_none() {
            command.env("GLIBC_TUNABLES", allocator_settings());
        }
        let mut child = command
            .args(options.for_worker())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let last_words = tokio::spawn(last_words(child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?));
        let mut output = BufReader::with_capacity(1 << 16, output).lines();
        output.next_line().await?;
        Ok(Self { child, input, output, last_words })
    }

    async fn exchange(&mut self, line: &str) -> io::Result<String> {
        self.input.write_all(format!("{line}\n").as_bytes()).await?;
        self.output.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    /// Why it died, from its last words.
    async fn cause_of_death(self, options: &Options) -> String {
        let words = tokio::time::timeout(Duration::from_secs(2), self.last_words).await;
        let words = words.ok().and_then(Result::ok).unwrap_or_default();
        if words.contains("memory allocation") || words.to_lowercase().contains("out of memory") {
            format!("The call ran out of memory: the limit is {} MiB (--max-memory-mb).", options.max_memory_mb)
        } else if words.contains("overflowed its stack") {
            "The call overflowed its stack: something in it is nested too deeply.".into()
        } else {
            format!("The process that ran the call stopped unexpectedly. {}", words.lines().next().unwrap_or_default())
        }
    }
}

pub struct Supervisor {
    options: Options,
    worker: Option<Worker>,
}

impl Supervisor {
    /// Starts the worker at once, so that it is ready by the first call.
    pub async fn new(options: Options) -> Self {
        Self { worker: Worker::start(&options).await.ok(), options }
    }

    async fn attempt(&mut self, request: &str, cancelled: impl Future<Output = ()>) -> Result<String, String> {
        let alive =
            self.worker.take().and_then(|mut worker| matches!(worker.child.try_wait(), Ok(None)).then_some(worker));
        let mut worker = match alive {
            Some(worker) => worker,
            None => Worker::start(&self.options)
                .await
                .map_err(|error| format!("Cannot start a process for the call: {error}."))?,
        };
        let seconds = self.options.timeout;
        let mut answer = tokio::select! {
            answer = worker.exchange(request) => answer,
            () = cancelled => return Err("The call was cancelled. The scene is unchanged.".into()),
            () = tokio::time::sleep(Duration::from_secs_f64(seconds)) => {
                return Err(format!("The call timed out: the limit is {seconds} seconds (--timeout). The scene is unchanged."));
            }
        };
        let committing = answer.as_deref().is_ok_and(|line| line == ASK);
        if committing {
            answer = worker.exchange("yes").await;
        }
        let Ok(answer) = answer else {
            let scene = if committing {
                "The change was either made in full or not at all: see get_scene."
            } else {
                "The scene is unchanged."
            };
            return Err(format!("{} {scene}", worker.cause_of_death(&self.options).await));
        };
        self.worker = Some(worker);
        Ok(answer)
    }

    /// The MCP result of one call. Whatever happens to the worker becomes an error result.
    pub async fn call(&mut self, tool: &str, arguments: Value, cancelled: impl Future<Output = ()>) -> Value {
        let answer = self.attempt(&json!([tool, arguments]).to_string(), cancelled).await;
        let result = answer.and_then(|line| serde_json::from_str(&line).map_err(|error| error.to_string()));
        result.unwrap_or_else(|message| tool_result(Err(Failure::new(message))))
    }
}
