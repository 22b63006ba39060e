//! What the real window draws, read from its pixels. It needs an X display and a Vulkan driver:
//! `xvfb-run -a cargo test --test teacup pictures -- --ignored --test-threads 1`.

use image::RgbImage;
use serde_json::{Value, json};

use super::samples::{Sample, png};
use super::*;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
/// Looks along -Z at the origin, with the sun behind the camera. A metre is 40 pixels.
const STUDIO: &str = "camera.orthographic = 4 camera.focus = vec3(0, 0, 0) camera.pitch = 0
    world.sky = 'black' world.sun = { direction = vec3(0, -0.5, -1), color = 'white' }
    world.gravity = vec3(0, 0, 0) player.visible = false player.spawn = vec3(0, 50, 0) ";

fn play(scratch: &Scratch, flags: &str) -> Command {
    let mut command =
        scratch.command(format!("play m --screenshot end.png {flags}").split_whitespace());
    command.env_remove("WAYLAND_DISPLAY");
    command
}

fn picture(scratch: &Scratch) -> RgbImage {
    image::open(scratch.path("end.png")).unwrap().to_rgb8()
}

/// The picture after this input and so many ticks.
fn shoot(scratch: &Scratch, input: &str, ticks: u32) -> RgbImage {
    scratch.write("input.jsonl", input);
    let mut command = play(
        scratch,
        &format!("--size 320x160 --input input.jsonl --ticks {ticks}"),
    );
    let outcome = Outcome::of(&mut command).expect(0, "");
    assert!(!outcome.said.contains("ERROR"), "{}", outcome.said);
    picture(scratch)
}

/// The pixel in front of a point of the studio.
fn at(picture: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    let column = 160.0 + x * 40.0;
    let row = picture.height() as f32 / 2.0 - y * 40.0;
    picture.get_pixel(column as u32, row as u32).0
}

fn is_like(pixel: [u8; 3], color: [u8; 3]) -> bool {
    (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) < 70)
}

#[track_caller]
fn assert_like(pixel: [u8; 3], color: [u8; 3]) {
    assert!(is_like(pixel, color), "{pixel:?} is not like {color:?}");
}

/// Red on the left and blue on the right.
fn halves() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let pixels = RgbImage::from_fn(8, 8, |x, _| image::Rgb(if x < 4 { RED } else { BLUE }));
    pixels.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
#[ignore = "needs a display"]
fn models_and_shapes_show_the_colours_of_their_textures() {
    let scratch = Scratch::new();
    let level = "platform({ model = 'a.glb', position = vec3(-3.5, -0.5, 0) })
        platform({ shape = 'a.glb', position = vec3(-2, -0.5, 0) })
        platform({ shape = 'a.glb', position = vec3(-0.5, -0.5, 0), color = 'lime' })
        platform({ size = vec3(2, 1, 1), position = vec3(2, 0, 0), texture = 'halves.png' })";
    scratch
        .write("m/main.lua", format!("{STUDIO}{level}"))
        .write("m/a.glb", Sample::square().textured("halves.png").glb())
        .write("m/halves.png", halves());
    let picture = shoot(&scratch, "", 2);
    for left_edge in [-3.5, -2.0, 1.0, 2.0] {
        assert_like(at(&picture, left_edge + 0.25, 0.0), RED);
        assert_like(at(&picture, left_edge + 0.75, 0.0), BLUE);
    }
    assert_like(at(&picture, -0.2, 0.0), [0, 255, 0]);
}

#[test]
#[ignore = "needs a display"]
fn a_clip_plays_with_the_ticks_and_goes_back_in_a_rewind() {
    let scratch = Scratch::new();
    let level = "platform({ model = 'a.glb', animation = 'slide', position = vec3(0, -0.5, 0) })";
    let model = Sample::square().textured("red.png").with_clip("slide", 1.0);
    scratch
        .write("m/main.lua", format!("{STUDIO}{level}"))
        .write("m/a.glb", model.glb())
        .write("m/red.png", png(RED));
    let left_edge = |picture: RgbImage| {
        let is_red = |&x: &u32| is_like(picture.get_pixel(x, 80).0, RED);
        (0..320).find(is_red).unwrap() - 160
    };
    assert_eq!(left_edge(shoot(&scratch, "", 15)), 10);
    assert_eq!(left_edge(shoot(&scratch, "", 45)), 30);
    let rewind = r#"{"tick": 46, "source": "r", "value": 1}"#;
    assert_eq!(left_edge(shoot(&scratch, rewind, 60)), 20);
}

