//! Cutting faces of many corners into triangles. A fan from one corner would fill in a hollow outline.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

use crate::model::error::Excess;

/// The work for a face can grow with the square of its corners. This is for all faces together.
const MOST_WORK: usize = 100_000_000;

#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    work: usize,
}

impl Triangulator {
    /// Three indices for each triangle, which faces as its face does.
    pub fn triangles_of(&mut self, mesh: &tobj::Mesh) -> Result<Vec<u32>, Excess> {
        // It lists none when every face is a triangle.
        if mesh.face_arities.is_empty() {
            return Ok(mesh.indices.clone());
        }
        let positions = mesh.positions.as_chunks::<3>().0;
        let mut indices = Vec::new();
        let mut corners = mesh.indices.iter().copied();
        let mut flat = Vec::new();
        let mut cut = Vec::<usize>::new();
        for &count in &mesh.face_arities {
            let face: Vec<_> = corners.by_ref().take(count as usize).collect();
            self.work = self.work.saturating_add(face.len().saturating_pow(2));
            if self.work > MOST_WORK {
                return Err(Excess::Corners);
            }
            let point = |&corner: &u32| positions[corner as usize].map(f64::from);
            let outline: Vec<_> = face.iter().map(point).collect();
            // A face with no area has no plane, and nothing to draw.
            if project3d_to_2d(&outline, outline.len(), &mut flat) {
                self.earcut.earcut_slice(&flat, &[], &mut cut);
                indices.extend(cut.iter().map(|&corner| face[corner]));
            }
        }
        Ok(indices)
    }
}
