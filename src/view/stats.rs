//! `play --stats`: what each frame cost the main thread, as a line of JSON.

use std::io::Write;
use std::time::Duration;

use bevy::prelude::*;
use cpu_time::ThreadTime;

use teacup_sim::simulation::Playthrough;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stopwatch>()
        .add_systems(FixedFirst, start_tick)
        .add_systems(FixedLast, end_tick)
        .add_systems(First, report);
}

/// It reads the thread's own CPU time, which waiting for the GPU or the display does not add to.
#[derive(Resource, Default)]
struct Stopwatch {
    frame_started: Option<Duration>,
    tick_started: Duration,
    in_ticks: Duration,
}

/// The systems that call this take the whole world, which keeps them on the main thread.
fn now() -> Duration {
    ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}

fn start_tick(world: &mut World) {
    world.resource_mut::<Stopwatch>().tick_started = now();
}

fn end_tick(world: &mut World) {
    let mut stopwatch = world.resource_mut::<Stopwatch>();
    let spent = now().saturating_sub(stopwatch.tick_started);
    stopwatch.in_ticks += spent;
}

fn report(world: &mut World) {
    let now = now();
    let mut stopwatch = world.resource_mut::<Stopwatch>();
    let in_ticks = std::mem::take(&mut stopwatch.in_ticks);
    let Some(started) = stopwatch.frame_started.replace(now) else {
        return;
    };
    let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
    let line = serde_json::json!({
        "tick": world.non_send::<Playthrough>().steps(),
        "ticks_ms": milliseconds(in_ticks),
        "frame_ms": milliseconds(now.saturating_sub(started + in_ticks)),
        "meshes": world.query::<&Mesh3d>().iter(world).count(),
    });
    // A reader that has gone away must not end the game.
    let _ = writeln!(std::io::stdout(), "{line}");
}
