//! Animations written for drawing.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::document::{Animation, Channel, Keyframes, item};
use super::error::{Damage, Excess, ModelError};
use super::file::ModelFile;
use super::scene::{ModelScene, unit_rotation};
use super::writer::{Writer, finite};

pub(super) const MOST_CLIPS: usize = 1000;
/// The clips, times all that any of them moves.
pub(super) const MOST_CHANNELS: usize = 100_000;

/// An animation of a model.
#[derive(Debug)]
pub struct Clip {
    /// One with no name of its own is `#1`, `#2` and so on.
    pub name: String,
    pub seconds: f32,
}

/// A node of the scene, and which of its properties a channel moves.
type ClipTarget<'a> = (usize, &'a str);

pub(super) struct ClipWriter<'a> {
    pub file: &'a ModelFile<'a>,
    pub scene: &'a ModelScene<'a>,
    /// For each node of the scene, how many morph targets its written mesh has.
    pub target_counts: &'a [usize],
    pub writer: &'a mut Writer,
}

impl ClipWriter<'_> {
    /// Writes each clip, and after them one that holds the pose at rest.
    ///
    /// Bevy leaves what a clip does not move as the last clip left it. So each clip also gets a
    /// channel that holds still whatever only other clips move.
    pub fn write(&mut self, animations: &[Animation]) -> Result<Vec<Clip>, ModelError> {
        if animations.is_empty() {
            return Ok(Vec::new());
        }
        let channels = animations.iter().flat_map(|one| &one.channels);
        let moved: BTreeSet<_> = channels.filter_map(|one| self.target_of(one)).collect();
        if animations.len() > MOST_CLIPS || animations.len() * moved.len() > MOST_CHANNELS {
            return Err(Excess::Animation.into());
        }
        let mut at_rest = BTreeMap::new();
        for target in moved {
            at_rest.insert(target, self.still_sampler(target)?);
        }
        let mut clips = Vec::new();
        for animation in animations {
            let name = animation.name.clone().filter(|name| !name.is_empty());
            clips.push(Clip {
                name: name.unwrap_or_else(|| format!("#{}", clips.len() + 1)),
                seconds: self.write_one(animation, at_rest.clone())?,
            });
        }
        self.write_one(&Animation::default(), at_rest)?;
        Ok(clips)
    }

    /// A channel for anything but a node of the scene has none.
    fn target_of<'a>(&self, channel: &'a Channel) -> Option<ClipTarget<'a>> {
        let node = *self.scene.positions.get(&channel.target.node?)?;
        let path = channel.target.path.as_str();
        let is_known = match path {
            "weights" => self.target_counts[node] > 0,
            _ => matches!(path, "translation" | "rotation" | "scale"),
        };
        is_known.then_some((node, path))
    }

    /// Writes a clip's own channels over these, and gives its length in seconds.
    fn write_one<'a>(
        &mut self,
        animation: &'a Animation,
        mut samplers: BTreeMap<ClipTarget<'a>, Value>,
    ) -> Result<f32, ModelError> {
        let own: BTreeMap<_, _> = (animation.channels.iter())
            .filter_map(|channel| Some((self.target_of(channel)?, channel.sampler)))
            .collect();
        let mut seconds = 0.0_f32;
        for ((node, path), sampler) in own {
            let keyframes = item(&animation.samplers, sampler, "a sampler")?;
            let times = key_times(self.file, keyframes)?;
            if let Some(&[last]) = times.last() {
                seconds = seconds.max(last);
                let written = self.sampler(keyframes, &times, path, self.target_counts[node])?;
                samplers.insert((node, path), written);
            }
        }
        let channel = |(sampler, &(node, path)): (usize, &ClipTarget)| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
        let channels: Vec<_> = samplers.keys().enumerate().map(channel).collect();
        let samplers: Vec<_> = samplers.into_values().collect();
        let written = json!({ "channels": channels, "samplers": samplers });
        self.writer.push("animations", written);
        Ok(seconds)
    }

    fn still_sampler(&mut self, (position, path): ClipTarget) -> Result<Value, ModelError> {
        let node = &self.scene.nodes[position];
        let output = match path {
            "translation" => self.writer.floats(&[node.local.translation.to_array()]),
            "rotation" => self.writer.floats(&[node.local.rotation.to_array()]),
            "scale" => self.writer.floats(&[node.local.scale.to_array()]),
            _ => {
                let weight = |target| [node.weights.get(target).copied().unwrap_or(0.0)];
                let weights: Vec<_> = (0..self.target_counts[position]).map(weight).collect();
                self.writer.floats(&weights)
            }
        };
        Ok(json!({ "input": self.writer.floats(&[[0.0]])?, "output": output? }))
    }

    fn sampler(
        &mut self,
        keyframes: &Keyframes,
        times: &[[f32; 1]],
        path: &str,
        target_count: usize,
    ) -> Result<Value, ModelError> {
        let interpolation = (keyframes.interpolation.as_deref())
            .filter(|name| matches!(*name, "STEP" | "CUBICSPLINE"))
            .unwrap_or("LINEAR");
        let keys = Keys {
            count: times.len(),
            is_cubic: interpolation == "CUBICSPLINE",
        };
        let list = keyframes.output;
        let output = match path {
            "rotation" => {
                let mut rotations = keys.values(self.file.floats::<4>(list)?, 1)?;
                if !keys.is_cubic {
                    for rotation in &mut rotations {
                        *rotation = unit_rotation(*rotation).to_array();
                    }
                }
                self.writer.floats(&rotations)?
            }
            "weights" => {
                let weights = keys.values(self.file.floats::<1>(list)?, target_count)?;
                self.writer.floats(&weights)?
            }
            _ => {
                let vectors = keys.values(self.file.floats::<3>(list)?, 1)?;
                self.writer.floats(&vectors)?
            }
        };
        Ok(json!({
            "input": self.writer.floats(times)?,
            "output": output,
            "interpolation": interpolation,
        }))
    }
}

/// Bevy drops a curve whose times repeat, so each is made later than the one before.
pub(super) fn key_times(
    file: &ModelFile,
    keyframes: &Keyframes,
) -> Result<Vec<[f32; 1]>, ModelError> {
    let mut times = file.floats::<1>(keyframes.input)?;
    let mut earliest = 0.0_f32;
    for [time] in &mut times {
        *time = finite(*time).max(earliest);
        earliest = finite(time.next_up());
    }
    Ok(times)
}

pub(super) struct Keys {
    pub count: usize,
    /// Each key then has a tangent on either side of its value.
    pub is_cubic: bool,
}

impl Keys {
    /// Checks that each key has `width` values. Bevy reads a lone key with no tangents.
    pub fn values<T: Copy>(&self, values: Vec<T>, width: usize) -> Result<Vec<T>, ModelError> {
        let needed = self.count * width * if self.is_cubic { 3 } else { 1 };
        if values.len() != needed {
            let values = values.len();
            return Err(Damage::KeyframeCount { values, needed }.into());
        }
        if self.is_cubic && self.count == 1 {
            return Ok(values[width..2 * width].into());
        }
        Ok(values)
    }
}
