//! `world.hud`.

use super::*;
use crate::panel::Panel;

fn shown(game: &Game) -> Vec<Panel> {
    game.playthrough.scripts().panels()
}

pub(super) fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(width, height)
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn each_mod_has_items_of_its_own() {
    let list = "world.hud = { { text = 12, anchor = 'bottom_right', size = 30, color = 'red' }, { text = '' } }";
    let game = Game::of(
        &["m", "n"],
        &[
            ("m/main.lua", b"world.hud = 'plain'"),
            ("n/main.lua", list.as_bytes()),
        ],
    );
    let [plain, score] = &shown(&game)[..] else {
        panic!("{:?}", shown(&game))
    };
    assert_eq!(plain.text.as_deref(), Some("plain"));
    assert_eq!(
        (plain.anchor.index(), plain.size, plain.color),
        (1, None, None)
    );
    assert_eq!(score.text.as_deref(), Some("12"));
    assert_eq!((score.anchor.index(), score.size), (8, Some(30.0)));
    assert_eq!(score.color, Some(bevy_color::Srgba::RED));
}

#[test]
fn a_list_reads_back_and_is_rewound() {
    let mut game = Game::new(
        "on('tick', function() world.hud = { { text = math.round(world.time * 60), anchor = 'left' } } end)",
    );
    assert_eq!(
        game.run(9)
            .rewind(4)
            .ask("world.hud[1].text, world.hud[1].anchor"),
        "\"5\"\t\"left\""
    );
}

#[test]
fn an_image_follows_its_file() {
    let main = b"world.hud = { { image = 'heart.png' } }";
    let mut game = Game::of(&["m"], &[("m/main.lua", main), ("m/heart.png", &png(4, 2))]);
    let pixels = |game: &Game| shown(game)[1].image.as_ref().unwrap().1.to_array();
    assert_eq!(pixels(&game), [4.0, 2.0]);
    assert_eq!(pixels(game.save_file("m/heart.png", png(3, 5))), [3.0, 5.0]);
}

#[test]
fn mistakes_are_named() {
    for (hud, words) in [
        ("{ { text = 'a', anchor = 'topleft' } }", "\"top_left\""),
        ("{ { text = 'a', colour = 'red' } }", "\"color\""),
        (
            "{ { text = 'a' }, { size = 3 } }",
            "item 2 must have either",
        ),
        ("{ { text = 'a', size = 0 / 0 } }", "size"),
        ("{ { image = 'none.png' } }", "none.png"),
        ("{ text = 'a' }", "list"),
        ("table.create(65, { text = 'a' })", "64"),
    ] {
        Game::new(format!("world.hud = {hud}")).assert_error(&["m/main.lua:1:", "hud", words]);
    }
}
