// Shapes. One material draws all things of a shape: each one's colour and the size of its chequer
// come packed in its mesh tag, so they are drawn in one batch.

#import bevy_pbr::{
    forward_io::Vertex,
    mesh_functions::{get_tag, get_world_from_local, mesh_normal_local_to_world},
    view_transformations::position_world_to_clip,
}
#import teacup::light::{Spot, finish, from_srgb, light_at}

struct Surface {
    alpha: f32,
    glow: f32,
    tint: vec4<f32>,
}
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> surface: Surface;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var image: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var image_sampler: sampler;

// Constants and not uniforms, since a software renderer runs both sides of every branch.
const PATTERN = #{PATTERN}u;
const TEXTURED = #{TEXTURED};

// These match `Pattern` in surface.rs.
const BOX = 0u;
const CYLINDER = 1u;
const SPHERE = 2u;
const WEDGE = 3u;
const MESH = 4u;
const PLAIN = 5u;
const PLAIN_MESH = 6u;
const UNLIT = 7u;
const TAU = 6.2831853;
// A normal this close to an axis belongs to a face across that axis.
const FACING = 0.75;

// A point in its shape's own space, where patterns are laid out so that they move with the shape.
struct Place {
    // From -0.5 to 0.5 across a primitive.
    local: vec3<f32>,
    normal: vec3<f32>,
    // Metres to one unit of `local`.
    extent: vec3<f32>,
    // How many metres the next pixel is away, across and down the screen.
    across: vec3<f32>,
    down: vec3<f32>,
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) world_normal: vec3<f32>,
    @location(2) local: vec3<f32>,
    @location(3) local_normal: vec3<f32>,
    @location(4) @interpolate(flat) extent: vec3<f32>,
    @location(5) @interpolate(flat) cells: vec3<f32>,
    @location(6) albedo: vec3<f32>,
}

