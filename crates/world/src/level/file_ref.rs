//! How the world refers to a model, an image or a sound without holding it.

use std::sync::Arc;

/// A file of a mod. Its content is looked up by whoever draws or plays it, so a saved file shows at
/// once, and a snapshot or a rewind never brings an old version back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileRef {
    /// `"mod/path"`.
    pub name: Arc<str>,
    /// The path as the script wrote it, which is what the script reads back.
    pub written: Arc<str>,
}
