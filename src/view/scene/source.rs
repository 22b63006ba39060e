//! Where Bevy's loaders read from: a folder in memory, and never the disk.

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;

/// The models and images of the mods that are being drawn.
#[derive(Resource, Clone, Default, Deref)]
pub(super) struct Served(Dir);

/// Makes that folder Bevy's default source. It must be added before Bevy's own plugins.
pub(in crate::view) fn asset_source(app: &mut App) {
    let served = Served::default();
    let root = served.0.clone();
    let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
    app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(reader))
        .insert_resource(served);
}
