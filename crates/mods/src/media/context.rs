//! What a decoder is lent, and the count of a mod's decoded bytes.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use super::error::OverLimit;
use crate::contents::fingerprint;
use crate::image::{self, Image, ImageError, Sampling, Texture};
use crate::package::Package;

/// Of decoded images, sounds and models together.
pub(crate) const MOST_BYTES: u64 = 1 << 30;

/// Decoded bytes. Costs with the same key are for the same content, and count once.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    key: u64,
    pub bytes: u64,
}

#[derive(Clone, Default)]
pub(super) struct Account {
    keys: HashSet<u64>,
    spent: u64,
}

impl Account {
    pub fn spend(&mut self, cost: Cost) -> Result<(), OverLimit> {
        if self.keys.contains(&cost.key) {
            return Ok(());
        }
        if cost.bytes > MOST_BYTES - self.spent {
            return Err(OverLimit { bytes: cost.bytes });
        }
        self.keys.insert(cost.key);
        self.spent += cost.bytes;
        Ok(())
    }
}

/// A file that was read, with its fingerprint unless it was missing.
#[derive(Clone)]
pub(super) struct Input {
    path: String,
    fingerprint: Option<u64>,
}

impl Input {
    pub fn is_unchanged(&self, package: &Package) -> bool {
        fingerprint_of(package, &self.path) == self.fingerprint
    }
}

fn fingerprint_of(package: &Package, path: &str) -> Option<u64> {
    let (_, contents) = package.file(path).ok()?;
    Some(contents.fingerprint())
}

/// By fingerprint, so that the models of a kit share the image that they all use.
pub(super) type SharedImages = HashMap<u64, Weak<Image>>;

/// What a decoder may use: the mod's other files, and its share of memory.
pub struct DecodeContext<'a> {
    pub(crate) package: &'a Package,
    /// The file that is being decoded.
    pub(crate) path: &'a str,
    pub(super) account: &'a mut Account,
    images: &'a mut SharedImages,
    pub(super) inputs: Vec<Input>,
    pub(super) costs: Vec<Cost>,
}

impl<'a> DecodeContext<'a> {
    pub(super) fn new(
        package: &'a Package,
        path: &'a str,
        account: &'a mut Account,
        images: &'a mut SharedImages,
    ) -> Self {
        Self {
            package,
            path,
            account,
            images,
            inputs: Vec::new(),
            costs: Vec::new(),
        }
    }

    /// Counts bytes against the mod's limit. They stay counted if the file then turns out to be
    /// broken, which bounds the time that a heap of broken files can take.
    pub fn reserve(&mut self, bytes: u64) -> Result<(), OverLimit> {
        let key = fingerprint(&(&self.package.name, self.path, self.costs.len(), bytes));
        self.spend(Cost { key, bytes })
    }

    fn spend(&mut self, cost: Cost) -> Result<(), OverLimit> {
        self.account.spend(cost)?;
        self.costs.push(cost);
        Ok(())
    }

    /// Notes that the content depends on this file of the mod, whether it is there or not.
    pub(crate) fn depend_on(&mut self, path: &str) {
        if self.inputs.iter().all(|input| input.path != path) {
            self.inputs.push(Input {
                path: path.into(),
                fingerprint: fingerprint_of(self.package, path),
            });
        }
    }

    /// Checks and counts an image. Its size is counted from its header, before any pixel is decoded.
    pub(crate) fn texture(
        &mut self,
        bytes: &[u8],
        sampling: Sampling,
    ) -> Result<Texture, ImageError> {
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
