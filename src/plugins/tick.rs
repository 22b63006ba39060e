//! The schedule that runs 60 ticks a second whatever the frame rate.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

use teacup_world::tick::TICK_RATE;

/// The schedule that advances the world by [`DT`](crate::DT).
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tick;

/// The order of a [`Tick`], which is also the order of a tick in the `teacup` program.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickSet {
    /// The level's clock advances.
    Clock,
    /// Platforms are given this tick's poses. Move yours here.
    Motion,
    /// The poses take effect, and the props move.
    Physics,
    /// The characters' intents are written.
    Control,
    /// The characters are carried and walk.
    Character,
    /// The game reacts to what they met.
    Events,
    /// The camera follows.
    Camera,
}

pub(crate) fn plugin(app: &mut App) {
    use TickSet::*;
    let order = (Clock, Motion, Physics, Control, Character, Events, Camera).chain();
    app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .init_resource::<Time>()
        .configure_sets(Tick, order)
        .add_systems(FixedUpdate, |world: &mut World| world.run_schedule(Tick));
    // The steps depend on each other in a line, so threads would only add their overhead.
    for label in [Tick.intern(), FixedUpdate.intern()] {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
}
