//! The `occtmcp` program: a thin shell over the library, which runs in a child process that can be replaced.

mod app;
mod commands;
mod mcp;
mod options;
mod supervisor;
mod transport;
mod window;
mod worker;

use clap::Parser;
use options::{Command, Options};
use std::process::ExitCode;

fn main() -> ExitCode {
    let options = Options::parse();
    let ended = match &options.command {
        Some(Command::Worker) => worker::serve(&options),
        Some(Command::View) => window::show(options.settings()),
        command => {
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(anyhow::Error::from).and_then(
                |runtime| {
                    let ended = runtime.block_on(async {
                        match command {
                            Some(Command::Run { script, set, output }) => {
                                commands::run(&options, script, set, output).await
                            }
                            Some(Command::Call { tool, arguments }) => {
                                commands::call(&options, tool, arguments.as_deref()).await
                            }
                            _ => mcp::serve(&options).await,
                        }
                    });
                    // A read of stdin may never return.
                    runtime.shutdown_background();
                    ended
                },
            )
        }
    };
    ended.map_or_else(
        |error| {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
