//! End-to-end tests, which drive the binary over stdio as an MCP client does.

mod annotations;
mod bad_input;
mod cases;
mod client;
mod command_line;
mod drawings;
mod every_tool;
mod features;
mod files;
mod graphs;
mod measuring;
mod names;
mod protocol;
mod recognition;
mod scene;
mod selections;
mod walk;
