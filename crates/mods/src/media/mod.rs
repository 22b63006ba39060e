//! The models, images and sounds that a mod has asked for: decoded once, counted against its limit,
//! and decoded again when their files are saved.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};

use super::contents::fingerprint;
use super::image::{self, Image, Sampling, Texture, Wrap};
use super::package::Package;

/// Of decoded images, sounds and models together.
pub(super) const MOST_BYTES: u64 = 1 << 30;
/// An image this small on both sides is taken for pixel art, which blurring would spoil.
const PIXEL_ART_SIDE: u32 = 64;

/// What a file can be read as.
pub trait Decode: Any + Send + Sync + Sized {
    /// An error reads on from the file's name, as in "is truncated".
    fn decode(bytes: &[u8], context: &mut DecodeContext) -> Result<Self, String>;
}

type DecodedFile = Arc<dyn Any + Send + Sync>;
type Decoder = fn(&[u8], &mut DecodeContext) -> Result<DecodedFile, String>;

/// One mod's decoded files, by their names of the form `"mod/path"`.
#[derive(Clone, Default)]
pub struct Media {
    entries: BTreeMap<TypeId, BTreeMap<Arc<str>, KnownFile>>,
    account: Account,
    /// By fingerprint, so that the models of a kit share the image that they all use.
    images: HashMap<u64, Weak<Image>>,
}

#[derive(Clone)]
struct KnownFile {
    decoder: Decoder,
    /// The last good content. A broken save leaves it in place.
    content: Option<DecodedFile>,
    fault: Option<String>,
    has_bad_image: bool,
    /// Each file that was read, with its fingerprint unless it was missing.
    inputs: Vec<(String, Option<u64>)>,
    costs: Vec<Cost>,
    /// It has been asked for since the mod was last loaded, so it matches today's files.
    is_current: bool,
}

/// Decoded bytes. Costs with the same key are for the same content, and count once.
#[derive(Clone, Copy)]
struct Cost {
    key: u64,
    bytes: u64,
}

#[derive(Clone, Default)]
struct Account {
    keys: std::collections::HashSet<u64>,
    spent: u64,
}

impl Account {
    fn spend(&mut self, cost: Cost) -> Result<(), String> {
        if self.keys.contains(&cost.key) {
            return Ok(());
        }
        if cost.bytes > MOST_BYTES - self.spent {
            return Err(format!(
                "takes {} MB decoded, which brings the mod's images, sounds and models over their limit of 1 GB",
                cost.bytes.div_ceil(1 << 20)
            ));
        }
        self.keys.insert(cost.key);
        self.spent += cost.bytes;
        Ok(())
    }
}

/// What a decoder may use: the mod's other files, and its share of memory.
pub struct DecodeContext<'a> {
    pub(super) package: &'a Package,
    /// The file that is being decoded.
    pub(super) path: &'a str,
    account: &'a mut Account,
    images: &'a mut HashMap<u64, Weak<Image>>,
    inputs: Vec<(String, Option<u64>)>,
    costs: Vec<Cost>,
    has_bad_image: bool,
}

impl DecodeContext<'_> {
    /// Counts bytes against the mod's limit. They stay counted if the file then turns out to be
    /// broken, which bounds the time that a heap of broken files can take.
    pub fn reserve(&mut self, bytes: u64) -> Result<(), String> {
        let key = fingerprint(&(&self.package.name, self.path, self.costs.len(), bytes));
        self.spend(Cost { key, bytes })
    }

    fn spend(&mut self, cost: Cost) -> Result<(), String> {
        self.account.spend(cost)?;
        self.costs.push(cost);
        Ok(())
    }

    /// Notes that the content depends on this file of the mod, whether it is there or not.
    pub(super) fn depend_on(&mut self, path: &str) {
        if self.inputs.iter().all(|(known, _)| known != path) {
            self.inputs
                .push((path.into(), fingerprint_of(self.package, path)));
        }
    }

    /// Checks and counts an image. Its size is counted from its header, before any pixel is decoded.
    pub(super) fn texture(&mut self, bytes: &[u8], sampling: Sampling) -> Result<Texture, String> {
        let checked = self.check_image(bytes, sampling);
        self.has_bad_image |= checked.is_err();
        checked
    }

    fn check_image(&mut self, bytes: &[u8], sampling: Sampling) -> Result<Texture, String> {
        let content = fingerprint(bytes);
        self.spend(Cost {
            key: fingerprint(&(content, sampling)),
            bytes: image::decoded_size(image::measure(bytes)?),
        })?;
        let image = match self.images.get(&content).and_then(Weak::upgrade) {
            Some(image) => image,
            None => Arc::new(Image::check(bytes, content)?),
        };
        self.images.insert(content, Arc::downgrade(&image));
        Ok(Texture { image, sampling })
    }
}

fn fingerprint_of(package: &Package, path: &str) -> Option<u64> {
    let (_, contents) = package.file(path).ok()?;
    Some(contents.fingerprint())
}

impl Decode for Texture {
    fn decode(bytes: &[u8], context: &mut DecodeContext) -> Result<Self, String> {
        let (width, height) = image::measure(bytes)?;
        let sampling = Sampling {
            wrap: [Wrap::Repeat; 2],
            is_pixelated: width.max(height) <= PIXEL_ART_SIDE,
            is_color: true,
        };
        context.texture(bytes, sampling)
    }
}

impl KnownFile {
    fn matches(&self, package: &Package) -> bool {
        self.inputs
            .iter()
            .all(|(path, known)| fingerprint_of(package, path) == *known)
    }
}

