//! The menu: choose the level, switch other mods on and off, restart and quit. And mods dropped on the window.

use std::path::Path;

use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;

use super::capture::Ending;
use super::hud::Board;
use super::style::{CHALK, CORAL, FADED, Fonts, INK, TEAL};
use super::{Frame, Mode};
use crate::mods::{BASE, Origin, Reading, Request};
use crate::simulation::{Command, Playthrough};
use crate::text::{clip, printable};

const ROWS_SHOWN: usize = 11;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Menu>()
        .add_systems(
            Update,
            (take_drops, open, choose, act).chain().in_set(Frame::Ask),
        )
        .add_systems(
            Update,
            draw.in_set(Frame::Draw).run_if(resource_changed::<Menu>),
        );
}

#[derive(Clone, PartialEq)]
enum Choice {
    Level(Origin),
    Addon(Origin),
    Resume,
    Restart,
    Quit,
}

struct Row {
    choice: Choice,
    name: String,
    description: String,
    is_on: bool,
}

#[derive(Resource, Default)]
struct Menu {
    /// Empty while it is closed.
    rows: Vec<Row>,
    selected: usize,
    /// The first of the mods' rows that is shown.
    scrolled: usize,
    /// A click, or as many as were dropped together.
    chosen: Vec<Choice>,
}

#[derive(Component)]
struct Screen;
#[derive(Component)]
struct Item(usize);

fn is_addon(origin: &Origin) -> bool {
    origin
        .read(Reading::Manifest)
        .is_ok_and(|package| package.manifest.addon)
}

fn rows(playthrough: &Playthrough) -> Vec<Row> {
    let (request, mut rows) = (playthrough.request(), Vec::<Row>::new());
    for origin in request
        .mods
        .iter()
        .chain(playthrough.played())
        .cloned()
        .chain(request.search.all())
    {
        let place = request.mods.iter().position(|on| *on == origin);
        let package = origin.read(Reading::Manifest).ok();
        let name = package
            .as_ref()
            .map_or_else(|| origin.name(), |package| package.name.clone());
        if name != BASE
            && (place.is_some()
                || package
                    .as_ref()
                    .is_some_and(|package| package.main.is_some()))
            && rows.iter().all(|row| row.name != name)
        {
            let manifest = package.map(|package| package.manifest).unwrap_or_default();
            let choice = if manifest.addon || place.is_some_and(|place| place > 0) {
                Choice::Addon(origin)
            } else {
                Choice::Level(origin)
            };
            rows.push(Row {
                choice,
                name,
                description: manifest.description,
                is_on: place.is_some(),
            });
        }
    }
    rows.sort_by_key(|row| {
        (
            matches!(row.choice, Choice::Addon(_)),
            row.name != "playground",
            row.name.to_lowercase(),
        )
    });
    let button = |(choice, name): (Choice, &str)| Row {
        choice,
        name: name.into(),
        description: String::new(),
        is_on: false,
    };
    rows.extend(
        [
            (Choice::Resume, "Resume"),
            (Choice::Restart, "Restart"),
            (Choice::Quit, "Quit"),
        ]
        .map(button),
    );
    rows
}

/// No tick runs while it is open, so a recording knows nothing of it.
fn open(
    mut menu: ResMut<Menu>,
    mut time: ResMut<Time<Virtual>>,
    (mode, ending): (Res<Mode>, Res<Ending>),
    playthrough: NonSend<Playthrough>,
) {
    let is_open = *mode == Mode::Menu;
    if is_open == menu.rows.is_empty() {
        let rows = if is_open {
            rows(&playthrough)
        } else {
            Vec::new()
        };
        *menu = Menu {
            selected: rows
                .iter()
                .position(|row| row.choice == Choice::Resume)
                .unwrap_or(0),
            rows,
            ..default()
        };
    }
    if is_open || ending.is_reached {
        time.pause()
    } else {
        time.unpause()
    }
}

