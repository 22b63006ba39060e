use std::sync::Arc;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::gltf::{Gltf, GltfPlugin};
use bevy::prelude::*;
use serde_json::{Value, json};

use super::testing::{Sample, package, png};
use super::{Drawing, ModelFile};
use crate::mods::Package;
use crate::mods::media::Media;

/// The corners of a box around the shape.
fn shape_in(package: &Package, path: &str) -> Result<[Vec3; 2], String> {
    let (path, bytes) = package.find(&[path.into()])?;
    let triangles = ModelFile::open(bytes, package, path)?.triangles()?;
    let corners = || triangles.vertices.iter().copied();
    let low = corners().reduce(Vec3::min).ok_or("has no triangles")?;
    Ok([low, corners().fold(low, Vec3::max)])
}

fn model_in(package: &Package, path: &str) -> Result<Arc<Drawing>, String> {
    Ok(Media::default().load::<Drawing>(package, path)?.1)
}

fn alone(sample: &Sample) -> Package {
    package(&[("a.glb", &sample.glb())])
}

fn changed(change: impl FnOnce(&mut Sample)) -> Sample {
    let mut sample = Sample::square();
    change(&mut sample);
    sample
}

fn sparse(sample: &mut Sample) {
    let indices = json!({ "bufferView": sample.view(&[2]), "componentType": 5121 });
    let values = json!({ "bufferView": sample.view(bytemuck::cast_slice(&[1.0_f32, 3.0, 0.0])) });
    let sparse = json!({ "count": 1, "indices": indices, "values": values });
    sample.json["accessors"][0]["sparse"] = sparse;
}

fn quantised(sample: &mut Sample) {
    let corners: [i16; 16] = [0, 0, 0, 0, 4, 0, 0, 0, 4, 4, 0, 0, 0, 4, 0, 0];
    let list = sample.accessor("VEC3", 5122, 4, bytemuck::cast_slice(&corners));
    sample.json["bufferViews"][list]["byteStride"] = 8.into();
    sample.primitive()["attributes"]["POSITION"] = list.into();
    sample.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
}

fn morphed(sample: &mut Sample) {
    let offsets = sample.floats("VEC3", &[0., 0., 0., 0., 0., 0., 0., 2., 0., 0., 2., 0.]);
    sample.primitive()["targets"] = json!([{ "POSITION": offsets }]);
    sample.json["meshes"][0]["weights"] = json!([0.5]);
}

/// Its joint doubles it. The hundredth on its own node must not count.
fn skinned(sample: &mut Sample) {
    let joints = sample.accessor("VEC4", 5121, 4, &[0, 9, 0, 0].repeat(4));
    let weights = sample.floats("VEC4", &[1., 0., 0., 0.].repeat(4));
    let bind = sample.floats("MAT4", &Mat4::from_scale(Vec3::splat(0.5)).to_cols_array());
    sample.primitive()["attributes"]["JOINTS_0"] = joints.into();
    sample.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    sample.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": bind }]);
    sample.json["nodes"] =
        json!([{ "mesh": 0, "skin": 0, "scale": [0.01, 0.01, 0.01] }, { "scale": [4, 4, 4] }]);
}

fn instanced(sample: &mut Sample) {
    let places = sample.floats("VEC3", &[0., 0., 0., 0., 6., 0.]);
    let instancing = json!({ "attributes": { "TRANSLATION": places } });
    sample.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": instancing });
}

