//! Materials written for drawing, with their images checked and counted.

use std::collections::HashMap;

use glam::Affine2;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{Appearance, index_in, item};
use super::error::ModelError;
use super::file::{ModelFile, decode_data, is_data};
use super::writer::{Writer, finite};
use crate::image::{Sampling, Texture, Wrap};
use crate::media::DecodeContext;

const NEAREST: u64 = 9728;
const LINEAR: u64 = 9729;
const REPEAT: u64 = 10497;
const MIRRORED_REPEAT: u64 = 33648;
const CLAMP_TO_EDGE: u64 = 33071;
/// How much of what is behind shows through glass, which is drawn translucent and does not refract.
const GLASS_CLARITY: f32 = 0.7;

/// Bevy's materials choose between this many sets of texture coordinates.
const MOST_MAPPINGS: usize = 2;

/// How much of a material's normal and occlusion maps shows. Bevy's loader drops glTF's own fields
/// for these, so they are written as the material's extras.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct MapStrengths {
    pub normal: f32,
    pub occlusion: f32,
}

impl Default for MapStrengths {
    fn default() -> Self {
        Self {
            normal: 1.0,
            occlusion: 1.0,
        }
    }
}

/// How a texture lies on a mesh. Bevy has one transform for a whole material, so each mapping is
/// written as a set of coordinates of its own, already transformed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mapping {
    /// Which of the file's sets of coordinates it starts from.
    pub set: usize,
    pub transform: Affine2,
}

impl Mapping {
    fn of(reference: &Value) -> Self {
        let transform = &reference["extensions"]["KHR_texture_transform"];
        let set = index_in(&transform["texCoord"]).or(index_in(&reference["texCoord"]));
        Self {
            set: set.unwrap_or(0),
            transform: Affine2::from_scale_angle_translation(
                numbers(&transform["scale"], [1.0; 2]).into(),
                -number(&transform["rotation"], 0.0),
                numbers(&transform["offset"], [0.0; 2]).into(),
            ),
        }
    }
}

#[derive(Clone)]
pub(super) struct WrittenMaterial {
    pub index: usize,
    /// One for each set of coordinates that its textures use.
    pub mappings: Vec<Mapping>,
}

