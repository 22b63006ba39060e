//! PNG, JPEG and WebP files: checked without a window, and decoded again by whoever draws them.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageFormat, ImageReader};

use super::contents::{Contents, fingerprint};
use super::media::{Decode, DecodeContext, DecodeError, OverLimit};

/// The largest texture that every desktop GPU takes.
const LONGEST_SIDE: u32 = 8192;
const BYTES_PER_PIXEL: u64 = 4;
/// The largest image at 16 bits a channel, and room for the decoder's own buffers.
const DECODER_MEMORY: u64 = 640 << 20;
/// An image this small on both sides is taken for pixel art, which blurring would spoil.
const PIXEL_ART_SIDE: u32 = 64;

/// Why an image is refused. Its text reads on from the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("is not a PNG, JPEG or WebP image")]
    OtherFormat,
    #[error("is truncated")]
    Truncated,
    #[error("is damaged: {}", .0.to_string().trim_end())]
    Damaged(image::ImageError),
    #[error("has no pixels")]
    Empty,
    #[error("is {width} by {height} pixels; the limit is 8,192 a side")]
    TooLarge { width: u32, height: u32 },
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    /// What was found wrong with it, which all that use it share.
    #[error(transparent)]
    Shared(Arc<ImageError>),
}

impl From<image::ImageError> for ImageError {
    fn from(error: image::ImageError) -> Self {
        match error {
            image::ImageError::IoError(_) => Self::Truncated,
            error => Self::Damaged(error),
        }
    }
}

/// An image that is known to decode. It stays compressed, so a run with no window holds no pixels.
#[derive(Debug)]
pub struct Image {
    pub bytes: Arc<Vec<u8>>,
    pub width: u32,
    pub height: u32,
    pub fingerprint: u64,
}

/// What a texture shows beyond its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// How an image is read. Each way that one is used takes a copy of its own on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub wrap: [Wrap; 2],
    /// Seen from near, its pixels are squares and are not blurred together.
    pub is_pixelated: bool,
    /// It holds sRGB colours, and not normals or roughness.
    pub is_color: bool,
}

/// An image, and how it is read.
#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Arc<Image>,
    pub sampling: Sampling,
}

impl Texture {
    /// Textures with the same content have the same name, whichever file or model they come from.
    pub fn content_name(&self) -> String {
        let key = fingerprint(&(self.image.fingerprint, self.sampling));
        format!("{key:016x}.texture")
    }
}

impl Decode for Texture {
    fn decode(bytes: &Contents, context: &mut DecodeContext) -> Result<Self, DecodeError> {
        let (width, height) = measure(bytes)?;
        let sampling = Sampling {
            wrap: [Wrap::Repeat; 2],
            is_pixelated: width.max(height) <= PIXEL_ART_SIDE,
            is_color: true,
        };
        Ok(context.texture(bytes, sampling)?)
    }
}

/// The width and height that the header claims.
pub(super) fn measure(bytes: &[u8]) -> Result<(u32, u32), ImageError> {
    let (width, height) = reader(bytes)?.into_dimensions()?;
    if width.max(height) > LONGEST_SIDE {
        return Err(ImageError::TooLarge { width, height });
    }
    if width.min(height) == 0 {
        return Err(ImageError::Empty);
    }
    Ok((width, height))
}

pub(super) fn decoded_size((width, height): (u32, u32)) -> u64 {
    u64::from(width) * u64::from(height) * BYTES_PER_PIXEL
}

impl Image {
    /// Decodes the whole of an image that has been measured, to find any damage.
    pub(super) fn check(bytes: &[u8], fingerprint: u64) -> Result<Self, ImageError> {
        let pixels = decode(bytes)?;
        Ok(Self {
            bytes: Arc::new(bytes.into()),
            width: pixels.width(),
            height: pixels.height(),
            fingerprint,
        })
    }
}

/// The pixels of an image. An animated one gives its first frame.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, ImageError> {
    let reader = reader(bytes)?;
    let is_whole = match reader.format() {
        Some(ImageFormat::Jpeg) => jpeg_has_its_end(bytes),
        Some(ImageFormat::WebP) => webp_has_its_length(bytes),
        _ => true,
    };
    if !is_whole {
        return Err(ImageError::Truncated);
    }
    Ok(reader.decode()?)
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, ImageError> {
    let format = image::guess_format(bytes)
        .ok()
        .filter(|format| {
            matches!(
                format,
                ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP
            )
        })
        .ok_or(ImageError::OtherFormat)?;
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(DECODER_MEMORY);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    Ok(reader)
}

/// The WebP decoder can make up the end of a cut file, so the header's length is checked here.
fn webp_has_its_length(bytes: &[u8]) -> bool {
    let [_, _, _, _, a, b, c, d, ref rest @ ..] = *bytes else {
        return false;
    };
    rest.len() >= u32::from_le_bytes([a, b, c, d]) as usize
}

/// The JPEG decoder paints the rest of a cut file grey and reports nothing, so the end marker is
/// looked for here. The segments before the picture are skipped, since a thumbnail has its own.
fn jpeg_has_its_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        let skipped = match *rest {
            [0xff, START_OF_SCAN, ..] => {
                return memchr::memmem::find(rest, &END_OF_IMAGE).is_some();
            }
            [0xff, 0x01..=0xfe, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            [_, ..] => 1,
            [] => return false,
        };
        rest = rest.get(skipped..).unwrap_or_default();
    }
}
