//! Routes are tested on a bare level, with the character's real movement doing the walking.

mod blocked;
mod crowds;
mod doorways;
mod ferries;
mod properties;
mod stories;
mod world;