fn choose(
    mut menu: ResMut<Menu>,
    (keys, clicks, wheel): (
        Res<ButtonInput<KeyCode>>,
        Res<ButtonInput<MouseButton>>,
        Res<AccumulatedMouseScroll>,
    ),
    pads: Query<&Gamepad>,
    items: Query<(&Item, &Interaction)>,
    mut moves: MessageReader<CursorMoved>,
) {
    use KeyCode::*;
    let (count, has_moved) = (menu.rows.len(), moves.read().count() > 0);
    if count == 0 {
        return;
    }
    let pressed = |codes: [KeyCode; 3], button: GamepadButton| {
        keys.any_just_pressed(codes) || pads.iter().any(|pad| pad.just_pressed(button))
    };
    let down =
        pressed([ArrowDown, ArrowRight, KeyS], GamepadButton::DPadDown) || wheel.delta.y < 0.0;
    let up = pressed([ArrowUp, ArrowLeft, KeyW], GamepadButton::DPadUp) || wheel.delta.y > 0.0;
    let is_clicked = clicks.just_pressed(MouseButton::Left);
    let hovered = items
        .iter()
        .find(|(_, interaction)| **interaction != Interaction::None)
        .map(|(item, _)| item.0)
        .filter(|&row| row < count);
    let selected = hovered
        .filter(|_| has_moved || is_clicked)
        .unwrap_or((menu.selected + count + usize::from(down) - usize::from(up)) % count);
    if selected != menu.selected {
        menu.selected = selected;
        if selected < count - 3 {
            menu.scrolled = menu
                .scrolled
                .clamp((selected + 1).saturating_sub(ROWS_SHOWN), selected);
        }
    }
    if pressed([Enter, NumpadEnter, Space], GamepadButton::South)
        || (is_clicked && hovered.is_some())
    {
        menu.chosen = vec![menu.rows[selected].choice.clone()];
    }
}

/// What is dropped by mistake must not cost the player their place, so it has to be a mod first.
fn dropped(path: &Path, request: &Request) -> Result<Option<Choice>, String> {
    let origin = request.search.locate(path)?;
    let package = origin.read(Reading::Manifest)?;
    match (package.manifest.addon, package.main) {
        (true, _) => Ok((!request.mods.contains(&origin)).then_some(Choice::Addon(origin))),
        (_, Some(_)) => Ok(Some(Choice::Level(origin))),
        (_, None) => Err(format!(
            "{origin}: it is a library, with no main.lua to play"
        )),
    }
}

fn take_drops(
    mut drops: MessageReader<FileDragAndDrop>,
    mut menu: ResMut<Menu>,
    mut board: ResMut<Board>,
    playthrough: NonSend<Playthrough>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf, .. } = drop else {
            continue;
        };
        match dropped(path_buf, playthrough.request()) {
            Ok(choice) => menu.chosen.extend(choice),
            Err(cause) => board.refuse(playthrough.steps(), &cause),
        }
    }
}

fn act(world: &mut World) {
    for choice in std::mem::take(
        &mut world
            .resource_mut::<Menu>()
            .bypass_change_detection()
            .chosen,
    ) {
        carry_out(world, choice);
    }
}

fn carry_out(world: &mut World, choice: Choice) {
    let mut playthrough = world.non_send_mut::<Playthrough>();
    let mut mods = playthrough.request().mods.clone();
    match choice {
        Choice::Level(level) => playthrough.obey(Command::Play(
            [level]
                .into_iter()
                .chain(mods.into_iter().filter(is_addon))
                .collect(),
        )),
        Choice::Addon(addon) => {
            match mods.iter().position(|on| *on == addon) {
                Some(place) => drop(mods.remove(place)),
                None => mods.push(addon.clone()),
            }
            let is_on = mods.contains(&addon);
            playthrough.obey(Command::Switch(mods));
            let mut menu = world.resource_mut::<Menu>();
            return menu
                .rows
                .iter_mut()
                .filter(|row| row.choice == Choice::Addon(addon.clone()))
                .for_each(|row| row.is_on = is_on);
        }
        Choice::Restart => playthrough.obey(Command::Restart),
        Choice::Quit => drop(world.write_message(AppExit::Success)),
        Choice::Resume => {}
    }
    *world.resource_mut::<Mode>() = Mode::Playing;
}

