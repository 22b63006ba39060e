// Every surface in the game, and the sky. One material draws all things of a shape: each one's colour
// and the size of its pattern come packed in its mesh tag, so they are drawn in one batch.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::{get_tag, get_world_from_local},
    mesh_view_bindings::{lights, view},
    shadows::fetch_directional_shadow,
}

struct Surface {
    zenith: vec4<f32>,
    horizon: vec4<f32>,
    alpha: f32,
}
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> surface: Surface;

// Constants and not uniforms, since a software renderer runs both sides of every branch.
const PATTERN = #{PATTERN}u;
const DETAILED = #{DETAILED};
const NIGHT = #{NIGHT};

// These match `Pattern` in look.rs.
const BOX = 0u;
const CYLINDER = 1u;
const SPHERE = 2u;
const WEDGE = 3u;
const MESH = 4u;
const PLAIN = 5u;
const GLOW = 6u;
const SKY = 7u;
const TAU = 6.2831853;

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

fn haze(direction: vec3<f32>) -> vec3<f32> {
    let above = 1.0 - exp(-4.5 * max(direction.y, 0.0));
    let below = 0.75 * (1.0 - exp(-3.0 * max(-direction.y, 0.0)));
    return mix(surface.horizon.rgb, surface.zenith.rgb, above + below);
}

fn sky(direction: vec3<f32>) -> vec3<f32> {
    var color = haze(direction);
    if NIGHT {
        let cell = floor(direction * 70.0);
        let star = cell + 0.25 + 0.5 * vec3(hash(cell + 7.0), hash(cell + 19.0), hash(cell + 43.0));
        let glow = 1.0 - smoothstep(0.03, 0.16, length(normalize(star) - direction) * 70.0);
        return color + glow * step(0.93, hash(cell)) * vec3(1.0, 0.93, 0.85);
    }
    if !DETAILED {
        return color;
    }
    // One layer of cloud overhead, and a sea of it below.
    let p = direction.xz / (abs(direction.y) + 0.22) * 2.2 + select(0.0, 37.0, direction.y < 0.0);
    let cloud = noise(p) * 0.6 + noise(p * 2.3) * 0.27 + noise(p * 5.1) * 0.13;
    let cover = smoothstep(0.52, 0.72, cloud) * smoothstep(0.02, 0.2, abs(direction.y));
    return mix(color, vec3(1.0, 0.97, 0.96), cover * 0.75);
}

// A square wave of -1 and 1, averaged over a pixel so that it fades and never shimmers.
fn stripes(x: vec3<f32>, pixel: vec3<f32>) -> vec3<f32> {
    let w = pixel + 1e-3;
    return 2.0 * (abs(fract((x - 0.5 * w) * 0.5) - 0.5) - abs(fract((x + 0.5 * w) * 0.5) - 0.5)) / w;
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let offset = in.world_position.xyz - view.world_position;
    let distance = length(offset);
    let direction = offset / distance;
    if PATTERN == SKY {
        return vec4(sky(direction), 1.0);
    }

    let tag = get_tag(in.instance_index);
    let srgb = vec3(f32(tag & 127u) / 127.0, f32((tag >> 7u) & 127u) / 127.0, f32((tag >> 14u) & 63u) / 63.0);
    var albedo = pow(srgb, vec3(2.2));
    if PATTERN == GLOW {
        return vec4(albedo, surface.alpha);
    }
    let normal = normalize(in.world_normal) * select(-1.0, 1.0, is_front);

    // The pattern is laid out in the shape's own space, so it moves and stretches with it.
    let model = get_world_from_local(in.instance_index);
    let extent = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
    let axes = mat3x3(model[0].xyz / extent.x, model[1].xyz / extent.y, model[2].xyz / extent.z);
    let local = (in.world_position.xyz - model[3].xyz) * axes / extent;
    let facing = abs(normal * axes);
    let cells = exp2(vec3(f32((tag >> 20u) & 15u), f32((tag >> 24u) & 15u), f32(tag >> 28u)));
    let inset = (0.5 - abs(local)) * extent;
    // Taken from the world position, since some drivers do not load the model in the lanes beside an edge.
    let pixel = (abs(dpdx(in.world_position.xyz) * axes) + abs(dpdy(in.world_position.xyz) * axes)) / extent;

    var coordinate = (local + 0.5) * cells;
    var width = pixel * cells;
    var across = step(facing, vec3(0.75));
    var edge = 1e6;
    if PATTERN == BOX {
        let insets = mix(vec3(1e6), inset, across);
        edge = min(insets.x, min(insets.y, insets.z));
    } else if PATTERN == CYLINDER || PATTERN == SPHERE {
        let radius = length(local.xz);
        let sectors = clamp(cells.x * 4.0, 8.0, 32.0) / TAU;
        let latitude = asin(clamp(local.y * 2.0, -1.0, 1.0));
        coordinate = vec3(atan2(local.z, local.x), latitude, 0.5) * vec3(sectors, sectors, 1.0);
        width = vec3(length(pixel.xz) / max(radius, 1e-4), pixel.y / max(radius, 1e-4), 0.0) * sectors;
        across = vec3(1.0, f32(PATTERN == SPHERE), 0.0);
        if PATTERN == CYLINDER {
            edge = select(inset.y, (0.5 - radius) * min(extent.x, extent.z), facing.y > 0.75);
        }
    } else if PATTERN == WEDGE {
        across.y = 0.0;
        across.z = f32(facing.z < 0.999);
    } else if PATTERN == MESH {
        // Off the grid that modellers snap to, where a face would flicker between two cells.
        coordinate = local * cells / 128.0 + 0.371;
        width = pixel * cells / 128.0;
        across = vec3(1.0);
    } else {
        across = vec3(0.0);
    }
    let wave = mix(vec3(1.0), stripes(coordinate, width), across);
    albedo *= 0.955 + 0.045 * wave.x * wave.y * wave.z;
    let blur = distance * 0.0016;
    albedo = mix(albedo, vec3(1.0), 0.3 * (1.0 - smoothstep(0.05 - blur, 0.05 + blur, edge)));

    let sun = lights.directional_lights[0].direction_to_light;
    var sunlight = smoothstep(0.0, 0.85, dot(normal, sun));
    if DETAILED && sunlight > 0.0 {
        let view_z = (view.view_from_world * in.world_position).z;
        sunlight *= fetch_directional_shadow(0u, in.world_position, normal, view_z, in.position.xy);
    }
    // Shade is lilac and never dark, since people walk on the undersides of things.
    let ambient = mix(vec3(0.60, 0.50, 0.60), vec3(0.58, 0.60, 0.76), normal.y * 0.5 + 0.5);
    let fill = (0.08 + 0.2 * max(-dot(normal, sun), 0.0)) * max(-dot(normal, direction), 0.0) + 0.04 * normal.x;
    let color = albedo * (ambient + fill + sunlight * vec3(0.43, 0.38, 0.20));
    let fog = 1.0 - exp(-pow(distance / 230.0, 1.9));
    return vec4(mix(color, haze(direction), fog * 0.96), surface.alpha);
}
