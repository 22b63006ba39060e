//! The ghost: the undone input, played ahead under today's code.
//!
//! It runs real ticks in the real simulation, which is then restored from a snapshot. So it is not a
//! prediction of what would happen: it is what happens.

use bevy_platform::time::Instant;

use glam::DVec3;

use super::tick::Simulation;
use super::timeline::Timeline;
use crate::game::Game;
use crate::log::Entry;

/// A path that ends in the air with nothing this many metres below it counts as a fall.
const ABYSS: f64 = 200.0;

#[derive(Clone, Default)]
pub struct Ghost {
    /// The timeline's revision that it was played for.
    pub(super) revision: u64,
    /// The feet at each undone tick.
    pub path: Vec<DVec3>,
    /// The places in the path where it lands, with the up there.
    pub landings: Vec<(usize, DVec3)>,
    /// The places in the path where a fall ends.
    pub falls: Vec<usize>,
}

impl Ghost {
    /// Plays the undone ticks and leaves the simulation as it was. Past `deadline` the path is cut short.
    pub(super) fn play(
        simulation: &mut Simulation,
        timeline: &Timeline,
        deadline: Option<Instant>,
    ) -> Self {
        let mut ghost = Self {
            revision: timeline.revision,
            ..Self::default()
        };
        let start = simulation.snapshot();
        if let Some(view) = timeline.parked {
            view.put(&mut simulation.game_mut().camera);
        }
        for step in timeline.undone.iter().rev() {
            let logged = simulation.muted(|simulation| {
                let input = step.iter().filter(|event| event.is_input());
                input.for_each(|event| _ = event.apply(simulation));
                simulation.tick();
            });
            if simulation.game().level.tick == 0 {
                // The rest of the path is in another level.
                break;
            }
            ghost.follow(simulation.game(), &logged);
            if simulation.take_restart()
                || deadline.is_some_and(|deadline| Instant::now() > deadline)
            {
                break;
            }
        }
        if is_falling_for_good(simulation.game()) {
            ghost.falls.push(ghost.path.len().saturating_sub(1));
        }
        simulation.restore(&start);
        ghost
    }

    fn follow(&mut self, game: &Game, logged: &[Entry]) {
        if logged.contains(&Entry::Respawn) {
            self.falls.push(self.path.len().saturating_sub(1));
        } else if logged.contains(&Entry::Land) {
            self.landings.push((self.path.len(), game.player.up()));
        }
        self.path.push(game.player.position());
    }
}

/// Whether the player is in the air over nothing, and has not come to the respawn yet.
fn is_falling_for_good(Game { player, level, .. }: &Game) -> bool {
    let feet = player.position();
    let down = player.body.pull.normalize_or_zero();
    let is_falling =
        player.ground().is_none() && player.velocity().dot(down) > player.settings.jump_speed;
    let radius = player.settings.radius;
    let below = || level.cast(feet, feet + down * ABYSS, radius, true, |thing| thing.solid);
    is_falling && below().is_none()
}
