use serde_json::json;

use super::testing::variants::*;
use super::testing::{Sample, image_file, package, png};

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
        let fault = shape_in(&with_uris(outside, ""), "models/a.gltf")
            .unwrap_err()
            .to_string();
        assert!(fault.contains("outside the mod"), "{fault}");
    }
    let imageless = with_uris("my data.bin", "../skins/Red.png");
    assert!(shape_in(&imageless, "models/a.gltf").is_ok());
    let fault = model_in(&imageless, "models/a.gltf")
        .unwrap_err()
        .to_string();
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
    let fault = model_in(&alone(&sample), "a.glb").unwrap_err().to_string();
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
        assert!(
            model_in(&package, "a.glb")
                .unwrap_err()
                .to_string()
                .contains(extension)
        );
        match shape_in(&package, "a.glb") {
            Ok(_) => assert!(has_shape),
            Err(fault) => assert!(
                !has_shape && fault.to_string().contains(extension),
                "{fault}"
            ),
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
        (
            Sample::square().textured("data:,junk"),
            "not a PNG, JPEG or WebP",
        ),
    ] {
        let fault = model_in(&alone(&sample), "a.glb").unwrap_err().to_string();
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

fn written(sample: &Sample, image: &[u8]) -> gltf::Gltf {
    let package = package(&[("a.glb", &sample.glb()), ("a.png", image)]);
    gltf::Gltf::from_slice_without_validation(&model_in(&package, "a.glb").unwrap().glb).unwrap()
}

#[test]
fn a_webp_texture_that_only_its_extension_gives_is_drawn() {
    let mut sample = Sample::square().textured("a.png");
    sample.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    sample.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    let webp = image_file(4, [255, 0, 0], image::ImageFormat::WebP);
    assert_eq!(written(&sample, &webp).textures().count(), 1);
}

#[test]
fn each_texture_lies_as_its_own_transform_says() {
    let mut sample = Sample::square().textured("a.png");
    let material = &mut sample.json["materials"][0];
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    let transform = json!({ "scale": [2, 3], "offset": [10, 0], "rotation": quarter_turn });
    material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": transform });
    material["occlusionTexture"] = json!({ "index": 0 });
    let written = written(&sample, &png([255, 0, 0]));
    let primitive = written
        .meshes()
        .next()
        .unwrap()
        .primitives()
        .next()
        .unwrap();
    let reader = primitive.reader(|_| written.blob.as_deref());
    let second_corner = |set| {
        let mut corners = reader.read_tex_coords(set).unwrap().into_f32();
        corners.nth(1).unwrap().map(f32::round)
    };
    let material = primitive.material();
    let color = material.pbr_metallic_roughness().base_color_texture();
    assert_eq!(second_corner(color.unwrap().tex_coord()), [13.0, -2.0]);
    let occlusion = material.occlusion_texture().unwrap();
    assert_eq!(second_corner(occlusion.tex_coord()), [1.0, 1.0]);
}

/// The names of the clips that are played for idle, walk, run, jump and fall.
fn played(names: &[&str]) -> [String; 5] {
    let add = |sample: Sample, name: &&str| sample.with_clip(name, 1.0);
    let model = model_in(&alone(&names.iter().fold(Sample::square(), add)), "a.glb").unwrap();
    let all = model.repertoire;
    [all.idle, all.walk, all.run, all.jump, all.fall]
        .map(|clip| clip.map_or("", |at| names[at]).into())
}

#[test]
fn clips_are_told_whatever_an_exporter_has_added_to_their_names() {
    for pattern in [
        "%",
        "CharacterArmature|%",
        "%_root.001",
        "Armature|%|Base Layer",
        "Fox_%",
        "%-loop",
        "%Action",
        "%_A",
    ] {
        let names =
            ["Die", "Idle", "Walk", "Run", "Jump", "Fall"].map(|it| pattern.replace('%', it));
        assert_eq!(played(&names.each_ref().map(|name| &**name)), names[1..]);
    }
    assert_eq!(played(&["run_root.001"])[2], "run_root.001");
}

#[test]
fn a_clip_of_another_motion_is_not_taken_for_a_plain_one() {
    let names = [
        "Idle.001",
        "IDLE",
        "Jump_Idle",
        "Walking",
        "RunAttack",
        "Death_Fall",
        "Sidewalk",
    ];
    assert_eq!(played(&names), ["IDLE", "Walking", "", "", ""]);
}
