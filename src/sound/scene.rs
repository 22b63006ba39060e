//! What should be heard after a tick, as plain data.

use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use teacup_mods::sound::SoundFile;
use teacup_sim::log::{Entry, OneShot};
use teacup_sim::simulation::Playthrough;

/// A sound this far away has half its amplitude. Further off, it falls with the distance squared.
const HALF_VOLUME_DISTANCE: f64 = 10.0;
/// Sound in one ear alone is unpleasant on headphones, so panning stops short of that.
const WIDEST_PAN: f64 = 0.8;
/// Within this distance of the camera a sound moves to the middle, and so never flips sides.
const PAN_DISTANCE: f64 = 1.0;

#[derive(Clone, Default)]
pub(crate) struct SoundScene {
    pub listener: Listener,
    /// The sounds that start now.
    pub one_shots: Vec<OneShot>,
    /// Every thing that has a `sound`.
    pub loops: Vec<Looping>,
    pub music: Option<Arc<SoundFile>>,
    /// Holds all but the music where it is.
    pub is_paused: bool,
    /// Time has gone back, so the sounds that were started will not be finished.
    pub is_rewound: bool,
    pub volumes: Volumes,
}

impl SoundScene {
    /// The game as it is now, with the sounds in this part of its log.
    pub fn of(playthrough: &Playthrough, log: &[Entry]) -> Self {
        let view = playthrough.game().view();
        let timeline = playthrough.timeline();
        let scripts = playthrough.scripts();
        let one_shots = log.iter().filter_map(|entry| match entry {
            Entry::Sound { sound, .. } => Some(sound.clone()),
            _ => None,
        });
        let loops = scripts.loops().into_iter().map(|(id, file, at)| Looping {
            key: id.serial.into(),
            file,
            at,
        });
        let is_rewound = timeline.rewinding
            || [&playthrough.game().actions, playthrough.viewer_actions()]
                .iter()
                .any(|actions| actions.devices.scrub != 0);
        Self {
            listener: Listener {
                position: view.eye,
                target: view.target,
                right: view.orientation * DVec3::X,
            },
            one_shots: one_shots.collect(),
            loops: loops.collect(),
            music: scripts.music(),
            is_paused: timeline.is_paused() || is_rewound,
            is_rewound,
            volumes: Volumes::default(),
        }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn is_silent(&self) -> bool {
        self.one_shots.is_empty() && self.loops.is_empty() && self.music.is_none()
    }
}

#[derive(Clone)]
pub(crate) struct Looping {
    /// Tells one thing from another, from tick to tick and across a reload.
    pub key: u64,
    pub file: Arc<SoundFile>,
    pub at: DVec3,
}

/// The player's own volumes, each from 0 to 1.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Volumes {
    pub master: f32,
    pub music: f32,
    pub effects: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self {
            master: 1.0,
            music: 1.0,
            effects: 1.0,
        }
    }
}

/// The camera, as the mix needs it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listener {
    pub position: DVec3,
    /// Distances count from what the camera looks at, so zooming does not change the mix.
    pub target: DVec3,
    pub right: DVec3,
}

impl Listener {
    /// The share of a sound's amplitude that arrives from a point.
    pub(super) fn gain(&self, at: DVec3) -> f64 {
        1.0 / (1.0 + at.distance_squared(self.target) / HALF_VOLUME_DISTANCE.powi(2))
    }

    /// The side that a point is seen on, from -1 for the left to 1 for the right.
    pub(super) fn pan(&self, at: DVec3) -> f64 {
        let offset = at - self.position;
        let pan = WIDEST_PAN * offset.dot(self.right) / offset.length().max(PAN_DISTANCE);
        if pan.is_finite() { pan } else { 0.0 }
    }
}
