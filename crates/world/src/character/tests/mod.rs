//! Movement tested on a bare level, with no scripts. Stories that go through Lua are in `src/tests/`.

mod checks;
mod clutter;
mod crowds;
mod properties;
mod sleep;
mod snags;
mod stage;
mod surfaces;
