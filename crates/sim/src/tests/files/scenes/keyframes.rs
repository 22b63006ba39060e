//! Objects that keyframes move, and their riders.

use super::*;

/// Adds a clip that moves one part of one node's pose.
fn add_clip(
    file: &mut Sample,
    node: usize,
    path: &str,
    interpolation: &str,
    times: &[f32],
    values: &[f32],
) {
    let input = file.floats("SCALAR", times);
    let output = file.floats(if path == "rotation" { "VEC4" } else { "VEC3" }, values);
    let clip = json!({
        "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
        "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
    });
    file.push("animations", clip);
}

/// A lift that is `width` across, and goes up by `rise` and down again in two seconds.
fn lift(width: f32, rise: f32) -> Sample {
    let mut file = yard(json!([{ "name": "Lift", "mesh": 0, "scale": [width, 1, width] }]));
    add_clip(
        &mut file,
        0,
        "translation",
        "LINEAR",
        &[0., 1., 2.],
        &[0., 0., 0., 0., rise, 0., 0., 0., 0.],
    );
    file
}

/// A deck that makes two turns in four seconds, from Blender's first frame.
fn roundabout() -> Sample {
    let mut file = yard(
        json!([{ "name": "Deck", "mesh": 0, "scale": [4, 1, 4], "children": [1] }, { "name": "Seat", "translation": [0.5, 0, 0] }]),
    );
    let times: Vec<_> = (0..=8).map(|key| 1.0 / 24.0 + key as f32 / 2.0).collect();
    let turns = (0..=8).map(|key| glam::Quat::from_rotation_y((key as f32 * 90.0).to_radians()));
    // An exporter may write either sign of a quaternion.
    let turns: Vec<_> = turns
        .flat_map(|turn| (turn * turn.w.signum()).to_array())
        .collect();
    add_clip(&mut file, 0, "rotation", "LINEAR", &times, &turns);
    file
}

#[test]
fn keys_are_stepped_or_blended_and_loop_on_the_platforms_own_clock() {
    let mut file = yard(
        json!([{ "name": "Step" }, { "name": "Line" }, { "name": "Curve" }, { "name": "Slow" }]),
    );
    let rise = [0., 0., 0., 0., 8., 0., 0., 0., 0.];
    add_clip(&mut file, 0, "translation", "STEP", &[0., 0.1, 2.], &rise);
    add_clip(&mut file, 1, "translation", "LINEAR", &[0., 1., 2.], &rise);
    let with_tangents = [
        0., 0., 0., 0., 0., 0., 0., 4., 0., 0., -8., 0., 0., 8., 0., 0., 0., 0.,
    ];
    add_clip(
        &mut file,
        2,
        "translation",
        "CUBICSPLINE",
        &[0., 2.],
        &with_tangents,
    );
    add_clip(&mut file, 3, "translation", "LINEAR", &[0., 1., 4.], &rise);
    add_clip(&mut file, 1, "translation", "LINEAR", &[0., 1.], &[9.; 6]);
    let mut game = play(
        &file,
        "require('base:scene')('yard.glb', { Slow = { rate = 0.5 } })",
    );
    assert_eq!(game.run(5).at("Step").y, 0.0);
    assert_eq!(game.run(1).at("Step").y, 8.0);
    for (ticks, heights) in [
        (24, [8.0, 4.0, 3.125, 2.0]),
        (30, [8.0, 8.0, 7.0, 4.0]),
        (60, [0.0, 0.0, 0.0, 8.0]),
        (30, [8.0, 4.0, 3.125, 22.0 / 3.0]),
    ] {
        game.run(ticks);
        for (name, height) in ["Step", "Line", "Curve", "Slow"].into_iter().zip(heights) {
            assert_near(game.at(name), [0.0, height, 0.0], 1e-4);
        }
    }
    game.assert_no_error();
}

#[test]
fn a_turn_goes_on_evenly_past_a_whole_one_and_round_its_loop_with_its_rider() {
    let mut game = play(
        &roundabout(),
        format!("{SCENE} player.spawn = vec3(0, 0, 3)"),
    );
    let mut tick = 10.0;
    game.run(10).each(500, |game| {
        tick += 1.0;
        let turn = DQuat::from_rotation_y((tick / 60.0 - 1.0 / 24.0) * std::f64::consts::PI);
        assert_near(game.at("Seat"), turn * DVec3::X * 2.0, 1e-3);
        assert_near(game.feet(), turn * DVec3::Z * 3.0, 0.03);
        assert_eq!(game.ground(), Some("Deck"));
    });
}

#[test]
fn what_is_under_a_stretching_parent_stays_where_the_file_has_it() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let mut file = yard(json!([
        { "name": "Base", "scale": [0, 0, 0], "children": [1] },
        { "name": "Arm", "rotation": [0, 0, half, half], "children": [2] },
        { "name": "Tip", "translation": [1, 1, 0] },
    ]));
    add_clip(
        &mut file,
        0,
        "scale",
        "LINEAR",
        &[0., 1., 2., 3.],
        &[0., 0., 0., 1., 1., 1., 5., 2., 1., 0., 0., 0.],
    );
    let mut game = play(&file, SCENE);
    assert!(!game.pose("Tip").has_volume());
    assert_near(game.run(60).at("Tip"), [-1.0, 1.0, 0.0], 1e-4);
    assert_near(game.run(30).at("Tip"), [-3.0, 1.5, 0.0], 1e-4);
    assert_near(game.pose("Tip").scale, [1.5, 3.0, 1.0], 1e-4);
}

