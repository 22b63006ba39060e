//! Models, as glTF 2.0 or as OBJ turned into it: one checked reader for what is solid and what is drawn.
//!
//! The `gltf` crate's readers and Bevy's loader trust a file's indices and offsets, and neither
//! knows quantised meshes or instancing. So every number is read and checked here. [`ShapeFile`]
//! gives the triangles of a shape, and [`Drawing`] is the file written again in the plainest form,
//! which is the only form that Bevy ever sees. [`SceneFile`] takes a file apart into its objects.

mod accessor;
mod clips;
mod document;
mod drawing;
mod error;
mod file;
mod geometry;
mod materials;
mod meshes;
mod neighbours;
mod obj;
mod objects;
mod roles;
mod scene;
pub mod testing;
#[cfg(test)]
mod tests;
mod triangles;
mod writer;

pub use self::drawing::Drawing;
pub use self::error::ModelError;
pub use self::materials::MapStrengths;
pub use self::objects::{Object, SceneFile};
pub use self::roles::Repertoire;
pub use self::triangles::{ShapeFile, Triangles};
