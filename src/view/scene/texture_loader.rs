//! Decodes a mod's images off the main thread, and gives them mipmaps, which Bevy's loader does not.

use std::sync::LazyLock;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, RenderAssetUsages};
use bevy::image::{ImageFilterMode, ImageLoaderSettings, ImageSampler};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::RgbaImage;

use crate::view::quality::Quality;

/// Keeps a floor sharp at a low angle. It is slow in a software renderer, so low quality goes without.
const ANISOTROPY: u16 = 8;

pub(super) fn plugin(app: &mut App) {
    let anisotropy = match app.world().resource::<Quality>() {
        Quality::High => ANISOTROPY,
        Quality::Low => 1,
    };
    app.register_asset_loader(TextureLoader { anisotropy });
}

#[derive(TypePath)]
struct TextureLoader {
    anisotropy: u16,
}

impl AssetLoader for TextureLoader {
    type Asset = Image;
    /// These are what the glTF loader passes for a model's images.
    type Settings = ImageLoaderSettings;
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &ImageLoaderSettings,
        _: &mut LoadContext<'_>,
    ) -> Result<Image, Self::Error> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let pixels = teacup_mods::image::decode(&bytes).map_err(std::io::Error::other)?;
        let mut image = with_mipmaps(pixels.into_rgba8(), settings.is_srgb);
        if let ImageSampler::Descriptor(sampler) = &settings.sampler {
            let mut sampler = sampler.clone();
            sampler.min_filter = ImageFilterMode::Linear;
            sampler.mipmap_filter = ImageFilterMode::Linear;
            // A GPU allows anisotropy only where every filter is linear.
            if sampler.mag_filter == ImageFilterMode::Linear {
                sampler.anisotropy_clamp = self.anisotropy;
            }
            image.sampler = ImageSampler::Descriptor(sampler);
        }
        Ok(image)
    }

    fn extensions(&self) -> &[&str] {
        &["texture"]
    }
}

pub(super) fn with_mipmaps(pixels: RgbaImage, is_srgb: bool) -> Image {
    let size = Extent3d {
        width: pixels.width(),
        height: pixels.height(),
        depth_or_array_layers: 1,
    };
    let format = if is_srgb {
        TextureFormat::Rgba8UnormSrgb
    } else {
        TextureFormat::Rgba8Unorm
    };
    let usage = RenderAssetUsages::RENDER_WORLD;
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    let mut data = Vec::with_capacity(pixels.len() * 3 / 2);
    let mut level = pixels;
    data.extend(level.as_raw());
    while level.dimensions() != (1, 1) {
        level = halved(&level, is_srgb);
        data.extend(level.as_raw());
        image.texture_descriptor.mip_level_count += 1;
    }
    image.data = Some(data);
    image
}

/// Colours are averaged as light, or fine patterns would darken with distance.
fn halved(image: &RgbaImage, is_srgb: bool) -> RgbaImage {
    static AS_LIGHT: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.0)));
    let as_light = &*AS_LIGHT;
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            image.get_pixel(
                (2 * x + right).min(width - 1),
                (2 * y + down).min(height - 1),
            )
        });
        image::Rgba(std::array::from_fn(|channel| {
            let bytes = four.map(|pixel| usize::from(pixel[channel]));
            if is_srgb && channel < 3 {
                let light = bytes.iter().map(|&byte| as_light[byte]).sum::<f32>() / 4.0;
                as_light.partition_point(|&step| step < light).min(255) as u8
            } else {
                ((bytes.iter().sum::<usize>() + 2) / 4) as u8
            }
        }))
    })
}