#[test]
fn exporting_again_is_a_save_that_keeps_the_rider_and_the_clock() {
    let mut first = lift(2.0, 4.0);
    let gone = first.push(
        "nodes",
        json!({ "name": "Gone", "mesh": 0, "translation": [20, 0, 0], "scale": [-1, 1, 1] }),
    );
    first.json["scenes"][0]["nodes"] = json!([0, gone]);
    let mut game = play(&first, SCENE);
    assert_near(game.run(30).feet(), [0.0, 2.0, 0.0], 0.03);

    game.save_file("m/yard.glb", lift(3.0, 8.0).glb());
    assert_eq!(names(&game), ["Lift"]);
    game.each(30, |game| assert_eq!(game.ground(), Some("Lift")));
    assert_near(game.feet(), [0.0, 8.0, 0.0], 0.03);
    game.assert_no_error();

    let whole = lift(2.0, 1.0).glb();
    game.save_file("m/yard.glb", &whole[..whole.len() - 9]);
    game.assert_error(&["m/main.lua:1: m/yard.glb is truncated"]);
    game.each(30, |game| assert_eq!(game.ground(), Some("Lift")));
    assert_near(game.feet(), [0.0, 4.0, 0.0], 0.03);
}

#[test]
fn applying_an_objects_transform_to_its_mesh_moves_nobody() {
    let (scale, turn, place) = (
        glam::vec3(5.0, 2.0, 3.0),
        glam::Quat::from_rotation_y(0.5),
        glam::vec3(6.0, -1.0, 2.0),
    );
    let node = json!({ "name": "Floor", "mesh": 0, "scale": scale.to_array(), "rotation": turn.to_array(), "translation": place.to_array() });
    let mut game = play(
        &yard(json!([node])),
        format!("{SCENE} player.spawn = vec3(8, -1, 1)"),
    );
    let (feet, forward) = (game.run(30).feet(), game.player().forward());
    let mut applied = yard(json!([{ "name": "Floor", "mesh": 0 }]));
    let corners =
        CORNERS.map(|corner| (place + turn * (scale * glam::Vec3::from(corner))).to_array());
    applied.primitive()["attributes"]["POSITION"] =
        applied.floats("VEC3", corners.as_flattened()).into();
    assert_eq!(
        game.save_file("m/yard.glb", applied.glb()).run(5).ground(),
        Some("Floor")
    );
    assert_near(game.feet(), feet, 1e-4);
    assert_near(game.player().forward(), forward, 1e-6);

    applied.json["nodes"][0]["translation"] = json!([1, 0, 0]);
    assert_near(
        game.save_file("m/yard.glb", applied.glb()).run(5).feet(),
        feet + DVec3::X,
        1e-4,
    );
}

#[test]
fn a_rewind_and_a_reload_give_the_same_ride_again_and_a_copy_moves_too() {
    let mut game = play(
        &roundabout(),
        format!("{SCENE} player.spawn = vec3(0, 0, 3)"),
    );
    let wanted = game.run(100).feet();
    assert_eq!(game.rewind(70).run(70).feet(), wanted);
    assert_eq!(game.rewind(70).reload().run(70).feet(), wanted);
    game.ask("twin = yard.Deck:copy({ position = vec3(50, 0, 0), time = 1 / 24 })");
    assert_eq!(
        game.run(15).ask("math.abs(twin.rotation.y - 45) < 0.01"),
        "true"
    );
    game.assert_no_error();
}

#[test]
fn no_damage_to_a_scene_stops_the_game() {
    let mut whole = roundabout();
    add_clip(&mut whole, 1, "scale", "CUBICSPLINE", &[0., 1.], &[1.; 18]);
    whole.json["nodes"][1]["mesh"] = 0.into();
    whole.json["nodes"][1]["skin"] = 0.into();
    whole.json["skins"] = json!([{ "joints": [0] }]);
    let odd = [
        json!(0),
        json!(1),
        json!(-1),
        json!(9999),
        json!(1e38),
        json!(1e-38),
        json!(1e300),
        json!(null),
        json!([]),
        json!("x"),
    ];
    let mut loaded = 0;
    for seed in 0..150 {
        let (mut file, mut dice) = (whole.clone(), Dice::new(seed));
        let mut place = &mut file.json[dice.pick(&[
            "nodes",
            "nodes",
            "animations",
            "accessors",
            "skins",
            "scenes",
        ])];
        loop {
            place = match place {
                Value::Array(items) => dice.0.choice(items.iter_mut()).unwrap(),
                Value::Object(entries) => dice.0.choice(entries.values_mut()).unwrap(),
                _ => break *place = dice.0.choice(&odd).unwrap().clone(),
            };
        }
        let at = dice.0.usize(54..file.binary.len() - 4);
        file.binary[at..at + 4]
            .copy_from_slice(&dice.pick(&[f32::NAN, f32::MAX, 0.0, -1.0]).to_le_bytes());
        let mut game = play(&file, format!("{FLOOR} {SCENE}"));
        assert!(game.run(10).feet().is_finite(), "seed {seed}");
        assert!(
            game.errors()
                .iter()
                .all(|error| error.contains("m/yard.glb")),
            "seed {seed}: {:?}",
            game.errors()
        );
        loaded += usize::from(game.errors().is_empty());
    }
    assert!((10..140).contains(&loaded), "{loaded} loaded");
}