/// Each with its true height.
fn valid_samples() -> Vec<(&'static str, Sample, f32)> {
    let embedded = |sample: &mut Sample| {
        let bytes = sample.binary.iter().map(|byte| format!("%{byte:02x}"));
        let uri = format!("data:application/octet-stream,{}", String::from_iter(bytes));
        sample.json["buffers"][0]["uri"] = uri.into();
        sample.binary.clear();
    };
    let normalised = |sample: &mut Sample| {
        let list = sample.accessor("VEC3", 5121, 4, &[0, 0, 0, 51, 0, 0, 51, 51, 0, 0, 51, 0]);
        sample.json["accessors"][list]["normalized"] = true.into();
        sample.primitive()["attributes"]["POSITION"] = list.into();
    };
    let weighted_by_its_node = |sample: &mut Sample| {
        morphed(sample);
        sample.json["nodes"][0]["weights"] = json!([1]);
    };
    let strange_extensions = |sample: &mut Sample| {
        let nonsense = json!({ "KHR_lights_punctual": 7, "EXT_mesh_gpu_instancing": "x" });
        sample.json["extensions"] = nonsense.clone();
        sample.json["nodes"][0]["extensions"] = nonsense;
        let channel = json!({ "sampler": 0, "target": { "path": "pointer" } });
        sample.json["animations"] = json!([{ "channels": [channel] }]);
    };
    let empty_first_scene = |one: &mut Sample| one.json["scenes"] = json!([{}, { "nodes": [0] }]);
    let fan =
        |one: &mut Sample| *one.primitive() = json!({ "attributes": { "POSITION": 0 }, "mode": 6 });
    vec![
        ("plain", Sample::square(), 1.0),
        ("embedded", changed(embedded), 1.0),
        ("sparse", changed(sparse), 3.0),
        ("quantised", changed(quantised), 4.0),
        ("normalised", changed(normalised), 0.2),
        ("morphed", changed(morphed), 2.0),
        ("weighted by its node", changed(weighted_by_its_node), 3.0),
        ("skinned", changed(skinned), 2.0),
        ("instanced", changed(instanced), 7.0),
        ("strange extensions", changed(strange_extensions), 1.0),
        ("an empty first scene", changed(empty_first_scene), 1.0),
        (
            "no scene",
            changed(|one| one.json["scenes"] = json!([])),
            1.0,
        ),
        ("a fan", changed(fan), 1.0),
        ("animated", Sample::square().with_clip("walk", 2.0), 1.0),
    ]
}

#[test]
fn valid_models_have_their_true_size_as_shapes_and_as_drawn() {
    for (name, sample, height) in valid_samples() {
        let package = alone(&sample);
        let model = model_in(&package, "a.glb").expect(name);
        let rewritten = super::testing::package(&[("a.glb", &model.glb)]);
        for [low, high] in [
            shape_in(&package, "a.glb").expect(name),
            shape_in(&rewritten, "a.glb").expect(name),
            model.bounds,
        ] {
            assert!((high.y - low.y - height).abs() < 1e-6, "{name}: {high}");
        }
    }
}

#[test]
fn files_are_found_beside_the_model_and_only_inside_the_mod() {
    let with_uris = |buffer: &str, image: &str| {
        let mut sample = Sample::square().textured(image);
        sample.json["buffers"][0]["uri"] = buffer.into();
        package(&[
            (
                "models/a.gltf",
                format!("\u{feff}{}", sample.json).as_bytes(),
            ),
            ("models/my data.bin", &sample.binary),
            ("skins/red.png", &png([255, 0, 0])),
        ])
    };
    let good = with_uris("./my%20data.bin", "../skins/red.png");
    assert_eq!(shape_in(&good, "models/a.gltf").unwrap()[1].y, 1.0);
    assert_eq!(model_in(&good, "models/a.gltf").unwrap().textures.len(), 1);

    for outside in ["../../a.bin", "%2e%2e/%2e%2e/a.bin", "/a.bin", "file:a.bin"] {
        let fault = shape_in(&with_uris(outside, ""), "models/a.gltf").unwrap_err();
        assert!(fault.contains("outside the mod"), "{fault}");
    }
    let imageless = with_uris("my data.bin", "../skins/Red.png");
    assert!(shape_in(&imageless, "models/a.gltf").is_ok());
    let fault = model_in(&imageless, "models/a.gltf").unwrap_err();
    assert!(fault.contains("skins/red.png; letter case"), "{fault}");
}

