//! Why a model, an image, a font or a sound is not loaded.

use std::sync::Arc;

use crate::FileError;
use crate::font::FontError;
use crate::image::ImageError;
use crate::model::ModelError;
use crate::sound::SoundError;

/// Its text is a whole sentence that names the file.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Missing(#[from] FileError),
    #[error("{name} {cause}")]
    Refused {
        name: String,
        cause: Arc<DecodeError>,
    },
}

/// Its text reads on from the file's name, as in "is truncated".
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Sound(#[from] SoundError),
    #[error(transparent)]
    Font(#[from] FontError),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
}

impl DecodeError {
    /// Whether an image is there, but is broken or too large.
    pub(super) fn is_bad_image(&self) -> bool {
        use ModelError::{EmbeddedImage, LinkedImage};
        matches!(
            self,
            Self::Image(_) | Self::Model(LinkedImage { .. } | EmbeddedImage(_))
        )
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "takes {} MB decoded, which brings the mod's images, sounds and models over their limit of 1 GB",
    .bytes.div_ceil(1 << 20)
)]
pub struct OverLimit {
    pub(super) bytes: u64,
}
