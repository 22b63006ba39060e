//! The keyframes that move a node.

use std::collections::{BTreeMap, HashMap};

use glam::{DQuat, DVec3, DVec4, Vec3, Vec4};

use crate::model::clips::{Keys, key_times};
use crate::model::document::{Animation, Keyframes, item};
use crate::model::error::ModelError;
use crate::model::file::ModelFile;
use crate::model::scene::Local;
use crate::model::writer::finite;

/// Exporters sample what does not move too, and rounding makes it differ by less than this share.
const NOISE: f32 = 1e-5;
const PATHS: [&str; 3] = ["translation", "rotation", "scale"];

/// What one clip does to one node.
pub(super) struct Motion {
    /// The times of the clip's first and last keys.
    span: [f32; 2],
    pub translation: Option<Track>,
    pub rotation: Option<Track>,
    pub scale: Option<Track>,
}

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// The keys of one part of a pose. There is at least one.
pub(super) struct Track {
    /// Each is later than the one before.
    times: Vec<f32>,
    /// A cubic track has a tangent on either side of each value.
    values: Vec<Vec4>,
    interpolation: Interpolation,
}

/// For each of these nodes, which are given with their poses, the first clip that moves it.
pub(super) fn motions(
    file: &ModelFile,
    animations: &[Animation],
    nodes: &HashMap<usize, Local>,
) -> Result<HashMap<usize, Motion>, ModelError> {
    let mut motions = HashMap::new();
    for animation in animations {
        let mut moved = BTreeMap::<usize, [Option<Track>; 3]>::new();
        for channel in &animation.channels {
            if let Some(node) = channel
                .target
                .node
                .filter(|node| !motions.contains_key(node))
                && let Some(rest) = nodes.get(&node)
                && let Some(part) = PATHS.iter().position(|&path| path == channel.target.path)
            {
                let keyframes = item(&animation.samplers, channel.sampler, "a sampler")?;
                let track = Track::read(file, keyframes, PATHS[part] == "rotation")?;
                let stays = match PATHS[part] {
                    "translation" => track.stays_at(rest.translation.extend(0.0)),
                    "scale" => track.stays_at(rest.scale.extend(0.0)),
                    _ => {
                        track.stays_at(rest.rotation.into())
                            || track.stays_at((-rest.rotation).into())
                    }
                };
                if !stays {
                    moved.entry(node).or_default()[part] = Some(track);
                }
            }
        }
        if moved.is_empty() {
            continue;
        }
        let span = span_of(file, animation)?;
        for (node, [translation, rotation, scale]) in moved {
            motions.insert(
                node,
                Motion {
                    span,
                    translation,
                    rotation,
                    scale,
                },
            );
        }
    }
    Ok(motions)
}

fn span_of(file: &ModelFile, animation: &Animation) -> Result<[f32; 2], ModelError> {
    let mut span = [f32::MAX, 0.0];
    for keyframes in &animation.samplers {
        for [time] in key_times(file, keyframes)? {
            span = [span[0].min(time), span[1].max(time)];
        }
    }
    Ok(span)
}

impl Motion {
    /// The clip's own time at a clock's. It waits for its first key once, and then loops from that
    /// to its last. Blender's first frame is not at 0, and a ride must not halt for it on every lap.
    pub fn looped(&self, clock: f64) -> f64 {
        let [first, last] = self.span.map(f64::from);
        let played = if clock < 0.0 {
            clock
        } else {
            (clock - first).max(0.0)
        };
        if last > first {
            first + played.rem_euclid(last - first)
        } else {
            first
        }
    }
}

impl Track {
    fn read(
        file: &ModelFile,
        keyframes: &Keyframes,
        is_rotation: bool,
    ) -> Result<Self, ModelError> {
        let times = key_times(file, keyframes)?.into_flattened();
        let interpolation = match keyframes.interpolation.as_deref() {
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let values = if is_rotation {
            file.floats::<4>(keyframes.output)?
        } else {
            let vectors = file.floats::<3>(keyframes.output)?;
            vectors
                .into_iter()
                .map(|[x, y, z]| [x, y, z, 0.0])
                .collect()
        };
        let keys = Keys {
            count: times.len(),
            is_cubic: interpolation == Interpolation::Cubic,
        };
        let values = keys.values(values, 1)?.into_iter();
        Ok(Self {
            values: values.map(|value| value.map(finite).into()).collect(),
            // A lone key has lost its tangents.
            interpolation: if times.len() == 1 {
                Interpolation::Step
            } else {
                interpolation
            },
            times,
        })
    }

    fn stays_at(&self, rest: Vec4) -> bool {
        let tolerance = NOISE * rest.abs().max_element().min(1.0);
        self.values.iter().enumerate().all(|(at, value)| {
            let is_tangent = self.interpolation == Interpolation::Cubic && at % 3 != 1;
            value.abs_diff_eq(if is_tangent { Vec4::ZERO } else { rest }, tolerance)
        })
    }

    fn value(&self, key: usize) -> DVec4 {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        self.values[if is_cubic { 3 * key + 1 } else { key }].as_dvec4()
    }

    /// Each key's value as a vector.
    pub fn vectors(&self) -> impl ExactSizeIterator<Item = Vec3> {
        (0..self.times.len()).map(|key| self.value(key).truncate().as_vec3())
    }

    /// `blend` goes a share of the way from one value to another.
    fn at(&self, time: f64, blend: fn(DVec4, DVec4, f64) -> DVec4) -> DVec4 {
        // Times are compared as they are stored, so that a step at 0.1 s is not a tick late.
        let next = self.times.partition_point(|&key| key <= time as f32);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return self.value(key);
        }
        let [start, end] = [self.times[key], self.times[next]].map(f64::from);
        let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
        let (from, to) = (self.value(key), self.value(next));
        if self.interpolation == Interpolation::Linear {
            return blend(from, to, share);
        }
        let leaving = self.values[3 * key + 2].as_dvec4() * (end - start);
        let arriving = self.values[3 * next].as_dvec4() * (end - start);
        let left = 1.0 - share;
        from.lerp(to, share * share * (3.0 - 2.0 * share))
            + (leaving * left - arriving * share) * share * left
    }

    pub fn vector_at(&self, time: f64) -> DVec3 {
        self.at(time, DVec4::lerp).truncate()
    }

    pub fn rotation_at(&self, time: f64) -> DQuat {
        unit(self.at(time, |from, to, share| {
            unit(from).slerp(unit(to), share).into()
        }))
    }
}

/// A quaternion of no length is no turn.
fn unit(numbers: DVec4) -> DQuat {
    DQuat::from_vec4(numbers.normalize_or(DVec4::W))
}
