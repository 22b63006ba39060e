//! A model's file, opened: its document, and the buffers and images that it refers to.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use serde::de::DeserializeOwned;

use super::document::{Document, Summary, item};
use super::error::{Damage, Excess, ModelError, Truncation};
use super::neighbours::Neighbours;
use crate::contents::Contents;
use crate::package::Package;

pub(super) const MOST_NODES: usize = 100_000;
/// Counted by commas, of which embedded data has none. It bounds the memory that parsing takes.
const MOST_JSON_VALUES: usize = 4_000_000;
/// A small file can use the same data over and over, so the work of reading it is bounded too.
const MOST_BYTES_READ: usize = 512 << 20;

/// Required extensions that are honoured, or that lose nothing but a model's own lamps.
const SUPPORTED: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
/// An extension with one of these in its name leaves the triangles readable.
const ONLY_APPEARANCE: [&str; 6] = [
    "_animation",
    "_image",
    "_lights",
    "_materials",
    "_technique",
    "_texture",
];

/// A `.glb` or `.gltf` of a mod.
pub(super) struct ModelFile<'a> {
    pub neighbours: Neighbours<'a>,
    json: Cow<'a, [u8]>,
    binary: Option<Cow<'a, [u8]>>,
    pub document: Document,
    /// A required extension without which the model has its shape, but cannot be drawn.
    pub unsupported: Option<String>,
    buffers: Vec<OnceCell<Contents>>,

    pub bytes_read: Cell<usize>,
}

impl<'a> ModelFile<'a> {
    pub fn open(bytes: &'a [u8], package: &'a Package, path: &'a str) -> Result<Self, ModelError> {
        let (mut json, binary) = split(bytes)?;
        if memchr::memchr_iter(b',', &json).count() > MOST_JSON_VALUES {
            return Err(Excess::JsonValues.into());
        }
        blank_zero_fractions(&mut json);
        let summary: Summary = parse(&json)?;
        if summary.nodes.len() > MOST_NODES {
            return Err(Excess::Nodes(summary.nodes.len()).into());
        }
        let unsupported = check_required(summary.extensions_required)?;
        let document: Document = parse(&json)?;
        Ok(Self {
            neighbours: Neighbours::new(package, path),
            buffers: document.buffers.iter().map(|_| OnceCell::new()).collect(),
            json,
            binary,
            document,
            unsupported,

            bytes_read: Cell::new(0),
        })
    }

    /// Another view of the same JSON.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ModelError> {
        parse(&self.json)
    }

    /// Counts the work of reading, before it is done.
    pub fn spend(&self, bytes: usize) -> Result<(), ModelError> {
        let total = self.bytes_read.get().saturating_add(bytes);
        if total > MOST_BYTES_READ {
            return Err(Excess::BytesRead.into());
        }
        self.bytes_read.set(total);
        Ok(())
    }

    fn buffer(&self, index: usize) -> Result<&[u8], ModelError> {
        let Some(uri) = &item(&self.document.buffers, index, "a buffer")?.uri else {
            return Ok(self.binary.as_deref().unwrap_or_default());
        };
        let known = &self.buffers[index];
        if let Some(bytes) = known.get() {
            return Ok(bytes);
        }
        let bytes = self.resolve(uri, "buffer")?;
        Ok(known.get_or_init(|| bytes))
    }

    pub fn view(&self, index: usize) -> Result<&[u8], ModelError> {
        let view = item(&self.document.buffer_views, index, "a buffer view")?;
        self.buffer(view.buffer)?
            .get(view.byte_offset.unwrap_or(0)..)
            .and_then(|rest| rest.get(..view.byte_length))
            .ok_or(Truncation::View.into())
    }

    /// The bytes that a URI holds or names.
    pub fn resolve(&self, uri: &str, what: &'static str) -> Result<Contents, ModelError> {
        if let Ok(embedded) = data_url::DataUrl::process(uri) {
            let decoded = embedded.decode_to_vec();
            return Ok(decoded.map_err(|_| Damage::NotBase64(what))?.0.into());
        }
        let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        Ok(self.neighbours.read(&relative, what)?.clone())
    }
}

/// Files with equal hashes have the same triangles.
impl Hash for ModelFile<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.json.hash(hasher);
        self.binary.hash(hasher);
        let mut seen = BTreeSet::new();
        for (index, buffer) in self.document.buffers.iter().enumerate() {
            let is_file = |uri: &&String| !uri.starts_with("data:");
            if buffer.uri.as_ref().filter(is_file).is_none() {
                continue;
            }
            let Ok(bytes) = self.buffer(index) else { break };
            if seen.insert(bytes.as_ptr()) {
                bytes.hash(hasher);
            }
        }
    }
}

type GlbChunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// The JSON, and a `.glb`'s binary chunk.
fn split(bytes: &[u8]) -> Result<GlbChunks<'_>, ModelError> {
    const HEADER: usize = 12;
    if !bytes.starts_with(b"glTF") {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(ModelError::NotGltf);
        }
        return Ok((text.into(), None));
    }
    let declared = match bytes.get(8..HEADER) {
        Some(&[a, b, c, d]) => u32::from_le_bytes([a, b, c, d]) as usize,
        _ => HEADER,
    };
    if !(HEADER..=bytes.len()).contains(&declared) {
        let length = bytes.len();
        return Err(Truncation::File { length, declared }.into());
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(Damage::Glb)?;
    Ok((glb.json, glb.bin))
}

/// glTF lets a whole number be written as `2.0`, which serde refuses for an index or a count.
/// The fraction becomes spaces, so that an error's column is still true.
fn blank_zero_fractions(json: &mut Cow<[u8]>) {
    let mut is_in_string = false;
    let mut at = 0;
    while let Some(next) = json
        .get(at..)
        .and_then(|rest| memchr::memchr3(b'"', b'\\', b'.', rest))
    {
        at += next;
        match json[at] {
            b'"' => is_in_string = !is_in_string,
            b'\\' => at += 1,
            _ if is_in_string => {}
            _ => {
                let zeros = json[at + 1..].iter().take_while(|&&byte| byte == b'0');
                let end = at + 1 + zeros.count();
                if !matches!(json.get(end), Some(b'1'..=b'9' | b'e' | b'E')) {
                    json.to_mut()[at..end].fill(b' ');
                }
            }
        }
        at += 1;
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, ModelError> {
    serde_json::from_slice(json).map_err(|error| {
        if error.is_eof() {
            Truncation::Json(error).into()
        } else {
            Damage::Json(error).into()
        }
    })
}

/// Refuses an extension that the triangles need, and gives one that only drawing does.
fn check_required(mut required: Vec<String>) -> Result<Option<String>, ModelError> {
    required.retain(|name| !SUPPORTED.contains(&name.as_str()));
    let is_appearance = |name: &String| ONLY_APPEARANCE.iter().any(|word| name.contains(word));
    match required.iter().find(|name| !is_appearance(name)) {
        Some(name) => Err(ModelError::Extension(name.clone())),
        None => Ok(required.into_iter().next()),
    }
}
