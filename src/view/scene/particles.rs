//! Drawing particles, with one mesh for each image.
//!
//! A mesh is a fixed heap of squares. Each frame sends only a data texture, from which the vertex shader
//! puts them in place. That needs no compute shader, and is far cheaper than making a mesh anew.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Extent3d, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    TextureDimension, TextureFormat,
};
use bevy::shader::{ShaderDefVal, ShaderRef};
use teacup_sim::simulation::Playthrough;
use teacup_sim::visuals::{Bursts, MOST_PARTICLES};

use super::blend::FrameTime;
use super::lens::Viewpoint;
use super::library::Textures;
use super::shaders;
use crate::view::frame::FrameSet;

/// Particles in a row of the data texture. Each takes two pixels: its place and size, and its colour.
const ROW: usize = 256;
const PARTICLE_BYTES: usize = 2 * size_of::<Vec4>();
/// Particles with further images are drawn as dots.
const MOST_IMAGES: usize = 16;
/// A batch is kept this many frames after its last particle, since more often follow.
const FRAMES_KEPT: u32 = 120;
/// The brightest particle of a burst is this share of the way to white.
const MOST_PALING: f32 = 0.3;
const BRIGHTEST_GLOW: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<ParticleMaterial>::default())
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(IsTextured)]
struct ParticleMaterial {
    #[texture(0, filterable = false)]
    particles: Handle<Image>,
    #[texture(1)]
    #[sampler(2)]
    image: Option<Handle<Image>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct IsTextured(bool);

impl From<&ParticleMaterial> for IsTextured {
    fn from(material: &ParticleMaterial) -> Self {
        Self(material.image.is_some())
    }
}

impl Material for ParticleMaterial {
    fn vertex_shader() -> ShaderRef {
        shaders::PARTICLES.into()
    }

    fn fragment_shader() -> ShaderRef {
        shaders::PARTICLES.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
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
        let is_textured = ShaderDefVal::Bool("TEXTURED".into(), key.bind_group_data.0);
        shaders::define(descriptor, &[is_textured]);
        Ok(())
    }
}

/// The particles that share an image.
struct Batch {
    entity: Entity,
    data: Handle<Image>,
    /// How many particles it has room for.
    room: usize,
    idle_frames: u32,
}

type ByImage<T> = HashMap<Option<Handle<Image>>, T>;

#[derive(SystemParam)]
struct BatchTools<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<ParticleMaterial>>,
}

fn draw(
    mut tools: BatchTools,
    mut batches: Local<ByImage<Batch>>,
    playthrough: NonSend<Playthrough>,
    moment: Res<FrameTime>,
    viewpoint: Res<Viewpoint>,
    textures: Res<Textures>,
) {
    let mut wanted = encode(&playthrough.game().visuals.bursts, moment.time, &textures);
    batches.retain(|image, batch| {
        let needed = wanted
            .get(image)
            .map_or(0, |bytes| bytes.len() / PARTICLE_BYTES);
        batch.idle_frames = if needed == 0 {
            batch.idle_frames + 1
        } else {
            0
        };
        let stays = needed <= batch.room && batch.idle_frames <= FRAMES_KEPT;
        if !stays {
            tools.commands.entity(batch.entity).despawn();
        }
        stays
    });
    for (image, bytes) in &wanted {
        let spawn = || tools.spawn(image.clone(), bytes.len() / PARTICLE_BYTES);
        batches.entry(image.clone()).or_insert_with(spawn);
    }
    for (image, batch) in batches.iter().filter(|(_, batch)| batch.idle_frames <= 1) {
        let mut bytes = wanted.remove(image).unwrap_or_default();
        bytes.resize(batch.room * PARTICLE_BYTES, 0);
        if let Some(mut data) = tools.images.get_mut(&batch.data) {
            data.data = Some(bytes);
        }
        // What is translucent is drawn from far to near, so this puts particles over all of that.
        let at_the_eye = Transform::from_translation(viewpoint.eye.as_vec3());
        tools.commands.entity(batch.entity).insert(at_the_eye);
    }
}

/// The data of the particles that are in the air. Those whose image is still loading are left out.
fn encode(bursts: &Bursts, time: f64, textures: &Textures) -> ByImage<Vec<u8>> {
    let mut by_image = ByImage::<Vec<u8>>::new();
    for (style, particles) in bursts.at(time) {
        let image = match style.image.as_ref().map(|file| textures.get(file)) {
            Some(None) => continue,
            image => image.flatten(),
        };
        let has_room = by_image.len() <= MOST_IMAGES || by_image.contains_key(&image);
        let bytes = by_image.entry(image.filter(|_| has_room)).or_default();
        let color = LinearRgba::from(style.color).to_vec3();
        let brightness = 1.0 + style.glow.min(BRIGHTEST_GLOW);
        let pale = Vec3::splat(color.max_element());
        for particle in particles {
            let color = color.lerp(pale, particle.variety * MOST_PALING) * brightness;
            let opacity = particle.opacity * style.color.alpha;
            let pixels = [
                particle.position.extend(particle.size),
                color.extend(opacity),
            ];
            let numbers = pixels.map(|pixel| pixel.to_array().map(f32::to_le_bytes));
            bytes.extend_from_slice(numbers.as_flattened().as_flattened());
        }
    }
    by_image
}

impl BatchTools<'_, '_> {
    /// Room goes up fourfold, so that a growing cloud seldom needs a new mesh.
    fn spawn(&mut self, image: Option<Handle<Image>>, count: usize) -> Batch {
        let rows = [1, 4, 16].into_iter().find(|rows| rows * ROW >= count);
        let rows = rows.unwrap_or((MOST_PARTICLES as usize).div_ceil(ROW));
        let size = Extent3d {
            width: 2 * ROW as u32,
            height: rows as u32,
            depth_or_array_layers: 1,
        };
        let (format, usage) = (TextureFormat::Rgba32Float, RenderAssetUsages::default());
        let data = self
            .images
            .add(Image::new_uninit(size, TextureDimension::D2, format, usage));
        let particles = data.clone();
        let material = MeshMaterial3d(self.materials.add(ParticleMaterial { particles, image }));
        let mesh = Mesh3d(self.meshes.add(squares(rows * ROW)));
        Batch {
            entity: self
                .commands
                .spawn((mesh, material, NoFrustumCulling, NotShadowCaster))
                .id(),
            data,
            room: rows * ROW,
            idle_frames: 0,
        }
    }
}

fn squares(count: usize) -> Mesh {
    const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let numbers = 0..count as u32;
    let vertices = numbers
        .clone()
        .flat_map(|number| CORNERS.map(|[x, y]| [x, y, number as f32]));
    let indices = numbers.flat_map(|number| [0, 1, 2, 0, 2, 3].map(|corner| 4 * number + corner));
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vertices.collect::<Vec<_>>())
    .with_inserted_indices(Indices::U32(indices.collect()))
}