#[test]
fn whole_numbers_may_be_written_with_a_point() {
    let name = r#"a "2.0" \"#;
    let mut sample = Sample::square().with_clip(name, 1.0);
    sample.json["accessors"][0]["count"] = 4.0.into();
    sample.json["scenes"][0]["nodes"] = json!([0.0]);
    sample.json["nodes"][0]["scale"] = json!([1.0, 2.05, 1.0]);
    let model = model_in(&alone(&sample), "a.glb").unwrap();
    assert_eq!(model.bounds[1].y, 2.05);
    assert_eq!(model.clips[0].name, name);

    sample.json["accessors"][0]["count"] = 4.5.into();
    let fault = model_in(&alone(&sample), "a.glb").unwrap_err();
    assert!(fault.contains("4.5"), "{fault}");
}

#[test]
fn a_required_extension_is_named_and_only_one_that_hides_the_triangles_stops_a_shape() {
    for (extension, has_shape) in [
        ("KHR_draco_mesh_compression", false),
        ("VENDOR_unheard_of", false),
        ("KHR_texture_basisu", true),
    ] {
        let package = alone(&changed(|one| {
            one.json["extensionsRequired"] = json!([extension])
        }));
        assert!(model_in(&package, "a.glb").unwrap_err().contains(extension));
        match shape_in(&package, "a.glb") {
            Ok(_) => assert!(has_shape),
            Err(fault) => assert!(!has_shape && fault.contains(extension), "{fault}"),
        }
    }
}

#[test]
fn huge_and_damaged_models_are_refused_with_the_cause() {
    let chain = |sample: &mut Sample| {
        let link = |node: usize| json!({ "children": [node + 1] });
        let nodes = (0..200).map(link).chain([json!({ "mesh": 0 })]);
        sample.json["nodes"] = nodes.collect();
    };
    let claims_billions = |sample: &mut Sample| {
        let accessor = json!({ "type": "SCALAR", "componentType": 5126, "count": 1_u64 << 40 });
        *sample = sample.clone().with_clip("walk", 1.0);
        sample.json["accessors"][2] = accessor;
    };
    let bad_joint = |sample: &mut Sample| {
        skinned(sample);
        sample.json["skins"][0]["joints"] = json!([5]);
    };
    let many_nodes = |one: &mut Sample| one.json["nodes"] = vec![json!({}); 100_001].into();
    for (sample, words) in [
        (changed(many_nodes), "has 100001 nodes"),
        (changed(chain), "more than 128 deep"),
        (changed(claims_billions), "512 MB"),
        (changed(bad_joint), "a joint"),
        (
            changed(|one| one.json["nodes"][0]["children"] = json!([0])),
            "cycle",
        ),
        (changed(|one| one.binary.truncate(20)), "truncated"),
        (changed(|one| one.binary[48] = 4), "index out of range: 4"),
        (
            changed(|one| one.json["scenes"] = json!([{}])),
            "nothing to draw",
        ),
        (Sample::square().textured("data:,junk"), "not a PNG or JPEG"),
    ] {
        let fault = model_in(&alone(&sample), "a.glb").unwrap_err();
        assert!(
            fault.starts_with("m/a.glb ") && fault.contains(words),
            "{fault}"
        );
    }
}

#[test]
fn every_clip_sets_all_that_any_clip_moves() {
    let mut sample = Sample::square().with_clip("slide", 2.0).with_clip("", 1.0);
    sample.json["animations"][1]["channels"][0]["target"]["path"] = "scale".into();
    let model = model_in(&alone(&sample), "a.glb").unwrap();
    let clips = model.clips.iter().map(|clip| (&*clip.name, clip.seconds));
    assert_eq!(Vec::from_iter(clips), [("slide", 2.0), ("#2", 1.0)]);
    let written = gltf::Gltf::from_slice(&model.glb).unwrap();
    let channels = written.animations().map(|clip| clip.channels().count());
    assert_eq!(Vec::from_iter(channels), [2, 2, 2]);
}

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