// All that belongs to the instance is read here. Some drivers skip such reads in the pixels beside a
// triangle's edge, which would spoil the derivatives there.
@vertex
fn vertex(in: Vertex) -> Varyings {
    let model = get_world_from_local(in.instance_index);
    let tag = get_tag(in.instance_index);
    var out: Varyings;
    out.world_position = model * vec4(in.position, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    out.world_normal = mesh_normal_local_to_world(in.normal, in.instance_index);
    out.local = in.position;
    out.extent = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
    out.local_normal = normalize(in.normal / out.extent);
    out.cells = exp2(vec3(f32((tag >> 20u) & 15u), f32((tag >> 24u) & 15u), f32(tag >> 28u)));
    out.albedo = from_srgb(vec3(f32(tag & 127u) / 127.0, f32((tag >> 7u) & 127u) / 127.0, f32((tag >> 14u) & 63u) / 63.0));
#ifdef VERTEX_COLORS
    // A figure's own colours cover its tag's, wherever their alpha is one.
    out.albedo = mix(out.albedo, in.color.rgb, in.color.a) * surface.tint.rgb;
#endif
    return out;
}

fn place_of(in: Varyings, side: f32) -> Place {
    let metres = in.local * in.extent;
    return Place(in.local, normalize(in.local_normal) * side, in.extent, dpdx(metres), dpdy(metres));
}

// A square wave of -1 and 1, averaged over a pixel so that it fades and never shimmers.
fn stripes(x: vec3<f32>, pixel: vec3<f32>) -> vec3<f32> {
    let w = pixel + 1e-3;
    return 2.0 * (abs(fract((x - 0.5 * w) * 0.5) - 0.5) - abs(fract((x + 0.5 * w) * 0.5) - 0.5)) / w;
}

// From -1 to 1.
fn chequer(place: Place, cells: vec3<f32>) -> f32 {
    let local = place.local;
    let pixel = (abs(place.across) + abs(place.down)) / place.extent;
    var coordinate = (local + 0.5) * cells;
    var width = pixel * cells;
    var is_striped = step(abs(place.normal), vec3(FACING));
    if PATTERN == CYLINDER || PATTERN == SPHERE {
        let radius = max(length(local.xz), 1e-4);
        let sectors = clamp(cells.x * 4.0, 8.0, 32.0) / TAU;
        let latitude = asin(clamp(local.y * 2.0, -1.0, 1.0));
        coordinate = vec3(atan2(local.z, local.x), latitude, 0.5) * vec3(sectors, sectors, 1.0);
        width = vec3(length(pixel.xz), pixel.y, 0.0) / radius * sectors;
        is_striped = vec3(1.0, f32(PATTERN == SPHERE), 0.0);
    } else if PATTERN == WEDGE {
        is_striped.y = 0.0;
        is_striped.z = f32(abs(place.normal.z) < 0.999);
    } else if PATTERN == MESH {
        // Off the grid that modellers snap to, where a face would flicker between two cells.
        coordinate = local * cells / 128.0 + 0.371;
        width = pixel * cells / 128.0;
        is_striped = vec3(1.0);
    }
    let wave = mix(vec3(1.0), stripes(coordinate, width), is_striped);
    return wave.x * wave.y * wave.z;
}

// From 0 to 1: a pale rim along the edges of boxes and cylinders, which shows where ground ends.
fn rim(place: Place) -> f32 {
    let inset = (0.5 - abs(place.local)) * place.extent;
    var edge = 1e6;
    if PATTERN == BOX {
        let insets = select(inset, vec3(1e6), abs(place.normal) > vec3(FACING));
        edge = min(insets.x, min(insets.y, insets.z));
    } else if PATTERN == CYLINDER {
        let to_side = (0.5 - length(place.local.xz)) * min(place.extent.x, place.extent.z);
        edge = select(inset.y, to_side, abs(place.normal.y) > FACING);
    }
    let blur = max(min(length(place.across), length(place.down)), 1e-4);
    return (1.0 - smoothstep(0.05 - blur, 0.05 + blur, edge)) * saturate(0.1 / blur);
}

// The image, laid on the plane of two directions, one to the metre.
fn projected(place: Place, metres: vec3<f32>, right: vec3<f32>, down: vec3<f32>) -> vec4<f32> {
    let plane = mat2x3(right, down);
    return textureSampleGrad(image, image_sampler, metres * plane, place.across * plane, place.down * plane);
}

fn texel(place: Place) -> vec4<f32> {
    let normal = place.normal;
    if PATTERN == CYLINDER && abs(normal.y) < FACING {
        // A whole number of copies goes round, so that there is no seam.
        let copies = max(round(TAU * (place.extent.x + place.extent.z) / 4.0), 1.0);
        let plane = mat2x3(vec3(normal.z, 0.0, -normal.x), vec3(0.0, -1.0, 0.0));
        let at = vec2(atan2(place.local.x, place.local.z) / TAU * copies, (0.5 - place.local.y) * place.extent.y);
        return textureSampleGrad(image, image_sampler, at, place.across * plane, place.down * plane);
    }
    if PATTERN == SPHERE || PATTERN == MESH {
        // A curved surface takes the image from three sides, blended where they meet.
        let metres = place.local * place.extent;
        let sides = sign(normal);
        let weights = pow(abs(normal) + 1e-4, vec3(12.0));
        let sum = projected(place, metres, vec3(0.0, 0.0, -sides.x), vec3(0.0, -1.0, 0.0)) * weights.x
            + projected(place, metres, vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, sides.y)) * weights.y
            + projected(place, metres, vec3(sides.z, 0.0, 0.0), vec3(0.0, -1.0, 0.0)) * weights.z;
        return sum / (weights.x + weights.y + weights.z);
    }
    // A flat face has the image upright, and starting from a corner of the shape.
    let is_side = abs(normal.x) > FACING;
    let is_back = normal.z < -0.999;
    let right = select(vec3(select(1.0, -1.0, is_back), 0.0, 0.0), vec3(0.0, 0.0, -sign(normal.x)), is_side);
    var face = round(normal);
    if PATTERN == WEDGE && !is_side {
        let is_slope = normal.y > 1e-3;
        face = select(face, normalize(vec3(0.0, place.extent.z, place.extent.y)), is_slope);
    }
    let metres = (place.local - vec3(-0.5, 0.5, -0.5)) * place.extent;
    return projected(place, metres, right, cross(right, face));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var albedo = in.albedo;
    if PATTERN == UNLIT {
        return vec4(albedo, surface.alpha);
    }
    let side = select(-1.0, 1.0, is_front);
    let normal = normalize(in.world_normal) * side;
    if TEXTURED {
        let color = texel(place_of(in, side));
        if color.a < 0.5 {
            discard;
        }
        albedo *= color.rgb;
    } else if PATTERN != PLAIN && PATTERN != PLAIN_MESH {
        let place = place_of(in, side);
        albedo *= 0.93 + 0.07 * chequer(place, in.cells);
        albedo = mix(albedo, sqrt(albedo) * 0.9 + 0.1 * albedo, 0.6 * rim(place));
    }
    let spot = Spot(in.position.xy, in.world_position, normal, normal);
    let lit = albedo * light_at(spot, vec3(1.0)).diffuse;
    return vec4(finish(lit, albedo * surface.glow, spot), surface.alpha);
}
