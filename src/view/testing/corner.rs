//! The corner of the screen that says how the tests stand.

use bevy::prelude::*;

use crate::view::fonts;
use crate::view::frame::FrameSet;
use crate::view::hud::HudLayout;
use crate::view::style::{self, CHALK, Layer, SLATE, card, first_lines};
use teacup_sim::panel::Anchor;
use teacup_sim::simulation::Playthrough;

const MOST_LINES: usize = 3;
/// What takes it clear of the timeline's bar.
const ABOVE_THE_BAR: Val = Val::Px(68.0);
const PASSED: Color = Color::srgba(0.09, 0.38, 0.24, 0.95);
const FAILED: Color = Color::srgba(0.55, 0.1, 0.14, 0.97);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Corner>()
        .add_systems(Startup, spawn)
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

#[derive(Resource, Default, PartialEq)]
pub(super) enum Corner {
    #[default]
    Empty,
    Running(String),
    Passed(String),
    Failed(String),
}

#[derive(Component)]
struct CornerText;

fn spawn(mut commands: Commands, layout: Res<HudLayout>) {
    let node = Node {
        max_width: px(420),
        display: Display::None,
        ..default()
    };
    let wrapped = TextLayout::new(Justify::Left, LineBreak::WordOrCharacter);
    commands.spawn((
        card(SLATE, node),
        Layer::Messages.index(),
        ChildOf(layout.at(Anchor::BOTTOM_RIGHT)),
        children![(
            CornerText,
            Text::default(),
            fonts::words(14.0, CHALK),
            wrapped
        )],
    ));
}

fn draw(
    corner: Res<Corner>,
    playthrough: NonSend<Playthrough>,
    text: Single<(&mut Text, &ChildOf), With<CornerText>>,
    mut cards: Query<(&mut Node, &mut BackgroundColor)>,
) {
    let (words, color) = match &*corner {
        Corner::Empty => ("", SLATE),
        Corner::Running(words) => (words.as_str(), SLATE),
        Corner::Passed(words) => (words.as_str(), PASSED),
        Corner::Failed(words) => (words.as_str(), FAILED),
    };
    let (mut text, child_of) = text.into_inner();
    style::write(&mut text, &first_lines(words, MOST_LINES));
    if let Ok((mut card, mut background)) = cards.get_mut(child_of.parent()) {
        style::show(&mut card, !words.is_empty());
        background.set_if_neq(BackgroundColor(color));
        let is_raised = playthrough.timeline().is_paused() || playthrough.timeline().rewinding;
        let bottom = if is_raised { ABOVE_THE_BAR } else { Val::ZERO };
        card.map_unchanged(|card| &mut card.margin.bottom)
            .set_if_neq(bottom);
    }
}
