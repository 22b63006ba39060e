//! The simulation's heartbeat: one schedule, run 60 times a second whatever the frame rate.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

/// Ticks in a second.
pub const TICK_RATE: f64 = 60.0;
/// Seconds in a tick.
pub const DT: f64 = 1.0 / TICK_RATE;

/// The schedule that advances the world by [`DT`]. It does not run while the game is paused.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tick;

/// The order of a [`Tick`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickSet {
    /// The level's clock advances.
    Clock,
    /// Platforms are given this tick's poses. Move yours here.
    Motion,
    /// The poses take effect, and Rapier moves the props.
    Physics,
    /// The player's intent is written.
    Control,
    /// The player is carried and walks.
    Character,
    /// The game reacts to what the player met.
    Events,
    /// The camera follows.
    Camera,
}

/// What surrounds a tick in `FixedUpdate`. These run while paused too.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Beat {
    Reload,
    Input,
    Decide,
    Tick,
    Record,
}

/// Whether this beat runs a tick.
#[derive(Resource)]
pub(crate) struct Advancing(pub bool);

pub(crate) fn plugin(app: &mut App) {
    use TickSet::*;
    app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .init_resource::<Time>()
        .insert_resource(Advancing(true))
        .configure_sets(
            Tick,
            (Clock, Motion, Physics, Control, Character, Events, Camera).chain(),
        )
        .configure_sets(
            FixedUpdate,
            (
                Beat::Reload,
                Beat::Input,
                Beat::Decide,
                Beat::Tick,
                Beat::Record,
            )
                .chain(),
        )
        .add_systems(FixedUpdate, run_tick.in_set(Beat::Tick));
    // The steps depend on each other in a line, so threads would only add their overhead.
    for label in [Tick.intern(), FixedUpdate.intern()] {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
}

fn run_tick(world: &mut World) {
    if world.resource::<Advancing>().0 {
        world.run_schedule(Tick);
    }
}
