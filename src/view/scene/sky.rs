//! The sky, the sun with its shadows, and the fog.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::{
    CascadeShadowConfig, CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster,
};
use bevy::mesh::{MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::MAX_CASCADES_PER_LIGHT;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderDefVal, ShaderRef};

use super::lens::Viewpoint;
use super::library::Textures;
use super::shaders;
use crate::view::frame::FrameSet;
use crate::view::quality::Quality;
use crate::view::status::ModStatus;
use teacup_mods::image::Texture;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::looks::Sun;

const DAY: Srgba = Srgba::rgb(0.30, 0.60, 0.95);
const NIGHT: Srgba = Srgba::rgb(0.04, 0.05, 0.14);
const DAY_HAZE: Srgba = Srgba::rgb(0.96, 0.95, 0.93);
const NIGHT_HAZE: Srgba = Srgba::rgb(0.62, 0.42, 0.66);
/// A sky darker than this has stars.
const STARRY_LUMINANCE: f32 = 0.1;
/// The share of the sky's light that is left with no sun, so that an unlit level can still be played.
const DARKEST_SHADE: f32 = 0.15;
/// How far past white a glow may go, where there is a bloom to spread it.
const GLOW_HEADROOM: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<Sky>::default())
        .add_systems(Startup, spawn)
        .init_resource::<Panorama>()
        .add_systems(
            Update,
            ((follow_image, paint).chain(), shine, fit_shadows).in_set(FrameSet::Draw),
        );
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default, PartialEq)]
#[bind_group_data(Variant)]
struct Sky {
    #[texture(0)]
    #[sampler(1)]
    image: Option<Handle<Image>>,
    variant: Variant,
}

/// What the shader is compiled for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Variant {
    has_clouds: bool,
    has_stars: bool,
    has_image: bool,
}

impl From<&Sky> for Variant {
    fn from(sky: &Sky) -> Self {
        sky.variant
    }
}

impl Material for Sky {
    fn vertex_shader() -> ShaderRef {
        shaders::SKY.into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::SKY.into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let sky = key.bind_group_data;
        let choices = [
            ShaderDefVal::Bool("CLOUDS".into(), sky.has_clouds),
            ShaderDefVal::Bool("STARS".into(), sky.has_stars),
            ShaderDefVal::Bool("IMAGE".into(), sky.has_image),
        ];
        shaders::define(descriptor, &choices);
        Ok(())
    }
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut skies: ResMut<Assets<Sky>>) {
    commands.spawn(DirectionalLight {
        shadow_maps_enabled: true,
        shadow_depth_bias: 0.04,
        ..default()
    });
    let corners = vec![[-1.0, -1.0, 0.0], [3.0, -1.0, 0.0], [-1.0, 3.0, 0.0_f32]];
    let whole_view = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners);
    commands.spawn((
        Mesh3d(meshes.add(whole_view)),
        MeshMaterial3d(skies.add(Sky::default())),
        NoFrustumCulling,
        NotShadowCaster,
    ));
}

/// A level that dims the sun and declares no sky gets dusk, and then night.
fn zenith(declared: Option<Srgba>, sun: &Sun) -> Srgba {
    declared.unwrap_or(NIGHT.mix(&DAY, (sun.intensity * 1.25).min(1.0)))
}

fn horizon(zenith: Srgba) -> Srgba {
    if zenith.luminance() < STARRY_LUMINANCE {
        zenith.mix(&NIGHT_HAZE, 0.25)
    } else {
        zenith.mix(&DAY_HAZE, (zenith.luminance() * 2.4).min(0.72))
    }
}

/// A sky that is an image, with its mean colours overhead and at the horizon. Far things fade into those.
#[derive(Resource, Default)]
struct Panorama(Option<(Handle<Image>, [Srgba; 2])>);

fn follow_image(
    mut panorama: ResMut<Panorama>,
    playthrough: NonSend<Playthrough>,
    status: Res<ModStatus>,
    textures: Res<Textures>,
) {
    let file = status.sky_image.as_ref();
    let handle = file.and_then(|file| textures.get(file));
    if handle.as_ref() == panorama.0.as_ref().map(|(shown, _)| shown) {
        return;
    }
    let mut all = playthrough.scripts().all_media::<Texture>().into_iter();
    let texture = file.and_then(|file| all.find(|(name, _)| *name == file.name));
    panorama.0 = handle.zip(texture.and_then(|(_, texture)| mean_colors(&texture)));
}

