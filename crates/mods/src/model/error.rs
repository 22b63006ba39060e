//! Why a model is refused.

use glam::Vec3;
use teacup_text::{WrongEncoding, clip, quoted};
use teacup_world::level::TriangleMesh;

use super::clips::{MOST_CHANNELS, MOST_CLIPS};
use super::drawing::{DEEPEST, MOST_JOINTS, MOST_PARTS};
use super::file::MOST_NODES;
use super::meshes::{MOST_MORPH_OFFSETS, MOST_MORPHED_VERTICES, MOST_TARGETS};
use crate::FileError;
use crate::image::ImageError;
use crate::media::OverLimit;

/// Its text reads on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("is not a glTF file (.glb or .gltf)")]
    NotGltf,
    #[error("is truncated: {0}")]
    Truncated(#[from] Truncation),
    #[error("is damaged: {0}")]
    Damaged(#[from] Damage),
    #[error(transparent)]
    TooLarge(#[from] Excess),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    #[error("needs the extension {}, which is not supported; export it without {}", quoted(.0), feature_of(.0))]
    Extension(String),
    /// With the item's article, as in "a node".
    #[error("refers to {0} that it does not have")]
    NoSuchItem(&'static str),
    #[error("refers to the external {what} {}, which is outside the mod", quoted(.path))]
    OutsideTheMod { what: &'static str, path: String },
    #[error("refers to an external {what}, but {cause}")]
    MissingFile {
        what: &'static str,
        cause: FileError,
    },
    #[error("uses the image {}, which {cause}", quoted(.uri))]
    LinkedImage { uri: String, cause: ImageError },
    #[error("holds an image that {0}")]
    EmbeddedImage(ImageError),
    #[error("uses the material library {}, which is damaged: {cause}", quoted(.name))]
    Library { name: String, cause: Damage },
    #[error("has an image with no data")]
    EmptyImage,
    #[error("has an index out of range: {index}, with {vertices} vertices")]
    IndexOutOfRange { index: u32, vertices: u32 },
    #[error("has a vertex that is not finite or is too far out: {0}")]
    FarVertex(Vec3),
    #[error("has a skin of {0} joints; it must have from 1 to {MOST_JOINTS}")]
    JointCount(usize),
    #[error("has nothing to draw")]
    Empty,
    #[error("has no object {}{hint}", quoted(name))]
    NoObject { name: String, hint: String },
    #[error("has no mesh in its object {}", quoted(.0))]
    NoMesh(String),
    #[error("is an OBJ, which is only read whole; export it as glTF (.glb) to use its objects")]
    ObjectsOfObj,
}

fn feature_of(extension: &str) -> &'static str {
    if extension.contains("compression") {
        "compression"
    } else {
        "that"
    }
}

/// Where a file ends too soon.
#[derive(Debug, thiserror::Error)]
pub enum Truncation {
    #[error("it has {length} bytes of {declared}")]
    File { length: usize, declared: usize },
    #[error("{}", clip(&.0.to_string(), 200))]
    Json(serde_json::Error),
    #[error("a buffer view runs past the end of its data")]
    View,
    #[error("an accessor runs past the end of its data")]
    Accessor,
}

/// How a file breaks its format.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error(transparent)]
    Glb(gltf::Error),
    #[error("{}", clip(&.0.to_string(), 200))]
    Json(serde_json::Error),
    #[error("an embedded {0} is not base64")]
    NotBase64(&'static str),
    #[error("there is no component type {0} in glTF 2.0")]
    ComponentType(u32),
    #[error("it has indices that are not whole numbers")]
    FractionalIndices,
    #[error("it has an accessor of type {} where {needed} is needed", quoted(.found))]
    AccessorType { found: String, needed: &'static str },
    #[error("a sparse accessor has an index out of range")]
    SparseIndex,
    #[error("a mesh has {vertices} vertices, and {values} values of {attribute}")]
    ShortAttribute {
        vertices: usize,
        values: usize,
        attribute: String,
    },
    #[error("an animation has {values} values where {needed} are needed")]
    KeyframeCount { values: usize, needed: usize },
    #[error(transparent)]
    Encoding(WrongEncoding),
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: tobj::LoadError },
    #[error("a face refers to a vertex, normal or texture coordinate that is not there")]
    FaceIndex,
    #[error("it has a vertex that is not finite")]
    NotFinite,
}

/// Which limit a model passes.
#[derive(Debug, thiserror::Error)]
pub enum Excess {
    #[error("has a scene description of more than 4 million values")]
    JsonValues,
    #[error("unpacks to more than the limit of 512 MB")]
    BytesRead,
    #[error("has more than the limit of 128 MB of meshes and clips")]
    BytesWritten,
    #[error(
        "has more than the limit of {} triangles",
        TriangleMesh::MOST_TRIANGLES
    )]
    Triangles,
    #[error("has {0} nodes; the limit is {MOST_NODES}")]
    Nodes(usize),
    #[error("has nodes that form a cycle, or more than {MOST_NODES} parts")]
    Parts,
    #[error("has {0} nodes and primitives; the limit for drawing is {MOST_PARTS}")]
    DrawnParts(usize),
    #[error("has nodes more than {DEEPEST} deep")]
    Depth,
    #[error("has a mesh with {0} morph targets; the limit is {MOST_TARGETS}")]
    MorphTargets(usize),
    #[error(
        "has too much in its morph targets; the limits are {MOST_MORPHED_VERTICES} vertices in one, \
         and {MOST_MORPH_OFFSETS} in all"
    )]
    MorphOffsets,
    #[error(
        "has too much animation; the limits are {MOST_CLIPS} clips and {MOST_CHANNELS} channels"
    )]
    Animation,
    #[error("has faces with too many corners; export it with triangles")]
    Corners,
    #[error("has more than the limit of 4 MB of material libraries")]
    Libraries,
}
