// The sky: one triangle that covers the view, behind everything.

#import teacup::light::{fog_density, haze, is_orthographic, sky_direction, to_sun}
#import bevy_pbr::mesh_view_bindings::lights

// Constants and not uniforms, since a software renderer runs both sides of every branch.
const CLOUDS = #{CLOUDS};
const STARS = #{STARS};
const IMAGE = #{IMAGE};
const PI = 3.14159265;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var image: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var image_sampler: sampler;

// The middle of the image lies toward -Z. It repeats, so the poles stay half a pixel from its edges.
fn panorama(direction: vec3<f32>) -> vec3<f32> {
    let edge = 0.5 / f32(textureDimensions(image).y);
    let across = atan2(direction.x, -direction.z) / (2.0 * PI) + 0.5;
    let down = clamp(acos(clamp(direction.y, -1.0, 1.0)) / PI, edge, 1.0 - edge);
    return textureSampleLevel(image, image_sampler, vec2(across, down), 0.0).rgb;
}

fn hash(p: vec3<f32>) -> f32 {
    var q = fract(p * 0.1031);
    q += dot(q, q.zyx + 31.32);
    return fract((q.x + q.y) * q.z);
}

fn noise(p: vec2<f32>) -> f32 {
    let cell = vec3(floor(p), 0.0);
    let f = smoothstep(vec2(0.0), vec2(1.0), fract(p));
    let near = mix(hash(cell), hash(cell + vec3(1.0, 0.0, 0.0)), f.x);
    let far = mix(hash(cell + vec3(0.0, 1.0, 0.0)), hash(cell + vec3(1.0, 1.0, 0.0)), f.x);
    return mix(near, far, f.y);
}

fn stars(direction: vec3<f32>) -> vec3<f32> {
    let cell = floor(direction * 70.0);
    let star = cell + 0.25 + 0.5 * vec3(hash(cell + 7.0), hash(cell + 19.0), hash(cell + 43.0));
    let glow = 1.0 - smoothstep(0.03, 0.16, length(normalize(star) - direction) * 70.0);
    return glow * step(0.93, hash(cell)) * vec3(1.0, 0.93, 0.85);
}

// One layer of cloud overhead, and a sea of it below.
fn cloud_cover(direction: vec3<f32>) -> f32 {
    let p = direction.xz / (abs(direction.y) + 0.22) * 2.2 + select(0.0, 37.0, direction.y < 0.0);
    let cloud = noise(p) * 0.6 + noise(p * 2.3) * 0.27 + noise(p * 5.1) * 0.13;
    return smoothstep(0.54, 0.74, cloud) * smoothstep(0.02, 0.2, abs(direction.y));
}

@vertex
fn vertex(@location(0) position: vec3<f32>) -> @builtin(position) vec4<f32> {
    // Depth is reversed, so zero is the farthest.
    return vec4(position.xy, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let direction = sky_direction(pixel.xy);
    var color = haze(direction);
    // Thick fog hides what is in the sky, or things that have faded away would show against it.
    let clearness = 1.0 - smoothstep(1.0 / 600.0, 1.0 / 200.0, fog_density());
    if IMAGE {
        color = mix(color, panorama(direction), clearness);
    } else if STARS {
        color += stars(direction) * clearness;
    } else if CLOUDS {
        let white = vec3(0.97, 0.95, 0.94) * lights.ambient_color.rgb;
        color = mix(color, white, cloud_cover(direction) * 0.7 * clearness);
    }
    return vec4(color, 1.0);
}
