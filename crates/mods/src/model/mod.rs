//! glTF 2.0 models, as `.glb` or `.gltf`: one checked reader for what is solid and what is drawn.
//!
//! The `gltf` crate's readers and Bevy's loader trust a file's indices and offsets, and neither
//! knows quantised meshes or instancing. So every number is read and checked here. [`ModelFile`]
//! gives the triangles of a shape, and [`Drawing`] is the file written again in the plainest form,
//! which is the only form that Bevy ever sees.

mod accessor;
mod clips;
mod document;
mod drawing;
mod file;
mod geometry;
mod materials;
mod meshes;
mod scene;
pub mod testing;
#[cfg(test)]
mod tests;
mod triangles;
mod writer;

pub use self::drawing::Drawing;
pub use self::file::ModelFile;
pub use self::triangles::Triangles;
