//! End-to-end tests, which drive the binary over stdio as an MCP client does.

mod annotations;
mod any_scene;
mod assemblies;
mod bad_input;
mod blends;
mod cases;
mod client;
mod command_line;
mod drawings;
mod every_tool;
mod features;
mod files;
mod graphs;
mod hostile;
mod kept_work;
mod manufacture;
mod measuring;
mod mechanisms;
mod names;
mod outlines;
mod parts;
mod protocol;
mod recognition;
mod releases;
mod right_answers;
mod rooms;
mod scene;
mod scripts;
mod selections;
#[cfg(target_os = "linux")]
mod stress;
mod validity;
mod viewer;
mod vocabulary;
mod walk;
