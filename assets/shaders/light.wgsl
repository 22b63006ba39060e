// The light that shapes and models share: the sun, the sky, lamps, glow and fog.
//
// sky.rs sends the sky's colours and the fog in Bevy's fog uniform, which every material can read.
// Bevy's own fog is not used, since it is one flat colour and is measured from the eye.

#define_import_path teacup::light

#import bevy_pbr::{
    clustered_forward::{get_clusterable_object_id, unpack_clusterable_object_index_ranges, view_fragment_cluster_index},
    mesh_view_bindings::{clustered_lights, fog, lights, view},
    shadows::fetch_directional_shadow,
}

// With the light from the sky, level ground under the usual sun shows its own colour.
const SUN_STRENGTH = 0.88;
const LAMP_STRENGTH = 2.6;
// Deepens shade and pale colours a little, as film does.
const CONTRAST = 1.18;
// Brighter light than this is eased toward white's brightness, and keeps its hue.
const KNEE = 0.8;

// A point that is being drawn.
struct Spot {
    pixel: vec2<f32>,
    position: vec4<f32>,
    // Of the triangle, for shadows.
    face_normal: vec3<f32>,
    normal: vec3<f32>,
}

struct Light {
    diffuse: vec3<f32>,
    // What reaches it from the sun, before its angle is counted.
    sun: vec3<f32>,
}

fn from_srgb(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

fn is_orthographic() -> bool {
    return view.clip_from_view[3].w == 1.0;
}

fn to_eye(position: vec3<f32>) -> vec3<f32> {
    return normalize(select(view.world_position - position, view.world_from_view[2].xyz, is_orthographic()));
}

fn to_sun() -> vec3<f32> {
    return lights.directional_lights[0].direction_to_light;
}

// The way into the sky behind a pixel. All the rays of an orthographic view are parallel, and would
// show one flat colour, so it gets a backdrop that runs from the horizon upward.
fn sky_direction(pixel: vec2<f32>) -> vec3<f32> {
    let share = (pixel - view.viewport.xy) / view.viewport.zw;
    let screen = vec2(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0);
    if is_orthographic() {
        return normalize(vec3(screen.x * 0.4 * view.viewport.z / view.viewport.w, 0.34 + screen.y * 0.3, -1.0));
    }
    let ray = vec3(screen.x / view.clip_from_view[0].x, screen.y / view.clip_from_view[1].y, -1.0);
    return normalize((view.world_from_view * vec4(ray, 0.0)).xyz);
}

// The sky's colour, without clouds or stars.
fn haze(direction: vec3<f32>) -> vec3<f32> {
    let horizon = fog.base_color.rgb;
    let zenith = fog.directional_light_color.rgb;
    let above = 1.0 - exp(-5.0 * max(direction.y, 0.0));
    let below = 0.9 * (1.0 - exp(-4.0 * max(-direction.y, 0.0)));
    return mix(horizon, zenith, above + below);
}

// One over the distance at which things have faded away, or zero with no fog.
fn fog_density() -> f32 {
    return fog.bi.x;
}

fn with_fog(color: vec3<f32>, spot: Spot) -> vec3<f32> {
    let camera_target = fog.be;
    let share = saturate(distance(spot.position.xyz, camera_target) * fog_density());
    return mix(color, haze(sky_direction(spot.pixel)), smoothstep(0.1, 1.0, share));
}

// Shade is cool from above and warm from below. It is never black, since people walk on the
// undersides of things, and a little comes from the eye so that shaded sides differ.
fn ambient(normal: vec3<f32>, to_eye: vec3<f32>) -> vec3<f32> {
    let around = mix(vec3(0.25, 0.21, 0.24), vec3(0.30, 0.34, 0.46), normal.y * 0.5 + 0.5);
    let fill = 0.09 * saturate(dot(normal, to_eye)) + 0.025 * normal.x;
    return (around + fill) * lights.ambient_color.rgb;
}

// A lamp fades to nothing at its range, and does not burn out what is next to it as a true one would.
fn lamplight(spot: Spot, view_z: f32) -> vec3<f32> {
    let cluster = view_fragment_cluster_index(spot.pixel, view_z, is_orthographic());
    let ranges = unpack_clusterable_object_index_ranges(cluster);
    var sum = vec3(0.0);
    for (var i = ranges.first_point_light_index_offset; i < ranges.first_spot_light_index_offset; i++) {
        let lamp = &clustered_lights.data[get_clusterable_object_id(i)];
        let offset = (*lamp).position_radius.xyz - spot.position.xyz;
        let squared = max(dot(offset, offset), 1e-6);
        let share = saturate(squared * (*lamp).color_inverse_square_range.w);
        let falloff = (1.0 - share) * (1.0 - share) / (1.0 + 10.0 * share);
        let facing = saturate(dot(spot.normal, offset) * inverseSqrt(squared) * 0.8 + 0.2);
        sum += (*lamp).color_inverse_square_range.rgb * falloff * facing;
    }
    return sum * LAMP_STRENGTH;
}

fn light_at(spot: Spot, occlusion: vec3<f32>) -> Light {
    let view_z = (view.view_from_world * spot.position).z;
    let facing = saturate(dot(spot.normal, to_sun()));
    var sun = lights.directional_lights[0].color.rgb * SUN_STRENGTH;
    if facing > 0.0 {
        sun *= fetch_directional_shadow(0u, spot.position, spot.face_normal, view_z, spot.pixel);
    }
    let around = ambient(spot.normal, to_eye(spot.position.xyz)) * occlusion;
    return Light(around + sun * facing + lamplight(spot, view_z), sun);
}

fn brightness(color: vec3<f32>) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Brings lit colour into the screen's range, adds what shines by itself, and then the fog.
fn finish(lit: vec3<f32>, shine: vec3<f32>, spot: Spot) -> vec3<f32> {
    // A glow is dimmer toward its outline, so that a glowing thing still has a shape.
    let sum = pow(max(lit, vec3(1e-6)), vec3(CONTRAST)) + shine * (0.6 + 0.4 * abs(dot(spot.normal, to_eye(spot.position.xyz))));
    let peak = max(brightness(sum), KNEE);
    let eased = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    // Only a glow goes past white, as far as the picture has room for, and the bloom spreads that.
    let headroom = fog.bi.y;
    let excess = headroom * (1.0 - exp(-0.35 * brightness(shine)));
    // The screen clips each channel, so the weaker ones get little of it, or orange would turn yellow.
    let hue = sum / peak;
    return with_fog(hue * (eased + excess * hue * hue), spot);
}