fn mean_colors(texture: &Texture) -> Option<[Srgba; 2]> {
    const BANDS: u32 = 9;
    let pixels = teacup_mods::image::decode(&texture.image.bytes).ok()?;
    let bands = pixels.thumbnail_exact(1, BANDS).into_rgb8();
    Some(
        [BANDS / 4, BANDS / 2]
            .map(|band| Srgba::from_u8_array_no_alpha(bands.get_pixel(0, band).0)),
    )
}

/// Fills Bevy's fog uniform with what light.wgsl reads from it.
fn paint(
    mut fog: Single<&mut DistanceFog>,
    mut material: Single<&mut MeshMaterial3d<Sky>>,
    mut skies: ResMut<Assets<Sky>>,
    playthrough: NonSend<Playthrough>,
    (status, panorama): (Res<ModStatus>, Res<Panorama>),
    viewpoint: Res<Viewpoint>,
    quality: Res<Quality>,
) {
    let presentation = &playthrough.game().level.presentation;
    let zenith = zenith(status.sky, &presentation.sun);
    let (image, colors) = panorama.0.clone().unzip();
    let [zenith, horizon] = colors.unwrap_or([zenith, horizon(zenith)]);
    let is_high = *quality == Quality::High;
    let density = presentation.fog.map_or(0.0, f32::recip);
    let headroom = if is_high { GLOW_HEADROOM } else { 0.0 };
    fog.color = horizon.into();
    fog.directional_light_color = zenith.into();
    fog.falloff = FogFalloff::Atmospheric {
        extinction: viewpoint.target.as_vec3(),
        inscattering: Vec3::new(density, headroom, 0.0),
    };
    let variant = Variant {
        has_image: image.is_some(),
        has_clouds: is_high,
        has_stars: zenith.luminance() < STARRY_LUMINANCE,
    };
    let sky = Sky { image, variant };
    if skies.get(&material.0) != Some(&sky) {
        material.0 = skies.add(sky);
    }
}

fn shine(
    light: Single<(&mut DirectionalLight, &mut Transform)>,
    mut shade: ResMut<GlobalAmbientLight>,
    playthrough: NonSend<Playthrough>,
    mut shown: Local<Option<Sun>>,
) {
    let sun = playthrough.game().level.presentation.sun;
    if shown.replace(sun) == Some(sun) {
        return;
    }
    let (mut light, mut transform) = light.into_inner();
    light.color = sun.color.into();
    light.illuminance = sun.intensity;
    *transform = Transform::default().looking_to(sun.direction, Vec3::Y);
    shade.color = Srgba::WHITE.mix(&sun.color, 0.25).into();
    shade.brightness = DARKEST_SHADE.lerp(1.0, sun.intensity.min(1.0));
}

fn fit_shadows(
    mut cascades: Single<&mut CascadeShadowConfig>,
    mut map: ResMut<DirectionalLightShadowMap>,
    viewpoint: Res<Viewpoint>,
    quality: Res<Quality>,
) {
    let shadows = viewpoint.shadows;
    let is_orthographic = viewpoint.height.is_some();
    let (num_cascades, size) = match (*quality, is_orthographic) {
        (Quality::High, false) => (3, 2048),
        (Quality::High, true) => (2, 4096),
        (Quality::Low, false) => (1, 1024),
        (Quality::Low, true) => (1, 2048),
    };
    let wanted = CascadeShadowConfigBuilder {
        // WebGL2 has room for only one.
        num_cascades: MAX_CASCADES_PER_LIGHT.min(num_cascades),
        minimum_distance: shadows.start,
        first_cascade_far_bound: shadows.sharp_until,
        maximum_distance: shadows.end,
        ..default()
    }
    .build();
    if cascades.bounds != wanted.bounds {
        **cascades = wanted;
    }
    if map.size != size {
        map.size = size;
    }
}