impl Media {
    /// Reads a file, unless it has been read before, and gives its name and its content.
    ///
    /// # Errors
    /// A whole sentence that names the file: it is missing, broken or too large.
    pub fn load<T: Decode>(
        &mut self,
        package: &Package,
        path: &str,
    ) -> Result<(Arc<str>, Arc<T>), String> {
        let (path, _) = package.file(path).map_err(|error| error.to_string())?;
        let name = format!("{}/{path}", package.name);
        let decoder: Decoder = |bytes, context| Ok(Arc::new(T::decode(bytes, context)?));
        let kind = TypeId::of::<T>();
        let known = self.entries.entry(kind).or_default().remove_entry(&*name);
        let (name, mut entry) = known.unwrap_or_else(|| {
            let entry = KnownFile {
                decoder,
                content: None,
                fault: None,
                has_bad_image: false,
                inputs: Vec::new(),
                costs: Vec::new(),
                is_current: false,
            };
            (name.into(), entry)
        });
        if !entry.is_current {
            self.bring_up_to_date(&mut entry, package, path);
        }
        let fault = entry.fault.clone();
        self.entries
            .entry(kind)
            .or_default()
            .insert(name.clone(), entry);
        match self.get(&name).filter(|_| fault.is_none()) {
            Some(content) => Ok((name, content)),
            None => Err(format!("{name} {}", fault.unwrap_or_default())),
        }
    }

    /// The last good content of a file that has been loaded. A save gives a new pointer.
    pub fn get<T: Decode>(&self, name: &str) -> Option<Arc<T>> {
        let entry = self.entries.get(&TypeId::of::<T>())?.get(name)?;
        entry.content.clone()?.downcast().ok()
    }

    /// The shared name of a file that has good content, if only from before a broken save.
    pub fn name_of<T: Decode>(&self, name: &str) -> Option<Arc<str>> {
        let (name, entry) = self.entries.get(&TypeId::of::<T>())?.get_key_value(name)?;
        entry.content.is_some().then(|| name.clone())
    }

    /// Every file of a kind that has good content, by name.
    pub fn all<T: Decode>(&self) -> Vec<(Arc<str>, Arc<T>)> {
        let files = self.entries.get(&TypeId::of::<T>()).into_iter().flatten();
        files
            .filter_map(|(name, entry)| {
                Some((name.clone(), entry.content.clone()?.downcast().ok()?))
            })
            .collect()
    }

    fn entry<T: Decode>(&self, package: &Package, path: &str) -> Option<&KnownFile> {
        let name = format!("{}/{path}", package.name);
        self.entries.get(&TypeId::of::<T>())?.get(&*name)
    }

    /// Whether loading the file would only repeat an answer.
    pub fn has_tried<T: Decode>(&self, package: &Package, path: &str) -> bool {
        self.entry::<T>(package, path)
            .is_some_and(|entry| entry.is_current)
    }

    /// Whether the file failed for an image that is there, but is broken or too large.
    pub fn has_bad_image<T: Decode>(&self, package: &Package, path: &str) -> bool {
        self.entry::<T>(package, path)
            .is_some_and(|entry| entry.has_bad_image)
    }

    /// What a reload starts from: nothing is counted yet, and unchanged files are not decoded again.
    /// The original is untouched, so a reload that fails changes nothing.
    pub fn for_reload(&self) -> Self {
        let mut media = Self {
            images: self.images.clone(),
            ..Self::default()
        };
        media.images.retain(|_, image| image.strong_count() > 0);
        for (&kind, files) in &self.entries {
            for (name, entry) in files {
                // A file that the last load never asked for lasts while something holds its name.
                if entry.is_current || Arc::strong_count(name) > 1 {
                    let mut entry = entry.clone();
                    entry.is_current = false;
                    let kept = media.entries.entry(kind).or_default();
                    kept.insert(name.clone(), entry);
                }
            }
        }
        media
    }

    /// Ends a reload by taking up saves of the files that the new top level did not ask for, since
    /// play may still use them. Gives a sentence for each that is now broken.
    pub fn finish_reload<'a>(
        &mut self,
        package_named: impl Fn(&str) -> Option<&'a Package>,
    ) -> Vec<String> {
        let mut faults = Vec::new();
        let mut entries = std::mem::take(&mut self.entries);
        for files in entries.values_mut() {
            for (name, entry) in files.iter_mut().filter(|(_, entry)| !entry.is_current) {
                let Some((owner, path)) = name.split_once('/') else {
                    continue;
                };
                let saved = package_named(owner).filter(|package| {
                    fingerprint_of(package, path).is_some() && !entry.matches(package)
                });
                if let Some(package) = saved {
                    self.bring_up_to_date(entry, package, path);
                    faults.extend(entry.fault.iter().map(|fault| format!("{name} {fault}")));
                }
            }
        }
        self.entries = entries;
        faults
    }

    fn bring_up_to_date(&mut self, entry: &mut KnownFile, package: &Package, path: &str) {
        entry.is_current = true;
        if entry.content.is_some() && entry.fault.is_none() && entry.matches(package) {
            entry.fault = entry
                .costs
                .iter()
                .find_map(|&cost| self.account.spend(cost).err());
            return;
        }
        let mut context = DecodeContext {
            package,
            path,
            account: &mut self.account,
            images: &mut self.images,
            inputs: Vec::new(),
            costs: Vec::new(),
            has_bad_image: false,
        };
        context.depend_on(path);
        let decoded = package
            .file(path)
            .map_err(|error| error.to_string())
            .and_then(|(_, bytes)| (entry.decoder)(bytes, &mut context));
        entry.inputs = context.inputs;
        entry.costs = context.costs;
        entry.has_bad_image = context.has_bad_image;
        entry.fault = decoded.as_ref().err().cloned();
        entry.content = decoded.ok().or(entry.content.take());
    }
}

#[cfg(test)]
mod tests;
