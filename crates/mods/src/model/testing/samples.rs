//! Small models and images. The tests of the window use this file too.

use serde_json::{Value, json};

/// A glTF document and its one buffer.
#[derive(Clone)]
pub struct Sample {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Sample {
    /// An upright square of side 1, with a corner at the origin. Its positions are accessor 0.
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "buffers": [{}],
            "bufferViews": [],
            "accessors": [],
        });
        let binary = Vec::new();
        let mut sample = Self { json, binary };
        sample.floats("VEC3", &[0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.]);
        sample.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 2, 3]);
        sample
    }

    pub fn push(&mut self, list: &str, value: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(value);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        let view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() });
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": count });
        self.push("accessors", accessor)
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = kind.strip_prefix("VEC").map_or(1, |n| n.parse().unwrap());
        let width = if kind == "MAT4" { 16 } else { width };
        let count = numbers.len() / width;
        self.accessor(kind, 5126, count, bytemuck::cast_slice(numbers))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Covers the square with the image at this URI.
    pub fn textured(mut self, uri: &str) -> Self {
        let corners = self.floats("VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]);
        self.primitive()["attributes"]["TEXCOORD_0"] = corners.into();
        self.primitive()["material"] = 0.into();
        let pbr = json!({ "baseColorTexture": { "index": 0 }, "metallicFactor": 0 });
        self.json["materials"] = json!([{ "pbrMetallicRoughness": pbr, "doubleSided": true }]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["images"] = json!([{ "uri": uri }]);
        self
    }

    /// Adds a clip that moves node 0 one metre along X in this many seconds.
    pub fn with_clip(mut self, name: &str, seconds: f32) -> Self {
        let input = self.floats("SCALAR", &[0.0, seconds]);
        let output = self.floats("VEC3", &[0., 0., 0., 1., 0., 0.]);
        let clip = json!({
            "name": name,
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
            "samplers": [{ "input": input, "output": output }],
        });
        self.push("animations", clip);
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let glb = gltf::Glb {
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: self.json.to_string().into_bytes().into(),
            bin: Some(self.binary.as_slice().into()),
        };
        glb.to_vec().unwrap()
    }
}

/// An image of one colour.
pub fn image_file(side: u32, color: [u8; 3], format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let pixels = image::RgbImage::from_pixel(side, side, image::Rgb(color));
    pixels.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(color: [u8; 3]) -> Vec<u8> {
    image_file(4, color, image::ImageFormat::Png)
}
