//! The inspector's panel of figures and fields. A click on a row asks why.

use bevy::input::mouse::MouseScrollUnit;
use bevy::picking::hover::Hovered;
use bevy::prelude::*;

use super::pick::{Picked, PointedAt};
use super::why::Asking;
use crate::view::devices::PointerLock;
use crate::view::fonts;
use crate::view::frame::FrameSet;
use crate::view::mode::Inspector;
use crate::view::style::{self, CHALK, Layer, MARGIN, SLATE, TEAL, TakesClicks, card, first_lines};
use teacup_sim::game::Game;
use teacup_sim::script::{Row, Subject};
use teacup_sim::simulation::Playthrough;

const MOST_ROWS: usize = 120;
/// The share of each frame in the frame time that is shown, which would flicker unsmoothed.
const SMOOTHING: f64 = 0.1;
/// How far one click of the wheel scrolls.
const PIXELS_PER_CLICK: f32 = 48.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Inspector::Open), spawn)
        .add_systems(
            Update,
            write
                .in_set(FrameSet::Draw)
                .run_if(in_state(Inspector::Open)),
        );
}

#[derive(Component)]
struct Readout {
    frame_seconds: f64,
}

/// With what a click on it asks about.
#[derive(Component, Default)]
struct RowOf(Option<Subject>);

fn spawn(mut commands: Commands, time: Res<Time<Real>>) {
    let node = Node {
        width: px(360),
        // The timeline's bar is below it.
        max_height: percent(78),
        top: MARGIN,
        right: MARGIN,
        flex_direction: FlexDirection::Column,
        overflow: Overflow::scroll_y(),
        ..style::pinned()
    };
    let readout = Readout {
        frame_seconds: time.delta_secs_f64(),
    };
    let panel = commands
        .spawn((
            DespawnOnExit(Inspector::Open),
            card(SLATE, node),
            Layer::Tools.index(),
            (readout, TakesClicks),
        ))
        .observe(scroll)
        .id();
    for _ in 0..MOST_ROWS {
        let node = Node {
            flex_shrink: 0.0,
            display: Display::None,
            ..default()
        };
        let wrapped = TextLayout::new(Justify::Left, LineBreak::WordOrCharacter);
        let text = (Text::default(), fonts::code(14.0, CHALK), wrapped);
        commands
            .spawn((
                RowOf::default(),
                node,
                text,
                Hovered::default(),
                ChildOf(panel),
            ))
            .observe(ask);
    }
}

fn scroll(
    wheel: On<Pointer<Scroll>>,
    panel: Single<(&mut ScrollPosition, &ComputedNode), With<Readout>>,
) {
    let (mut position, node) = panel.into_inner();
    let pixels = match wheel.unit {
        MouseScrollUnit::Line => wheel.y * PIXELS_PER_CLICK,
        MouseScrollUnit::Pixel => wheel.y,
    };
    let hidden = (node.content_size().y - node.size().y) * node.inverse_scale_factor();
    position.y = (position.y - pixels).clamp(0.0, hidden.max(0.0));
}

fn ask(
    press: On<Pointer<Press>>,
    rows: Query<&RowOf>,
    lock: Res<PointerLock>,
    mut asking: ResMut<Asking>,
) {
    if let Ok(RowOf(Some(subject))) = rows.get(press.entity)
        && press.button == PointerButton::Primary
        && !lock.is_locked
    {
        asking.subject = Some(subject.clone());
    }
}

type RowParts<'a> = (
    &'a mut RowOf,
    &'a mut Text,
    &'a mut Node,
    &'a mut BackgroundColor,
    &'a Hovered,
);

fn write(
    panel: Single<(&mut Readout, &Children)>,
    mut shown: Query<RowParts>,
    playthrough: NonSend<Playthrough>,
    (picked, pointed_at, lock): (Res<Picked>, Res<PointedAt>, Res<PointerLock>),
    time: Res<Time<Real>>,
) {
    let (mut readout, children) = panel.into_inner();
    readout.frame_seconds = readout.frame_seconds.lerp(time.delta_secs_f64(), SMOOTHING);
    let mut rows = figures(&playthrough, readout.frame_seconds);
    rows.push(match pointed_at.0 {
        Some(point) => format!(
            "pointer at vec3({:.2}, {:.2}, {:.2})",
            point.x, point.y, point.z
        )
        .into(),
        None => "pointer at nothing".to_owned().into(),
    });
    rows.push(hint(&picked, &lock).to_owned().into());
    rows.push(" ".to_owned().into());
    let scripts = playthrough.scripts();
    rows.extend(
        picked
            .thing
            .map_or_else(|| scripts.rows_of_mods(), |id| scripts.rows_of(id)),
    );

    let mut rows = rows.into_iter();
    let mut parts = shown.iter_many_mut(children);
    while let Some((mut row_of, mut text, mut node, mut background, hovered)) = parts.fetch_next() {
        let row = rows.next();
        style::show(&mut node, row.is_some());
        let Some(Row {
            text: words,
            subject,
        }) = row
        else {
            continue;
        };
        style::write(&mut text, &first_lines(&words, 1));
        let is_offered = subject.is_some() && hovered.get() && !lock.is_locked;
        background.set_if_neq(BackgroundColor(if is_offered { TEAL } else { Color::NONE }));
        row_of.0 = subject;
    }
}

fn hint(picked: &Picked, lock: &PointerLock) -> &'static str {
    match (lock.is_locked, picked.is_kept) {
        (true, _) => "(pause, to ask why of a row)",
        (false, false) => "(click a thing to keep it here)",
        (false, true) => "(click a row to ask why)",
    }
}

fn figures(playthrough: &Playthrough, frame_seconds: f64) -> Vec<Row> {
    let Game { level, player, .. } = playthrough.game();
    let scripts = playthrough.scripts();
    let of_player = |field, text| Row {
        text,
        subject: scripts.subject_of_player(field),
    };
    let ground = player.ground().and_then(|id| level.get(id));
    let mut rows = vec![
        format!(
            "frame {:.1} ms   time {:.2} s",
            frame_seconds * 1e3,
            level.time()
        )
        .into(),
    ];
    for used in scripts.usage() {
        let milliseconds = used.time.as_secs_f64() * 1e3;
        let megabytes = used.memory as f64 / f64::from(1 << 20);
        rows.push(
            format!(
                "{:<14} {milliseconds:>6.2} ms {megabytes:>6.1} MB",
                used.name
            )
            .into(),
        );
    }
    rows.extend([
        of_player("position", format!("feet {:.2}", player.position())),
        of_player("velocity", format!("velocity {:.2}", player.velocity())),
        of_player(
            "ground",
            format!("on {}", ground.map_or("nothing", |ground| &ground.name)),
        ),
    ]);
    rows
}
