// A model's own materials, as Bevy reads them, in the same light as the shapes around it.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_bindings::mesh,
    mesh_functions::{get_tag, sign_determinant_model_3x3m},
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::alpha_discard,
    pbr_types::{STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT, STANDARD_MATERIAL_FLAGS_UNLIT_BIT},
}
#import teacup::light::{Spot, ambient, finish, from_srgb, haze, light_at, to_sun, with_fog}

// How much of the normal map and of the occlusion map shows. The rest is padding for WebGL.
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> strengths: vec4<f32>;

// This matches material.rs.
const GLOW_STEPS = 48.0;
// The share of light that a surface that is not metal reflects straight back.
const REFLECTANCE = 0.04;
// A smoother surface would shrink the sun's highlight to a flickering pixel.
const SMOOTHEST = 0.15;

// The GGX highlight, with Kelemen's cheap term for masking.
fn highlight(normal: vec3<f32>, to_eye: vec3<f32>, roughness: f32) -> f32 {
    let half_way = normalize(to_sun() + to_eye + vec3(0.0, 1e-5, 0.0));
    let alpha_squared = pow(max(roughness, SMOOTHEST), 4.0);
    let cosine = saturate(dot(normal, half_way));
    let spread = cosine * cosine * (alpha_squared - 1.0) + 1.0;
    let masking = 4.0 * max(pow(saturate(dot(to_sun(), half_way)), 2.0), 0.1);
    return alpha_squared / (spread * spread * masking) * saturate(dot(normal, to_sun()));
}

// Metal has no colour but what it reflects: the sky above, and darker ground below.
fn surroundings(reflected: vec3<f32>, roughness: f32) -> vec3<f32> {
    let blurred = ambient(reflected, reflected) * 1.7;
    let sky = mix(haze(reflected), blurred * 1.6, 0.55);
    let sharp = mix(blurred * 0.6, sky, smoothstep(-0.05 - roughness, 0.05 + roughness, reflected.y));
    return mix(sharp, blurred, roughness * roughness);
}

// What the thing adds to its model. It comes in the tag, so that every copy shares the materials.
struct Tint {
    color: vec4<f32>,
    glow: f32,
}

// A bit that is set takes away from the colour, so that a copy with no tag is as its file has it.
fn tint_of(tag: u32) -> Tint {
    let most = vec4(127u, 127u, 63u, 15u);
    let kept = 1.0 - vec4<f32>((vec4(tag) >> vec4(0u, 7u, 14u, 20u)) & most) / vec4<f32>(most);
    return Tint(vec4(from_srgb(kept.rgb), kept.a), exp2(f32(tag >> 24u) / GLOW_STEPS) - 1.0);
}

// A normal map's strength scales how far it leans the normal over.
fn with_strength(mapped: vec3<f32>, face_normal: vec3<f32>) -> vec3<f32> {
    let upright = face_normal * dot(mapped, face_normal);
    return normalize(upright + (mapped - upright) * strengths.x + face_normal * 1e-5);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4<f32> {
    // A mirror turns each triangle's winding round.
    let is_mirrored = sign_determinant_model_3x3m(mesh[in.instance_index].flags) < 0.0;
    let is_front = is_anticlockwise != is_mirrored;
    let surface = pbr_input_from_standard_material(in, is_front);
    let material = surface.material;

    // Bevy does not turn a back face's normal round if the mesh has tangents.
    let is_double_sided = (material.flags & STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;
    let face_normal = normalize(in.world_normal) * select(1.0, -1.0, is_double_sided && !is_front);
    var normal = face_normal;
#ifdef VERTEX_UVS
#ifdef VERTEX_TANGENTS
#ifdef STANDARD_MATERIAL_NORMAL_MAP
    normal = with_strength(surface.N, face_normal);
#endif
#endif
#endif
    let occlusion = mix(vec3(1.0), surface.diffuse_occlusion, strengths.y);
    let spot = Spot(in.position.xy, in.world_position, face_normal, normal);

    let tint = tint_of(get_tag(in.instance_index));
    let color = alpha_discard(material, material.base_color) * tint.color;
    let glow = color.rgb * tint.glow;
    if (material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) != 0u {
        return vec4(with_fog(color.rgb, spot), color.a);
    }

    let light = light_at(spot, occlusion);
    let roughness = material.perceptual_roughness;
    // A rough metal scatters widely, so it takes part of the plain light, lamps included.
    let scattered = mix(1.0, 0.3 * roughness, material.metallic);
    let grazing = pow(1.0 - saturate(dot(normal, surface.V)), 5.0) * (1.0 - roughness) * 0.5;
    let mirror = mix(vec3(REFLECTANCE * (1.0 - roughness)), color.rgb, material.metallic) + grazing;
    let reflected = surroundings(reflect(-surface.V, normal), roughness) * occlusion
        + light.sun * highlight(normal, surface.V, roughness);
    let lit = color.rgb * light.diffuse * scattered + mirror * reflected;
    return vec4(finish(lit, glow + material.emissive.rgb, spot), color.a);
}
