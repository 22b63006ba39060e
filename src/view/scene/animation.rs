//! Which of a model's clips play, where in them, and how they are blended.
//!
//! Bevy's own clock never moves a clip. Each is set from the simulation's time or from the distance
//! walked, so animation holds during a pause and runs backward in a rewind.

use bevy::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::gait::Gait;
use super::template::Instance;
use teacup_mods::model::{Drawing, Repertoire};

/// One clip gives way to another in this many seconds.
const FADE: f32 = 0.15;
/// A file does not say what speed its clips were made for. These are usual, in metres a second.
const WALK_SPEED: f32 = 1.8;
const RUN_SPEED: f32 = 5.5;
/// For a model whose `walk` must serve at every speed.
const LONE_WALK_SPEED: f32 = 4.0;
/// Between these speeds a walk turns into a run.
const RUN_FROM: [f32; 2] = [2.4, 4.2];
/// Below this speed a walk fades into standing.
const SLOWEST_WALK: f32 = 0.5;
/// A clip of a single pose still needs a length to be divided by.
const SHORTEST_CLIP: f32 = 1e-3;

/// A clip's part in a pose. The position past the model's last clip is its pose at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WeightedClip {
    pub clip: usize,
    pub weight: f32,
    pub seconds: f32,
}

type Mix = SmallVec<[WeightedClip; 4]>;

/// The animation of one copy of a model.
pub(super) struct Animator {
    pub mix: Mix,
    /// Seconds of a clip that play in a second.
    pub rate: f64,
    /// How far the rate has put the clips ahead of the simulation's time.
    lead: f64,
    /// The clip that the script has named, and the time from which it has been playing.
    chosen: Option<usize>,
    chosen_at: f64,
    /// The share of the way through a cycle of two steps. Walk and run share it, so their feet agree.
    stride: f64,
    /// The time and the distance walked, in the last frame.
    last: Option<(f64, f64)>,
}

impl Default for Animator {
    fn default() -> Self {
        Self {
            mix: Mix::new(),
            rate: 1.0,
            lead: 0.0,
            chosen: None,
            chosen_at: 0.0,
            stride: 0.0,
            last: None,
        }
    }
}

impl Animator {
    /// Moves on to the simulation's `time`. Only a body has a `gait`.
    pub fn advance(&mut self, model: &Drawing, name: Option<&str>, gait: Option<&Gait>, time: f64) {
        let distance = gait.map_or(0.0, |gait| gait.distance);
        let last = self.last.replace((time, distance));
        let mut step = last.map_or(f32::INFINITY, |(then, _)| (time - then).abs() as f32 / FADE);
        self.lead += (time - last.map_or(0.0, |(then, _)| then)) * (self.rate - 1.0);
        let time = time + self.lead;
        let chosen = name.and_then(|name| model.clip_named(name));
        if chosen != self.chosen {
            self.chosen = chosen;
            self.chosen_at = last.map_or(0.0, |_| time);
            // A clip that is chosen during a pause, by a save, has no time to fade in.
            if step == 0.0 {
                step = f32::INFINITY;
            }
        }
        let wanted = match (chosen, gait) {
            (Some(clip), _) => smallvec![looped(model, Some(clip), 1.0, time - self.chosen_at)],
            (None, Some(gait)) => {
                let walked = distance - last.map_or(0.0, |(_, distance)| distance);
                self.in_the_air(model, gait)
                    .unwrap_or_else(|| self.on_the_ground(model, gait, walked * self.rate))
            }
            (None, None) => smallvec![looped(model, None, 1.0, 0.0)],
        };
        self.fade_to(&wanted, step);
    }

