//! The ghost: the undone input, played ahead under today's code.
//!
//! It runs real ticks in the real world, which is then put back, Lua's memory and all. So it is not a
//! prediction of what would happen: it is what happens.

use std::time::Instant;

use bevy::math::DVec3;
use bevy::prelude::*;

use super::{Timeline, recall_actions, replay_input};
use crate::character::Player;
use crate::level::{Level, physics};
use crate::log::{Entry, Log};
use crate::script::{rehearse, with_scripts};
use crate::tick::Tick;

#[derive(Resource, Clone, Default)]
pub(crate) struct Ghost {
    revision: Option<u64>,
    /// The feet at each undone tick.
    pub path: Vec<DVec3>,
    /// The places in the path where it lands, with the up there.
    pub landings: Vec<(usize, DVec3)>,
    /// The places in the path where a fall ends.
    pub falls: Vec<usize>,
    /// It was given less time than usual.
    pub was_hurried: bool,
}

impl Ghost {
    /// Makes the next refresh play it again.
    pub fn expire(&mut self) {
        self.revision = None;
    }
}

/// Brings the [`Ghost`] up to date, and says whether there is one. Past `deadline` its path is cut short.
pub(crate) fn refresh(world: &mut World, deadline: Option<Instant>) -> bool {
    let timeline = world.resource::<Timeline>();
    if !timeline.paused || timeline.undone.is_empty() {
        return false;
    }
    let revision = Some(timeline.revision);
    if world
        .get_resource::<Ghost>()
        .is_none_or(|ghost| ghost.revision != revision)
    {
        let ghost = rehearse(world, |world| play_ahead(world, deadline));
        physics::reset(world);
        world.insert_resource(Ghost { revision, ..ghost });
    }
    true
}

fn play_ahead(world: &mut World, deadline: Option<Instant>) -> Ghost {
    let timeline = world.resource::<Timeline>();
    let (inputs, parked) = (timeline.undone.clone(), timeline.parked);
    if let Some(view) = parked {
        view.restore(world);
    }
    recall_actions(world);
    let mut ghost = Ghost::default();
    for devices in inputs.into_iter().rev() {
        world.resource_mut::<Log>().entries.clear();
        replay_input(world, devices);
        world.run_schedule(Tick);
        let restarts = with_scripts(world, |scripts| {
            scripts.drop_changes();
            scripts.end_tick()
        });
        let (player, happened) = (world.resource::<Player>(), &world.resource::<Log>().entries);
        if happened.contains(&Entry::Respawn) {
            ghost.falls.push(ghost.path.len().saturating_sub(1));
        } else if happened.contains(&Entry::Land) {
            ghost.landings.push((ghost.path.len(), player.up()));
        }
        ghost.path.push(player.position());
        if restarts || deadline.is_some_and(|deadline| Instant::now() > deadline) {
            break;
        }
    }
    // A path that ends in the air over nothing is a fall too, though it has not come to the respawn yet.
    let (player, level) = (world.resource::<Player>(), world.resource::<Level>());
    let (feet, pull) = (player.position(), player.body.pull.normalize_or_zero());
    let is_falling =
        player.ground().is_none() && player.velocity().dot(pull) > player.settings.jump_speed;
    if is_falling
        && level
            .cast(
                feet,
                feet + pull * 200.0,
                player.settings.radius,
                true,
                |thing| thing.solid,
            )
            .is_none()
    {
        ghost.falls.push(ghost.path.len() - 1);
    }
    ghost
}
