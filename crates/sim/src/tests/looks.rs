//! Models, textures, lamps and the sun, as far as they show without a window.

use glam::Vec3;

use super::*;
use teacup_mods::image::Texture;
use teacup_mods::model::Drawing;
use teacup_mods::model::testing::{Sample, png};
use teacup_world::level::LocalPose;
use teacup_world::level::looks::Finish;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// On the floor, with `hero.glb` (which uses `red.png`), `bare.glb` (whose image is missing) and more.
fn with_art(main: &str) -> Game {
    let hero = Sample::square().textured("red.png");
    let hero = hero.with_clip("idle", 1.0).with_clip("walk", 1.0);
    let mut text = Sample::square();
    text.json["buffers"][0]["uri"] = "square.bin".into();
    let files: [(&str, &[u8]); 9] = [
        (
            "m/main.lua",
            &format!("{FLOOR}{LIBRARY}\n{main}").into_bytes(),
        ),
        ("m/hero.glb", &hero.glb()),
        ("m/bare.glb", &Sample::square().textured("gone.png").glb()),
        ("m/torn.glb", &Sample::square().textured("cut.png").glb()),
        ("m/square.gltf", &text.json.to_string().into_bytes()),
        ("m/square.bin", &text.binary),
        ("m/red.png", &png(RED)),
        ("m/blue.png", &png(BLUE)),
        ("m/cut.png", &png(RED)[..45]),
    ];
    Game::of(&["m"], &files)
}

/// The colour of the texture that the window would draw a thing with.
fn texture_color(game: &Game, name: &str) -> [u8; 3] {
    let thing = game.level().thing(game.find(name).unwrap());
    let Finish::Texture(file) = &thing.looks().finish else {
        panic!("{name} has no texture");
    };
    let loaded = game.playthrough.scripts().all_media::<Texture>();
    let (_, texture) = loaded.iter().find(|(name, _)| *name == file.name).unwrap();
    let pixels = teacup_mods::image::decode(&texture.image.bytes).unwrap();
    pixels.to_rgb8().get_pixel(0, 0).0
}

#[test]
fn looks_read_back_and_are_rewound() {
    let mut game = with_art(
        "p = platform('p', { animation = 'walk', model = './hero.glb', glow = 2, light = { range = 4 } })
         option('o', { model = 'hero.glb' }) prop('b', { texture = false, light = {} })
         character('c', { spawn = vec3(5, 0, 0), model = 'hero.glb', animation = 'idle', glow = 1 })
         player.model = 'hero.glb'
         function all()
           return p.model, p.animation, p.glow, p.light and p.light.range, p.texture, player.model,
             player.visible, world.fog, world.sun.color, world.sun.intensity
         end",
    );
    let declared = game.run(5).ask("all()");
    let words = |text: &str| {
        text.replace('"', "")
            .replace([',', '\t'], " ")
            .replace("  ", " ")
    };
    assert_eq!(
        words(&declared),
        "./hero.glb walk 2 4 nil hero.glb true 1000 #fff6e4 1"
    );
    game.ask(
        "p.model = nil p.animation = nil p.glow = 0 p.light = nil p.texture = 'red.png' player.model = nil
         player.visible = false world.fog = false world.sun = { color = 'red' }",
    );
    assert_eq!(
        words(&game.run(5).ask("all()")),
        "nil nil 0 nil red.png nil false false #ff0000 1"
    );
    assert_eq!(game.rewind(8).ask("all()"), declared);
    game.assert_no_error();
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (code, words) in [
        ("player.model = 'heor.glb'", "did you mean hero.glb"),
        ("player.model = 'red.png'", "m/red.png is not a glTF"),
        ("player.model = 'bare.glb'", "has no file \"gone.png\""),
        ("player.model = '../hero.glb'", "outside the mod"),
        ("player.animation = 'walk'", "set model first"),
        (
            "prop({ model = 'hero.glb', animation = 'wlak' })",
            "\"idle\", \"walk\"; did you mean \"walk\"",
        ),
        (
            "platform({ texture = 'cut.png' })",
            "m/cut.png is truncated",
        ),
        (
            "platform({ texture = true })",
            "texture must be the path of a file or false",
        ),
        (
            "platform({ shape = 'torn.glb' })",
            "\"cut.png\", which is truncated",
        ),
        (
            "option({ light = { colour = 'red' } })",
            "did you mean \"color\"",
        ),
        ("platform({ glow = -1 })", "glow must be from 0"),
        (
            "world.sun = { direction = vec3(0, 0, 0) }",
            "direction of zero",
        ),
        ("world.fog = 0", "fog must be from"),
    ] {
        with_art(code).assert_error(&["m/main.lua:2:", words]);
    }
}

#[test]
fn a_shape_whose_image_is_missing_plays_with_a_note() {
    let mut game = with_art("for _ = 1, 3 do p = platform({ shape = 'bare.glb' }) end");
    game.assert_no_error();
    assert_eq!(game.ask("p.size.y"), "1");
    let notes = game.playthrough.scripts().notes();
    assert_eq!(notes.len(), 1);
    assert!(notes[0].starts_with("m/main.lua:2: m/bare.glb") && notes[0].contains("gone.png"));
    game.save_file("m/gone.png", png(RED));
    assert!(game.playthrough.scripts().notes().is_empty());
}

