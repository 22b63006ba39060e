//! The models, images and sounds that a mod has asked for: decoded once, counted against its limit,
//! and decoded again when their files are saved.

mod context;
mod error;
mod kinds;
#[cfg(test)]
mod tests;

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use self::context::DecodeContext;
pub(crate) use self::context::MOST_BYTES;
use self::context::{Account, Cost, Input, ObjectOf, SharedImages};
pub use self::error::{DecodeError, LoadError, OverLimit};
pub(crate) use self::kinds::{MEDIA_EXTENSIONS, advice_for};
use crate::contents::Contents;
use crate::image::Image;
use crate::model::{Drawing, SceneFile};
use crate::package::Package;

/// What a file can be read as.
pub trait Decode: Any + Send + Sync + Sized {
    fn decode(bytes: &Contents, context: &mut DecodeContext) -> Result<Self, DecodeError>;
}

/// Other crates' decoders read strangers' files, and a fault in one must not end the game.
pub(crate) fn without_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

type DecodedFile = Arc<dyn Any + Send + Sync>;
type Decoder = fn(&Contents, &mut DecodeContext) -> Result<DecodedFile, DecodeError>;

/// One mod's decoded files, by their names of the form `"mod/path"` or `"mod/path#object"`. A clone
/// shares all with the original until either loads something new.
#[derive(Clone, Default)]
pub struct Media(Arc<Files>);

#[derive(Clone, Default)]
struct Files {
    by_kind: BTreeMap<TypeId, BTreeMap<Arc<str>, KnownFile>>,
    account: Account,
    images: SharedImages,
}

#[derive(Clone)]
struct KnownFile {
    decoder: Decoder,
    /// The name of the one object that it is, if it is not the whole file.
    object: Option<Arc<str>>,
    /// The last good content. A broken save leaves it in place.
    content: Option<DecodedFile>,
    fault: Option<Arc<DecodeError>>,
    inputs: Arc<[Input]>,
    costs: Arc<[Cost]>,
    /// Its good images. They are held though it may be broken, so that the next object need not check them.
    images: Arc<[Arc<Image>]>,
    /// It has been asked for since the mod was last loaded, so it matches today's files.
    is_current: bool,
}

impl KnownFile {
    fn new<T: Decode>(object: Option<&str>) -> Self {
        Self {
            decoder: |bytes, context| Ok(Arc::new(T::decode(bytes, context)?)),
            object: object.map(Arc::from),
            content: None,
            fault: None,
            inputs: Arc::default(),
            costs: Arc::default(),
            images: Arc::default(),
            is_current: false,
        }
    }

    fn content<T: Decode>(&self) -> Option<Arc<T>> {
        self.content.clone()?.downcast().ok()
    }

    fn error(&self, name: &str) -> Option<LoadError> {
        let cause = self.fault.clone()?;
        // Many objects may share a broken image, and then give the same error.
        let name = if cause.is_bad_image() {
            self.file_in(name)
        } else {
            name
        }
        .into();
        Some(LoadError::Refused { name, cause })
    }

    /// Its name without the object's.
    fn file_in<'a>(&self, name: &'a str) -> &'a str {
        let ending = self
            .object
            .as_ref()
            .map_or(0, |object| "#".len() + object.len());
        &name[..name.len() - ending]
    }

    fn matches(&self, package: &Package) -> bool {
        self.inputs.iter().all(|input| input.is_unchanged(package))
    }

    fn bring_up_to_date(&mut self, bytes: &Contents, mut context: DecodeContext) {
        if self.content.is_some() && self.fault.is_none() && self.matches(context.package) {
            let mut costs = self.costs.iter();
            let counted = costs.try_for_each(|&cost| context.account.spend(cost));
            self.fault = counted.err().map(|over| Arc::new(over.into()));
            return;
        }
        context.depend_on(context.path);
        self.fault = None;
        match (self.decoder)(bytes, &mut context) {
            Ok(content) => self.content = Some(content),
            Err(fault) => self.fault = Some(Arc::new(fault)),
        }
        self.inputs = context.inputs.into();
        self.costs = context.costs.into();
        self.images = context.checked.into();
    }
}

/// The name that a file, or an object in it, is known by. `path` is as the mod spells it.
pub fn full_name(package: &Package, path: &str, object: Option<&str>) -> String {
    match object {
        Some(object) => format!("{}/{path}#{object}", package.name),
        None => format!("{}/{path}", package.name),
    }
}

impl Media {
    /// Reads a file, unless it has been read before, and gives its name and its content.
    pub fn load<T: Decode>(
        &mut self,
        package: &Package,
        path: &str,
    ) -> Result<(Arc<str>, Arc<T>), LoadError> {
        self.load_from(package, path, None)
    }

    /// The same for one object of a model's file.
    pub fn load_object(
        &mut self,
        package: &Package,
        path: &str,
        object: &str,
    ) -> Result<(Arc<str>, Arc<Drawing>), LoadError> {
        let (_, scene) = self.load::<SceneFile>(package, path)?;
        self.load_from(package, path, Some((&scene, object)))
    }

    fn load_from<T: Decode>(
        &mut self,
        package: &Package,
        path: &str,
        object: Option<ObjectOf>,
    ) -> Result<(Arc<str>, Arc<T>), LoadError> {
        let (path, bytes) = package.file(path)?;
        let object_name = object.map(|(_, name)| name);
        let name = full_name(package, path, object_name);
        if !self.has_tried::<T>(&name) {
            let all = Arc::make_mut(&mut self.0);
            let files = all.by_kind.entry(TypeId::of::<T>()).or_default();
            let file = files.entry(name.as_str().into());
            let context =
                DecodeContext::new(package, path, object, &mut all.account, &mut all.images);
            let file = file.or_insert_with(|| KnownFile::new::<T>(object_name));
            file.bring_up_to_date(bytes, context);
            file.is_current = true;
        }
        let (name, file) = self.known::<T>(&name).expect("it has been tried");
        if let Some(error) = file.error(name) {
            return Err(error);
        }
        let content = file.content().expect("a file with no fault has content");
        Ok((name.clone(), content))
    }

