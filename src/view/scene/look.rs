//! The material that everything is drawn with, the sun and the sky.

use bevy::asset::uuid_handle;
use bevy::light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster};
use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderDefVal, ShaderRef};

use crate::view::frame::Frame;
use crate::view::quality::Quality;
use crate::view::status::ModStatus;

const SHADER: Handle<Shader> = uuid_handle!("7c1f3a52-9d0e-4b6a-8f27-5e41c0d9a3b8");
const DAY: Srgba = Srgba::rgb(0.45, 0.74, 0.98);
const SUNRISE: Srgba = Srgba::rgb(1.0, 0.95, 0.91);
/// Translucent things share this many materials.
const ALPHA_STEPS: f32 = 16.0;
/// The side of a pattern's cell, in metres, give or take.
const CELL: f32 = 1.4;

pub(super) fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(
        include_str!("../../../assets/shaders/surface.wgsl"),
        "surface.wgsl",
    );
    let _ = app
        .world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, shader);
    app.add_plugins(MaterialPlugin::<Surface>::default())
        .insert_resource(DirectionalLightShadowMap { size: 2048 })
        .init_resource::<Palette>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (tint, carry_sky).in_set(Frame::Draw));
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
    Glow,
    Sky,
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
#[bind_group_data(Variant)]
pub(super) struct Surface {
    #[uniform(0)]
    zenith: LinearRgba,
    #[uniform(0)]
    horizon: LinearRgba,
    #[uniform(0)]
    alpha: f32,
    variant: Variant,
}

/// What the shader is compiled for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pattern: Pattern,
    /// With shadows and clouds.
    is_detailed: bool,
    has_stars: bool,
}

impl From<&Surface> for Variant {
    fn from(surface: &Surface) -> Self {
        surface.variant
    }
}

impl Material for Surface {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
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
        let Variant {
            pattern,
            is_detailed,
            has_stars,
        } = key.bind_group_data;
        if let Some(fragment) = &mut descriptor.fragment {
            fragment
                .shader_defs
                .push(ShaderDefVal::UInt("PATTERN".into(), pattern as u32));
            fragment.shader_defs.extend(
                [("DETAILED", is_detailed), ("NIGHT", has_stars)]
                    .map(|(name, is_on)| ShaderDefVal::Bool(name.into(), is_on)),
            );
        }
        if matches!(pattern, Pattern::Mesh | Pattern::Glow | Pattern::Sky) {
            descriptor.primitive.cull_mode = None;
        }
        Ok(())
    }
}

impl Surface {
    fn set_sky(&mut self, sky: Option<Srgba>) {
        let zenith = sky.unwrap_or(DAY);
        let is_night = zenith.luminance() < 0.1;
        let horizon = if is_night {
            zenith.mix(&Srgba::rgb(0.62, 0.42, 0.66), 0.3)
        } else {
            zenith.mix(&SUNRISE, 0.95)
        };
        (self.zenith, self.horizon) = (zenith.into(), horizon.into());
        self.variant.has_stars = is_night && self.variant.pattern == Pattern::Sky;
    }
}

/// The few materials that there are.
#[derive(Resource, Default)]
pub(super) struct Palette {
    materials: HashMap<(Pattern, u8), Handle<Surface>>,
    sky: Option<Srgba>,
}

#[derive(bevy::ecs::system::SystemParam)]
pub(super) struct Paint<'w> {
    palette: ResMut<'w, Palette>,
    assets: ResMut<'w, Assets<Surface>>,
    quality: Res<'w, Quality>,
}

impl Paint<'_> {
    pub fn material(&mut self, pattern: Pattern, alpha: f32) -> MeshMaterial3d<Surface> {
        let (steps, sky) = ((alpha * ALPHA_STEPS).ceil(), self.palette.sky);
        let make = || {
            let variant = Variant {
                pattern,
                is_detailed: *self.quality == Quality::High,
                has_stars: false,
            };
            let mut surface = Surface {
                alpha: steps / ALPHA_STEPS,
                variant,
                ..default()
            };
            surface.set_sky(sky);
            self.assets.add(surface)
        };
        MeshMaterial3d(
            self.palette
                .materials
                .entry((pattern, steps as u8))
                .or_insert_with(make)
                .clone(),
        )
    }
}

/// A colour in 20 bits, and in 4 each the power of two of the pattern's cells along an axis of this size.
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

#[derive(Component)]
struct Sky;

fn spawn(mut commands: Commands, mut paint: Paint, mut meshes: ResMut<Assets<Mesh>>) {
    commands.spawn((
        DirectionalLight {
            shadow_maps_enabled: *paint.quality == Quality::High,
            shadow_depth_bias: 0.04,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 3,
            first_cascade_far_bound: 18.0,
            maximum_distance: 120.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-0.75, 1.0, 0.42).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Sky,
        Mesh3d(meshes.add(Cuboid::from_length(4000.0))),
        paint.material(Pattern::Sky, 1.0),
        NotShadowCaster,
    ));
}

fn tint(mut paint: Paint, status: Res<ModStatus>) {
    if paint.palette.sky != status.sky {
        paint.palette.sky = status.sky;
        paint
            .assets
            .iter_mut()
            .for_each(|(_, surface)| surface.set_sky(status.sky));
    }
}

fn carry_sky(
    mut sky: Single<&mut Transform, With<Sky>>,
    camera: Single<&Transform, (With<Camera3d>, Without<Sky>)>,
) {
    sky.translation = camera.translation;
}
