//! C and C++ as students hand them in, the `[build]` keys, the pinned clock, the shortcuts and the cache.

mod common;

#[path = "building"]
mod building {
    pub mod bench;
    mod cache;
    mod checks;
    mod clock;
    mod confined;
    mod fork_server;
    mod habits;
    mod keys;
    mod makefiles;
    mod servers;
    mod shortcuts;
    mod steps;
    mod trials;
    mod unset;
}
