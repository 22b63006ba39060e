//! Asking why a value is what it is. The game pauses, goes back to its last change, and shows the line.
//!
//! The pause and the way back are input, as a drag of the timeline's bar is, so a recording replays them.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::view::fonts;
use crate::view::frame::FrameSet;
use crate::view::play::Inbox;
use crate::view::style::{self, CHALK, Layer, MARGIN, SLATE, card, first_lines};
use teacup_sim::input::devices::Change;
use teacup_sim::script::Subject;
use teacup_sim::simulation::{Inquiry, Playthrough};
use teacup_text::tell;

/// How long a frame goes on searching the history.
const SEARCH_TIME: Duration = Duration::from_millis(50);
const MOST_LINES: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Asking>()
        .add_systems(Startup, spawn)
        .add_systems(Update, search.in_set(FrameSet::Ask))
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

#[derive(Resource, Default)]
pub(in crate::view) struct Asking {
    /// What has just been asked.
    pub subject: Option<Subject>,
    inquiry: Option<Inquiry>,
    /// What was last answered, and how many ticks were undone at its change.
    answered: Option<(Subject, usize)>,
    shown: String,
}

#[derive(Component)]
struct AnswerText;

fn spawn(mut commands: Commands) {
    let node = Node {
        // The inspector's panel has the other half.
        max_width: percent(48),
        top: MARGIN,
        left: MARGIN,
        display: Display::None,
        ..style::pinned()
    };
    let wrapped = TextLayout::new(Justify::Left, LineBreak::WordOrCharacter);
    commands.spawn((
        card(SLATE, node),
        Layer::Tools.index(),
        children![(
            AnswerText,
            Text::default(),
            fonts::code(15.0, CHALK),
            wrapped
        )],
    ));
}

fn search(
    mut asking: ResMut<Asking>,
    mut playthrough: NonSendMut<Playthrough>,
    mut inbox: ResMut<Inbox>,
) {
    let moves_time = |change: &Change| matches!(change, Change::Halt | Change::Scrub(_));
    if inbox.0.iter().any(moves_time) {
        return;
    }
    let (_, undone) = playthrough.timeline().span();
    if let Some(subject) = asking.subject.take() {
        let is_asked_again = asking.answered.take() == Some((subject.clone(), undone));
        asking.shown = format!("Looking for the last change of {}", subject.name);
        asking.inquiry = Some(Inquiry::new(subject, is_asked_again));
        let is_playing = !playthrough.timeline().is_paused();
        return inbox.0.extend(is_playing.then_some(Change::Halt));
    }
    if !playthrough.timeline().is_paused() {
        *asking = Asking::default();
    }
    let Some(inquiry) = &mut asking.inquiry else {
        return;
    };
    let start = Instant::now();
    let mut tries = std::iter::repeat_with(|| inquiry.advance(&mut playthrough));
    let is_done = |answer: &Option<_>| answer.is_some() || start.elapsed() > SEARCH_TIME;
    let Some(answer) = tries.find(is_done).flatten() else {
        return;
    };
    tell(&answer.text);
    let ticks = answer.ticks_back.unwrap_or(0);
    inbox
        .0
        .extend((ticks > 0).then(|| Change::Scrub(-(ticks as i32))));
    let subject = inquiry.subject.clone();
    *asking = Asking {
        answered: answer
            .ticks_back
            .map(|_| (subject, undone + ticks as usize)),
        shown: answer.text,
        ..default()
    };
}

fn draw(
    asking: Res<Asking>,
    text: Single<(&mut Text, &ChildOf), With<AnswerText>>,
    mut cards: Query<&mut Node>,
) {
    let (mut text, child_of) = text.into_inner();
    style::write(&mut text, &first_lines(&asking.shown, MOST_LINES));
    if let Ok(mut card) = cards.get_mut(child_of.parent()) {
        style::show(&mut card, !asking.shown.is_empty());
    }
}
