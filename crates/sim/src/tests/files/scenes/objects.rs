//! Paths such as `"yard.glb#Lift"`.

use teacup_mods::model::Drawing;
use teacup_mods::model::testing::{image_file, png};

use super::*;

fn drawings(game: &Game) -> Vec<(std::sync::Arc<str>, std::sync::Arc<Drawing>)> {
    game.playthrough.scripts().all_media()
}

#[test]
fn an_object_is_solid_and_drawn_in_its_own_space_without_its_children_or_keyframes() {
    let file = yard(json!([
        { "name": "Lift", "mesh": 0, "translation": [5, 5, 5], "scale": [-3, 3, 3], "children": [1] },
        { "name": "Rail", "mesh": 0, "translation": [0, 9, 0] },
    ]));
    let main = "lift = platform('p', { shape = 'yard.glb#Lift' }) player.model = './yard.glb#Lift'";
    let mut game = play(&file.with_clip("rise", 1.0), main);
    assert_eq!(game.run(30).ground(), Some("p"));
    assert_eq!(game.ask("lift.size == vec3(2, 1, 2)"), "true");
    let [(name, drawing)] = &drawings(&game)[..] else {
        panic!("it is read once")
    };
    assert_eq!(
        (&**name, drawing.triangles, drawing.clips.len()),
        ("m/yard.glb#Lift", 3, 0)
    );
    assert_eq!(
        drawing.bounds,
        [glam::vec3(-1.0, -1.0, -1.0), glam::vec3(1.0, 0.0, 1.0)]
    );
    game.assert_no_error();
}

#[test]
fn a_skinned_object_keeps_its_clips_and_its_bones_are_no_things() {
    let mut file = yard(json!([
        { "name": "Bone", "translation": [0, 2, 0] },
        { "name": "Body", "mesh": 0, "skin": 0 },
        { "name": "Rig", "translation": [7, 0, 0], "children": [0, 1] },
    ]));
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor("VEC4", 5121, 5, &[0; 20]).into();
    file.primitive()["attributes"]["WEIGHTS_0"] = file.floats("VEC4", &[0.25; 20]).into();
    file.json["skins"] = json!([{ "joints": [0] }]);
    let game = play(
        &file.with_clip("wave", 1.0),
        format!("{SCENE} yard.Body.animation = 'wave'"),
    );
    game.assert_no_error();
    assert_eq!(names(&game), ["Body", "Rig"]);
    assert_eq!(
        drawings(&game)[0].1.bounds,
        [glam::vec3(-1.0, 1.0, -1.0), glam::vec3(1.0, 2.0, 1.0)]
    );
}

#[test]
fn a_file_whose_own_name_has_a_hash_is_still_read_whole() {
    let glb = yard(json!([{ "name": "Lift", "mesh": 0, "scale": [3, 1, 3] }])).glb();
    let main = "for _, path in ipairs({ 'a#1.glb', 'a.glb#2.glb', 'old.glb#/a.glb', 'a#1.glb#Lift', 'a.glb#2.glb#Lift' }) do
        print(platform({ shape = path, model = path }).size.x)
    end";
    let files: [(_, &[u8]); 4] = [
        ("m/main.lua", main.as_bytes()),
        ("m/a#1.glb", &glb),
        ("m/a.glb#2.glb", &glb),
        ("m/old.glb#/a.glb", &glb),
    ];
    let game = Game::of(&["m"], &files);
    game.assert_no_error();
    assert_eq!(game.prints(), ["6", "6", "6", "2", "2"]);
}

#[test]
fn an_object_that_play_has_loaded_follows_a_new_export_and_outlasts_its_deletion() {
    let kit = |name: &str, triangles: usize| {
        let mut file = yard(json!([{ "name": name, "mesh": 0 }]));
        file.json["accessors"][3]["count"] = (3 * triangles).into();
        file
    };
    let mut game = play(&kit("Hat", 3), "");
    game.ask("platform('hat', { model = 'yard.glb#Hat' })");
    for (name, triangles, drawn) in [("Hat", 2, 2), ("Hat", 1, 1), ("Cap", 3, 1), ("Hat", 3, 3)] {
        game.reload()
            .save_file("m/yard.glb", kit(name, triangles).glb());
        assert_eq!(drawings(&game)[0].1.triangles, drawn);
    }
    game.assert_no_error();
}

/// A scene of this many separate meshes, which share an image that the file holds.
fn textured(count: usize, image: &[u8]) -> Sample {
    let mut file = Sample::square().textured("");
    file.json["images"][0] = json!({ "bufferView": file.view(image) });
    file.json["meshes"] = vec![file.json["meshes"][0].clone(); count].into();
    file.json["nodes"] = (0..count).map(|mesh| json!({ "mesh": mesh })).collect();
    file.json["scenes"][0]["nodes"] = (0..count).collect();
    file
}

#[test]
fn objects_count_their_file_and_their_image_once_and_linked_duplicates_are_one_model() {
    // Counted for each object, either the file or its image would pass the limit of 1 GB.
    let mut image = image_file(1024, [9, 9, 9], image::ImageFormat::Png);
    image.resize(4 << 20, 0);
    let mut file = textured(300, &image);
    file.json["nodes"][1] = json!({ "mesh": 0, "translation": [5, 0, 0], "scale": [1, 2, 3] });
    let game = play(&file, SCENE);
    game.assert_no_error();
    assert_eq!((names(&game).len(), drawings(&game).len()), (300, 299));

    let game = play(&textured(50, &png([0; 3])[..40]), SCENE);
    game.assert_error(&["m/main.lua:1: m/yard.glb holds an image that"]);
    assert_eq!(names(&game).len(), 50);
}

#[test]
fn a_scene_past_a_limit_is_refused() {
    let chain = |depth: usize| {
        let link =
            |at: usize| json!({ "children": Vec::from_iter((at + 1 < depth).then_some(at + 1)) });
        yard((0..depth).map(link).collect())
    };
    play(&chain(100), SCENE).assert_error(&["m/yard.glb#", "64 deep"]);
    play(&chain(200), SCENE).assert_error(&["m/yard.glb has nodes more than 128 deep"]);
    let mut cycle = chain(2);
    cycle.json["nodes"][1]["children"] = json!([0]);
    play(&cycle, SCENE).assert_error(&["m/yard.glb has nodes that form a cycle"]);
}
