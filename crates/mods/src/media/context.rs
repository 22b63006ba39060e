//! What a decoder is lent, and the count of a mod's decoded bytes.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use super::error::OverLimit;
use crate::contents::{Contents, fingerprint};
use crate::image::{self, Image, ImageError, Sampling, Texture};
use crate::model::SceneFile;
use crate::package::Package;

/// Of decoded images, sounds and models together.
pub(crate) const MOST_BYTES: u64 = 1 << 30;

/// Decoded bytes. Costs with the same key are for the same content, and count once.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub key: u64,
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

/// By fingerprint, so that an image is checked once, however many models or objects use it.
pub(super) type SharedImages = HashMap<u64, Result<Weak<Image>, Arc<ImageError>>>;

/// One object of a file: the file as it was read, and the object's name.
pub(super) type ObjectOf<'a> = (&'a SceneFile, &'a str);

/// What a decoder may use: the mod's other files, and its share of memory.
pub struct DecodeContext<'a> {
    pub(crate) package: &'a Package,
    /// The file that is being decoded.
    pub(crate) path: &'a str,
    /// The one object of it that is wanted, if not the whole.
    pub(crate) object: Option<ObjectOf<'a>>,
    pub(super) account: &'a mut Account,
    images: &'a mut SharedImages,
    pub(super) inputs: Vec<Input>,
    pub(super) costs: Vec<Cost>,
    pub(super) checked: Vec<Arc<Image>>,
}

impl<'a> DecodeContext<'a> {
    pub(super) fn new(
        package: &'a Package,
        path: &'a str,
        object: Option<ObjectOf<'a>>,
        account: &'a mut Account,
        images: &'a mut SharedImages,
    ) -> Self {
        Self {
            package,
            path,
            object,
            account,
            images,
            inputs: Vec::new(),
            costs: Vec::new(),
            checked: Vec::new(),
        }
    }

    /// Counts bytes against the mod's limit. They stay counted if the file then turns out to be
    /// broken, which bounds the time that a heap of broken files can take.
    pub fn reserve(&mut self, bytes: u64) -> Result<(), OverLimit> {
        let object = self.object.map(|(_, name)| name);
        let key = fingerprint(&(
            &self.package.name,
            self.path,
            object,
            self.costs.len(),
            bytes,
        ));
        self.spend(Cost { key, bytes })
    }

    /// The same for work that is already done. If it does not fit, nothing more does, so it is not repeated.
    pub(crate) fn charge(&mut self, bytes: u64) -> Result<(), OverLimit> {
        (self.reserve(bytes)).inspect_err(|_| self.account.spent = MOST_BYTES)
    }

    /// Counts an image that the file holds, once for all of the file's objects.
    pub(crate) fn reserve_for_image(&mut self, index: usize, bytes: u64) -> Result<(), OverLimit> {
        let key = fingerprint(&("image", &self.package.name, self.path, index, bytes));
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
        bytes: &Contents,
        sampling: Sampling,
    ) -> Result<Texture, ImageError> {
        let content = bytes.fingerprint();
        let known = match self.images.get(&content) {
            Some(Err(fault)) => return Err(ImageError::Shared(fault.clone())),
            Some(Ok(image)) => image.upgrade(),
            None => None,
        };
        let size = match &known {
            Some(image) => (image.width, image.height),
            None => image::measure(bytes).map_err(|fault| self.note_broken(content, fault))?,
        };
        self.spend(Cost {
            key: fingerprint(&(content, sampling)),
            bytes: image::decoded_size(size),
        })?;
        let image = known.map_or_else(|| Image::check(bytes, content).map(Arc::new), Ok);
        let image = image.map_err(|fault| self.note_broken(content, fault))?;
        self.images.insert(content, Ok(Arc::downgrade(&image)));
        self.checked.push(image.clone());
        Ok(Texture { image, sampling })
    }

    fn note_broken(&mut self, content: u64, fault: ImageError) -> ImageError {
        let fault = Arc::new(fault);
        self.images.insert(content, Err(fault.clone()));
        ImageError::Shared(fault)
    }
}
