//! The menu as a player works it, with no screen.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;

use super::model::{Menu, Row};
use super::operate;
use crate::sound::Volumes;
use crate::view::devices::{MenuPress, MenuPresses};
use crate::view::mode::{self, Mode};
use crate::view::preferences::{self, Controls};
use crate::view::quality::Quality;
use teacup_mods::store::Store;
use teacup_mods::{Request, SearchPath};
use teacup_sim::input::control::Control;
use teacup_sim::input::devices::Change;
use teacup_sim::simulation::{Playthrough, Watch};

const MANIFEST: &str = "[settings.jumps]\nlabel = 'Jumps'\ndefault = 1\nmin = 0\nmax = 2\n";

/// Opens the menu over a mod that has one setting.
fn open(folder: &std::path::Path, store: &Store) -> App {
    open_with_script(folder, store, "")
}

fn open_with_script(folder: &std::path::Path, store: &Store, script: &str) -> App {
    let level = folder.join("m");
    std::fs::create_dir_all(&level).unwrap();
    std::fs::write(level.join("mod.toml"), MANIFEST).unwrap();
    std::fs::write(level.join("main.lua"), script).unwrap();
    let mut request = Request::new(SearchPath::default(), &[level]).unwrap();
    request.store = store.clone();

    let mut app = App::new();
    preferences::load(&mut app, store);
    app.add_plugins((StatesPlugin, mode::plugin, operate::plugin))
        .add_message::<FileDragAndDrop>()
        .init_resource::<MenuPresses>()
        .insert_resource(Quality::Low)
        .insert_non_send(Playthrough::new(request, Watch::Never));
    app.world_mut()
        .resource_mut::<NextState<Mode>>()
        .set(Mode::Menu);
    app.update();
    app
}

/// Presses the buttons, all in one frame.
fn press(app: &mut App, names: &str) {
    for name in names.split(' ') {
        let Ok(Control::Button(button)) = Control::named(name) else {
            panic!("{name} is no button")
        };
        let presses = &mut app.world_mut().resource_mut::<MenuPresses>().0;
        presses.push(MenuPress {
            button,
            is_repeat: false,
        });
    }
    app.update();
}

fn selected(app: &App) -> &Row {
    let menu = app.world().resource::<Menu>();
    &menu.rows[menu.selected.row]
}

fn go_to(app: &mut App, label: &str) {
    let count = app.world().resource::<Menu>().rows.len();
    let is_found = (0..2 * count).any(|_| {
        press(app, "pad_down");
        selected(app).label == label
    });
    assert!(is_found, "there is no row {label}");
}

#[test]
fn a_setting_steps_to_its_limit_reloads_the_mod_and_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::default();
    let mut app = open(folder.path(), &store);
    press(&mut app, "tab down right right right");
    assert_eq!(selected(&app).cells[0].text, "2");
    assert_eq!(store.setting("m", "jumps"), Some(2.0.into()));
    let log = app.world_mut().non_send_mut::<Playthrough>().take_log();
    let told: Vec<_> = log.iter().filter_map(|entry| entry.describe()).collect();
    assert_eq!(told, ["reloaded m"]);
}

#[test]
fn a_pad_alone_rebinds_and_both_sides_of_a_clash_are_shown() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = open(folder.path(), &Store::default());
    press(&mut app, "pad_right_shoulder pad_right_shoulder");
    go_to(&mut app, "jump");
    assert!(!selected(&app).warns);
    go_to(&mut app, "pause");
    press(&mut app, "pad_right pad_south pad_south");
    assert_eq!(selected(&app).cells[1].text, "Pad south");
    assert_eq!(selected(&app).note, "Clashes with jump");
    go_to(&mut app, "jump");
    assert_eq!(selected(&app).note, "Clashes with pause");
    press(&mut app, "pad_right pad_west");
    assert!(!selected(&app).warns);

    go_to(&mut app, "Reset");
    press(&mut app, "pad_south pad_east");
    app.update();
    assert!(app.world().resource::<Controls>().0.bindings.is_empty());
    assert_eq!(*app.world().resource::<State<Mode>>(), Mode::Playing);
}

#[test]
fn an_action_whose_only_key_a_mod_took_can_be_rebound_and_one_that_it_unbound_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let script = "input.bind('punch', 'p', 'up') input.bind('rewind')";
    let mut app = open_with_script(folder.path(), &Store::default(), script);
    press(&mut app, "tab tab");
    for (label, key) in [("pan up", "i"), ("pause", "k")] {
        go_to(&mut app, label);
        assert_eq!(selected(&app).cells[0].text, "–");
        press(&mut app, &format!("enter {key}"));
    }
    let rows = &app.world().resource::<Menu>().rows;
    assert!(rows.iter().all(|row| row.label != "rewind"));

    let hold = |key| {
        Change::Button(
            crate::view::devices::physical::button_of_key(key).unwrap(),
            1.0,
        )
    };
    let preferences = Change::Preferences(app.world().resource::<Controls>().0.clone());
    let mut playthrough = app.world_mut().non_send_mut::<Playthrough>();
    playthrough.step(vec![preferences, hold(KeyCode::KeyP), hold(KeyCode::KeyI)]);
    assert_eq!(playthrough.game().actions.get("pan").reading.vector.y, 1.0);
    assert!(!playthrough.timeline().is_paused());
    playthrough.step(vec![hold(KeyCode::KeyK)]);
    assert!(playthrough.timeline().is_paused());
}

#[test]
fn escape_cancels_a_binding_and_the_menu_cannot_be_unbound() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = open(folder.path(), &Store::default());
    press(&mut app, "tab tab");
    go_to(&mut app, "jump");
    press(&mut app, "enter escape");
    go_to(&mut app, "menu");
    press(&mut app, "delete");
    assert!(app.world().resource::<Controls>().0.bindings.is_empty());
    assert!(app.world().resource::<Menu>().notice.is_some());
}

#[test]
fn preferences_are_found_again_in_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let saves = folder.path().join("saves");
    let store = Store::open(&saves);
    let mut app = open(folder.path(), &store);
    press(&mut app, "tab tab down right right down down down enter");
    press(&mut app, "tab down down left");
    store.flush().unwrap();

    let app = open(folder.path(), &Store::open(&saves));
    let controls = &app.world().resource::<Controls>().0;
    assert_eq!(controls.mouse_scale().to_array(), [1.1, -1.1]);
    assert_eq!(app.world().resource::<Volumes>().music, 0.95);
}
