//! The level: platforms, props and satellites, with their poses and nesting.
//!
//! It is one plain value and not an entity per thing. That lets a still platform cost nothing, and a
//! reload or a ghost work on a copy. Only poses in the parent's space are stored; world poses are
//! composed when they are asked for. [`physics`] moves the props.

pub(crate) mod bounds;
mod chunks;
mod convex;
pub(crate) mod curve;
mod drawn;
mod drawn_index;
pub(crate) mod drive;
mod driven;
pub(crate) mod effort;
mod file_ref;
mod hull;
mod id;
mod index;
pub(crate) mod joint;
pub(crate) mod looks;
pub(crate) mod physics;
mod pose;
mod query;
mod settle;
mod shape;
pub(crate) mod solid;
mod store;
mod thing;

use bevy::prelude::*;

pub(crate) use self::file_ref::FileRef;
pub use self::id::Id;
pub(crate) use self::pose::to_degrees;
pub use self::pose::{LocalPose, Pose};
pub use self::shape::{Shape, TriangleMesh};
pub use self::store::Level;
pub(crate) use self::thing::PropMotion;
pub use self::thing::{Kind, Thing};
use crate::tick::{Tick, TickSet};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Level>()
        .add_systems(
            Tick,
            (|mut level: ResMut<Level>| level.tick += 1).in_set(TickSet::Clock),
        )
        .add_plugins(physics::plugin);
}
