//! Giving each object a name that no other has, and that a platform may have.

use std::collections::{HashMap, HashSet};

use teacup_text::clip;

use super::parts::Part;
use super::{Object, SceneFile};

/// A thing's name has at most 200 bytes, and a number may be added to this.
const LONGEST: usize = 190;

#[derive(Default)]
pub(super) struct Names {
    pub taken: HashSet<String>,
    /// The last number that was added to each name.
    counts: HashMap<String, usize>,
}

impl Names {
    /// The name that is wanted or, if that is taken, the same with a number as Blender adds one.
    pub fn take(&mut self, wanted: &str) -> String {
        let wanted = clip(wanted, LONGEST);
        let count = self.counts.entry(wanted.to_string()).or_default();
        let mut name = wanted.to_string();
        while !self.taken.insert(name.clone()) {
            *count += 1;
            name = format!("{wanted}.{count:03}");
        }
        name
    }
}

impl SceneFile {
    /// The node's name, or else its mesh's.
    fn written_name(&self, object: &Object) -> &str {
        let mesh = self.tree.links[object.link].mesh;
        let labels = [
            self.label(object.link),
            mesh.and_then(|mesh| self.labels.meshes.get(mesh)),
        ];
        let mut names = labels
            .into_iter()
            .flatten()
            .filter_map(|label| label.name.as_str());
        names.find(|name| !name.is_empty()).unwrap_or("Object")
    }

    /// The instances of a collection repeat its names. Each of those is named after its parent, so
    /// that it keeps its name when another instance is added.
    pub(super) fn name_objects(&mut self) {
        let written = self
            .objects
            .iter()
            .map(|object| clip(self.written_name(object), LONGEST).into_owned());
        let written: Vec<_> = written.collect();
        let wanted: Vec<_> = written[..self.in_default_scene]
            .iter()
            .map(|name| allowed(name))
            .collect();
        let mut uses = HashMap::<&str, usize>::new();
        for name in &wanted {
            *uses.entry(name).or_default() += 1;
        }
        let is_unique = |name: &&String| uses[name.as_str()] == 1;
        let mut names = Names::default();
        names.taken.extend(wanted.iter().filter(is_unique).cloned());
        for (index, wanted) in wanted.iter().enumerate() {
            let name = match self.objects[index].parent {
                _ if is_unique(&wanted) => wanted.clone(),
                Some(parent) => names.take(&format!("{}/{wanted}", self.objects[parent].name)),
                None => names.take(wanted),
            };
            self.parts.insert(name.clone(), Part::own(index));
            self.objects[index].name = name;
        }
        for (index, name) in written.into_iter().enumerate() {
            self.parts.entry(name).or_insert(Part::own(index));
        }
    }
}

/// A thing whose name starts with `#` counts as having none.
fn allowed(name: &str) -> String {
    name.strip_prefix('#')
        .map_or_else(|| name.into(), |rest| format!("_{rest}"))
}
