//! The controls, the mods' text, recent prints, the note of a reload, and errors.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::style::{self, CHALK, FADED, Fonts, INK, PAPER, TEAL, card, first_lines};
use super::{Frame, Mode};
use crate::input::actions::Source;
use crate::input::sources::{Axis, Button, Control};
use crate::log::Entry;
use crate::script::Status;
use crate::simulation::Playthrough;
use crate::text::tell;

const PRINT_TICKS: u64 = 360;
const RELOAD_TICKS: u64 = 120;
const PRINTS_SHOWN: usize = 6;
const ERRORS_SHOWN: usize = 3;
const CONTROLS_SHOWN: usize = 16;
/// The timeline's bar tells of `step`, and the menu does `restart`.
const UNLISTED: [&str; 4] = ["step", "restart", "reload", "pan"];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Board>()
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, read_log.after(super::play::step))
        .add_systems(Update, (read_log, read_status).in_set(Frame::Blend))
        .add_systems(Update, (write_panels, write_controls).in_set(Frame::Draw));
}

/// What the scripts have to show.
#[derive(Resource, Default)]
pub(super) struct Board {
    pub status: Status,
    /// With the tick of each.
    prints: VecDeque<(u64, String)>,
    reloaded: Option<(u64, String)>,
    refused: Option<(u64, String)>,
}

impl Board {
    /// Shows for a while an error that is no running mod's.
    pub fn refuse(&mut self, tick: u64, cause: &str) {
        let words = format!("error: {cause}");
        self.refused = Some((tick, first_lines(&words, 8)));
        tell(words);
    }

    fn sources(&self, action: &str) -> impl Iterator<Item = &Source<()>> {
        self.status
            .bindings
            .iter()
            .filter(move |(name, _)| **name == *action)
            .flat_map(|(_, sources)| sources)
    }

    pub fn works(&self, button: Button, action: &str) -> bool {
        self.sources(action)
            .any(|source| *source == Source::Control(Control::Button(button)))
    }

    pub fn mouse_looks(&self) -> bool {
        self.sources("look")
            .any(|source| *source == Source::Control(Control::Axis(Axis::Mouse)))
    }

    /// The first thing that works an action, as it is written on a key.
    pub fn key_for(&self, action: &str) -> Option<String> {
        let cap = |name: &str| match name {
            "backquote" => "`".into(),
            "period" => ".".into(),
            "escape" => "Esc".into(),
            _ => name[..1].to_uppercase() + &name[1..].replace('_', " "),
        };
        self.sources(action).find_map(|source| match source {
            Source::Control(control) => Some(cap(control.name())),
            Source::Direction([up, down, left, right]) => {
                let names: Vec<_> = [up, left, down, right]
                    .into_iter()
                    .flatten()
                    .map(|button| cap(button.name()))
                    .collect();
                Some(if names == ["Up", "Left", "Down", "Right"] {
                    "Arrows".into()
                } else {
                    names.join(if names.concat().len() > 4 { " " } else { "" })
                })
            }
            Source::Function(()) => None,
        })
    }
}

#[derive(Component, Clone, Copy)]
enum Panel {
    Errors,
    ModText,
    Prints,
    Reloaded,
}

#[derive(Component)]
struct Controls;

fn spawn(mut commands: Commands, fonts: Res<Fonts>) {
    let column = Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(8),
        ..default()
    };
    let panel = |panel: Panel, color: Color, face: (TextFont, TextColor), justify: Justify| {
        let layout = TextLayout::new(justify, LineBreak::WordOrCharacter);
        (
            card(
                color,
                Node {
                    max_width: percent(100),
                    display: Display::None,
                    ..default()
                },
            ),
            children![(panel, Text::default(), face, layout)],
        )
    };
    commands.spawn((
        Node {
            position_type: PositionType::Absolute,
            left: px(12),
            right: px(12),
            top: px(12),
            align_items: AlignItems::Center,
            ..column.clone()
        },
        GlobalZIndex(2),
        children![
            panel(
                Panel::Errors,
                Color::srgba(0.42, 0.07, 0.13, 0.97),
                fonts.code(16.0, CHALK),
                Justify::Left
            ),
            panel(
                Panel::ModText,
                PAPER,
                fonts.words(20.0, INK),
                Justify::Center
            ),
            panel(
                Panel::Reloaded,
                TEAL,
                fonts.words(15.0, CHALK),
                Justify::Center
            ),
        ],
    ));
    commands.spawn((
        Node {
            position_type: PositionType::Absolute,
            left: px(12),
            right: px(12),
            bottom: px(10),
            align_items: AlignItems::Start,
            ..column
        },
        GlobalZIndex(1),
        children![
            panel(Panel::Prints, PAPER, fonts.words(14.0, INK), Justify::Left),
            (
                Controls,
                card(
                    PAPER,
                    Node {
                        flex_wrap: FlexWrap::Wrap,
                        column_gap: px(14),
                        align_self: AlignSelf::Center,
                        ..default()
                    }
                )
            ),
        ],
    ));
}

