//! The inspector's panel of figures and fields.

use bevy::prelude::*;

use super::pick::Picked;
use crate::view::fonts;
use crate::view::frame::FrameSet;
use crate::view::mode::Inspector;
use crate::view::style::{self, CHALK, Layer, MARGIN, SLATE, card, first_lines};
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;

const MOST_LINES: usize = 36;
/// The share of each frame in the frame time that is shown, which would flicker unsmoothed.
const SMOOTHING: f64 = 0.1;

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

fn spawn(mut commands: Commands, time: Res<Time<Real>>) {
    let node = Node {
        max_width: px(420),
        top: MARGIN,
        right: MARGIN,
        ..style::pinned()
    };
    let readout = Readout {
        frame_seconds: time.delta_secs_f64(),
    };
    commands.spawn((
        DespawnOnExit(Inspector::Open),
        card(SLATE, node),
        Layer::Tools.index(),
        children![(readout, Text::default(), fonts::code(14.0, CHALK))],
    ));
}

fn write(
    readout: Single<(&mut Readout, &mut Text)>,
    playthrough: NonSend<Playthrough>,
    picked: Res<Picked>,
    time: Res<Time<Real>>,
) {
    let (mut readout, mut text) = readout.into_inner();
    readout.frame_seconds = readout.frame_seconds.lerp(time.delta_secs_f64(), SMOOTHING);
    let mut lines = player_lines(playthrough.game(), readout.frame_seconds);
    let scripts = playthrough.scripts();
    for used in scripts.usage() {
        let milliseconds = used.time.as_secs_f64() * 1e3;
        let megabytes = used.memory as f64 / f64::from(1 << 20);
        lines.push(format!(
            "{:<14} {milliseconds:>6.2} ms {megabytes:>6.1} MB",
            used.name
        ));
    }
    if let Some(fields) = picked.0.and_then(|id| scripts.describe(id)) {
        lines.push(format!("\n{fields}"));
    }
    style::write(&mut text, &first_lines(&lines.join("\n"), MOST_LINES));
}

fn player_lines(Game { level, player, .. }: &Game, frame_seconds: f64) -> Vec<String> {
    let ground = player.ground().and_then(|id| level.get(id));
    vec![
        format!(
            "frame {:.1} ms   time {:.2} s",
            frame_seconds * 1e3,
            level.time()
        ),
        format!("feet {:.2}", player.position()),
        format!("velocity {:.2}", player.velocity()),
        format!("on {}\n", ground.map_or("nothing", |ground| &ground.name)),
    ]
}
