//! Wavefront OBJ models, turned into a `.glb` so that all else is as for glTF.

mod faces;
mod materials;
#[cfg(test)]
mod tests;
mod text;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use bevy_color::Srgba;
use serde_json::{Value, json};

use self::faces::Triangulator;
use self::materials::Libraries;
use super::error::{Damage, ModelError};
use super::neighbours::Neighbours;
use super::writer::Writer;
use crate::media::without_panic;

pub(super) fn is_obj(path: &str) -> bool {
    let extension = Path::new(path).extension();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case("obj"))
}

/// With no `neighbours` to look among, it has no materials.
pub(super) fn to_glb(bytes: &[u8], neighbours: Option<&Neighbours>) -> Result<Vec<u8>, ModelError> {
    let text = text::plain_obj(bytes)?;
    // Exporters name a library whether or not any face uses it.
    let neighbours = neighbours.filter(|_| text.contains("\nusemtl "));
    let libraries = RefCell::new(Libraries::default());
    let read_library = |name: &Path| match neighbours {
        Some(neighbours) => (libraries.borrow_mut()).read(&name.to_string_lossy(), neighbours),
        None => Ok(Default::default()),
    };
    let options = tobj::LoadOptions {
        triangulate: false,
        ..tobj::GPU_LOAD_OPTIONS
    };
    let (objects, _) = parse(&text, |rest| {
        tobj::load_obj_buf(rest, &options, read_library)
    })?;

    let mut writer = Writer::default();
    libraries.into_inner().write(&mut writer)?;
    let mut primitives = Vec::new();
    for (kind, surface) in join(objects)? {
        primitives.push(surface.write(kind, &mut writer)?);
    }
    writer.push("meshes", json!({ "primitives": primitives }));
    writer.push("nodes", json!({ "mesh": 0 }));
    writer.push("scenes", json!({ "nodes": [0] }));
    writer.finish()
}

/// Runs one of `tobj`'s parsers. Its errors have no place, so that is taken from how far it has read.
fn parse<T>(
    text: &str,
    parser: impl FnOnce(&mut &[u8]) -> Result<T, tobj::LoadError>,
) -> Result<T, Damage> {
    use tobj::LoadError::*;
    let mut rest = text.as_bytes();
    let parsed = without_panic(|| parser(&mut rest)).unwrap_or(Err(GenericFailure));
    parsed.map_err(|cause| match cause {
        // These are found only at the end of the face's object.
        FaceVertexOutOfBounds | FaceTexCoordOutOfBounds | FaceNormalOutOfBounds => {
            Damage::FaceIndex
        }
        _ => {
            let line = teacup_text::line_at(text.as_bytes(), text.len() - rest.len()) - 1;
            Damage::Line { line, cause }
        }
    })
}

/// What faces must have in common to be drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SurfaceKind {
    material: Option<usize>,
    has_normals: bool,
    has_coordinates: bool,
    has_colors: bool,
}

#[derive(Default)]
struct Surface {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    coordinates: Vec<[f32; 2]>,
    colors: Vec<[f32; 3]>,
    indices: Vec<u32>,
}

/// Nothing moves the objects of a file apart, so those of one material become one primitive.
fn join(objects: Vec<tobj::Model>) -> Result<BTreeMap<SurfaceKind, Surface>, ModelError> {
    let mut surfaces = BTreeMap::<_, Surface>::new();
    let mut triangulator = Triangulator::default();
    for tobj::Model { mesh, .. } in objects {
        if mesh.indices.is_empty() {
            continue;
        }
        let positions = mesh.positions.as_chunks().0;
        let normals = mesh.normals.as_chunks::<3>().0;
        let coordinates = mesh.texcoords.as_chunks().0;
        let colors = mesh.vertex_color.as_chunks::<3>().0;
        let kind = SurfaceKind {
            material: mesh.material_id,
            has_normals: normals.len() == positions.len(),
            has_coordinates: coordinates.len() == positions.len(),
            has_colors: colors.len() == positions.len(),
        };
        let surface = surfaces.entry(kind).or_default();
        let first = surface.positions.len() as u32;
        let indices = triangulator.triangles_of(&mesh)?;
        surface.indices.extend(indices.iter().map(|at| first + at));
        surface.positions.extend(positions);
        surface.normals.extend(normals);
        // An image's rows are counted from its foot here, and from its top in glTF.
        let flipped = coordinates.iter().map(|&[u, v]| [u, 1.0 - v]);
        surface.coordinates.extend(flipped);
        let as_light = colors.iter().map(|color| color.map(Srgba::gamma_function));
        surface.colors.extend(as_light);
    }
    Ok(surfaces)
}

impl Surface {
    fn write(&self, kind: SurfaceKind, writer: &mut Writer) -> Result<Value, ModelError> {
        let mut attributes = json!({ "POSITION": writer.positions(&self.positions)? });
        if kind.has_normals {
            attributes["NORMAL"] = writer.floats(&self.normals)?.into();
        }
        if kind.has_coordinates {
            attributes["TEXCOORD_0"] = writer.floats(&self.coordinates)?.into();
        }
        if kind.has_colors {
            attributes["COLOR_0"] = writer.floats(&self.colors)?.into();
        }
        Ok(json!({
            "attributes": attributes,
            "indices": writer.indices(&self.indices)?,
            "material": kind.material,
        }))
    }
}
