//! The console: Lua, evaluated among a mod's globals.

use std::collections::VecDeque;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input_focus::{FocusCause, FocusedInput, InputFocus};
use bevy::prelude::*;
use bevy::text::{EditableText, EditableTextFilter, TextCursorStyle, TextEdit};

use super::style::{self, CHALK, CORAL, Fonts, SLATE, card, pinned};
use super::{Frame, Mode};
use crate::log::Entry;
use crate::simulation::Playthrough;

const LINES_SHOWN: usize = 16;
const HELP: &str = "Enter runs Lua among the mod's globals. Tab changes the mod. Up and Down bring back earlier lines.";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Console>()
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (converse.in_set(Frame::Ask), draw.in_set(Frame::Draw)),
        )
        .add_systems(Last, note_enter)
        .add_observer(type_shifted_space);
}

#[derive(Resource, Default)]
struct Console {
    lines: VecDeque<String>,
    history: Vec<String>,
    /// How far back in the history the line being edited is from.
    recalled: usize,
    /// Counted back from the last mod loaded.
    chosen: usize,
    name: String,
    submitted: Option<String>,
}

#[derive(Component)]
enum Part {
    Whole,
    Transcript,
    Prompt,
}

fn spawn(mut commands: Commands, fonts: Res<Fonts>) {
    let line = (
        Node {
            flex_grow: 1.0,
            ..default()
        },
        EditableText {
            allow_newlines: false,
            max_characters: Some(4096),
            ..default()
        },
        // The key that opens the console is not typed into it.
        EditableTextFilter::new(|character| character != '`'),
        TextCursorStyle {
            color: CHALK,
            selection_color: style::TEAL,
            ..default()
        },
        TextLayout::no_wrap(),
        fonts.code(16.0, CHALK),
    );
    let node = Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(6),
        display: Display::None,
        ..pinned([Some(12.0), None, Some(12.0), Some(10.0)])
    };
    commands.spawn((
        Part::Whole,
        card(SLATE, node),
        GlobalZIndex(3),
        children![
            (
                Part::Transcript,
                Text::default(),
                fonts.code(15.0, CHALK.with_alpha(0.8))
            ),
            (
                Node {
                    column_gap: px(8),
                    ..default()
                },
                children![
                    (Part::Prompt, Text::default(), fonts.code(16.0, CORAL)),
                    line
                ]
            ),
        ],
    ));
}

/// The widget drops a space while shift is down, as it often still is in `x = {` or `"a" .. "b"`.
fn type_shifted_space(
    event: On<FocusedInput<KeyboardInput>>,
    keys: Res<ButtonInput<Key>>,
    mut lines: Query<&mut EditableText>,
) {
    if let Ok(mut line) = lines.get_mut(event.focused_entity)
        && event.input.state.is_pressed()
        && event.input.logical_key == Key::Space
        && keys.pressed(Key::Shift)
    {
        line.queue_edit(TextEdit::Insert(" ".into()));
    }
}

fn replace(line: &mut EditableText, text: &str) {
    line.editor_mut().set_text(text);
    line.queue_edit(TextEdit::TextEnd(false));
}

/// This runs after the frame's typing has been applied, so a fast typist's last letters are in.
fn note_enter(
    mut console: ResMut<Console>,
    mode: Res<Mode>,
    keys: Res<ButtonInput<KeyCode>>,
    mut line: Single<&mut EditableText>,
) {
    if *mode != Mode::Console {
        return;
    }
    console.chosen += usize::from(keys.just_pressed(KeyCode::Tab));
    let older = i8::from(keys.just_pressed(KeyCode::ArrowUp))
        - i8::from(keys.just_pressed(KeyCode::ArrowDown));
    if older != 0 {
        console.recalled = console
            .recalled
            .saturating_add_signed(older.into())
            .min(console.history.len());
        replace(
            &mut line,
            console
                .history
                .get(console.history.len() - console.recalled)
                .map_or("", String::as_str),
        );
    }
    if keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter]) {
        console.submitted = Some(line.value().to_string()).filter(|code| !code.trim().is_empty());
        console.recalled = 0;
        replace(&mut line, "");
    }
}

fn converse(world: &mut World) {
    if *world.resource::<Mode>() != Mode::Console {
        return;
    }
    let mods = world.non_send::<Playthrough>().scripts().usage();
    let mut console = world.resource_mut::<Console>();
    console.name = mods
        .iter()
        .rev()
        .cycle()
        .nth(console.chosen)
        .map(|used| used.name.clone())
        .unwrap_or_default();
    let (name, Some(code)) = (console.name.clone(), console.submitted.take()) else {
        return;
    };

    let mut playthrough = world.non_send_mut::<Playthrough>();
    let known = playthrough.game().log.entries.len();
    let result = playthrough.evaluate(&name, &code);
    let entries = playthrough.game().log.entries[known..].to_vec();
    let printed = entries.iter().filter_map(|entry| {
        if let Entry::Print { text, .. } = entry {
            Some(text.clone())
        } else {
            None
        }
    });
    let answer = result
        .unwrap_or_else(|error| format!("error: {}", error.trim_start_matches("console:1: ")));
    let said: Vec<_> = [format!("{name}> {code}")]
        .into_iter()
        .chain(printed)
        .chain([answer])
        .collect();

    let mut console = world.resource_mut::<Console>();
    console.lines.extend(
        said.iter()
            .flat_map(|text| text.lines())
            .map(|line| crate::text::clip(line, 400).into_owned()),
    );
    let excess = console.lines.len().saturating_sub(LINES_SHOWN);
    console.lines.drain(..excess);
    console.history.retain(|earlier| *earlier != code);
    console.history.push(code);
}

fn draw(
    (console, mode): (Res<Console>, Res<Mode>),
    mut parts: Query<(&Part, &mut Node, Option<&mut Text>)>,
    line: Single<Entity, With<EditableText>>,
    mut focus: ResMut<InputFocus>,
) {
    let is_open = *mode == Mode::Console;
    match (is_open, focus.get() == Some(*line)) {
        (true, false) => focus.set(*line, FocusCause::Navigated),
        (false, true) => focus.clear(),
        _ => {}
    }
    for (part, mut node, text) in &mut parts {
        match (part, text) {
            (Part::Transcript, Some(mut text)) if console.lines.is_empty() => {
                style::write(&mut text, HELP)
            }
            (Part::Transcript, Some(mut text)) => {
                style::write(&mut text, &Vec::from(console.lines.clone()).join("\n"))
            }
            (Part::Prompt, Some(mut text)) => {
                style::write(&mut text, &format!("{}>", console.name))
            }
            _ => style::show(&mut node, is_open),
        }
    }
}
