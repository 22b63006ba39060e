//! A model's file, opened: its document, and the buffers and images that it refers to.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use serde::de::DeserializeOwned;

use super::document::{Document, Summary, item};
use crate::package::Package;
use teacup_text::quoted;

pub(super) const MOST_NODES: usize = 100_000;
/// Counted by commas, of which embedded data has none. It bounds the memory that parsing takes.
const MOST_JSON_VALUES: usize = 4_000_000;
/// A small file can use the same data over and over, so the work of reading it is bounded too.
const MOST_BYTES_READ: usize = 512 << 20;

/// Required extensions that are honoured, or that lose nothing but a model's own lamps.
const SUPPORTED: [&str; 9] = [
    "EXT_mesh_gpu_instancing",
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

/// What a URI stands for.
pub(super) enum Linked {
    Embedded(Vec<u8>),
    /// The path of a file that the mod has.
    File(String),
}

/// A `.glb` or `.gltf` of a mod. Every error reads on from the file's name.
pub struct ModelFile<'a> {
    package: &'a Package,
    path: &'a str,
    json: Cow<'a, [u8]>,
    binary: Option<Cow<'a, [u8]>>,
    pub(super) document: Document,
    /// A required extension without which the model has its shape, but cannot be drawn.
    pub(super) unsupported: Option<String>,
    buffers: Vec<OnceCell<Result<Linked, String>>>,
    /// The paths in the mod that it has asked for.
    pub(super) neighbours: RefCell<BTreeSet<String>>,
    pub(super) bytes_read: Cell<usize>,
}

impl<'a> ModelFile<'a> {
    pub fn open(bytes: &'a [u8], package: &'a Package, path: &'a str) -> Result<Self, String> {
        let (mut json, binary) = split(bytes)?;
        if memchr::memchr_iter(b',', &json).count() > MOST_JSON_VALUES {
            return Err("has a scene description of more than 4 million values".into());
        }
        blank_zero_fractions(&mut json);
        let summary: Summary = parse(&json)?;
        if summary.nodes.len() > MOST_NODES {
            return Err(format!(
                "has {} nodes; the limit is {MOST_NODES}",
                summary.nodes.len()
            ));
        }
        let unsupported = check_required(summary.extensions_required)?;
        let document: Document = parse(&json)?;
        Ok(Self {
            package,
            path,
            buffers: document.buffers.iter().map(|_| OnceCell::new()).collect(),
            json,
            binary,
            document,
            unsupported,
            neighbours: RefCell::default(),
            bytes_read: Cell::new(0),
        })
    }

    /// Another view of the same JSON.
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        parse(&self.json)
    }

    /// Counts the work of reading, before it is done.
    pub(super) fn spend(&self, bytes: usize) -> Result<(), String> {
        let total = self.bytes_read.get().saturating_add(bytes);
        if total > MOST_BYTES_READ {
            return Err("unpacks to more than the limit of 512 MB".into());
        }
        self.bytes_read.set(total);
        Ok(())
    }

    fn buffer(&self, index: usize) -> Result<&[u8], String> {
        let Some(uri) = &item(&self.document.buffers, index, "a buffer")?.uri else {
            return Ok(self.binary.as_deref().unwrap_or_default());
        };
        let linked = self.buffers[index].get_or_init(|| self.resolve(uri, "buffer"));
        self.content(linked.as_ref()?)
    }

    pub(super) fn content<'b>(&'b self, linked: &'b Linked) -> Result<&'b [u8], String> {
        match linked {
            Linked::Embedded(bytes) => Ok(bytes),
            Linked::File(path) => Ok(self
                .package
                .file(path)
                .map_err(|error| error.to_string())?
                .1),
        }
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8], String> {
        let view = item(&self.document.buffer_views, index, "a buffer view")?;
        self.buffer(view.buffer)?
            .get(view.byte_offset.unwrap_or(0)..)
            .and_then(|rest| rest.get(..view.byte_length))
            .ok_or_else(|| "is truncated: a buffer view runs past the end of its data".into())
    }

    pub(super) fn resolve(&self, uri: &str, what: &str) -> Result<Linked, String> {
        if let Ok(embedded) = data_url::DataUrl::process(uri) {
            return match embedded.decode_to_vec() {
                Ok((bytes, _)) => Ok(Linked::Embedded(bytes)),
                Err(_) => Err(format!("is damaged: an embedded {what} is not base64")),
            };
        }
        let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let path = beside(self.path, &relative).ok_or_else(|| {
            format!(
                "refers to the external {what} {}, which is outside the mod",
                quoted(&relative)
            )
        })?;
        self.neighbours.borrow_mut().insert(path.clone());
        match self.package.file(&path) {
            Ok((path, _)) => Ok(Linked::File(path.into())),
            Err(why) => Err(format!("refers to an external {what}, but {why}")),
        }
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
fn split(bytes: &[u8]) -> Result<GlbChunks<'_>, String> {
    const HEADER: usize = 12;
    if !bytes.starts_with(b"glTF") {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err("is not a glTF file (.glb or .gltf)".into());
        }
        return Ok((text.into(), None));
    }
    let declared = match bytes.get(8..HEADER) {
        Some(&[a, b, c, d]) => u32::from_le_bytes([a, b, c, d]) as usize,
        _ => HEADER,
    };
    if !(HEADER..=bytes.len()).contains(&declared) {
        return Err(format!(
            "is truncated: it has {} bytes of {declared}",
            bytes.len()
        ));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| format!("is damaged: {error}"))?;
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

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    serde_json::from_slice(json).map_err(|error| {
        let cause = if error.is_eof() {
            "is truncated"
        } else {
            "is damaged"
        };
        format!("{cause}: {}", teacup_text::clip(&error.to_string(), 200))
    })
}

/// Refuses an extension that the triangles need, and gives one that only drawing does.
fn check_required(mut required: Vec<String>) -> Result<Option<String>, String> {
    required.retain(|name| !SUPPORTED.contains(&name.as_str()));
    let is_appearance = |name: &String| ONLY_APPEARANCE.iter().any(|word| name.contains(word));
    match required.iter().find(|name| !is_appearance(name)) {
        Some(name) => Err(needs(name)),
        None => Ok(required.into_iter().next()),
    }
}

pub(super) fn needs(extension: &str) -> String {
    let advice = if extension.contains("compression") {
        "export it without compression"
    } else {
        "export it without that"
    };
    format!(
        "needs the extension {}, which is not supported; {advice}",
        quoted(extension)
    )
}

/// The path in the mod of a file that is named from beside another, unless it leads out of the mod.
fn beside(file: &str, relative: &str) -> Option<String> {
    if relative.starts_with(['/', '\\']) || relative.contains(':') {
        return None;
    }
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
