//! The other files of a mod that a model refers to.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::error::ModelError;
use crate::contents::Contents;
use crate::media::DecodeContext;
use crate::package::Package;

/// Finds files from a model's folder, and remembers which it has looked for.
pub(super) struct Neighbours<'a> {
    package: &'a Package,
    model: &'a str,
    asked: RefCell<BTreeSet<String>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(package: &'a Package, model: &'a str) -> Self {
        let asked = RefCell::default();
        Self {
            package,
            model,
            asked,
        }
    }

    /// `what` names the file's use in an error, as in "image".
    pub fn read(&self, relative: &str, what: &'static str) -> Result<&'a Contents, ModelError> {
        let Some(path) = beside(self.model, relative) else {
            let path = relative.into();
            return Err(ModelError::OutsideTheMod { what, path });
        };
        let found = self.package.file(&path);
        self.asked.borrow_mut().insert(path);
        let (_, bytes) = found.map_err(|cause| ModelError::MissingFile { what, cause })?;
        Ok(bytes)
    }

    /// Has the model decoded again when any file that it has looked for is saved, or appears.
    pub fn watch(&self, context: &mut DecodeContext) {
        for path in self.asked.borrow().iter() {
            context.depend_on(path);
        }
    }
}

pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.contains(':')
}

/// The path in the mod of a file that is named from beside another, unless it leads out of the mod.
fn beside(file: &str, relative: &str) -> Option<String> {
    if is_absolute(relative) {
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
