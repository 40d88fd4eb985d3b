//! End-to-end tests, which drive the binary over stdio as an MCP client does.

mod bad_input;
mod cases;
mod client;
mod command_line;
mod features;
mod files;
mod protocol;
mod scene;
mod walk;
