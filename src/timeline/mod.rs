//! Pause, step, rewind and restart.
//!
//! Each tick keeps the player, the camera and its input here, and its journal with the scripts.

pub(crate) mod ghost;

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::camera::{OrbitCamera, Rig};
use crate::character::{Body, Player};
use crate::input::actions::Actions;
use crate::input::sources::Devices;
use crate::level::{Level, physics};
use crate::mods::Resolved;
use crate::script::{self, with_scripts};
use crate::text::tell;
use crate::tick::{Advancing, Beat, TICK_RATE, Tick};

/// Thirty seconds.
pub(crate) const MOST_TICKS: usize = 1800;
const MOST_BYTES: usize = 128 << 20;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Timeline>().add_systems(
        FixedUpdate,
        (decide.in_set(Beat::Decide), end_beat.in_set(Beat::Record)),
    );
}

#[derive(Resource, Default)]
pub(crate) struct Timeline {
    pub paused: bool,
    /// Whether the last beat went back.
    pub rewinding: bool,
    /// Whether memory, and not time, is what limits the history.
    pub is_short: bool,
    /// Changes whenever the ghost would.
    pub revision: u64,
    frames: VecDeque<Frame>,
    bytes: usize,
    /// The input of the ticks that were undone, the next one last.
    undone: Vec<Devices>,
    /// While there is a ghost, looking around must not steer it. This is the view to go back to.
    parked: Option<View>,
    /// The world as the tick in progress found it.
    opening: Option<(Body, View)>,
}

/// The world before a tick, and that tick's input.
struct Frame {
    body: Body,
    view: View,
    actions: Actions,
    bytes: usize,
}

#[derive(Clone, Copy)]
struct View {
    rig: Rig,
    /// Yaw, pitch and distance.
    orbit: [f64; 3],
}

impl View {
    fn of(world: &World) -> Self {
        let OrbitCamera { rig, settings, .. } = world.resource::<OrbitCamera>();
        Self {
            rig: *rig,
            orbit: [settings.yaw, settings.pitch, settings.distance],
        }
    }

    fn restore(self, world: &mut World) {
        let OrbitCamera { rig, settings, .. } = &mut *world.resource_mut::<OrbitCamera>();
        (*rig, [settings.yaw, settings.pitch, settings.distance]) = (self.rig, self.orbit);
    }
}

impl Timeline {
    /// How many ticks can be undone, and how many have been.
    pub fn span(&self) -> (usize, usize) {
        (self.frames.len(), self.undone.len())
    }
}

fn timeline(world: &mut World) -> Mut<'_, Timeline> {
    world.resource_mut::<Timeline>()
}

fn unpark(world: &mut World) {
    if let Some(view) = timeline(world).parked.take() {
        view.restore(world);
    }
}

fn decide(world: &mut World) {
    let actions = world.resource::<Actions>();
    let [pause, step, wants_restart] =
        ["pause", "step", "restart"].map(|name| actions.get(name).pressed);
    let (scrub, rewind) = (actions.devices.scrub, actions.get("rewind").down);
    let paused = timeline(world).paused ^ pause;
    let mut advancing = false;
    if wants_restart {
        restart(world, None);
    } else if rewind || scrub < 0 {
        go_back(
            world,
            if rewind {
                1
            } else {
                scrub.unsigned_abs() as usize
            },
        );
    } else if scrub > 0 {
        go_forward(world, scrub as usize);
    } else if paused && !step {
        look_around(world);
    } else {
        open_tick(world);
        // A step takes the place of one undone tick. Playing on takes the place of them all.
        let undone = &mut timeline(world).undone;
        undone.truncate(if paused {
            undone.len().saturating_sub(1)
        } else {
            0
        });
        advancing = true;
    }
    let mut timeline = timeline(world);
    (timeline.paused, timeline.rewinding) = (paused && !wants_restart, rewind);
    world.resource_mut::<Advancing>().0 = advancing;
}

fn look_around(world: &mut World) {
    let view = View::of(world);
    let mut timeline = timeline(world);
    if !timeline.undone.is_empty() {
        timeline.parked.get_or_insert(view);
    }
    world.resource_scope(|world, mut camera: Mut<OrbitCamera>| {
        world.resource::<Actions>().aim(&mut camera);
        camera.look_around(world.resource::<Player>(), world.resource::<Level>());
    });
}

fn open_tick(world: &mut World) {
    unpark(world);
    let opening = (world.resource::<Player>().body.clone(), View::of(world));
    timeline(world).opening = Some(opening);
}

