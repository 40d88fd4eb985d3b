//! Exact parts are meshed, made noisy, holed and moved, and what is known of them must come back.

mod fitting;
mod inspecting;
mod poses;
mod support;