#[test]
#[ignore = "needs a display"]
fn a_saved_texture_changes_on_the_screen_and_a_broken_one_does_not() {
    let scratch = Scratch::new();
    // The window is tall, to leave room between the error above and the hints below.
    let level = "camera.orthographic = 12
        platform({ model = 'a.glb', position = vec3(-3.5, -2, 0) })
        platform({ position = vec3(3, -1.5, 0), texture = 'skin.png' })
        on('tick', function() if world.time == 0.5 then print('ready') end end)";
    scratch
        .write("m/main.lua", format!("{STUDIO}{level}"))
        .write("m/a.glb", Sample::square().textured("skin.png").glb())
        .write("m/skin.png", png(RED));
    let mut game = Running::start(play(&scratch, "--size 320x480 --ticks 600"), true);
    game.until("ready");
    scratch.write("m/skin.png", png(BLUE));
    game.until("reloaded m");
    scratch.write("m/skin.png", &png(RED)[..45]);
    game.until("is truncated");
    assert_eq!(game.exit_code(), Some(1));
    let picture = picture(&scratch);
    assert_like(at(&picture, -3.3, -1.8), BLUE);
    assert_like(at(&picture, 3.3, -1.8), BLUE);
}

#[test]
#[ignore = "needs a display"]
fn lamps_glow_fog_and_characters_show() {
    let scratch = Scratch::new();
    let level = "world.sun = { intensity = 0 } world.fog = 60
        platform({ size = vec3(8, 2, 1), position = vec3(0, 1, -1), color = 'white', texture = false })
        platform({ shape = 'none', position = vec3(-3, 1, 0), light = { color = 'red', range = 3 } })
        platform({ position = vec3(-3, -1, 0), color = 'blue', glow = 1 })
        platform({ position = vec3(-1, -1, -59), color = 'lime', glow = 1 })
        character({ spawn = vec3(3, -0.9, 0), color = 'red', glow = 1 })";
    scratch.write("m/main.lua", format!("{STUDIO}{level}"));
    let picture = shoot(&scratch, "", 2);
    assert_like(at(&picture, -3.0, 1.0), RED);
    assert_like(at(&picture, 1.0, 1.0), [45; 3]);
    assert_like(at(&picture, -3.0, -1.0), BLUE);
    assert!(at(&picture, -1.0, -1.0)[1] < 60, "fog hides nothing");
    assert_like(at(&picture, 2.9, -0.45), RED);
}

#[test]
#[ignore = "needs a display"]
fn a_large_orthographic_view_has_shadows_and_a_sky_with_a_gradient() {
    let scratch = Scratch::new();
    let level = "camera.orthographic = 160 camera.focus = vec3(0, 0, 0) camera.pitch = 30
        world.sun = { direction = vec3(1, -1, 0) }
        platform({ size = vec3(200, 1, 100), position = vec3(0, -0.5, 0), color = 'white', texture = false })
        platform({ size = vec3(4, 40, 40), position = vec3(-40, 20, 0) })";
    let picture = shoot(scratch.write("m/main.lua", level), "", 2);
    let red = |x, y| i32::from(picture.get_pixel(x, y)[0]);
    assert!(red(200, 80) - red(140, 80) > 50, "there is no shadow");
    assert!(red(5, 155) - red(5, 5) > 30, "the sky is flat");
}

/// A grey square about its origin, with these fields on its node and its material.
fn grey_square(node: Value, material: Value, image: &str, has_tangents: bool) -> Vec<u8> {
    let mut sample = Sample::square().textured(image);
    let grey = json!({ "baseColorFactor": [0.4, 0.4, 0.4, 1], "metallicFactor": 0 });
    sample.json["materials"][0] = material;
    sample.json["materials"][0]["pbrMetallicRoughness"] = grey;
    sample.json["nodes"] = json!([node, { "mesh": 0, "translation": [-0.5, -0.5, 0] }]);
    sample.json["nodes"][0]["children"] = json!([1]);
    if has_tangents {
        let tangents = sample.floats("VEC4", &[1., 0., 0., 1.].repeat(4));
        sample.primitive()["attributes"]["TANGENT"] = tangents.into();
    }
    sample.glb()
}

/// The red in the middle of each model, in rows of seven.
fn brightnesses(scratch: &Scratch, models: &[Vec<u8>]) -> Vec<u8> {
    let place = |index: usize| {
        [
            (index % 7) as f32 * 1.1 - 3.3,
            1.3 - (index / 7) as f32 * 1.1,
        ]
    };
    let mut level = STUDIO.to_owned();
    for (index, model) in models.iter().enumerate() {
        let [x, y] = place(index);
        scratch.write(&format!("m/{index}.glb"), model);
        level += &format!("platform({{ model = '{index}.glb', position = vec3({x}, {y}, 0) }}) ");
    }
    let picture = shoot(scratch.write("m/main.lua", level), "", 2);
    let places = (0..models.len()).map(place);
    places.map(|[x, y]| at(&picture, x, y)[0]).collect()
}

#[test]
#[ignore = "needs a display"]
fn a_face_is_lit_alike_from_either_side_and_in_a_mirror() {
    let scratch = Scratch::new();
    scratch.write("m/flat.png", png([128, 128, 255]));
    let mirrored = json!({ "scale": [-1, 1, 1] });
    let turned = json!({ "rotation": [0, 1, 0, 0] });
    let both = json!({ "scale": [1, 1, -1] });
    let plain = json!({ "doubleSided": true });
    let mapped = json!({ "doubleSided": true, "normalTexture": { "index": 0 } });
    let mut models = Vec::new();
    for node in [json!({}), mirrored.clone(), turned, both] {
        for (material, has_tangents) in [(&plain, false), (&plain, true), (&mapped, true)] {
            models.push(grey_square(
                node.clone(),
                material.clone(),
                "flat.png",
                has_tangents,
            ));
        }
    }
    models.push(grey_square(mirrored, json!({}), "flat.png", false));
    let seen = brightnesses(&scratch, &models);
    assert!(seen[0] > 120, "{seen:?}");
    assert!(seen.iter().all(|it| it.abs_diff(seen[0]) <= 2), "{seen:?}");
}