fn close_tick(world: &mut World) {
    let Some((body, view)) = timeline(world).opening.take() else {
        return;
    };
    let actions = world.resource::<Actions>().clone();
    let bytes = with_scripts(world, |scripts| scripts.keep_tick())
        + size_of::<Frame>()
        + actions.bytes()
        + body.bytes();
    let mut line = timeline(world);
    line.frames.push_back(Frame {
        body,
        view,
        actions,
        bytes,
    });
    line.bytes += bytes;
    line.revision += 1;
    if line.bytes > MOST_BYTES && !std::mem::replace(&mut line.is_short, true) {
        let kept = (line.frames.len() - 1) as f64 / TICK_RATE;
        tell(format!(
            "this level's state is too large to rewind 30 s, so less is kept: about {kept:.1} s"
        ));
    }
    line.is_short &= line.frames.len() < MOST_TICKS;
    let mut dropped = 0;
    while line.frames.len() > MOST_TICKS || line.bytes > MOST_BYTES {
        line.bytes -= line.frames.pop_front().map_or(0, |frame| frame.bytes);
        dropped += 1;
    }
    if !line.undone.is_empty() {
        // The ghost starts Rapier afresh, so what follows must start the same way with or without one.
        physics::reset(world);
    }
    if dropped > 0 {
        with_scripts(world, |scripts| {
            (0..dropped).for_each(|_| scripts.forget_oldest_tick())
        });
    }
}

fn end_beat(world: &mut World) {
    close_tick(world);
    let (pending, wants_restart) = with_scripts(world, |scripts| {
        (scripts.pending_bytes(), scripts.end_tick())
    });
    if wants_restart {
        restart(world, None);
    } else if pending > MOST_BYTES {
        let mut line = timeline(world);
        let frames = std::mem::take(&mut line.frames);
        line.bytes = 0;
        with_scripts(world, |scripts| {
            frames.iter().for_each(|_| scripts.forget_oldest_tick());
            scripts.drop_changes();
        });
    }
}

fn go_back(world: &mut World, ticks: usize) {
    let mut line = timeline(world);
    let kept = line.frames.len().saturating_sub(ticks);
    let frames = line.frames.split_off(kept);
    let Some(earliest) = frames.front() else {
        return;
    };
    line.bytes -= frames.iter().map(|frame| frame.bytes).sum::<usize>();
    line.undone.extend(
        frames
            .iter()
            .rev()
            .map(|frame| frame.actions.devices.clone()),
    );
    (line.parked, line.revision) = (None, line.revision + 1);
    with_scripts(world, |scripts| {
        frames.iter().for_each(|_| scripts.undo_tick())
    });
    world.resource_mut::<Player>().body = earliest.body.clone();
    earliest.view.restore(world);
    with_scripts(world, |scripts| scripts.arrive());
    physics::reset(world);
}

/// Puts the actions as they were before the first undone tick, and gives the real ones.
fn recall_actions(world: &mut World) -> Actions {
    let then = timeline(world)
        .frames
        .back()
        .map(|frame| frame.actions.clone())
        .unwrap_or_default();
    std::mem::replace(&mut world.resource_mut::<Actions>(), then)
}

fn replay_input(world: &mut World, devices: Devices) {
    world.resource_mut::<Actions>().devices = devices;
    script::read_input(world);
}

/// Really plays undone ticks again, under today's code.
fn go_forward(world: &mut World, ticks: usize) {
    let real = recall_actions(world);
    for _ in 0..ticks {
        let Some(devices) = timeline(world).undone.pop() else {
            break;
        };
        replay_input(world, devices);
        open_tick(world);
        world.run_schedule(Tick);
        end_beat(world);
    }
    *world.resource_mut::<Actions>() = real;
}

/// Starts the level afresh, with these mods or else the same ones.
pub(crate) fn restart(world: &mut World, mods: Option<Vec<Resolved>>) {
    let mut line = timeline(world);
    *line = Timeline {
        revision: line.revision + 1,
        ..default()
    };
    physics::reset(world);
    with_scripts(world, |scripts| scripts.restart(mods));
}

/// Reloads what has changed, or with `force` everything.
pub(crate) fn reload(world: &mut World, mods: Vec<Resolved>, force: bool) {
    let looking = View::of(world);
    let was_parked = timeline(world).parked.is_some();
    unpark(world);
    let before = View::of(world);
    with_scripts(world, |scripts| scripts.reload_with(mods, force));
    let after = View::of(world);
    let mut line = timeline(world);
    line.revision += 1;
    // An edit of the camera's own line outlasts a rewind, like any other.
    for axis in (0..3).filter(|&axis| before.orbit[axis] != after.orbit[axis]) {
        line.frames
            .iter_mut()
            .for_each(|frame| frame.view.orbit[axis] = after.orbit[axis]);
    }
    if was_parked {
        line.parked = Some(after);
        looking.restore(world);
    }
}