    fn known<T: Decode>(&self, name: &str) -> Option<(&Arc<str>, &KnownFile)> {
        self.0.by_kind.get(&TypeId::of::<T>())?.get_key_value(name)
    }

    /// The last good content of a file that has been loaded. A save gives a new pointer.
    pub fn get<T: Decode>(&self, name: &str) -> Option<Arc<T>> {
        self.known::<T>(name)?.1.content()
    }

    /// The shared name of a file that has good content, if only from before a broken save.
    pub fn name_of<T: Decode>(&self, name: &str) -> Option<Arc<str>> {
        let (name, file) = self.known::<T>(name)?;
        file.content.is_some().then(|| name.clone())
    }

    /// Every file of a kind that has good content, by name.
    pub fn all<T: Decode>(&self) -> Vec<(Arc<str>, Arc<T>)> {
        let files = self.0.by_kind.get(&TypeId::of::<T>()).into_iter().flatten();
        files
            .filter_map(|(name, file)| Some((name.clone(), file.content()?)))
            .collect()
    }

    /// Whether loading the file would only repeat an answer.
    pub fn has_tried<T: Decode>(&self, name: &str) -> bool {
        self.known::<T>(name)
            .is_some_and(|(_, file)| file.is_current)
    }

    /// Whether the file failed for an image that is there, but is broken or too large.
    pub fn has_bad_image<T: Decode>(&self, name: &str) -> bool {
        self.known::<T>(name)
            .and_then(|(_, file)| file.fault.as_deref())
            .is_some_and(DecodeError::is_bad_image)
    }

    /// The decoded bytes that it holds and `other` does not share.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        if Arc::ptr_eq(&self.0, &other.0) {
            return 0;
        }
        let mut counted = HashSet::new();
        let mut bytes = 0;
        for (kind, files) in &self.0.by_kind {
            for (name, file) in files {
                let theirs = other.0.by_kind.get(kind).and_then(|files| files.get(name));
                if theirs.is_none_or(|theirs| !Arc::ptr_eq(&theirs.costs, &file.costs)) {
                    let costs = file.costs.iter().filter(|cost| counted.insert(cost.key));
                    bytes += costs.map(|cost| cost.bytes as usize).sum::<usize>();
                }
            }
        }
        bytes
    }

    /// What a reload starts from: nothing is counted yet, and unchanged files are not decoded again.
    /// A file that the last load never asked for is kept only if its name `is_in_use`.
    pub fn for_reload(&self, is_in_use: impl Fn(&str) -> bool) -> Self {
        let mut kept = Files {
            images: self.0.images.clone(),
            ..Files::default()
        };
        kept.images
            .retain(|_, image| image.as_ref().is_ok_and(|image| image.strong_count() > 0));
        let is_wanted = |name: &str, file: &KnownFile| file.is_current || is_in_use(name);
        // An object is read again from its whole file, so that is kept with it.
        let objects = self.0.by_kind.values().flatten();
        let objects = objects.filter(|(name, file)| file.object.is_some() && is_wanted(name, file));
        let scenes: HashSet<_> = objects.map(|(name, file)| file.file_in(name)).collect();
        for (&kind, files) in &self.0.by_kind {
            for (name, file) in files {
                let has_objects = kind == TypeId::of::<SceneFile>() && scenes.contains(&**name);
                if has_objects || is_wanted(name, file) {
                    let mut file = file.clone();
                    file.is_current = false;
                    let files = kept.by_kind.entry(kind).or_default();
                    files.insert(name.clone(), file);
                }
            }
        }
        Self(Arc::new(kept))
    }

    /// Ends a reload by taking up saves of the files that the new top level did not ask for, since
    /// play may still use them. Gives an error for each that is now broken.
    pub fn finish_reload<'a>(
        &mut self,
        package_named: impl Fn(&str) -> Option<&'a Package>,
    ) -> Vec<LoadError> {
        // Like the kept files that have not changed, these count only once they are asked for.
        let mut account = self.0.account.clone();
        let mut errors = Vec::new();
        // Whole files come first, since objects are read from them.
        for wants_objects in [false, true] {
            let all = Arc::make_mut(&mut self.0);
            let scenes = all
                .by_kind
                .get(&TypeId::of::<SceneFile>())
                .cloned()
                .unwrap_or_default();
            for (name, file) in all.by_kind.values_mut().flatten() {
                if !file.is_current
                    && file.object.is_some() == wants_objects
                    && let Some((owner, path)) = file.file_in(name).split_once('/')
                    && let Some(package) = package_named(owner)
                    && let Ok((_, bytes)) = package.file(path)
                    && !file.matches(package)
                {
                    let object = file.object.clone();
                    let scene = scenes
                        .get(file.file_in(name))
                        .filter(|scene| scene.fault.is_none());
                    let scene = scene.and_then(KnownFile::content::<SceneFile>);
                    let object = scene.as_deref().zip(object.as_deref());
                    // An object that is gone stays as it was, as a file that is gone does.
                    if wants_objects && object.is_none_or(|(scene, name)| !scene.has_mesh(name)) {
                        continue;
                    }
                    let context =
                        DecodeContext::new(package, path, object, &mut account, &mut all.images);
                    file.bring_up_to_date(bytes, context);
                    errors.extend(file.error(name));
                }
            }
        }
        // The order of the kinds differs from one build to the next.
        errors.sort_by_cached_key(LoadError::to_string);
        errors
    }
}
