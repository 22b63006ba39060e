//! `base:scene`, and one object of a file as a shape or a model.

mod keyframes;
mod objects;

use glam::{DAffine3, DQuat};
use serde_json::{Value, json};
use teacup_mods::model::testing::Sample;
use teacup_world::level::Shape;

use crate::tests::*;

const SCENE: &str = "yard = require('base:scene')('yard.glb') ";
/// The corners of mesh 0: a level square of side 2, and a spike under it that no mirror leaves in place.
const CORNERS: [[f32; 3]; 5] = [
    [-1., 0., -1.],
    [-1., 0., 1.],
    [1., 0., 1.],
    [1., 0., -1.],
    [0.7, -1., 0.3],
];

/// A file of these nodes. Those that are no other's child are its scene.
fn yard(nodes: Value) -> Sample {
    let mut yard = Sample::square();
    let corners = yard.floats("VEC3", CORNERS.as_flattened());
    let indices = yard.accessor("SCALAR", 5121, 9, &[0, 1, 2, 0, 2, 3, 0, 1, 4]);
    *yard.primitive() = json!({ "attributes": { "POSITION": corners }, "indices": indices });
    let all = nodes.as_array().unwrap();
    let children: Vec<_> = all
        .iter()
        .filter_map(|node| node["children"].as_array())
        .flatten()
        .collect();
    let roots: Vec<_> = (0..all.len())
        .filter(|&node| !children.contains(&&json!(node)))
        .collect();
    yard.json["scenes"] = json!([{ "nodes": roots }]);
    yard.json["nodes"] = nodes;
    yard
}

fn play(yard: &Sample, main: impl AsRef<str>) -> Game {
    let files: [(_, &[u8]); 2] = [
        ("m/main.lua", main.as_ref().as_bytes()),
        ("m/yard.glb", &yard.glb()),
    ];
    Game::of(&["m"], &files)
}

fn names(game: &Game) -> Vec<String> {
    let mut names: Vec<_> = game
        .level()
        .ids()
        .map(|id| game.level().thing(id).name[2..].to_owned())
        .collect();
    names.sort();
    names
}

