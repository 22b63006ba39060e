//! The box over the menu that asks for a button or for a line of text.

use bevy::input_focus::{FocusCause, InputFocus};
use bevy::prelude::*;
use bevy::text::{EditableText, TextEdit};

use super::model::{Gesture, Gestures, Menu, Prompt};
use super::widgets;
use crate::view::frame::FrameSet;
use crate::view::mode::Mode;
use crate::view::style::{self, FADED, INK, Layer, card};
use crate::view::{fonts, typing};
use teacup_sim::input::preferences::Device;
use teacup_text::clip;

const LONGEST_LABEL: usize = 120;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        draw.in_set(FrameSet::Draw)
            .run_if(resource_exists_and_changed::<Menu>),
    )
    .add_systems(Last, read_line.run_if(resource_exists::<Menu>));
}

#[derive(Component)]
struct PromptBox;

#[derive(Component)]
struct Answer;

fn draw(
    mut commands: Commands,
    menu: Res<Menu>,
    drawn: Option<Single<Entity, With<PromptBox>>>,
    mut focus: ResMut<InputFocus>,
) {
    match (&menu.prompt, drawn) {
        (Some(prompt), None) => spawn(&mut commands, &menu, prompt, &mut focus),
        (None, Some(drawn)) => {
            commands.entity(*drawn).despawn();
            focus.clear();
        }
        _ => {}
    }
}

fn spawn(commands: &mut Commands, menu: &Menu, prompt: &Prompt, focus: &mut InputFocus) {
    let help = match prompt {
        Prompt::Button { slot, .. } if slot.device == Device::Pad => {
            "Press a button of the gamepad. Any key cancels."
        }
        Prompt::Button { .. } => "Press a key or a mouse button. Escape cancels.",
        Prompt::Text { .. } => "Enter keeps it. Escape cancels.",
    };
    let label = style::drawable(&clip(&menu.rows[menu.selected.row].label, LONGEST_LABEL));
    let shade = commands
        .spawn((
            PromptBox,
            widgets::shade(),
            Layer::Prompt.index(),
            DespawnOnExit(Mode::Menu),
        ))
        .id();
    let sheet = widgets::sheet(Node {
        width: px(480),
        ..style::column(10.0)
    });
    let sheet = commands.spawn((sheet, ChildOf(shade))).id();
    commands.spawn((Text(label), fonts::words(22.0, INK), ChildOf(sheet)));
    if matches!(prompt, Prompt::Text { .. }) {
        let mut text = EditableText::new(&menu.selected_cell().text);
        text.queue_edit(TextEdit::SelectAll);
        let field = commands
            .spawn((card(FADED.with_alpha(0.12), default()), ChildOf(sheet)))
            .id();
        let line = typing::line(text, fonts::words(18.0, INK));
        focus.set(
            commands.spawn((Answer, line, ChildOf(field))).id(),
            FocusCause::Navigated,
        );
    }
    commands.spawn((Text::new(help), fonts::words(14.0, FADED), ChildOf(sheet)));
}

/// This runs after the frame's typing has been applied, so a fast typist's last letters are in.
fn read_line(
    menu: Res<Menu>,
    line: Single<&EditableText, With<Answer>>,
    mut gestures: ResMut<Gestures>,
) {
    if let Some(Prompt::Text {
        is_entered: true, ..
    }) = menu.prompt
    {
        gestures.0.push(Gesture::Typed(line.value().to_string()));
    }
}
