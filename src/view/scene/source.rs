//! Where Bevy's loaders read from: a folder in memory, and never the disk.

use std::path::Path;
use std::sync::Arc;

use bevy::asset::io::memory::{Dir, MemoryAssetReader, Value};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;

/// The models and images that are being loaded.
#[derive(Resource, Default)]
pub(super) struct Served {
    folder: Dir,
    names: Vec<String>,
}

impl Served {
    pub fn insert(&mut self, name: &str, bytes: &Arc<Vec<u8>>) {
        let content = Value::Vec(bytes.clone());
        self.folder.insert_asset(Path::new(name), content);
        self.names.push(name.into());
    }

    pub fn clear(&mut self) {
        for name in self.names.drain(..) {
            self.folder.remove_asset(Path::new(&name));
        }
    }
}

/// Makes that folder Bevy's default source. It must be added before Bevy's own plugins.
pub(in crate::view) fn asset_source(app: &mut App) {
    let served = Served::default();
    let root = served.folder.clone();
    let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
    app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(reader))
        .insert_resource(served);
}

#[cfg(test)]
mod tests;
