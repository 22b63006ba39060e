// Particles: squares that face the eye. particles.rs sends each as two pixels of a data texture.

#import bevy_pbr::mesh_view_bindings::{fog, view}
#import teacup::light::fog_density

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var particles: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var image: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var image_sampler: sampler;

const TEXTURED = #{TEXTURED};

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) corner: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) position: vec3<f32>,
}

// A vertex has its corner in x and y, and its particle's number in z.
@vertex
fn vertex(@location(0) given: vec3<f32>) -> Varyings {
    let width = textureDimensions(particles).x;
    let first = 2u * u32(given.z);
    let pixel = vec2(first % width, first / width);
    let place = textureLoad(particles, pixel, 0);
    let color = textureLoad(particles, pixel + vec2(1u, 0u), 0);

    let aside = view.world_from_view * vec4(given.xy * place.w / 2.0, 0.0, 0.0);
    var out: Varyings;
    out.clip = view.clip_from_world * vec4(place.xyz + aside.xyz, 1.0);
    out.corner = given.xy;
    out.color = color;
    out.position = place.xyz;
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let camera_target = fog.be;
    let clearness = 1.0 - smoothstep(0.1, 1.0, distance(in.position, camera_target) * fog_density());
    let color = vec4(in.color.rgb, in.color.a * clearness);
    if TEXTURED {
        return color * textureSample(image, image_sampler, in.corner * vec2(0.5, -0.5) + 0.5);
    }
    return vec4(color.rgb, color.a * (1.0 - smoothstep(0.6, 1.0, length(in.corner))));
}
