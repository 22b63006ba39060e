//! The shaders, which are built into the program.

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::render::render_resource::RenderPipelineDescriptor;
use bevy::shader::ShaderDefVal;

const LIGHT: Handle<Shader> = uuid_handle!("0b5e8c14-62f7-4d39-a1c8-93d7e25f4a60");
pub(super) const MODEL: Handle<Shader> = uuid_handle!("c47a90d3-1e58-4f62-b7a4-2d80f6c1e935");
pub(super) const PARTICLES: Handle<Shader> = uuid_handle!("e8a61d07-43b2-4c95-8d1e-6f72b0a9c354");
pub(super) const SKY: Handle<Shader> = uuid_handle!("5d23e7b9-a804-47c1-9e6f-b14c3a8d7f02");
pub(super) const SURFACE: Handle<Shader> = uuid_handle!("7c1f3a52-9d0e-4b6a-8f27-5e41c0d9a3b8");

pub(super) fn plugin(app: &mut App) {
    macro_rules! shader {
        ($name:literal) => {
            Shader::from_wgsl(
                include_str!(concat!("../../../assets/shaders/", $name)),
                $name,
            )
        };
    }
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, shader) in [
        (LIGHT, shader!("light.wgsl")),
        (MODEL, shader!("model.wgsl")),
        (PARTICLES, shader!("particles.wgsl")),
        (SKY, shader!("sky.wgsl")),
        (SURFACE, shader!("surface.wgsl")),
    ] {
        shaders
            .insert(&handle, shader)
            .expect("a fixed id is always free to fill");
    }
}

/// Gives both stages of a pipeline these values for their `#if` lines.
pub(super) fn define(descriptor: &mut RenderPipelineDescriptor, values: &[ShaderDefVal]) {
    descriptor.vertex.shader_defs.extend_from_slice(values);
    if let Some(fragment) = &mut descriptor.fragment {
        fragment.shader_defs.extend_from_slice(values);
    }
}
