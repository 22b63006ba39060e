//! The level: platforms, props and options, with their poses and nesting.
//!
//! It is one plain value and not an entity per thing. That lets a still platform cost nothing, and a
//! reload or a ghost work on a copy. Only poses in the parent's space are stored; world poses are
//! composed when they are asked for. [`physics`] moves the props.

mod appearing;
pub mod bounds;
mod chunks;
mod convex;
pub mod curve;
mod drawn;
mod drawn_index;
pub mod drive;
mod driven;
pub mod effort;
mod enclosure;
mod file_ref;
mod hit;
mod hull;
mod id;
mod index;
pub mod joint;
pub mod looks;
pub mod physics;
mod pose;
mod query;
mod settle;
mod shape;
mod snapshots;
pub mod solid;
mod store;
mod thing;

pub use self::file_ref::FileRef;
pub use self::hit::Hit;
pub use self::id::Id;
pub use self::pose::to_degrees;
pub use self::pose::{LocalPose, Pose};
pub use self::shape::{MeshError, Shape, TriangleMesh};
pub use self::store::Level;
pub use self::thing::PropMotion;
pub use self::thing::{Kind, Thing};
