//! A model's file, opened: its document, and the buffers and images that it refers to.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use data_url::DataUrl;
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
    pub document: Arc<Document>,
    /// A required extension without which the model has its shape, but cannot be drawn.
    pub unsupported: Option<String>,
    /// The buffers that its JSON holds, each decoded when it is first read.
    embedded: Arc<[OnceLock<Contents>]>,

    pub bytes_read: Cell<usize>,
}

/// A file that stays parsed, so that reading each of its objects costs only that object's share.
pub(super) struct KeptFile {
    binary: Option<Vec<u8>>,
    pub document: Arc<Document>,
    unsupported: Option<String>,
    embedded: Arc<[OnceLock<Contents>]>,
}

impl KeptFile {
    /// What it gives has no JSON left to parse.
    pub fn reopen<'a>(&'a self, package: &'a Package, path: &'a str) -> ModelFile<'a> {
        ModelFile {
            neighbours: Neighbours::new(package, path),
            json: Cow::default(),
            binary: self.binary.as_deref().map(Cow::from),
            document: self.document.clone(),
            unsupported: self.unsupported.clone(),
            embedded: self.embedded.clone(),
            bytes_read: Cell::new(0),
        }
    }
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
            embedded: document.buffers.iter().map(|_| OnceLock::new()).collect(),
            json,
            binary,
            document: Arc::new(document),
            unsupported,

            bytes_read: Cell::new(0),
        })
    }

    pub fn keep(&self) -> KeptFile {
        KeptFile {
            binary: self.binary.as_deref().map(Vec::from),
            document: self.document.clone(),
            unsupported: self.unsupported.clone(),
            embedded: self.embedded.clone(),
        }
    }

    /// About how many bytes its JSON takes once it is parsed.
    pub fn parsed_size(&self) -> u64 {
        const BYTES_IN_A_VALUE: u64 = 32;
        const BYTES_IN_A_CONTAINER: u64 = 256;
        let values = memchr::memchr_iter(b',', &self.json).count() as u64;
        let containers = memchr::memchr2_iter(b'{', b'[', &self.json).count() as u64;
        values * BYTES_IN_A_VALUE + containers * BYTES_IN_A_CONTAINER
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
        let known = &self.embedded[index];
        if let Some(bytes) = known.get() {
            return Ok(bytes);
        }
        if !is_data(uri) {
            return Ok(self.linked(uri, "buffer")?);
        }
        let bytes = decode_data(uri, "buffer")?;
        Ok(known.get_or_init(|| bytes))
    }

    pub fn view(&self, index: usize) -> Result<&[u8], ModelError> {
        let view = item(&self.document.buffer_views, index, "a buffer view")?;
        self.buffer(view.buffer)?
            .get(view.byte_offset.unwrap_or(0)..)
            .and_then(|rest| rest.get(..view.byte_length))
            .ok_or(Truncation::View.into())
    }

    /// The file of the mod that a URI names.
    pub fn linked(&self, uri: &str, what: &'static str) -> Result<&'a Contents, ModelError> {
        self.spend(uri.len())?;
        let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        self.neighbours.read(&relative, what)
    }
}

/// Whether a URI holds its bytes, and names no file.
pub(super) fn is_data(uri: &str) -> bool {
    DataUrl::process(uri).is_ok()
}

pub(super) fn decode_data(uri: &str, what: &'static str) -> Result<Contents, ModelError> {
    let embedded = DataUrl::process(uri).map_err(|_| Damage::NotBase64(what))?;
    let decoded = embedded.decode_to_vec();
    Ok(decoded.map_err(|_| Damage::NotBase64(what))?.0.into())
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
