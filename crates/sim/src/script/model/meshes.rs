//! The meshes that a mod has made. Equal content gives the same mesh, within a load and across reloads.

use std::sync::Arc;

use bevy_platform::collections::{HashMap, HashSet};
use teacup_world::level::{Level, Shape, TriangleMesh};

const MOST_BYTES: usize = 256 << 20;
/// Finding the unused meshes looks at every thing, so it waits until there are this many bytes more.
const SLACK: usize = 8 << 20;

#[derive(Clone, Default)]
pub struct Meshes {
    pub by_file: HashMap<String, Arc<TriangleMesh>>,
    by_content: HashMap<u64, Arc<TriangleMesh>>,
    bytes: usize,
    /// The bytes that were in use when last counted.
    used: usize,
}

impl Meshes {
    pub fn get(&self, content: u64) -> Option<Arc<TriangleMesh>> {
        self.by_content.get(&content).cloned()
    }

    /// Says no if the meshes in use would then be over their limit.
    pub fn add(&mut self, content: u64, mesh: &Arc<TriangleMesh>, level: &Level) -> bool {
        if self.bytes + mesh.bytes() > (2 * self.used + SLACK).min(MOST_BYTES) {
            self.drop_unused(level);
        }
        let fits = self.bytes + mesh.bytes() <= MOST_BYTES;
        if fits {
            self.bytes += mesh.bytes();
            self.by_content.insert(content, mesh.clone());
        }
        fits
    }

    /// A snapshot may hold a mesh too, so its count of references does not tell whether it is in use.
    pub fn drop_unused(&mut self, level: &Level) {
        if self.by_content.is_empty() {
            return;
        }
        let of_things = level.known().filter_map(|id| match &level.thing(id).shape {
            Shape::Mesh(mesh) => Some(mesh),
            _ => None,
        });
        let in_use: HashSet<_> = of_things
            .chain(self.by_file.values())
            .map(Arc::as_ptr)
            .collect();
        self.by_content
            .retain(|_, mesh| in_use.contains(&Arc::as_ptr(mesh)));
        self.bytes = self.by_content.values().map(|mesh| mesh.bytes()).sum();
        self.used = self.bytes;
    }

    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        let own = self
            .by_content
            .iter()
            .filter(|(content, _)| !other.by_content.contains_key(*content));
        own.map(|(_, mesh)| mesh.bytes()).sum()
    }
}
