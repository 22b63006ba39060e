//! The material that shapes are drawn with.

use bevy::ecs::system::SystemParam;
use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderDefVal, ShaderRef};

use super::shaders;

/// Translucent things share this many materials.
const ALPHA_STEPS: f32 = 16.0;
/// Tinted figures share this many for each of red, green and blue.
const TINT_STEPS: f32 = 15.0;
/// Glowing things share this many materials for each doubling of their brightness.
const GLOW_STEPS: f32 = 12.0;
/// The picture looks no different past this glow.
pub(super) const BRIGHTEST_GLOW: f32 = 30.0;
/// The side of a chequer's cell, in metres, give or take.
const CELL: f32 = 1.4;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Surface>::default())
        .init_resource::<Palette>();
}

/// These match the constants in surface.wgsl.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    #[default]
    Box,
    Cylinder,
    Sphere,
    Wedge,
    Mesh,
    Plain,
    /// The same, seen from both sides.
    PlainMesh,
    Unlit,
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
#[bind_group_data(Variant)]
pub(super) struct Surface {
    #[uniform(0)]
    alpha: f32,
    #[uniform(0)]
    glow: f32,
    #[uniform(0)]
    tint: LinearRgba,
    #[texture(1)]
    #[sampler(2)]
    texture: Option<Handle<Image>>,
    pattern: Pattern,
}

/// What the shader is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pattern: Pattern,
    is_textured: bool,
}

impl From<&Surface> for Variant {
    fn from(surface: &Surface) -> Self {
        Self {
            pattern: surface.pattern,
            is_textured: surface.texture.is_some(),
        }
    }
}

impl Material for Surface {
    fn vertex_shader() -> ShaderRef {
        shaders::SURFACE.into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::SURFACE.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.alpha < 1.0 {
            AlphaMode::Blend
        } else {
            AlphaMode::Opaque
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let variant = key.bind_group_data;
        let choices = [
            ShaderDefVal::UInt("PATTERN".into(), variant.pattern as u32),
            ShaderDefVal::Bool("TEXTURED".into(), variant.is_textured),
        ];
        shaders::define(descriptor, &choices);
        if matches!(
            variant.pattern,
            Pattern::Mesh | Pattern::PlainMesh | Pattern::Unlit
        ) {
            descriptor.primitive.cull_mode = None;
        }
        Ok(())
    }
}

/// What decides a material. A thing's colour does not: that is in its [`tag`].
#[derive(Clone)]
pub(super) struct Coat {
    pub pattern: Pattern,
    pub alpha: f32,
    pub glow: f32,
    pub texture: Option<Handle<Image>>,
    /// Multiplies the colours that a mesh has of its own, as the figure does, and its tag's too.
    pub tint: Srgba,
}

impl Coat {
    pub fn new(pattern: Pattern, alpha: f32) -> Self {
        Self {
            pattern,
            alpha,
            glow: 0.0,
            texture: None,
            tint: Srgba::WHITE,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct SurfaceKey {
    pattern: Pattern,
    alpha_step: u8,
    glow_step: u8,
    tint_steps: [u8; 3],
    texture: Option<AssetId<Image>>,
}

/// The few materials that there are.
#[derive(Resource, Default)]
pub(super) struct Palette(HashMap<SurfaceKey, Handle<Surface>>);

#[derive(SystemParam)]
pub(super) struct Paint<'w> {
    palette: ResMut<'w, Palette>,
    assets: ResMut<'w, Assets<Surface>>,
}

impl Paint<'_> {
    pub fn material(&mut self, coat: Coat) -> MeshMaterial3d<Surface> {
        let glow = coat.glow.clamp(0.0, BRIGHTEST_GLOW);
        let key = SurfaceKey {
            pattern: coat.pattern,
            alpha_step: (coat.alpha * ALPHA_STEPS).ceil() as u8,
            glow_step: ((1.0 + glow).log2() * GLOW_STEPS).round() as u8,
            tint_steps: coat
                .tint
                .to_f32_array_no_alpha()
                .map(|part| (part * TINT_STEPS).round() as u8),
            texture: coat.texture.as_ref().map(Handle::id),
        };
        let handle = self.palette.0.entry(key).or_insert_with_key(|key| {
            self.assets.add(Surface {
                alpha: f32::from(key.alpha_step) / ALPHA_STEPS,
                glow: (f32::from(key.glow_step) / GLOW_STEPS).exp2() - 1.0,
                tint: Srgba::from_f32_array_no_alpha(
                    key.tint_steps.map(|step| f32::from(step) / TINT_STEPS),
                )
                .into(),
                texture: coat.texture,
                pattern: coat.pattern,
            })
        });
        MeshMaterial3d(handle.clone())
    }

    /// Lets go of the materials of images that are no longer in use, so that those can be freed.
    pub fn keep_textures(&mut self, is_kept: impl Fn(AssetId<Image>) -> bool) {
        let palette = &mut self.palette.0;
        palette.retain(|key, _| key.texture.is_none_or(&is_kept));
    }
}

/// A colour in 20 bits, and in 4 each the power of two of the chequer's cells along an axis of this size.
pub(super) fn tag(color: Srgba, size: Vec3) -> MeshTag {
    let channel = |value: f32, most: f32| (value.clamp(0.0, 1.0) * most).round() as u32;
    let [x, y, z] = size
        .to_array()
        .map(|metres| (metres / CELL).log2().round().clamp(0.0, 15.0) as u32);
    MeshTag(
        channel(color.red, 127.0)
            | channel(color.green, 127.0) << 7
            | channel(color.blue, 63.0) << 14
            | x << 20
            | y << 24
            | z << 28,
    )
}
