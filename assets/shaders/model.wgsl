// A model's own materials, as Bevy reads them, in the same light as the shapes around it.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::get_tag,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::alpha_discard,
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#import teacup::light::{Spot, ambient, finish, haze, light_at, to_sun, with_fog}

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

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = pbr_input_from_standard_material(in, is_front);
    let material = surface.material;
    let color = alpha_discard(material, material.base_color);
    let spot = Spot(in.position.xy, in.world_position, normalize(surface.world_normal), surface.N);
    // The tag holds the thing's glow, so that every copy of a model shares its materials.
    let glow = color.rgb * bitcast<f32>(get_tag(in.instance_index));
    if (material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) != 0u {
        return vec4(with_fog(color.rgb, spot), color.a);
    }

    let light = light_at(spot, surface.diffuse_occlusion);
    let roughness = material.perceptual_roughness;
    // A rough metal scatters widely, so it takes part of the plain light, lamps included.
    let scattered = mix(1.0, 0.3 * roughness, material.metallic);
    let grazing = pow(1.0 - saturate(dot(surface.N, surface.V)), 5.0) * (1.0 - roughness) * 0.5;
    let mirror = mix(vec3(REFLECTANCE * (1.0 - roughness)), color.rgb, material.metallic) + grazing;
    let reflected = surroundings(reflect(-surface.V, surface.N), roughness) * surface.diffuse_occlusion
        + light.sun * highlight(surface.N, surface.V, roughness);
    let lit = color.rgb * light.diffuse * scattered + mirror * reflected;
    return vec4(finish(lit, glow + material.emissive.rgb, spot), color.a);
}
