use bevy::prelude::*;
use teacup_sim::input::control::Control;
use teacup_sim::panel::{Extent, Panel};

use super::focus::Focus;
use super::look::looks;
use crate::view::style::{CHALK, INK, PAPER};

/// Six buttons, in two rows of three.
fn show_grid(focus: &mut Focus, steers_player: bool, is_walking: bool) {
    let button = |(at, id): (u8, char)| {
        let centre = Vec2::new((at % 3).into(), (at / 3).into()) * 100.0;
        (
            id.to_string().into(),
            Rect::from_center_size(centre, Vec2::splat(80.0)),
        )
    };
    focus.update(
        (0..).zip("abcdef".chars()).map(button).collect(),
        steers_player,
        is_walking,
    );
}

fn press(focus: &mut Focus, keys: &str) -> String {
    let mut chosen = String::new();
    for key in keys.split(' ') {
        let Ok(Control::Button(button)) = Control::named(key) else {
            panic!("{key}");
        };
        chosen += focus.press(button).as_deref().unwrap_or_default();
    }
    chosen
}

#[test]
fn keys_pads_and_the_pointer_move_the_focus_over_a_grid() {
    let mut focus = Focus::default();
    assert_eq!(press(&mut focus, "down enter space"), "");
    show_grid(&mut focus, false, false);
    assert_eq!(
        press(&mut focus, "enter down space pad_right pad_south w enter"),
        "adeb"
    );
    assert_eq!(press(&mut focus, "right right enter"), "d");
    assert_eq!(
        focus.point_at(Vec2::new(190.0, 110.0)).as_deref(),
        Some("f")
    );
    assert_eq!(focus.point_at(Vec2::new(50.0, 0.0)), None);
    assert_eq!(focus.shown(), Some("f"));
}

#[test]
fn a_button_that_stays_on_the_screen_does_not_take_a_walkers_jumps() {
    let mut focus = Focus::default();
    show_grid(&mut focus, true, true);
    show_grid(&mut focus, true, false);
    assert_eq!(press(&mut focus, "s space pad_south"), "");
    assert_eq!(focus.shown(), None);
    assert_eq!(press(&mut focus, "pad_down pad_south"), "a");
}

#[test]
fn text_can_be_read_on_whatever_it_is_given() {
    let text_on = |background: Option<Srgba>, color: Option<Srgba>| {
        let root = Panel {
            background,
            color,
            opacity: Some(1.0),
            ..default()
        };
        let child = Panel {
            parent: Some(0),
            text: Some("Hi".into()),
            ..default()
        };
        let [root, child] = looks(&[root, child], None).try_into().ok().unwrap();
        let text = child.text.unwrap();
        (root.background, text.color, text.has_shadow)
    };
    assert_eq!(text_on(None, None), (PAPER, INK, false));
    assert_eq!(
        text_on(Some(Srgba::BLACK), None),
        (Srgba::BLACK.into(), CHALK, false)
    );
    assert_eq!(
        text_on(None, Some(Srgba::RED)),
        (Color::NONE, Srgba::RED.into(), true)
    );
}

#[test]
fn an_empty_child_fills_a_bar_and_fades_with_it() {
    let bar = Panel {
        height: Extent::Units(14.0),
        opacity: Some(0.5),
        ..default()
    };
    let fill = Panel {
        parent: Some(0),
        width: Extent::Percent(40.0),
        background: Some(Srgba::RED),
        ..default()
    };
    let fill = &looks(&[bar, fill], None)[1];
    assert_eq!((fill.node.flex_grow, fill.node.width), (1.0, percent(40)));
    assert_eq!(fill.background.alpha(), 0.5);
}
