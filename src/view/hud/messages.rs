//! Errors, recent prints and the note of a reload.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::layout::HudLayout;
use crate::view::frame::{FrameSet, ReadLog};
use crate::view::mode::Mode;
use crate::view::status::ModStatus;
use crate::view::style::{self, CHALK, INK, Layer, PAPER, TEAL, card, first_lines};
use crate::view::{fonts, play};
use teacup_sim::log::Entry;
use teacup_sim::panel::Anchor;
use teacup_sim::simulation::Playthrough;
use teacup_text::tell;

const PRINT_TICKS: u64 = 360;
const RELOAD_TICKS: u64 = 120;
const PRINTS_SHOWN: usize = 6;
const ERRORS_SHOWN: usize = 3;
const ERROR_LINES: usize = 8;
const ERROR_RED: Color = Color::srgba(0.42, 0.07, 0.13, 0.97);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Messages>()
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, read_log.in_set(ReadLog).after(play::step))
        .add_systems(FixedUpdate, count_tick.run_if(in_state(Mode::Editor)))
        .add_systems(Update, read_log.in_set(ReadLog).in_set(FrameSet::Blend))
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

struct Notice {
    text: String,
    /// The last step in which it is shown.
    until: u64,
}

#[derive(Resource, Default)]
pub(in crate::view) struct Messages {
    now: u64,
    /// The editor takes no steps, so the ticks spent in it are counted here.
    ticks_in_editor: u64,
    prints: VecDeque<Notice>,
    reloaded: Option<Notice>,
    fault: Option<Notice>,
}

impl Messages {
    /// Shows for a while a fault that is no running mod's.
    pub fn show_fault(&mut self, text: &str) {
        self.fault = Some(self.lasting(PRINT_TICKS, first_lines(text, ERROR_LINES)));
    }

    fn lasting(&self, ticks: u64, text: String) -> Notice {
        Notice {
            text,
            until: self.now + ticks,
        }
    }

    fn take_in(&mut self, entry: Entry) {
        match entry {
            Entry::Print { text, .. } => {
                self.prints
                    .push_back(self.lasting(PRINT_TICKS, first_lines(&text, 2)));
                if self.prints.len() > PRINTS_SHOWN {
                    self.prints.pop_front();
                }
            }
            Entry::Warning { text } => self.show_fault(&format!("warning: {text}")),
            Entry::Reload { r#mod } => {
                self.reloaded = Some(self.lasting(RELOAD_TICKS, format!("Reloaded {mod}")))
            }
            _ => {}
        }
    }

    fn advance_to(&mut self, step: u64) {
        let now = step + self.ticks_in_editor;
        self.now = now;
        self.prints.retain(|print| print.until >= now);
        self.fault.take_if(|fault| fault.until < now);
        self.reloaded.take_if(|reloaded| reloaded.until < now);
    }
}

#[derive(Component, Clone, Copy)]
enum MessageKind {
    Errors,
    Prints,
    Reloaded,
}

fn spawn(mut commands: Commands, layout: Res<HudLayout>) {
    let message = |kind: MessageKind, color: Color, face: (TextFont, TextColor), margin: UiRect| {
        let node = Node {
            max_width: percent(100),
            display: Display::None,
            margin,
            ..default()
        };
        let wrapped = TextLayout::new(Justify::Left, LineBreak::WordOrCharacter);
        (
            card(color, node),
            Layer::Messages.index(),
            children![(kind, Text::default(), face, wrapped)],
        )
    };
    let errors = message(
        MessageKind::Errors,
        ERROR_RED,
        fonts::code(16.0, CHALK),
        px(8).bottom(),
    );
    let reloaded = message(
        MessageKind::Reloaded,
        TEAL,
        fonts::words(15.0, CHALK),
        UiRect::ZERO,
    );
    let prints = message(
        MessageKind::Prints,
        PAPER,
        fonts::words(14.0, INK),
        UiRect::ZERO,
    );
    commands.spawn((errors, ChildOf(layout.header)));
    commands.spawn((reloaded, ChildOf(layout.at(Anchor::TOP))));
    commands.spawn((prints, ChildOf(layout.at(Anchor::BOTTOM_LEFT))));
}

fn count_tick(mut messages: ResMut<Messages>) {
    messages.ticks_in_editor += 1;
}

fn read_log(mut playthrough: NonSendMut<Playthrough>, mut messages: ResMut<Messages>) {
    messages.advance_to(playthrough.steps());
    for entry in playthrough.take_log() {
        if let Some(words) = entry.describe() {
            tell(words);
        }
        messages.take_in(entry);
    }
    for note in playthrough.request().store.take_notes() {
        messages.show_fault(&format!("note: {note}"));
    }
}

fn errors(fault: Option<&Notice>, problems: &[Entry]) -> Vec<String> {
    let mut lines = texts(fault);
    let described = problems
        .iter()
        .take(ERRORS_SHOWN)
        .filter_map(Entry::describe);
    lines.extend(described.map(|words| first_lines(&words, ERROR_LINES)));
    if problems.len() > ERRORS_SHOWN {
        lines.push(format!(
            "and {} more in the terminal",
            problems.len() - ERRORS_SHOWN
        ));
    }
    lines
}

fn texts<'a>(messages: impl IntoIterator<Item = &'a Notice>) -> Vec<String> {
    messages
        .into_iter()
        .map(|message| message.text.clone())
        .collect()
}

fn draw(
    messages: Res<Messages>,
    status: Res<ModStatus>,
    mode: Res<State<Mode>>,
    mut shown: Query<(&MessageKind, &mut Text, &ChildOf)>,
    mut cards: Query<&mut Node>,
) {
    for (kind, mut text, child_of) in &mut shown {
        let lines = match kind {
            MessageKind::Errors => errors(messages.fault.as_ref(), &status.problems),
            MessageKind::Prints => texts(&messages.prints),
            // The editor tells of its own saves in that place.
            MessageKind::Reloaded if *mode == Mode::Editor => Vec::new(),
            MessageKind::Reloaded => texts(&messages.reloaded),
        };
        style::write(&mut text, &lines.join("\n"));
        if let Ok(mut card) = cards.get_mut(child_of.parent()) {
            style::show(&mut card, !lines.is_empty());
        }
    }
}