fn draw(
    mut commands: Commands,
    menu: Res<Menu>,
    fonts: Res<Fonts>,
    screens: Query<Entity, With<Screen>>,
) {
    screens
        .iter()
        .for_each(|screen| commands.entity(screen).despawn());
    let Some(mods) = menu.rows.len().checked_sub(3) else {
        return;
    };
    let whole = Node {
        width: percent(100),
        height: percent(100),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        ..default()
    };
    let screen = commands
        .spawn((
            Screen,
            whole,
            BackgroundColor(Color::srgba(0.2, 0.15, 0.35, 0.45)),
            GlobalZIndex(4),
        ))
        .id();
    let sheet = Node {
        width: px(720),
        padding: px(26).all(),
        row_gap: px(3),
        border_radius: BorderRadius::all(px(20)),
        flex_direction: FlexDirection::Column,
        ..default()
    };
    let sheet = commands
        .spawn((
            sheet,
            BackgroundColor(Color::srgb(1.0, 0.98, 0.95)),
            ChildOf(screen),
        ))
        .id();
    commands.spawn((
        Text::new("Teacup"),
        fonts.words(40.0, CORAL),
        ChildOf(sheet),
    ));

    let item = |at: usize, resting: Color| {
        let node = Node {
            padding: UiRect::axes(px(14), px(8)),
            border_radius: BorderRadius::all(px(10)),
            align_items: AlignItems::Center,
            column_gap: px(12),
            ..default()
        };
        (
            Item(at),
            Interaction::None,
            node,
            BackgroundColor(if at == menu.selected { TEAL } else { resting }),
        )
    };
    let ink = |at: usize, color: Color| if at == menu.selected { CHALK } else { color };
    let mut heading = "";
    for (at, row) in menu.rows[..mods]
        .iter()
        .enumerate()
        .skip(menu.scrolled)
        .take(ROWS_SHOWN)
    {
        let (section, state) = match (&row.choice, row.is_on) {
            (Choice::Addon(_), is_on) => ("Mods", if is_on { "on" } else { "off" }),
            (_, is_on) => ("Levels", if is_on { "playing" } else { "" }),
        };
        if std::mem::replace(&mut heading, section) != section {
            commands.spawn((
                Text::new(section),
                fonts.words(14.0, FADED),
                Node {
                    margin: UiRect::new(px(0), px(0), px(10), px(2)),
                    ..default()
                },
                ChildOf(sheet),
            ));
        }
        let words = |text: &str, bytes: usize| {
            (
                Text::new(printable(&clip(
                    text.lines().next().unwrap_or_default(),
                    bytes,
                ))),
                TextLayout::no_wrap(),
            )
        };
        let cell = |width: f32| Node {
            width: px(width),
            flex_shrink: 0.0,
            overflow: Overflow::clip(),
            ..default()
        };
        commands.spawn((
            item(at, Color::NONE),
            ChildOf(sheet),
            children![
                (
                    cell(140.0),
                    children![(words(&row.name, 40), fonts.words(18.0, ink(at, INK)))]
                ),
                (
                    cell(420.0),
                    children![(
                        words(&row.description, 66),
                        fonts.words(13.0, ink(at, FADED))
                    )]
                ),
                (
                    Text::new(state),
                    fonts.words(14.0, ink(at, if row.is_on { CORAL } else { FADED }))
                ),
            ],
        ));
    }
    let buttons = commands
        .spawn((
            Node {
                column_gap: px(10),
                margin: px(16).top(),
                align_items: AlignItems::Center,
                ..default()
            },
            ChildOf(sheet),
        ))
        .id();
    for (at, row) in menu.rows.iter().enumerate().skip(mods) {
        commands.spawn((
            item(at, FADED.with_alpha(0.1)),
            ChildOf(buttons),
            children![(Text::new(&row.name), fonts.words(18.0, ink(at, INK)))],
        ));
    }
    let note = if mods > ROWS_SHOWN {
        "Scroll for more, or drop a mod on the window"
    } else {
        "Drop a mod on the window to play it"
    };
    commands.spawn((
        Text::new(note),
        fonts.words(13.0, FADED),
        Node {
            margin: auto().left(),
            ..default()
        },
        ChildOf(buttons),
    ));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mods::Search;

    #[test]
    fn only_a_mod_that_is_dropped_changes_what_is_played() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("cat.png", ""),
            ("torn.zip", "PK"),
            ("ride.lua", ""),
            ("kit/mod.toml", ""),
            ("dash/mod.toml", "addon = true"),
        ];
        for (path, content) in files.map(|(path, content)| (folder.path().join(path), content)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        let request = Request::new(Search::default(), &[]).unwrap();
        let drop = |path: &str| dropped(&folder.path().join(path), &request);
        assert!(matches!(
            (drop("ride.lua"), drop("dash")),
            (Ok(Some(Choice::Level(_))), Ok(Some(Choice::Addon(_))))
        ));
        for (path, cause) in [
            ("cat.png", "a mod is a folder"),
            ("torn.zip", "zip"),
            ("kit", "library"),
            ("", "no main.lua"),
        ] {
            assert!(
                drop(path).err().is_some_and(|error| error.contains(cause)),
                "{path}"
            );
        }
    }
}