#[test]
fn a_body_whose_clips_never_play_has_a_note() {
    let notes = |main: &str| {
        let dancer = Sample::square().with_clip("Take 001", 1.0).glb();
        let walker = Sample::square().with_clip("Rig|Walk", 1.0);
        let files: [(&str, &[u8]); 3] = [
            ("m/main.lua", main.as_bytes()),
            ("m/dancer.glb", &dancer),
            ("m/walker.glb", &walker.with_clip("Rig|Wave", 1.0).glb()),
        ];
        let game = Game::of(&["m"], &files);
        game.assert_no_error();
        game.playthrough.scripts().notes()
    };
    for main in [
        "player.model = 'dancer.glb'",
        "for _ = 1, 2 do character({ model = 'dancer.glb' }) end",
    ] {
        let [note] = &notes(main)[..] else {
            panic!("{main} has not one note")
        };
        assert!(
            note.starts_with("m/dancer.glb has no clip named walk") && note.contains("Take 001")
        );
    }
    let quiet = "player.model = 'walker.glb' prop({ model = 'dancer.glb' })
        character({ model = 'dancer.glb', animation = 'Take 001' })";
    assert_eq!(notes(quiet), [""; 0]);
}

#[test]
fn a_save_of_an_objs_library_changes_how_it_is_drawn() {
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nusemtl a\nf 1 2 3";
    let files: [(&str, &[u8]); 2] = [
        ("m/main.lua", b"p = platform({ shape = 'a.obj' })"),
        ("m/a.obj", obj.as_bytes()),
    ];
    let mut game = Game::of(&["m"], &files);
    assert_eq!(game.ask("p.size.y"), "2");
    assert!(game.playthrough.scripts().notes()[0].contains("a.mtl"));
    let mut drawn_with = |library: &str| {
        game.save_file("m/a.mtl", library);
        game.playthrough.scripts().all_media::<Drawing>()[0]
            .1
            .fingerprint
    };
    assert_ne!(
        drawn_with("newmtl a\nKd 1 0 0"),
        drawn_with("newmtl a\nKd 0 0 1")
    );
    game.assert_no_error();
}

#[test]
fn a_file_that_play_loaded_outlasts_saves_only_while_it_is_in_use() {
    for (setting, images_kept) in [
        ("p.texture = 'red.png'", 1),
        ("world.hud = { { image = 'red.png' } }", 1),
        ("p.texture = 'red.png' p.texture = nil", 0),
    ] {
        let mut game = with_art(&format!(
            "p = platform('p', {{}}) on('tick', function() if not state.done then state.done = true {setting} end end)"
        ));
        game.run(2);
        for save in 0..3 {
            game.save_file("m/other.lua", format!("-- {save}"));
        }
        game.assert_no_error();
        assert_eq!(
            game.playthrough.scripts().all_media::<Texture>().len(),
            images_kept,
            "{setting}"
        );
    }
}

#[test]
fn a_gltf_is_a_shape_and_a_save_of_its_buffer_changes_it() {
    let mut game =
        with_art("p = platform('p', { shape = 'square.gltf', position = vec3(9, 0, 0) })");
    assert_eq!(game.ask("p.size.y"), "1");
    let mut taller = Sample::square().binary;
    taller[28..32].copy_from_slice(&3_f32.to_le_bytes());
    assert_eq!(game.save_file("m/square.bin", taller).ask("p.size.y"), "3");
    game.assert_no_error();
}

#[test]
fn a_saved_image_shows_and_a_broken_one_leaves_the_old_however_it_was_named() {
    for code in [
        "platform('p', { texture = 'red.png' })",
        "local p = platform('p', {}) on('jump', function() p.texture = 'red.png' end)",
    ] {
        let mut game = with_art(&format!("player.spawn = vec3(5, 0, 0) {code}"));
        game.run(5).tap("space").run(30);
        assert_eq!(texture_color(&game, "p"), RED);
        game.save_file("m/red.png", png(BLUE)).run(2).rewind(10);
        assert_eq!(texture_color(&game, "p"), BLUE, "{code}");
        game.assert_no_error();
        game.save_file("m/red.png", &png(RED)[..45]).run(2);
        game.assert_error(&["m/red.png is truncated"]);
        assert_eq!(texture_color(&game, "p"), BLUE, "{code}");
    }
}

#[test]
fn only_a_colour_that_a_script_chose_counts_as_chosen() {
    let mut game = with_art("p = platform('p', {})");
    let is_chosen = |game: &Game| {
        game.level()
            .thing(game.find("p").unwrap())
            .has_chosen_color()
    };
    game.run(5).ask("p.color = 'red'");
    assert!(is_chosen(game.run(5)));
    assert!(!is_chosen(game.rewind(8)));
}

#[test]
fn aim_faces_forward_and_keeps_up_as_near_as_it_can() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut random = || Vec3::from_array([(); 3].map(|()| rng.i32(-2..=2) as f32));
    let mut game = with_art("p = platform('p', {}) aim = motion.aim");
    let p = game.find("p").unwrap();
    let lua = |v: Vec3| format!("vec3({}, {}, {})", v.x, v.y, v.z);
    for _ in 0..300 {
        let forward = random();
        let up = random();
        if forward == Vec3::ZERO {
            continue;
        }
        game.ask(&format!("p.rotation = aim({}, {})", lua(forward), lua(up)));
        let rotation = LocalPose::widen(game.level().local(p)).rotation.as_quat();
        assert!((rotation * Vec3::NEG_Z).abs_diff_eq(forward.normalize(), 1e-4));
        if forward.cross(up) != Vec3::ZERO {
            let wanted = up.reject_from(forward).normalize();
            assert!(
                (rotation * Vec3::Y).abs_diff_eq(wanted, 1e-4),
                "{forward} {up}"
            );
        }
    }
    assert_eq!(game.ask("aim(vec3(-1, 0, 0)) == vec3(0, 90, 0)"), "true");
    assert!(game.ask("aim(vec3(0, 0, 0))").contains("must not be zero"));
}
