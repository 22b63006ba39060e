//! The materials that models are drawn with, and what a thing adds to them.

use bevy::gltf::GltfMaterialExtras;
use bevy::mesh::MeshTag;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::shaders;
use super::surface::BRIGHTEST_GLOW;
use teacup_mods::model::MapStrengths;
use teacup_world::level::Thing;

/// For each doubling of a glow's brightness. This matches model.wgsl.
const GLOW_STEPS: f32 = 48.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<ModelMaterial>::default());
}

/// The material that Bevy's loader made, drawn in the level's own light.
pub(super) type ModelMaterial = ExtendedMaterial<StandardMaterial, LevelLight>;

#[derive(Asset, AsBindGroup, Reflect, Clone, Default)]
pub(super) struct LevelLight {
    #[uniform(100)]
    strengths: Vec4,
}

impl MaterialExtension for LevelLight {
    fn fragment_shader() -> ShaderRef {
        shaders::MODEL.into()
    }
}

/// One of a model's materials, as its file has it and for a thing whose colour is translucent.
#[derive(Clone)]
pub(super) struct MaterialPair {
    own: Handle<ModelMaterial>,
    translucent: Handle<ModelMaterial>,
}

impl MaterialPair {
    pub fn new(
        base: StandardMaterial,
        extras: Option<&GltfMaterialExtras>,
        assets: &mut Assets<ModelMaterial>,
    ) -> Self {
        let strengths = extras.and_then(|extras| serde_json::from_str(&extras.value).ok());
        let MapStrengths { normal, occlusion } = strengths.unwrap_or_default();
        let strengths = Vec4::new(normal, occlusion, 0.0, 0.0);
        let extension = LevelLight { strengths };
        let own = ModelMaterial { base, extension };
        let mut translucent = own.clone();
        translucent.base.alpha_mode = AlphaMode::Blend;
        Self {
            own: assets.add(own),
            translucent: assets.add(translucent),
        }
    }

    pub fn under(&self, tint: Tint) -> MeshMaterial3d<ModelMaterial> {
        let is_opaque = tint.color.alpha >= 1.0;
        let handle = if is_opaque {
            &self.own
        } else {
            &self.translucent
        };
        MeshMaterial3d(handle.clone())
    }
}

/// What a thing adds to its model.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tint {
    /// It multiplies the model's own colours.
    pub color: Srgba,
    pub glow: f32,
}

impl Tint {
    pub const NONE: Self = Self {
        color: Srgba::WHITE,
        glow: 0.0,
    };

    pub fn of(thing: &Thing) -> Self {
        let chosen = thing.has_chosen_color().then_some(thing.color);
        Self {
            color: tinted(chosen.unwrap_or(Srgba::WHITE), thing.looks().tint),
            glow: thing.looks().glow,
        }
    }

    /// What is taken from the colour in 24 bits, and then the glow in 8.
    pub fn tag(self) -> MeshTag {
        let taken = |value: f32, most: f32| ((1.0 - value.clamp(0.0, 1.0)) * most).round() as u32;
        let glow = (1.0 + self.glow.clamp(0.0, BRIGHTEST_GLOW)).log2() * GLOW_STEPS;
        MeshTag(
            taken(self.color.red, 127.0)
                | taken(self.color.green, 127.0) << 7
                | taken(self.color.blue, 63.0) << 14
                | taken(self.color.alpha, 15.0) << 20
                | (glow.round() as u32) << 24,
        )
    }
}

pub(super) fn tinted(color: Srgba, tint: Srgba) -> Srgba {
    Srgba::from_vec4(color.to_vec4() * tint.to_vec4())
}
