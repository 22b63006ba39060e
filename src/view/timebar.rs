//! The timeline's bar. While paused it can be dragged, back and forward.

use bevy::prelude::*;
use bevy::ui::RelativeCursorPosition;

use super::hud::Board;
use super::play::Inbox;
use super::style::{self, CORAL, FADED, Fonts, INK, PAPER, TEAL, card, pinned};
use super::{Frame, Mode};
use crate::game::Game;
use crate::input::sources::Change;
use crate::simulation::Playthrough;
use crate::tick::TICK_RATE;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dragging>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (drag.in_set(Frame::Ask), draw.in_set(Frame::Draw)));
}

/// Where on the bar the drag last asked to be, in ticks.
#[derive(Resource, Default)]
pub(super) struct Dragging(pub Option<i32>);

#[derive(Component, PartialEq)]
enum Part {
    Whole,
    Past,
    Title,
    Keys,
}

fn spawn(mut commands: Commands, fonts: Res<Fonts>) {
    let round = BorderRadius::all(px(9));
    let knob = Node {
        width: px(18),
        height: px(18),
        border_radius: round,
        ..pinned([None, Some(-5.0), Some(-9.0), None])
    };
    let past = (
        Part::Past,
        Node {
            height: px(8),
            border_radius: round,
            ..default()
        },
        BackgroundColor(TEAL),
        children![(knob, BackgroundColor(CORAL))],
    );
    let rail = (
        Node {
            width: percent(100),
            height: px(8),
            border_radius: round,
            ..default()
        },
        BackgroundColor(FADED.with_alpha(0.25)),
        children![past],
    );
    let track = (
        Node {
            height: px(26),
            align_items: AlignItems::Center,
            ..default()
        },
        RelativeCursorPosition::default(),
        children![rail],
    );
    let heading = (
        Node {
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Center,
            column_gap: px(16),
            ..default()
        },
        children![
            (Part::Title, Text::default(), fonts.words(16.0, INK)),
            (Part::Keys, Text::default(), fonts.words(13.0, FADED))
        ],
    );
    commands.spawn((
        Part::Whole,
        Node {
            justify_content: JustifyContent::Center,
            display: Display::None,
            ..pinned([Some(0.0), None, Some(0.0), Some(52.0)])
        },
        GlobalZIndex(1),
        children![(
            card(
                PAPER,
                Node {
                    width: px(640),
                    flex_direction: FlexDirection::Column,
                    ..default()
                }
            ),
            children![heading, track]
        )],
    ));
}

fn drag(
    (mut dragging, mut inbox): (ResMut<Dragging>, ResMut<Inbox>),
    playthrough: NonSend<Playthrough>,
    mode: Res<Mode>,
    clicks: Res<ButtonInput<MouseButton>>,
    cursor: Single<&RelativeCursorPosition>,
) {
    let timeline = playthrough.timeline();
    let (past, undone) = timeline.span();
    if clicks.just_pressed(MouseButton::Left)
        && cursor.cursor_over()
        && timeline.paused
        && *mode == Mode::Playing
    {
        dragging.0 = Some(past as i32);
    }
    // A drag is input like any other, so a recording replays it.
    if let Some((asked, position)) = dragging.0.as_mut().zip(cursor.normalized) {
        let wanted = ((position.x + 0.5).clamp(0.0, 1.0) * (past + undone) as f32).round() as i32;
        inbox
            .0
            .extend((wanted != *asked).then_some(Change::Scrub(wanted - *asked)));
        *asked = wanted;
    }
    dragging
        .0
        .take_if(|_| !clicks.pressed(MouseButton::Left) || !timeline.paused);
}

fn draw(
    mut parts: Query<(&Part, &mut Node, Option<&mut Text>)>,
    playthrough: NonSend<Playthrough>,
    board: Res<Board>,
    mode: Res<Mode>,
) {
    let timeline = playthrough.timeline();
    let Game { level, .. } = &*playthrough.game();
    let (past, undone) = timeline.span();
    let is_shown = (timeline.paused || timeline.rewinding) && *mode == Mode::Playing;
    for (part, mut node, text) in parts
        .iter_mut()
        .filter(|(part, ..)| is_shown || **part == Part::Whole)
    {
        match (part, text) {
            (Part::Whole, _) => style::show(&mut node, is_shown),
            (Part::Title, Some(mut text)) => {
                let kept = (past + undone) as f64 / TICK_RATE;
                let short = if timeline.is_short {
                    format!("  (large state: only {kept:.1} s kept)")
                } else {
                    String::new()
                };
                style::write(
                    &mut text,
                    &format!(
                        "{} at {:.2} s{short}",
                        if timeline.rewinding {
                            "Rewinding"
                        } else {
                            "Paused"
                        },
                        level.time()
                    ),
                );
            }
            (Part::Keys, Some(mut text)) => {
                let keys = [("rewind", "rewind"), ("step", "step"), ("pause", "play")]
                    .map(|(action, word)| Some(format!("{} {word}", board.key_for(action)?)));
                let keys: Vec<_> = keys
                    .into_iter()
                    .flatten()
                    .chain(["right mouse look".into()])
                    .collect();
                style::write(
                    &mut text,
                    &if timeline.paused {
                        keys.join("    ")
                    } else {
                        String::new()
                    },
                );
            }
            _ => {
                node.width = percent(
                    100.0 * past.max(usize::from(undone == 0)) as f32
                        / (past + undone).max(1) as f32,
                )
            }
        }
    }
}
