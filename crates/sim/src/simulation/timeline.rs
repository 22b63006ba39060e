//! Pause, step, rewind and restart.
//!
//! Each tick keeps the bodies, the camera, Rapier's state and its input here, and its journal with the scripts.

use std::collections::VecDeque;

use super::bodies::Bodies;
use super::tick::Simulation;
use crate::input::actions::Actions;
use crate::input::devices::Devices;
use teacup_mods::Resolved;
use teacup_text::tell;
use teacup_world::camera::{OrbitCamera, Rig};
use teacup_world::level::physics::Moment;
use teacup_world::tick::TICK_RATE;

/// Thirty seconds.
const MOST_TICKS: usize = 1800;
const MOST_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct Timeline {
    pub paused: bool,
    /// Whether the last step went back.
    pub rewinding: bool,
    /// Whether the last step ran one ordinary tick.
    pub advancing: bool,
    /// Whether memory, and not time, is what limits the history.
    pub is_short: bool,
    /// Changes whenever the ghost would.
    pub(super) revision: u64,
    past: VecDeque<PastTick>,
    bytes: usize,
    /// The input of the ticks that were undone, the next one last.
    pub(super) undone: Vec<Devices>,
    /// While there is a ghost, looking around must not steer it. This is the view to go back to.
    parked: Option<View>,
}

/// The world before a tick, and that tick's input.
struct PastTick {
    bodies: Bodies,
    view: View,
    physics: Moment,
    actions: Actions,
    bytes: usize,
}

/// The part of the camera that play changes.
#[derive(Clone, Copy)]
struct View {
    rig: Rig,
    /// Yaw, pitch and distance.
    orbit: [f64; 3],
}

impl View {
    fn of(simulation: &Simulation) -> Self {
        let OrbitCamera { rig, settings, .. } = &simulation.game().camera;
        Self {
            rig: *rig,
            orbit: [settings.yaw, settings.pitch, settings.distance],
        }
    }

    fn restore(self, simulation: &mut Simulation) {
        let camera = &mut simulation.game_mut().camera;
        let [yaw, pitch, distance] = self.orbit;
        camera.rig = self.rig;
        camera.settings.yaw = yaw;
        camera.settings.pitch = pitch;
        camera.settings.distance = distance;
    }
}

impl Timeline {
    /// How many ticks can be undone, and how many have been.
    pub fn span(&self) -> (usize, usize) {
        (self.past.len(), self.undone.len())
    }

    /// Does what the actions just read ask for: a tick, a tick back, a restart or nothing.
    pub(super) fn step(&mut self, simulation: &mut Simulation) {
        let actions = simulation.game().actions.clone();
        let scrub = actions.devices.scrub;
        let rewinds = actions.get("rewind").down;
        let restarts = actions.get("restart").pressed;
        let paused = self.paused ^ actions.get("pause").pressed;
        let mut advancing = false;
        if restarts {
            self.restart(simulation, None);
        } else if rewinds {
            self.go_back(simulation, 1);
        } else if scrub < 0 {
            self.go_back(simulation, scrub.unsigned_abs() as usize);
        } else if scrub > 0 {
            self.go_forward(simulation, scrub as usize);
        } else if paused && !actions.get("step").pressed {
            self.look_around(simulation);
        } else {
            // A single step takes the place of one undone tick. Playing on takes the place of them all.
            let kept = if paused { self.undone.len() } else { 0 };
            self.undone.truncate(kept.saturating_sub(1));
            self.play_tick(simulation);
            advancing = true;
        }
        self.paused = paused && !restarts;
        self.rewinding = rewinds;
        self.advancing = advancing;
        self.end_step(simulation);
    }

    fn unpark(&mut self, simulation: &mut Simulation) {
        if let Some(view) = self.parked.take() {
            view.restore(simulation);
        }
    }

    fn look_around(&mut self, simulation: &mut Simulation) {
        if !self.undone.is_empty() {
            self.parked.get_or_insert(View::of(simulation));
        }
        let game = &mut *simulation.game_mut();
        game.actions.aim(&mut game.camera);
        game.camera.look_around(&game.player, &game.level);
    }

