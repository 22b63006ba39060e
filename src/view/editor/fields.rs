//! Dragging and typing the numbers and colours that a declaration spells out.

use bevy::input_focus::{FocusCause, InputFocus};
use bevy::prelude::*;
use bevy::text::{EditableText, TextEdit};

use super::drag::snap;
use super::session::Session;
use crate::view::mode::Mode;
use crate::view::style::{self, CHALK, FADED, SLATE, TakesClicks};
use crate::view::{fonts, typing};
use teacup_sim::simulation::Playthrough;
use teacup_text::quoted;
use teacup_tools::edit::{Spelled, Value, Wish};

const PIXELS_A_STEP: f64 = 5.0;
/// Ctrl makes a drag this many times as fine.
const FINER: f64 = 10.0;
/// Each part of a colour: its letter, the most that it can be, and a step of it.
pub(super) const COLOR_PARTS: [(&str, f64, f64); 3] =
    [("H", 360.0, 4.0), ("S", 100.0, 2.0), ("L", 100.0, 2.0)];

pub(super) fn plugin(app: &mut App) {
    // This runs after the frame's typing has been applied, so a fast typist's last letters are in.
    app.add_systems(Last, follow_typing);
}

/// A number in the panel.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Field {
    /// Among the selection's values.
    pub index: usize,
    pub start: Start,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    Number {
        value: f64,
        step: f64,
    },
    /// With which of [`COLOR_PARTS`] is dragged.
    Color(Hsla, usize),
}

impl Start {
    pub fn of_number(label: &str, value: f64) -> Self {
        let step = match value.abs() {
            _ if label.starts_with("rotation") => 1.0,
            100.0.. => 1.0,
            size if size < 1.0 && !label.starts_with("position") && size > 0.0 => 0.01,
            _ => 0.1,
        };
        Self::Number { value, step }
    }
}

pub(super) fn parts_of(color: Hsla) -> [f64; 3] {
    [color.hue, color.saturation * 100.0, color.lightness * 100.0].map(f64::from)
}

impl Field {
    pub fn dragged(&self, pixels: f64, is_fine: bool) -> Wish {
        let steps = (pixels / PIXELS_A_STEP).round() / if is_fine { FINER } else { 1.0 };
        let value = match self.start {
            Start::Number { value, step } => Spelled::Number(value + steps * step),
            Start::Color(color, part) => {
                let (mut parts, (_, most, step)) = (parts_of(color), COLOR_PARTS[part]);
                let moved = parts[part] + steps * step;
                parts[part] = if part == 0 {
                    moved.rem_euclid(most)
                } else {
                    moved.clamp(0.0, most)
                };
                let [hue, saturation, lightness] = parts.map(|part| part as f32);
                let color = Hsla::new(hue, saturation / 100.0, lightness / 100.0, color.alpha);
                Spelled::Color(Srgba::from(color).to_hex().to_lowercase())
            }
        };
        Wish::Value(self.index, value)
    }
}

pub(super) fn written(value: &Spelled) -> String {
    match value {
        Spelled::Number(number) => (snap(*number, 1e-6) as f32 + 0.0).to_string(),
        Spelled::Color(color) => color.clone(),
    }
}

impl Session {
    fn typed_value(&self) -> Option<&Value> {
        self.work
            .chosen
            .as_ref()?
            .selection
            .values
            .get(self.typing?)
    }

    /// Saves what was typed. If it is refused, it stays there to be put right.
    pub fn enter(&mut self, text: &str, playthrough: &mut Playthrough) {
        let Some((index, old)) = self.typing.zip(self.typed_value()) else {
            return;
        };
        let text = text.trim();
        let value = match (&old.value, text.replace(',', ".").parse::<f64>()) {
            (Spelled::Color(_), _) => Spelled::Color(text.into()),
            (_, Ok(number)) if number.is_finite() => Spelled::Number(number),
            _ => {
                let reason = format!("{} must be a number, not {}", old.label, quoted(text));
                return self.work.refuse(reason);
            }
        };
        self.work.save_typed(Wish::Value(index, value), playthrough);
        self.typing = self.typing.filter(|_| self.work.report.is_refusal);
    }
}

/// The card that the line to type in is put in.
#[derive(Component)]
pub(super) struct TypingCard;

pub(super) fn typing_card(node: Node) -> impl Bundle {
    let node = Node {
        display: Display::None,
        align_items: AlignItems::Center,
        column_gap: px(8),
        ..node
    };
    (TypingCard, style::card(SLATE, node), TakesClicks)
}

fn follow_typing(
    mut commands: Commands,
    (session, mut playthrough): (Option<NonSendMut<Session>>, NonSendMut<Playthrough>),
    card: Single<(Entity, &mut Node), With<TypingCard>>,
    lines: Query<&EditableText>,
    (keys, mode): (Res<ButtonInput<KeyCode>>, Res<State<Mode>>),
    mut focus: ResMut<InputFocus>,
    mut shown: Local<Option<(usize, Entity)>>,
) {
    let Some(mut session) = session else {
        return;
    };
    let (card, mut node) = card.into_inner();
    if let Some(line) = shown.and_then(|(_, line)| lines.get(line).ok())
        && keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter])
    {
        session.enter(&line.value().to_string(), &mut playthrough);
    }
    if *mode != Mode::Editor || session.typed_value().is_none() {
        session.typing = None;
    }
    if session.typing == shown.map(|(index, _)| index) {
        return;
    }
    commands.entity(card).despawn_children();
    style::show(&mut node, session.typing.is_some());
    focus.clear();
    *shown = session
        .typing
        .zip(session.typed_value())
        .map(|(index, value)| {
            let label = Text::new(style::drawable(&value.label));
            commands.spawn((label, fonts::code(14.0, FADED.lighter(0.3)), ChildOf(card)));
            let mut text = EditableText::new(written(&value.value));
            text.queue_edit(TextEdit::SelectAll);
            let line = commands
                .spawn((typing::line(text, fonts::code(15.0, CHALK)), ChildOf(card)))
                .id();
            focus.set(line, FocusCause::Navigated);
            (index, line)
        });
}
