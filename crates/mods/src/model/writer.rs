//! Writing a `.glb` whose accessors are all plain: packed, unquantised and finite.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::accessor::type_name;
use super::error::{Damage, Excess, ModelError};

/// A GPU takes no buffer over 256 MB, and Bevy may add tangents to what is written here.
const MOST_BYTES: usize = 128 << 20;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

#[derive(Default)]
pub(super) struct Writer {
    lists: BTreeMap<&'static str, Vec<Value>>,
    binary: Vec<u8>,
}

impl Writer {
    /// Adds to one of the document's lists, and gives the index.
    pub fn push(&mut self, list: &'static str, value: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(value);
        list.len() - 1
    }

    /// Adds an accessor. What is not finite becomes zero, since it would spread across the picture.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> Result<usize, ModelError> {
        let numbers: Vec<_> = elements.iter().flatten().copied().map(finite).collect();
        self.accessor(bytemuck::cast_slice(&numbers), FLOAT, N, elements.len())
    }

    /// Positions also state their bounds.
    pub fn positions(&mut self, elements: &[[f32; 3]]) -> Result<usize, ModelError> {
        let extreme = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| {
                let along = elements.iter().map(|element| finite(element[axis]));
                along.reduce(pick).unwrap_or(0.0)
            })
        };
        let index = self.floats(elements)?;
        let accessor = &mut self.lists.entry("accessors").or_default()[index];
        accessor["min"] = json!(extreme(f32::min));
        accessor["max"] = json!(extreme(f32::max));
        Ok(index)
    }

    pub fn indices(&mut self, indices: &[u32]) -> Result<usize, ModelError> {
        let bytes = bytemuck::cast_slice(indices);
        self.accessor(bytes, UNSIGNED_INT, 1, indices.len())
    }

    pub fn joints(&mut self, joints: &[[u32; 4]]) -> Result<usize, ModelError> {
        let numbers: Vec<_> = joints.iter().flatten().map(|&joint| joint as u16).collect();
        let bytes = bytemuck::cast_slice(&numbers);
        self.accessor(bytes, UNSIGNED_SHORT, 4, joints.len())
    }

    fn accessor(
        &mut self,
        bytes: &[u8],
        component: u32,
        width: usize,
        count: usize,
    ) -> Result<usize, ModelError> {
        if self.binary.len() + bytes.len() > MOST_BYTES {
            return Err(Excess::BytesWritten.into());
        }
        let view = json!({
            "buffer": 0,
            "byteOffset": self.binary.len(),
            "byteLength": bytes.len(),
        });
        self.binary.extend(bytes);
        let accessor = json!({
            "bufferView": self.push("bufferViews", view),
            "componentType": component,
            "type": type_name(width),
            "count": count,
        });
        Ok(self.push("accessors", accessor))
    }

    pub fn finish(mut self) -> Result<Vec<u8>, ModelError> {
        self.push("buffers", json!({ "byteLength": self.binary.len() }));
        let mut document = json!({ "asset": { "version": "2.0" }, "scene": 0 });
        for (name, list) in self.lists {
            document[name] = list.into();
        }
        let glb = gltf::Glb {
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: document.to_string().into_bytes().into(),
            bin: Some(self.binary.into()),
        };
        Ok(glb.to_vec().map_err(Damage::Glb)?)
    }
}

pub(super) fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}
