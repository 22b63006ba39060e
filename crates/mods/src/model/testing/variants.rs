//! The forms that a valid model may take, and ways to read them.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use serde_json::json;

use super::{Sample, package};
use crate::Package;
use crate::media::{LoadError, Media};
use crate::model::{Drawing, ModelError, ShapeFile};

/// The corners of a box around the shape.
pub fn shape_in(package: &Package, path: &str) -> Result<[Vec3; 2], ModelError> {
    let (path, bytes) = package.file(path).unwrap();
    let triangles = ShapeFile::open(bytes, package, path)?.triangles()?;
    let corners = || triangles.vertices.iter().copied();
    let low = corners().reduce(Vec3::min).ok_or(ModelError::Empty)?;
    Ok([low, corners().fold(low, Vec3::max)])
}

pub fn model_in(package: &Package, path: &str) -> Result<Arc<Drawing>, LoadError> {
    Ok(Media::default().load::<Drawing>(package, path)?.1)
}

pub fn alone(sample: &Sample) -> Package {
    package(&[("a.glb", &sample.glb())])
}

pub fn changed(change: impl FnOnce(&mut Sample)) -> Sample {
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
pub fn skinned(sample: &mut Sample) {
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
pub fn valid_samples() -> Vec<(&'static str, Sample, f32)> {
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