#[test]
fn every_vertex_is_where_the_file_has_it_under_any_scales_and_turns() {
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let mut nodes = Vec::new();
        let mut worlds = vec![DAffine3::IDENTITY];
        for depth in 0..4 {
            let mut three = |low, high| DVec3::from_array([0; 3].map(|_| dice.between(low, high)));
            let (position, angles, scale) = (three(-5.0, 5.0), three(-3.0, 3.0), three(0.3, 3.0));
            let scale = scale * three(-1.0, 3.0).signum();
            // Quarter turns are the usual ones, and the hardest for angles.
            let angles = dice.pick(&[angles, angles.round() * std::f64::consts::FRAC_PI_2]);
            let turn = DQuat::from_euler(glam::EulerRot::XYZ, angles.x, angles.y, angles.z);
            worlds.push(
                worlds[depth] * DAffine3::from_scale_rotation_translation(scale, turn, position),
            );
            nodes.push(json!({
                "name": format!("N{depth}"), "mesh": 0, "children": if depth < 3 { vec![depth + 1] } else { vec![] },
                "translation": position.to_array(), "rotation": turn.to_array(), "scale": scale.to_array(),
            }));
        }
        let game = play(&yard(nodes.into()), SCENE);
        game.assert_no_error();
        for (depth, world) in worlds[1..].iter().enumerate() {
            let name = format!("N{depth}");
            let Shape::Mesh(mesh) = &game.level().thing(game.find(&name).unwrap()).shape else {
                panic!("{name} has no mesh with seed {seed}");
            };
            assert!(game.pose(&name).has_volume());
            for corner in CORNERS {
                let wanted = world.transform_point3(corner.map(f64::from).into());
                let gaps = mesh.vertices.iter().map(|vertex| {
                    game.pose(&name)
                        .to_world(vertex.as_dvec3())
                        .distance(wanted)
                });
                assert!(
                    gaps.fold(f64::MAX, f64::min) < 2e-3,
                    "{name} with seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_mirrored_object_is_not_turned_and_a_flattened_one_is_solid() {
    // This is how Blender writes a scale of -1 on X.
    let nodes = json!([
        { "name": "Mirrored", "mesh": 0, "rotation": [1, 0, 0, 0], "scale": [-2, -1, -1], "translation": [9, 0, 0] },
        { "name": "Flat", "mesh": 0, "scale": [1, 0, 1] },
        { "name": "Nothing", "mesh": 0, "scale": [0, 0, 0] },
    ]);
    let mut game = play(
        &yard(nodes),
        format!("{SCENE} player.spawn = vec3(0, 1, 0)"),
    );
    assert_eq!(game.run(60).ground(), Some("Flat"));
    assert_eq!(
        game.ask("yard.Mirrored.rotation == vector.zero and yard.Mirrored.scale == vec3(2, 1, 1)"),
        "true"
    );
    assert!(!game.pose("Nothing").has_volume());
    game.assert_no_error();
}

#[test]
fn only_the_default_scenes_meshes_and_empties_are_things_and_each_has_its_own_name() {
    let long = "é".repeat(300);
    let mut file = yard(json!([
        { "name": "Post", "mesh": 0 }, { "name": "Post", "mesh": 0 }, { "name": "Post.001" },
        { "name": "Gate", "children": [4] }, { "name": "Post", "mesh": 0 },
        { "name": "Camera", "camera": 0, "translation": [0, 5, 0], "children": [6] },
        { "name": "#1", "mesh": 0, "translation": [1, 0, 0] },
        { "mesh": 0 }, { "name": 7 }, { "name": "a:b/../c\\d.glb#e", "mesh": 0, "scale": [-1, 1, 1] },
        { "name": long, "mesh": 0 },
    ]));
    let other = file.push("nodes", json!({ "name": "Other", "mesh": 0 }));
    file.push("scenes", json!({ "nodes": [other] }));
    let mut game = play(
        &file,
        format!("{SCENE} platform('own', {{ shape = 'yard.glb#Other' }})"),
    );
    game.assert_no_error();
    let cut = format!("{}...", "é".repeat(93));
    let wanted = [
        "Gate",
        "Gate/Post",
        "Object",
        "Object.001",
        "Post",
        "Post.001",
        "Post.002",
        "_1",
        "a:b/../c\\d.glb#e",
        "own",
        &cut,
    ];
    assert_eq!(names(&game), wanted);
    assert_near(game.at("_1"), [1.0, 5.0, 0.0], 1e-6);
    assert_eq!(
        game.ask("yard['Gate/Post'].parent == yard.Gate and yard['Post.001'].shape == 'none'"),
        "true"
    );
    assert_eq!(
        game.ask("yard.Camera or yard.Other or yard['Post.003'] or yard.Tower or 'none'"),
        game.ask("'none'")
    );
}

#[test]
fn custom_properties_are_fields_or_state_and_the_script_has_the_last_word() {
    let extras = json!({
        "solid": 0, "visible": 1.0, "walkable": false, "texture": 0, "friction": 0, "bounce": 1, "conveyor": [1, 0, 2],
        "tags": "coin, shiny", "color": [1, 0, 0], "light": { "range": 3 }, "label": "old",
        "kind": "lava", "worth": 1, "toward": [0, 1, 0], "stops": [1, 2, 3, 4], "note": "old",
    });
    let fields = "{ Coin = { label = 'new', state = { note = 'new' } } }";
    let main = format!("coin = require('base:scene')('yard.glb', {fields}).Coin");
    let mut game = play(
        &yard(json!([{ "name": "Coin", "mesh": 0, "extras": extras }])),
        main,
    );
    game.assert_no_error();
    for truth in [
        "coin.solid == false and coin.visible == true and coin.walkable == false and coin.texture == false",
        "coin.friction == 0 and coin.bounce == 1 and coin.conveyor == vec3(1, 0, 2)",
        "world.find('coin')[1] == coin and world.find('shiny')[1] == coin and #coin.tags == 2",
        "coin.color == '#ff0000' and coin.light.range == 3 and coin.label == 'new'",
        "coin.state.kind == 'lava' and coin.state.worth == 1 and coin.state.toward == vec3(0, 1, 0)",
        "coin.state.stops[4] == 4 and coin.state.note == 'new' and coin.state.solid == nil",
    ] {
        assert_eq!(game.ask(truth), "true", "{truth}");
    }
}

#[test]
fn a_lamp_shines_from_its_own_place_and_is_carried_by_its_parent_or_by_what_stays() {
    let lamp = |light: usize, at: [i32; 3]| json!({ "translation": at, "extensions": { "KHR_lights_punctual": { "light": light } } });
    let mut file = yard(json!([
        { "name": "Post", "mesh": 0, "scale": [1, 3, 1], "children": [1] }, lamp(0, [0, 1, 0]),
        { "name": "Coin", "mesh": 0, "translation": [10, 0, 0], "extras": { "tags": "coin" } },
        { "name": "Door", "mesh": 0, "translation": [11, 0, 0] },
        { "name": "Wall", "mesh": 0, "translation": [14, 0, 0] }, lamp(0, [10, 2, 0]),
        { "name": "Far", "mesh": 0, "translation": [40, 0, 0] }, lamp(1, [40, 0, 0]), lamp(9, [40, 0, 0]),
    ]));
    let lights = json!([{ "type": "point", "color": [1, 0, 0], "intensity": 6147 }, { "type": "directional" }]);
    file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": lights } });
    let mut game = play(
        &file,
        "yard = require('base:scene')('yard.glb', { Door = { rate = 0 } })",
    );
    game.assert_no_error();
    assert_eq!(names(&game), ["Coin", "Door", "Far", "Post", "Wall"]);
    for truth in [
        "yard.Post.light.offset == vec3(0, 3, 0) and yard.Post.light.color == '#ff0000'",
        "math.abs(yard.Post.light.range - 9) < 1e-3 and yard.Post.light.intensity == 1",
        "yard.Wall.light.offset == vec3(-4, 2, 0) and not (yard.Coin.light or yard.Door.light or yard.Far.light)",
    ] {
        assert_eq!(game.ask(truth), "true", "{truth}");
    }
}

#[test]
fn a_mistake_names_the_line_the_object_and_the_nearest_name() {
    let file = yard(json!([{ "name": "Lift", "mesh": 0 }, { "name": "Hub" }]));
    for (code, words) in [
        (
            "scene('yard.glb', { Lfit = {} })",
            "m/yard.glb has no object \"Lfit\"; did you mean \"Lift\"?",
        ),
        (
            "print(scene('yard.glb').lift)",
            "m/yard.glb has no object \"lift\"; did you mean \"Lift\"?",
        ),
        (
            "scene('yard.glb', { Lift = { colr = 'red' } })",
            "m/yard.glb#Lift: platforms have no field \"colr\"; did you mean \"color\"?",
        ),
        (
            "scene('yard.glb', { Lift = 3 })",
            "what Lift is given must be a table",
        ),
        ("scene('yard.glb', { {} })", "go by name"),
        ("scene('yrad.glb')", "yard.glb"),
        ("scene()", "path must be a string"),
        (
            "platform({ shape = 'yard.glb#Lfit' })",
            "m/yard.glb has no object \"Lfit\"; did you mean \"Lift\"?",
        ),
        (
            "platform({ model = 'yard.glb#Lfit' })",
            "m/yard.glb has no object \"Lfit\"; did you mean \"Lift\"?",
        ),
        (
            "platform({ shape = 'yard.glb#Hub' })",
            "m/yard.glb has no mesh in its object \"Hub\"",
        ),
        ("platform({ model = 'yrad.glb#Lift' })", "yard.glb"),
    ] {
        play(
            &file,
            format!("local scene = require('base:scene')\n{code}"),
        )
        .assert_error(&["m/main.lua:2: ", words]);
    }
    let file = yard(json!([{ "name": "Ice", "extras": { "friction": "none" } }]));
    play(&file, SCENE).assert_error(&["m/main.lua:1: m/yard.glb#Ice: friction must be a number"]);
}
