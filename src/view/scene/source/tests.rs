use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::gltf::{Gltf, GltfPlugin};
use bevy::prelude::*;
use serde_json::{Value, json};
use teacup_mods::model::testing::variants::*;

/// Replaces one value somewhere in a document.
fn spoil(value: &mut Value, rng: &mut fastrand::Rng) {
    let mut inside: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !inside.is_empty() && rng.u8(..12) > 0 {
        return spoil(inside.swap_remove(rng.usize(..inside.len())), rng);
    }
    let choices = json!([
        0,
        1,
        2,
        3,
        5,
        300,
        5121,
        5126,
        u64::MAX,
        -1,
        1e38,
        "VEC4",
        null,
        [],
        {},
        [0, 0]
    ]);
    *value = choices[rng.usize(..16)].clone();
}

#[test]
fn whatever_is_accepted_bevy_loads() {
    let folder = Dir::default();
    let root = folder.clone();
    let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
    let mut app = App::new();
    app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(reader))
        .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
        .add_plugins((bevy::mesh::MeshPlugin, GltfPlugin::default()))
        .init_asset::<WorldAsset>()
        .init_asset::<AnimationClip>()
        .finish();
    let server = app.world().resource::<AssetServer>().clone();

    let samples = valid_samples();
    let mut rng = fastrand::Rng::with_seed(16);
    let mut loads: Vec<(Handle<Gltf>, Value)> = Vec::new();
    for round in 0..600 {
        let mut sample = samples[round % samples.len()].1.clone().with_clip("a", 1.0);
        if round >= samples.len() {
            spoil(&mut sample.json, &mut rng);
            let byte = rng.usize(..sample.binary.len());
            sample.binary[byte] ^= rng.u8(..) * rng.u8(..2);
        }
        let package = alone(&sample);
        let _ = shape_in(&package, "a.glb");
        if let Ok(model) = model_in(&package, "a.glb") {
            let name = format!("{round}.glb");
            folder.insert_asset(name.as_ref(), model.glb.to_vec());
            loads.push((server.load(name), sample.json));
        }
    }
    assert!((80..540).contains(&loads.len()), "{}", loads.len());
    for (handle, json) in loads {
        while server.load_state(&handle).is_loading() {
            app.update();
        }
        let state = server.load_state(&handle);
        assert!(state.is_loaded(), "{state:?} for {json}");
    }
}
