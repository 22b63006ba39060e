//! Remembering Rapier's state at every tick, for a rewind.
//!
//! A copy for each tick would take far too much memory. So a copy is made now and then, and the ticks
//! between keep only their lists of changes. Any of them is reached by playing those lists again.

use std::sync::Arc;

use super::mirror::Changes;
use super::world::World;

/// The most ticks between two copies. It weighs memory against the pause when play goes on.
const MOST_TICKS: usize = 120;

/// Rapier's state at one tick. It shares nearly all that it holds with the moments around it.
#[derive(Clone)]
pub struct Moment {
    copy: Arc<World>,
    last: Option<Arc<PlayedTick>>,
    ticks: usize,
}

struct PlayedTick {
    earlier: Option<Arc<PlayedTick>>,
    changes: Changes,
}

impl Moment {
    pub(super) fn of(world: &World) -> Self {
        Self {
            copy: Arc::new(world.clone()),
            last: None,
            ticks: 0,
        }
    }

    /// The moment after one more tick, unless it is time for a new copy.
    pub(super) fn then(self, changes: Changes) -> Option<Self> {
        let earlier = self.last;
        (self.ticks < MOST_TICKS).then(|| Self {
            copy: self.copy,
            last: Some(Arc::new(PlayedTick { earlier, changes })),
            ticks: self.ticks + 1,
        })
    }

    pub(super) fn replay(&self) -> World {
        let backward = std::iter::successors(self.last.as_deref(), |tick| tick.earlier.as_deref());
        let ticks: Vec<_> = backward.collect();
        let mut world = World::clone(&self.copy);
        for tick in ticks.iter().rev() {
            world.tick(&tick.changes);
        }
        world
    }
}
