//! Routes are tested on a bare level, with the character's real movement doing the walking.

mod crowds;
mod ferries;
mod properties;
mod stories;
mod world;