pub(super) struct Materials<'a> {
    file: &'a ModelFile<'a>,
    appearance: &'a Appearance,
    /// From the file's materials to the written ones. `None` is the default material.
    written: HashMap<Option<usize>, WrittenMaterial>,
    /// From an image of the file and the way it is read to a position in `textures`.
    positions: HashMap<(usize, Sampling), usize>,
    /// In the order of the written document's textures.
    pub textures: Vec<Texture>,
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a ModelFile<'a>, appearance: &'a Appearance) -> Self {
        Self {
            file,
            appearance,
            written: HashMap::new(),
            positions: HashMap::new(),
            textures: Vec::new(),
        }
    }

    /// Whether any primitive has had a material of the file's own.
    pub fn has_any(&self) -> bool {
        self.written.keys().any(Option::is_some)
    }

    pub fn write(
        &mut self,
        index: Option<usize>,
        context: &mut DecodeContext,
        writer: &mut Writer,
    ) -> Result<WrittenMaterial, ModelError> {
        if let Some(written) = self.written.get(&index) {
            return Ok(written.clone());
        }
        let mut mappings = Vec::new();
        let material = match index {
            Some(index) => {
                let own = item(&self.appearance.materials, index, "a material")?;
                let mut material = factors(own);
                mappings = self.add_textures(own, &mut material, context, writer)?;
                material
            }
            // The format's default is bare metal, which is rarely what such a file means.
            None => json!({
                "pbrMetallicRoughness": { "metallicFactor": 0 },
                "doubleSided": true,
            }),
        };
        let written = WrittenMaterial {
            index: writer.push("materials", material),
            mappings,
        };
        self.written.insert(index, written.clone());
        Ok(written)
    }

    fn add_textures(
        &mut self,
        own: &Value,
        material: &mut Value,
        context: &mut DecodeContext,
        writer: &mut Writer,
    ) -> Result<Vec<Mapping>, ModelError> {
        const PBR: &str = "pbrMetallicRoughness";
        let base = match &own[PBR]["baseColorTexture"] {
            Value::Null => &glossy(own)["diffuseTexture"],
            base => base,
        };
        let roughness = &own[PBR]["metallicRoughnessTexture"];
        let mut mappings = Vec::new();
        // Bevy works out missing tangents from the first set, so the normal map comes first.
        for (path, reference, is_color) in [
            (&["normalTexture"][..], &own["normalTexture"], false),
            (&[PBR, "baseColorTexture"], base, true),
            (&["emissiveTexture"], &own["emissiveTexture"], true),
            (&["occlusionTexture"], &own["occlusionTexture"], false),
            (&[PBR, "metallicRoughnessTexture"], roughness, false),
        ] {
            let Some(texture) = self.texture(reference, is_color, context, writer)? else {
                continue;
            };
            let mapping = Mapping::of(reference);
            if !mappings.contains(&mapping) && mappings.len() < MOST_MAPPINGS {
                mappings.push(mapping);
            }
            let set = mappings.iter().position(|known| *known == mapping);
            let place = path
                .iter()
                .fold(&mut *material, |value, key| &mut value[key]);
            *place = json!({ "index": texture, "texCoord": set.unwrap_or(0) });
        }
        Ok(mappings)
    }

    /// The written texture that a material refers to. One whose image is of another format is left out.
    fn texture(
        &mut self,
        reference: &Value,
        is_color: bool,
        context: &mut DecodeContext,
        writer: &mut Writer,
    ) -> Result<Option<usize>, ModelError> {
        let Some(index) = index_in(&reference["index"]) else {
            return Ok(None);
        };
        let texture = item(&self.appearance.textures, index, "a texture")?;
        let webp = &texture["extensions"]["EXT_texture_webp"];
        let Some(image) = index_in(&texture["source"]).or(index_in(&webp["source"])) else {
            return Ok(None);
        };
        let sampler = index_in(&texture["sampler"]).and_then(|at| self.appearance.samplers.get(at));
        let sampling = sampling_of(sampler.unwrap_or(&Value::Null), is_color);
        let position = match self.positions.get(&(image, sampling)) {
            Some(&position) => position,
            None => {
                let texture = self.check_image(image, sampling, context)?;
                write_texture(&texture, writer);
                self.positions
                    .insert((image, sampling), self.textures.len());
                self.textures.push(texture);
                self.textures.len() - 1
            }
        };
        Ok(Some(position))
    }

    fn check_image(
        &self,
        index: usize,
        sampling: Sampling,
        context: &mut DecodeContext,
    ) -> Result<Texture, ModelError> {
        let image = item(&self.appearance.images, index, "an image")?;
        if let Some(uri) = image.uri.as_ref().filter(|uri| !is_data(uri)) {
            let texture = context.texture(self.file.linked(uri, "image")?, sampling);
            return texture.map_err(|cause| {
                let uri = uri.clone();
                ModelError::LinkedImage { uri, cause }
            });
        }
        let stored = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => uri.as_bytes(),
            (None, Some(view)) => self.file.view(view)?,
            (None, None) => return Err(ModelError::EmptyImage),
        };
        context.reserve_for_image(index, stored.len() as u64)?;
        let bytes = match image.embedded.get() {
            Some(bytes) => bytes,
            None => {
                let decoded = image.uri.as_ref().map(|uri| decode_data(uri, "image"));
                let bytes = decoded.unwrap_or_else(|| Ok(stored.to_vec().into()))?;
                image.embedded.get_or_init(|| bytes)
            }
        };
        (context.texture(bytes, sampling)).map_err(ModelError::EmbeddedImage)
    }
}

