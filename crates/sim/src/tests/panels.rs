//! `panel`.

use super::*;
use crate::panel::Extent;

#[test]
fn functions_give_fields_from_the_start_and_go_back_in_a_rewind() {
    let mut game = Game::new(
        "local n = 0 on('tick', function() n += 1 end)
         p = panel({ text = function() return n end, width = function(t) return 10 - n .. '%' end })",
    );
    assert_eq!(game.texts(), ["0"]);
    assert_eq!(game.run(20).ask("p.text, p.width"), "\"20\"\t\"-10%\"");
    assert_eq!(
        game.playthrough.scripts().panels()[0].width,
        Extent::Percent(0.0)
    );
    assert_eq!(game.rewind(13).texts(), ["7"]);
}

#[test]
fn a_save_shows_the_new_function_at_once_and_takes_no_step() {
    let script = "state.n = state.n or 0 panel('p', { text = function() state.n += 1 return 'a' .. state.n end })";
    let mut game = Game::new(script);
    game.run(4).save(script.replace("'a'", "'b'"));
    assert_eq!(
        (game.texts(), game.ask("state.n")),
        (vec!["b6".into()], "5".into())
    );
}

#[test]
fn the_higher_layer_and_then_the_later_is_in_front() {
    let mut game = Game::new(
        "a = panel({ text = 'a', layer = 1 }) b = panel({ text = 'b' }) panel({ text = 'c' })
         panel({ parent = b, text = 'b1' }) panel({ parent = a, text = 'a1' }) panel({ parent = b, text = 'b2' })
         world.hud = 'hud'",
    );
    assert_eq!(game.texts(), ["hud", "b", "b1", "b2", "c", "a", "a1"]);
    game.ask("b.enabled = false b:copy({ text = 'copy' }) a:remove()");
    assert_eq!(game.texts(), ["hud", "c", "copy", "b1", "b2"]);
}

#[test]
fn only_a_button_that_shows_is_chosen_and_frees_the_pointer() {
    let mut game = Game::new(
        "local box = panel({}) panel('text', { text = 'Hi' })
         panel('go', { parent = box, on_click = function(self) print(self.name) box.enabled = false end })",
    );
    assert!(
        game.choose("m:text")
            .choose("m:none")
            .run(1)
            .now
            .actions
            .is_pointer_free
    );
    game.choose("m:go").choose("m:go").run(2).assert_no_error();
    assert_eq!(game.prints(), ["go"]);
    assert!(!game.now.actions.is_pointer_free);
}

#[test]
fn a_font_is_checked_whole() {
    let font = include_bytes!("../../../../assets/fonts/Symbols.ttf");
    let with = |bytes| {
        Game::of(
            &["m"],
            &[
                ("m/main.lua", b"panel({ font = 'f.ttf' })"),
                ("m/f.ttf", bytes),
            ],
        )
    };
    with(font).assert_no_error();
    for broken in [&font[..font.len() - 100], b"text", b""] {
        with(broken).assert_error(&["m/main.lua:1:", "m/f.ttf", "damaged"]);
    }
}

#[test]
fn mistakes_are_named() {
    for (script, words) in [
        (
            "panel({ width = 'half' })",
            "width must be a number or a share",
        ),
        ("panel({ height = '-5%' })", "below zero"),
        ("panel({ width = 'nan%' })", "share"),
        (
            "panel({ width = function() return {} end })",
            "width function",
        ),
        ("panel({ anchor = 'centre' })", "\"center\""),
        ("panel({ parent = platform({}) })", "must be a panel"),
        ("platform({ parent = panel({}) })", "must be a platform"),
        (
            "local a = panel({}) a.parent = panel({ parent = a })",
            "cannot be assigned",
        ),
        (
            "local p for _ = 1, 18 do p = panel({ parent = p }) end",
            "16 deep",
        ),
        ("for _ = 1, 2001 do panel({}) end", "2000 panels"),
    ] {
        Game::new(script).assert_error(&["m/main.lua:1:", words]);
    }
    Game::new("for _ = 1, 2000 do panel({}) end")
        .reload()
        .assert_no_error();
}

#[test]
fn a_mod_that_has_its_own_panel_starts_without_ours() {
    for (script, wanted) in [
        ("panel = panel or { open = true } print(panel.open)", "true"),
        ("function panel(x) print(x) end panel('own')", "own"),
        ("panel = panel('p', {}) print(panel.kind)", "panel"),
        (
            "local make, t = panel, { panel = 1 } t.panel = 2 print(make({}).kind)",
            "panel",
        ),
    ] {
        assert_eq!(Game::new(script).prints(), [wanted], "{script}");
    }
}