fn read_log(mut playthrough: NonSendMut<Playthrough>, mut board: ResMut<Board>) {
    let now = playthrough.steps();
    for entry in playthrough.take_log() {
        entry.describe().into_iter().for_each(tell);
        match entry {
            Entry::Print { text, .. } => board.prints.push_back((now, first_lines(&text, 2))),
            Entry::Reload { r#mod } => board.reloaded = Some((now, format!("Reloaded {mod}"))),
            _ => {}
        }
    }
    while board.prints.len() > PRINTS_SHOWN
        || board
            .prints
            .front()
            .is_some_and(|(tick, _)| tick + PRINT_TICKS < now)
    {
        board.prints.pop_front();
    }
    board.refused.take_if(|(tick, _)| *tick + PRINT_TICKS < now);
    board
        .reloaded
        .take_if(|(tick, _)| *tick + RELOAD_TICKS < now);
}

fn read_status(playthrough: NonSend<Playthrough>, mut board: ResMut<Board>) {
    board.status = playthrough.scripts().status();
}

fn write_panels(
    board: Res<Board>,
    mut panels: Query<(&Panel, &mut Text, &ChildOf)>,
    mut cards: Query<&mut Node>,
) {
    let Status { problems, huds, .. } = &board.status;
    for (panel, mut text, parent) in &mut panels {
        let parts: Vec<String> = match panel {
            Panel::Errors => {
                let shown = problems
                    .iter()
                    .take(ERRORS_SHOWN)
                    .filter_map(Entry::describe)
                    .map(|words| first_lines(&words, 8));
                (board.refused.iter().map(|(_, words)| words.clone()))
                    .chain(shown)
                    .chain((problems.len() > ERRORS_SHOWN).then(|| {
                        format!("and {} more in the terminal", problems.len() - ERRORS_SHOWN)
                    }))
                    .collect()
            }
            Panel::ModText => huds.iter().map(|hud| first_lines(hud, 12)).collect(),
            Panel::Prints => board.prints.iter().map(|(_, text)| text.clone()).collect(),
            Panel::Reloaded => board
                .reloaded
                .iter()
                .map(|(_, text)| text.clone())
                .collect(),
        };
        style::write(&mut text, &parts.join("\n"));
        cards
            .get_mut(parent.parent())
            .into_iter()
            .for_each(|mut card| style::show(&mut card, !parts.is_empty()));
    }
}

fn write_controls(
    mut commands: Commands,
    (board, fonts, mode): (Res<Board>, Res<Fonts>, Res<Mode>),
    controls: Single<(Entity, &mut Node), With<Controls>>,
    mut shown: Local<Vec<(String, String)>>,
) {
    let (strip, mut node) = controls.into_inner();
    let listed = board
        .status
        .bindings
        .iter()
        .map(|(action, _)| action)
        .filter(|action| !UNLISTED.contains(&&***action));
    let wanted: Vec<_> = listed
        .filter_map(|action| Some((board.key_for(action)?, action.replace('_', " "))))
        .take(CONTROLS_SHOWN)
        .collect();
    style::show(&mut node, *mode == Mode::Playing && !wanted.is_empty());
    if *shown == wanted {
        return;
    }
    commands.entity(strip).despawn_children();
    for (key, action) in &wanted {
        let action = (
            TextSpan(format!(" {}", crate::text::printable(action))),
            fonts.words(13.0, FADED),
        );
        commands.spawn((
            Text::new(key),
            fonts.words(13.0, style::CORAL.darker(0.08)),
            TextLayout::no_wrap(),
            ChildOf(strip),
            children![action],
        ));
    }
    *shown = wanted;
}
