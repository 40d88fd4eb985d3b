//! Scenes that releases have stored.
