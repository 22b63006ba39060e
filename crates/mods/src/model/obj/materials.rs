//! MTL libraries, as glTF's materials.

use std::collections::BTreeSet;

use bevy_color::Srgba;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use super::{parse, text};
use crate::model::error::{Excess, ModelError};
use crate::model::neighbours::{Neighbours, is_absolute};
use crate::model::writer::Writer;

/// Of all the libraries that a model names.
const MOST_BYTES: usize = 4 << 20;
/// The `Ns` of a mirror.
const SHINIEST: f32 = 1000.0;

/// The materials so far, in the order in which `tobj` numbers them.
#[derive(Default)]
pub(super) struct Libraries {
    names: BTreeSet<String>,
    bytes: usize,
    materials: Vec<Material>,
    /// `tobj` would pass over it, so it is kept here.
    first_error: Option<ModelError>,
}

struct Material {
    own: tobj::Material,
    /// From the model's folder to the library's, with its last slash.
    folder: String,
    /// Blender writes colours as light and not as sRGB, and a normal map where others put heights.
    is_from_blender: bool,
}

impl Libraries {
    pub fn read(&mut self, name: &str, neighbours: &Neighbours) -> tobj::MTLLoadResult {
        if self.first_error.is_some() || !self.names.insert(name.into()) {
            return Ok(Default::default());
        }
        self.add(name, neighbours).unwrap_or_else(|error| {
            self.first_error = Some(error);
            Ok(Default::default())
        })
    }

    fn add(
        &mut self,
        name: &str,
        neighbours: &Neighbours,
    ) -> Result<tobj::MTLLoadResult, ModelError> {
        let name = within_reach(name);
        let bytes = neighbours.read(name, "material library")?;
        self.bytes += bytes.len();
        if self.bytes > MOST_BYTES {
            return Err(Excess::Libraries.into());
        }
        let parsed = text::plain_mtl(bytes);
        let parsed = parsed.and_then(|text| parse(&text, |rest| tobj::load_mtl_buf(rest)));
        let (materials, positions) = parsed.map_err(|cause| {
            let name = name.into();
            ModelError::Library { name, cause }
        })?;
        let folder = name.strip_suffix(file_name(name)).unwrap_or_default();
        let is_from_blender = memchr::memmem::find(bytes, b"# Blender").is_some();
        self.materials.extend(materials.iter().map(|own| Material {
            own: own.clone(),
            folder: folder.into(),
            is_from_blender,
        }));
        Ok(Ok((materials, positions)))
    }

    pub fn write(self, writer: &mut Writer) -> Result<(), ModelError> {
        for material in &self.materials {
            let written = material.to_gltf(writer);
            writer.push("materials", written);
        }
        self.first_error.map_or(Ok(()), Err)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Exporters write where a file was on the artist's machine. It is looked for by its name alone.
fn within_reach(path: &str) -> &str {
    if is_absolute(path) {
        file_name(path)
    } else {
        path
    }
}

impl Material {
    fn to_gltf(&self, writer: &mut Writer) -> Value {
        let own = &self.own;
        let other = |keyword: &str| own.unknown_param.get(keyword);
        let number = |keyword| other(keyword)?.parse::<f32>().ok();
        let bump = own.normal_texture.as_ref().filter(|_| self.is_from_blender);
        let [color_map, glow_map, normal_map] = [
            own.diffuse_texture.as_ref(),
            other("map_Ke"),
            other("norm").or(bump),
        ]
        .map(|map| map.map_or(Value::Null, |map| self.texture(map, writer)));

        // Exporters leave any colour beside a map, even black, and their programs show the map alone.
        let unless_mapped = |map: &Value, color: Option<[f32; 3]>, default| match color {
            _ if !map.is_null() => [1.0; 3],
            Some(color) if self.is_from_blender => color,
            color => color.unwrap_or(default).map(Srgba::gamma_function),
        };
        let [red, green, blue] = unless_mapped(&color_map, own.diffuse, [1.0; 3]);
        let opacity = own.dissolve.or(number("Tr").map(|clarity| 1.0 - clarity));
        let opacity = opacity.unwrap_or(1.0);
        let alpha_mode = match own.dissolve_texture {
            _ if opacity < 1.0 => "BLEND",
            Some(_) => "MASK",
            None => "OPAQUE",
        };
        let shininess = own.shininess.filter(|_| own.specular != Some([0.0; 3]));
        let roughness = 1.0 - (shininess.unwrap_or(0.0) / SHINIEST).sqrt();
        json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, opacity],
                "baseColorTexture": color_map,
                "metallicFactor": number("Pm").unwrap_or(0.0),
                "roughnessFactor": number("Pr").unwrap_or(roughness),
            },
            "emissiveFactor": unless_mapped(&glow_map, own.emissive, [0.0; 3]),
            "emissiveTexture": glow_map,
            "normalTexture": normal_map,
            "alphaMode": alpha_mode,
            "doubleSided": true,
        })
    }

    /// Writes the image that a `map_` statement names, and gives a reference to it.
    fn texture(&self, statement: &str, writer: &mut Writer) -> Value {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');
        let map = Map::parse(statement);
        let path = format!("{}{}", self.folder, within_reach(map.path));
        let uri = utf8_percent_encode(&path, ESCAPED).to_string();
        let source = writer.push("images", json!({ "uri": uri }));
        let [right, up] = map.offset;
        json!({
            "index": writer.push("textures", json!({ "source": source })),
            "scale": map.strength,
            "extensions": { "KHR_texture_transform": {
                "scale": map.scale,
                // It is measured from the image's top in glTF.
                "offset": [right, 1.0 - map.scale[1] - up],
            }},
        })
    }
}

/// What follows a `map_` keyword: options, and then a path, which may have spaces.
struct Map<'a> {
    path: &'a str,
    scale: [f32; 2],
    offset: [f32; 2],
    strength: f32,
}

impl<'a> Map<'a> {
    fn parse(statement: &'a str) -> Self {
        let mut map = Self {
            path: statement,
            scale: [1.0; 2],
            offset: [0.0; 2],
            strength: 1.0,
        };
        let next_word = |text: &'a str| text.trim_start().split_once(' ');
        while let Some((option, mut rest)) = next_word(map.path)
            && option.starts_with('-')
        {
            let values: &mut [f32] = match option {
                "-s" => &mut map.scale,
                "-o" => &mut map.offset,
                "-bm" => std::slice::from_mut(&mut map.strength),
                _ => &mut [],
            };
            // Each option takes one word, and some take more numbers.
            let mut taken = 0;
            while let Some((word, after)) = next_word(rest)
                && (taken == 0 || word.parse::<f32>().is_ok())
            {
                if let Some(value) = values.get_mut(taken) {
                    *value = word.parse().unwrap_or(*value);
                }
                rest = after;
                taken += 1;
            }
            map.path = rest.trim_start();
        }
        map
    }
}