#[test]
#[ignore = "needs a display"]
fn normal_and_occlusion_maps_have_their_strengths() {
    let scratch = Scratch::new();
    scratch
        .write("m/leaning.png", png([240, 128, 190]))
        .write("m/black.png", png([0; 3]));
    let mut models = vec![grey_square(json!({}), json!({}), "black.png", false)];
    for (map, field, image) in [
        ("normalTexture", "scale", "leaning.png"),
        ("occlusionTexture", "strength", "black.png"),
    ] {
        for strength in [0.0, 0.5, 1.0] {
            let material = json!({ map: { "index": 0, field: strength } });
            models.push(grey_square(json!({}), material, image, false));
        }
    }
    let seen = brightnesses(&scratch, &models);
    for &[none, half, full] in seen[1..].as_chunks().0 {
        assert!(none.abs_diff(seen[0]) <= 1, "{seen:?}");
        assert!(none > half + 5 && half > full + 5, "{seen:?}");
    }
}

#[test]
#[ignore = "needs a display"]
fn a_colour_tints_and_fades_a_model_and_an_obj_shows_its_webp_upright() {
    let scratch = Scratch::new();
    let level =
        "platform({ size = vec3(1, 1, 0.1), position = vec3(-1, 0, -2), color = 'blue', glow = 1 })
        platform({ model = 'a.glb', position = vec3(-3.5, -0.5, 0), color = 'red' })
        platform({ model = 'a.glb', position = vec3(-1.5, -0.5, 0), color = '#ff000060' })
        platform({ model = 'a.glb', position = vec3(0, -0.5, 0) })
        platform({ model = 'a.obj', position = vec3(1.5, -0.5, 0) })
        platform({ shape = 'a.obj', position = vec3(2.8, -0.5, 0) })";
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
        usemtl flag\nf 1/1 2/2 3/3 4/4";
    scratch
        .write("m/main.lua", format!("{STUDIO}{level}"))
        .write("m/a.glb", Sample::square().textured("white.png").glb())
        .write("m/white.png", png([255; 3]))
        .write("m/a.obj", obj)
        .write("m/a.mtl", "newmtl flag\nmap_Kd flag.webp");
    let flag = RgbImage::from_fn(8, 8, |_, y| image::Rgb(if y < 4 { RED } else { BLUE }));
    flag.save(scratch.path("m/flag.webp")).unwrap();
    let picture = shoot(&scratch, "", 2);
    assert_like(at(&picture, -3.0, 0.0), RED);
    assert_like(at(&picture, -1.0, 0.0), [160, 0, 200]);
    assert_like(at(&picture, 0.5, 0.0), [255; 3]);
    for x in [2.0, 3.3] {
        assert_like(at(&picture, x, 0.25), RED);
        assert_like(at(&picture, x, -0.25), BLUE);
    }
}

#[test]
#[ignore = "needs a display"]
fn a_picture_has_its_size_in_pixels_on_a_dense_screen() {
    let scratch = Scratch::new();
    let mut command = play(scratch.write("m/main.lua", ""), "--size 160x90 --ticks 2");
    Outcome::of(command.env("WINIT_X11_SCALE_FACTOR", "2")).expect(0, "");
    assert_eq!(picture(&scratch).dimensions(), (160, 90));
}

#[test]
#[ignore = "needs a display"]
fn panels_particles_tints_and_a_painted_sky_are_drawn() {
    const GREEN: [u8; 3] = [0, 255, 0];
    let level = "world.hints = false world.sky = 'halves.png'
        local bar = panel({ anchor = 'top_left', offset = vec3(0, 0, 0), width = '100%', height = '20%', background = 'black' })
        panel({ parent = bar, width = function() return '25%' end, background = 'lime' })
        platform({ position = vec3(-2, 0, 0), color = 'white', texture = false, tint = 'lime', stretch = vec3(2, 1, 1) })
        world.burst(vec3(2, 0, 0), { color = '#006000', size = 1, speed = 0, gravity = 0, life = 9 })";
    let scratch = Scratch::new();
    scratch
        .write("m/main.lua", format!("{STUDIO}{level}"))
        .write("m/halves.png", halves());
    let picture = shoot(&scratch, "", 5);
    assert_like(at(&picture, -2.5, 1.7), GREEN);
    assert_like(at(&picture, -1.5, 1.7), [0, 0, 0]);
    assert_like(at(&picture, -2.8, 0.0), GREEN);
    assert_like(at(&picture, 2.0, 0.0), [0, 96, 0]);
    assert_like(at(&picture, -3.5, -1.5), RED);
    assert_like(at(&picture, 3.5, -1.5), BLUE);
}
