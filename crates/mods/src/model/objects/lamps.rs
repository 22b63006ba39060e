//! A file's lamps, as the lights that its objects carry.

use bevy_color::LinearRgba;
use glam::Vec3;
use serde_json::Value;
use teacup_world::level::looks::Lamp;

use super::{Object, SceneFile};
use crate::model::document::index_in;
use crate::model::writer::finite;

const EXTENSION: &str = "KHR_lights_punctual";
/// Each lamp looks at every object, and the window lights far fewer than this at once.
const MOST_LAMPS: usize = 1000;
/// Blender's sun of strength 1 is exported as this many lux.
const SUNLIGHT: f32 = 683.0;
/// A light of intensity 1 is as bright as the sun at about this share of its range.
const SUNNY_SHARE: f32 = 1.0 / 3.0;
const LONGEST_RANGE: f32 = 10_000.0;
const BRIGHTEST: f32 = 10.0;

impl SceneFile {
    /// What the file says of a link's lamp, if it has one.
    pub(super) fn lamp_of(&self, link: usize) -> Option<&Value> {
        let node = &self.file.document.nodes[self.tree.links[link].node?];
        let index = index_in(&node.extensions[EXTENSION]["light"])?;
        Some(&self.labels.extensions[EXTENSION]["lights"][index])
    }

    /// The light of each object. A lamp is no thing, so one must carry it: its parent, or else the
    /// nearest that will stay where it is. One that `is_scripted` may not.
    pub fn lights(&self, is_scripted: impl Fn(&Object) -> bool) -> Vec<Option<Lamp>> {
        let objects = self.objects();
        let mut lights = vec![None; objects.len()];
        let mut stays = Vec::with_capacity(objects.len());
        for object in objects {
            let has_properties = self.properties(object).is_some_and(|all| !all.is_empty());
            let is_plain = !has_properties && !is_scripted(object) && object.moves == [false; 3];
            stays.push(is_plain && object.parent.is_none_or(|parent| stays[parent]));
        }
        let lamps = self
            .lamps
            .iter()
            .filter_map(|&(link, parent)| Some((light(self.lamp_of(link)?)?, link, parent)));
        let mut lamps: Vec<_> = lamps.take(MOST_LAMPS).collect();
        lamps.sort_by_key(|(.., parent)| parent.is_none());
        for (light, link, parent) in lamps {
            let position = self.tree.world(link, None).translation;
            let nearest = || {
                let free = (0..objects.len()).filter(|&at| stays[at] && lights[at].is_none());
                let gaps =
                    free.map(|at| (objects[at].rest.position.distance_squared(position), at));
                gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
            };
            let carrier = match parent {
                Some(parent) if lights[parent].is_none() => Some(parent),
                Some(parent) if !self.tree.is_still(objects[parent].link) => None,
                _ => nearest(),
            };
            if let Some(carrier) = carrier {
                let rest = &objects[carrier].rest;
                let offset = rest.rotation.inverse() * (position - rest.position);
                let offset = offset.as_vec3().map(finite);
                lights[carrier] = Some(Lamp { offset, ..light });
            }
        }
        lights
    }
}

/// A point lamp or a spot, as a light that shines all round. A sun is none.
fn light(lamp: &Value) -> Option<Lamp> {
    let number = |value: &Value| value.as_f64().map(|number| finite(number as f32));
    let candelas = number(&lamp["intensity"]).unwrap_or(1.0);
    if !matches!(lamp["type"].as_str(), Some("point" | "spot")) || candelas <= 0.0 {
        return None;
    }
    let natural = (candelas / SUNLIGHT).sqrt() / SUNNY_SHARE;
    let given = number(&lamp["range"]).filter(|&range| range > 0.0);
    let range = given.unwrap_or(natural).min(LONGEST_RANGE);
    let [red, green, blue] =
        [0, 1, 2].map(|at| number(&lamp["color"][at]).unwrap_or(1.0).clamp(0.0, 1.0));
    Some(Lamp {
        color: LinearRgba::rgb(red, green, blue).into(),
        intensity: ((natural / range) * (natural / range)).min(BRIGHTEST),
        range,
        offset: Vec3::ZERO,
    })
}