    fn in_the_air(&self, model: &Drawing, gait: &Gait) -> Option<Mix> {
        let flight = gait.flight?;
        let Repertoire { jump, fall, .. } = model.repertoire;
        let part = match jump.filter(|_| gait.falling <= 0.0 || fall.is_none()) {
            // A jump plays once, and holds its last pose.
            Some(clip) => WeightedClip {
                clip,
                weight: 1.0,
                seconds: (flight * self.rate as f32).clamp(0.0, model.clips[clip].seconds),
            },
            None => looped(model, Some(fall?), 1.0, f64::from(flight) * self.rate),
        };
        Some(smallvec![part])
    }

    fn on_the_ground(&mut self, model: &Drawing, gait: &Gait, walked: f64) -> Mix {
        let Repertoire {
            idle, walk, run, ..
        } = model.repertoire;
        let (running, walk_speed) = match (walk, run) {
            (None, None) => return smallvec![looped(model, idle, 1.0, gait.time + self.lead)],
            (Some(_), None) => (0.0, LONE_WALK_SPEED),
            (None, Some(_)) => (1.0, WALK_SPEED),
            (Some(_), Some(_)) => {
                let share = f32::inverse_lerp(RUN_FROM[0], RUN_FROM[1], gait.speed);
                (share.clamp(0.0, 1.0), WALK_SPEED)
            }
        };
        let walk_cycle = walk_speed * length(model, walk);
        let run_cycle = RUN_SPEED * length(model, run);
        self.stride += walked / f64::from(walk_cycle.lerp(run_cycle, running));
        let moving = (gait.speed / SLOWEST_WALK).min(1.0);
        let striding = |clip, weight| {
            let seconds = self.stride * f64::from(length(model, clip));
            looped(model, clip, moving * weight, seconds)
        };
        let mut mix: Mix = smallvec![
            looped(model, idle, 1.0 - moving, gait.time + self.lead),
            striding(walk, 1.0 - running),
            striding(run, running),
        ];
        mix.retain(|part| part.weight > 0.0);
        mix
    }

    /// Moves each weight toward the wanted one by `step` at most. A clip that is fading out holds its pose.
    fn fade_to(&mut self, wanted: &Mix, step: f32) {
        for part in wanted {
            match self.mix.iter_mut().find(|old| old.clip == part.clip) {
                Some(old) => old.seconds = part.seconds,
                None => self.mix.push(WeightedClip {
                    weight: 0.0,
                    ..*part
                }),
            }
        }
        for part in &mut self.mix {
            let goal = wanted.iter().find(|new| new.clip == part.clip);
            let change = goal.map_or(0.0, |goal| goal.weight) - part.weight;
            part.weight += change.clamp(-step, step);
        }
        self.mix.retain(|part| part.weight > 0.0);
    }

    /// Hands the pose to Bevy. It goes by a command, since a new copy has no entity yet.
    pub fn apply(&self, commands: &mut Commands, instance: &Instance) {
        let nodes = &instance.template.clip_nodes;
        let mix: SmallVec<[_; 4]> = (self.mix.iter())
            .filter_map(|part| Some((*nodes.get(part.clip)?, *part)))
            .collect();
        if mix.is_empty() {
            return;
        }
        let mut root = commands.entity(instance.root);
        root.entry::<AnimationPlayer>()
            .and_modify(move |mut player| {
                player.stop_all();
                for (node, part) in mix {
                    let playing = player.play(node).pause();
                    playing.set_weight(part.weight).set_seek_time(part.seconds);
                }
            });
    }
}

fn length(model: &Drawing, clip: Option<usize>) -> f32 {
    clip.map_or(0.0, |clip| model.clips[clip].seconds)
        .max(SHORTEST_CLIP)
}

/// A clip so many seconds into its looping, or with no clip the pose at rest.
fn looped(model: &Drawing, clip: Option<usize>, weight: f32, seconds: f64) -> WeightedClip {
    let seconds = clip.map_or(0.0, |_| seconds);
    WeightedClip {
        clip: clip.unwrap_or(model.clips.len()),
        weight,
        seconds: seconds.rem_euclid(length(model, clip).into()) as f32,
    }
}