/// The older way to describe a material, which many downloaded models still use.
fn glossy(material: &Value) -> &Value {
    &material["extensions"]["KHR_materials_pbrSpecularGlossiness"]
}

/// A material without its textures.
fn factors(own: &Value) -> Value {
    let share = |value: &Value, default: f32| number(value, default).clamp(0.0, 1.0);
    let pbr = &own["pbrMetallicRoughness"];
    let extensions = &own["extensions"];
    let glossy = glossy(own);
    let diffuse = numbers(&glossy["diffuseFactor"], [1.0; 4]);
    let mut color = numbers(&pbr["baseColorFactor"], diffuse).map(|part| part.clamp(0.0, 1.0));
    let default_metallic = if glossy.is_object() { 0.0 } else { 1.0 };
    let default_roughness = 1.0 - share(&glossy["glossinessFactor"], 0.0);
    let mut alpha_mode = (own["alphaMode"].as_str())
        .filter(|mode| matches!(*mode, "MASK" | "BLEND"))
        .unwrap_or("OPAQUE");
    let transmission = &extensions["KHR_materials_transmission"]["transmissionFactor"];
    if share(transmission, 0.0) > 0.0 {
        color[3] *= 1.0 - GLASS_CLARITY * share(transmission, 0.0);
        alpha_mode = "BLEND";
    }
    let strength = &extensions["KHR_materials_emissive_strength"]["emissiveStrength"];
    let mut material = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": color,
            "metallicFactor": share(&pbr["metallicFactor"], default_metallic),
            "roughnessFactor": share(&pbr["roughnessFactor"], default_roughness),
        },
        "emissiveFactor": numbers(&own["emissiveFactor"], [0.0; 3]).map(|part| part.clamp(0.0, 1.0)),
        "alphaMode": alpha_mode,
        "alphaCutoff": number(&own["alphaCutoff"], 0.5),
        "doubleSided": own["doubleSided"] == true,
        "extras": MapStrengths {
            normal: number(&own["normalTexture"]["scale"], 1.0).clamp(-100.0, 100.0),
            occlusion: share(&own["occlusionTexture"]["strength"], 1.0),
        },
        "extensions": {
            "KHR_materials_emissive_strength": {
                "emissiveStrength": number(strength, 1.0).clamp(0.0, 100.0),
            },
        },
    });
    if extensions["KHR_materials_unlit"].is_object() {
        material["extensions"]["KHR_materials_unlit"] = json!({});
    }
    material
}

fn number(value: &Value, default: f32) -> f32 {
    value
        .as_f64()
        .map_or(default, |number| finite(number as f32))
}

fn numbers<const N: usize>(value: &Value, defaults: [f32; N]) -> [f32; N] {
    std::array::from_fn(|at| number(&value[at], defaults[at]))
}

fn sampling_of(sampler: &Value, is_color: bool) -> Sampling {
    let wrap = |name: &str| match sampler[name].as_u64() {
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        _ => Wrap::Repeat,
    };
    Sampling {
        wrap: [wrap("wrapS"), wrap("wrapT")],
        is_pixelated: sampler["magFilter"] == NEAREST,
        is_color,
    }
}

/// The image is named by its content, and the window serves it under that name.
fn write_texture(texture: &Texture, writer: &mut Writer) {
    let sampling = texture.sampling;
    let [wrap_s, wrap_t] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => REPEAT,
        Wrap::Mirror => MIRRORED_REPEAT,
        Wrap::Clamp => CLAMP_TO_EDGE,
    });
    let filter = if sampling.is_pixelated {
        NEAREST
    } else {
        LINEAR
    };
    let sampler = json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": filter });
    let written = json!({
        "source": writer.push("images", json!({ "uri": texture.content_name() })),
        "sampler": writer.push("samplers", sampler),
    });
    writer.push("textures", written);
}
