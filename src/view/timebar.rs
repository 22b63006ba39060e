//! The timeline's bar. While paused it can be dragged, back and forward.

use bevy::prelude::*;
use bevy::ui::Pressed;
use bevy::ui_widgets::{SliderValue, ValueChange};

use super::frame::FrameSet;
use super::mode::Mode;
use super::play::Inbox;
use super::status::ModStatus;
use super::style::{self, FADED, INK, Layer, PAPER, TakesClicks, card};
use super::{fonts, slider};
use teacup_sim::input::devices::Change;
use teacup_sim::simulation::Playthrough;
use teacup_world::tick::TICK_RATE;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dragging>()
        .add_systems(Startup, spawn)
        .add_systems(Update, let_go.in_set(FrameSet::Ask))
        .add_systems(Update, draw.in_set(FrameSet::Draw));
}

/// Where on the bar the drag last asked to be, in ticks.
#[derive(Resource, Default)]
pub(super) struct Dragging(pub Option<i32>);

#[derive(Component)]
struct Bar;

#[derive(Component)]
struct BarTrack;

#[derive(Component)]
enum BarCaption {
    Title,
    Keys,
}

fn spawn(mut commands: Commands, playthrough: NonSend<Playthrough>) {
    let heading = (
        Node {
            justify_content: JustifyContent::SpaceBetween,
            ..style::row(16.0)
        },
        children![
            (BarCaption::Title, Text::default(), fonts::words(16.0, INK)),
            (BarCaption::Keys, Text::default(), fonts::words(13.0, FADED))
        ],
    );
    let across = Node {
        justify_content: JustifyContent::Center,
        display: Display::None,
        width: percent(100),
        bottom: px(54),
        ..style::pinned()
    };
    let bar = commands.spawn((Bar, across, Layer::Tools.index())).id();
    let panel = Node {
        width: px(640),
        ..style::column(0.0)
    };
    let panel = commands
        .spawn((
            card(PAPER, panel),
            TakesClicks,
            ChildOf(bar),
            children![heading],
        ))
        .id();
    // With the editing tools off, the bar says that the game is paused and no more.
    if playthrough.request().has_tools() {
        commands
            .spawn((BarTrack, slider::slider(percent(100)), ChildOf(panel)))
            .observe(drag);
    }
}

/// A drag is input like any other, so a recording replays it.
fn drag(
    change: On<ValueChange<f32>>,
    mut commands: Commands,
    mut dragging: ResMut<Dragging>,
    mut inbox: ResMut<Inbox>,
    playthrough: NonSend<Playthrough>,
) {
    let timeline = playthrough.timeline();
    if !timeline.is_paused() {
        return;
    }
    let (past, undone) = timeline.span();
    let wanted = (change.value * (past + undone) as f32).round() as i32;
    let asked = dragging.0.replace(wanted).unwrap_or(past as i32);
    if wanted != asked {
        inbox.0.push(Change::Scrub(wanted - asked));
    }
    commands
        .entity(change.source)
        .insert(SliderValue(change.value));
}

/// A drag is over once the button is up and the timeline has caught up with it.
fn let_go(
    mut dragging: ResMut<Dragging>,
    inbox: Res<Inbox>,
    is_pressed: Single<Has<Pressed>, With<BarTrack>>,
) {
    let is_waiting = inbox
        .0
        .iter()
        .any(|change| matches!(change, Change::Scrub(_)));
    if !*is_pressed && !is_waiting {
        dragging.0 = None;
    }
}

fn title(playthrough: &Playthrough) -> String {
    let timeline = playthrough.timeline();
    let state = if timeline.rewinding {
        "Rewinding"
    } else {
        "Paused"
    };
    let mut title = format!("{state} at {:.2} s", playthrough.game().level.time());
    if timeline.is_short() {
        let (past, undone) = timeline.span();
        let kept = (past + undone) as f64 / TICK_RATE;
        title += &format!("  (large state: only {kept:.1} s kept)");
    }
    title
}

fn keys(status: &ModStatus) -> String {
    let mut keys = Vec::new();
    for (action, word) in [("rewind", "rewind"), ("step", "step"), ("pause", "play")] {
        keys.extend(status.key_for(action).map(|key| format!("{key} {word}")));
    }
    keys.push("right mouse look".into());
    keys.join("    ")
}

fn draw(
    mut commands: Commands,
    mut bar: Single<&mut Node, With<Bar>>,
    track: Option<Single<Entity, With<BarTrack>>>,
    mut captions: Query<(&BarCaption, &mut Text)>,
    playthrough: NonSend<Playthrough>,
    (status, dragging, mode): (Res<ModStatus>, Res<Dragging>, Res<State<Mode>>),
) {
    let timeline = playthrough.timeline();
    let is_shown = (timeline.is_paused() || timeline.rewinding)
        && matches!(**mode, Mode::Playing | Mode::Editor);
    style::show(&mut bar, is_shown);
    if !is_shown {
        return;
    }
    if let Some(track) = track
        && dragging.0.is_none()
    {
        let (past, undone) = timeline.span();
        let share = if undone == 0 {
            1.0
        } else {
            past as f32 / (past + undone) as f32
        };
        commands.entity(*track).insert(SliderValue(share));
    }
    for (caption, mut text) in &mut captions {
        let words = match caption {
            BarCaption::Title => title(&playthrough),
            BarCaption::Keys if *mode == Mode::Editor => "drag back to see the ghost".into(),
            BarCaption::Keys if timeline.is_paused() => keys(&status),
            BarCaption::Keys => String::new(),
        };
        style::write(&mut text, &words);
    }
}