    /// Runs a tick, and keeps what it takes to undo it.
    fn play_tick(&mut self, simulation: &mut Simulation) {
        self.unpark(simulation);
        let bodies = Bodies::of(&simulation.game());
        let view = View::of(simulation);
        let physics = simulation.physics.moment();
        simulation.tick();
        let actions = simulation.game().actions.clone();
        let bytes = simulation.scripts.keep_tick()
            + size_of::<PastTick>()
            + actions.bytes()
            + bodies.bytes()
            + simulation.physics.take_history_bytes();
        self.past.push_back(PastTick {
            bodies,
            view,
            physics,
            actions,
            bytes,
        });
        self.bytes += bytes;
        self.revision += 1;
        self.trim(simulation);
    }

    /// Forgets the oldest ticks until the rest fit in time and in memory.
    fn trim(&mut self, simulation: &mut Simulation) {
        if self.bytes > MOST_BYTES && !self.is_short {
            self.is_short = true;
            let kept = (self.past.len() - 1) as f64 / TICK_RATE;
            tell(format!(
                "this level's state is too large to rewind 30 s, so less is kept: about {kept:.1} s"
            ));
        }
        self.is_short &= self.past.len() < MOST_TICKS;
        while self.past.len() > MOST_TICKS || self.bytes > MOST_BYTES {
            self.forget_oldest(simulation);
        }
    }

    fn forget_oldest(&mut self, simulation: &mut Simulation) {
        self.bytes -= self.past.pop_front().map_or(0, |tick| tick.bytes);
        simulation.scripts.forget_oldest_tick();
    }

    fn end_step(&mut self, simulation: &mut Simulation) {
        if simulation.scripts.end_tick() {
            self.restart(simulation, None);
        } else if simulation.scripts.pending_bytes() > MOST_BYTES {
            while !self.past.is_empty() {
                self.forget_oldest(simulation);
            }
            simulation.scripts.drop_changes();
        }
    }

    fn go_back(&mut self, simulation: &mut Simulation, ticks: usize) {
        let undone = self.past.split_off(self.past.len().saturating_sub(ticks));
        let Some(earliest) = undone.front() else {
            return;
        };
        for tick in undone.iter().rev() {
            self.bytes -= tick.bytes;
            self.undone.push(tick.actions.devices.clone());
            simulation.scripts.undo_tick();
        }
        self.parked = None;
        self.revision += 1;
        earliest.bodies.restore(&mut simulation.game_mut());
        earliest.view.restore(simulation);
        simulation.scripts.arrive();
        simulation.physics.restore(earliest.physics.clone());
    }

    /// Puts the view and the actions as they were before the first undone tick. Gives the real actions.
    pub(super) fn prepare_replay(&self, simulation: &mut Simulation) -> Actions {
        if let Some(view) = self.parked.filter(|_| !self.undone.is_empty()) {
            view.restore(simulation);
        }
        let then = self.past.back().map(|tick| tick.actions.clone());
        std::mem::replace(&mut simulation.game_mut().actions, then.unwrap_or_default())
    }

    /// Really plays undone ticks again, under today's code.
    fn go_forward(&mut self, simulation: &mut Simulation, ticks: usize) {
        let real = self.prepare_replay(simulation);
        for _ in 0..ticks {
            let Some(devices) = self.undone.pop() else {
                break;
            };
            simulation.read_input(devices);
            self.play_tick(simulation);
            self.end_step(simulation);
        }
        simulation.game_mut().actions = real;
    }

    /// Starts the level afresh, with these mods or else the same ones.
    pub(super) fn restart(&mut self, simulation: &mut Simulation, mods: Option<Vec<Resolved>>) {
        *self = Self {
            revision: self.revision + 1,
            ..Self::default()
        };
        simulation.restart(mods);
    }

    /// Reloads what has changed, or with `force` everything.
    pub(super) fn reload(&mut self, simulation: &mut Simulation, mods: Vec<Resolved>, force: bool) {
        let looking = View::of(simulation);
        let was_parked = self.parked.is_some();
        self.unpark(simulation);
        let before = View::of(simulation);
        simulation.scripts.reload_with(mods, force);
        let after = View::of(simulation);
        self.revision += 1;
        // An edit of the camera's own line outlasts a rewind, like any other.
        for axis in (0..3).filter(|&axis| before.orbit[axis] != after.orbit[axis]) {
            for tick in &mut self.past {
                tick.view.orbit[axis] = after.orbit[axis];
            }
        }
        if was_parked {
            self.parked = Some(after);
            looking.restore(simulation);
        }
    }
}
