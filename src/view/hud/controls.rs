//! The strip at the foot of the screen that says what is bound.

use bevy::prelude::*;

use super::layout::HudLayout;
use crate::view::fonts;
use crate::view::frame::FrameSet;
use crate::view::mode::Mode;
use crate::view::panels::Focus;
use crate::view::status::ModStatus;
use crate::view::style::{self, CORAL, FADED, PAPER, card};
use teacup_sim::simulation::Playthrough;

/// An exported game shows the strip for this long in all.
const EXPORTED_TICKS: u64 = 8 * 60;
const MOST_SHOWN: usize = 16;
/// The timeline's bar tells of `step`, the menu does `restart`, and the rest are seldom looked for.
const UNLISTED: [&str; 5] = ["step", "restart", "reload", "pan", "point"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

/// Holds the keys and actions that it shows.
#[derive(Component, Default)]
struct Strip(Vec<(String, String)>);

fn spawn(mut commands: Commands, layout: Res<HudLayout>) {
    let node = Node {
        flex_wrap: FlexWrap::Wrap,
        column_gap: px(14),
        margin: px(8).top(),
        ..default()
    };
    commands.spawn((Strip::default(), card(PAPER, node), ChildOf(layout.footer)));
}

fn draw(
    mut commands: Commands,
    status: Res<ModStatus>,
    playthrough: NonSend<Playthrough>,
    mode: Res<State<Mode>>,
    focus: Res<Focus>,
    (mut age, mut was_touched, touches): (Local<(u64, u64)>, Local<bool>, Res<Touches>),
    strip: Single<(Entity, &mut Strip, &mut Node)>,
) {
    let (entity, mut strip, mut node) = strip.into_inner();
    let actions = status.bindings.iter().map(|(action, _)| &**action);
    let game = playthrough.game();
    let can_lock = !game.camera.settings.free_pointer;
    let wanted: Vec<_> = actions
        .filter(|action| !UNLISTED.contains(action) && (can_lock || *action != "cursor"))
        .filter_map(|action| Some((status.key_for(action)?, action.replace('_', " "))))
        .take(MOST_SHOWN)
        .collect();
    let is_playing = *mode == Mode::Playing && !game.is_held && !focus.has_buttons();
    *was_touched |= touches.any_just_pressed();
    let is_shown = game.visuals.hints && !*was_touched && is_playing && !wanted.is_empty();
    let (last_step, shown_for) = &mut *age;
    *shown_for += if is_shown {
        playthrough.steps() - *last_step
    } else {
        0
    };
    *last_step = playthrough.steps();
    let has_had_its_turn =
        playthrough.request().search.game.is_some() && *shown_for > EXPORTED_TICKS;
    style::show(&mut node, is_shown && !has_had_its_turn);
    if strip.0 == wanted {
        return;
    }
    commands.entity(entity).despawn_children();
    for (key, action) in &wanted {
        let action = TextSpan(format!(" {}", style::drawable(action)));
        commands.spawn((
            Text::new(key),
            fonts::words(13.0, CORAL.darker(0.08)),
            TextLayout::no_wrap(),
            ChildOf(entity),
            children![(action, fonts::words(13.0, FADED))],
        ));
    }
    strip.0 = wanted;
}
