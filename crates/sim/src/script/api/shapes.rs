//! The `shape` field: primitives by name, models by path, and meshes made in Lua.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::files::{self, ModelPath};
use super::thing;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::bridge::types::{Type, VECTOR};
use crate::script::model::naming;
use crate::script::schema::{Access, Declaration, Field};
use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_mods::model::{Drawing, ShapeFile, Triangles};
use teacup_text::{quoted, suggest};
use teacup_world::level::{FileRef, Id, Shape, TriangleMesh};

const PRIMITIVES: [(&str, Shape); 5] = [
    ("box", Shape::Box),
    ("cylinder", Shape::Cylinder),
    ("sphere", Shape::Sphere),
    ("wedge", Shape::Wedge),
    ("none", Shape::None),
];

pub fn shape() -> Field<Id> {
    let doc = "`\"box\"`, `\"cylinder\"` (axis Y), `\"sphere\"`, `\"wedge\"` (rises toward -Z), `\"none\"` (a bare pivot), the path of a `.glb`, `.gltf` or `.obj` or of one object such as `\"yard.glb#Lift\"` (drawn with its own materials, unless a `color` is declared), or `{ vertices = {...}, triangles = {1, 2, 3, ...} }`.";
    let shape = Field::read_only("shape", &[Type::Special("Shape")], doc, |model, id| {
        let shape = &model.game.level.thing(id).shape;
        let primitive = PRIMITIVES.into_iter().find(|(_, known)| known == shape);
        primitive.map_or("mesh", |(name, _)| name).into()
    });
    Field {
        prepare: Some(prepare),
        ..shape.with(Access::Fixed)
    }
}

/// `shape` and `size`.
pub fn fields() -> Vec<Field<Id>> {
    vec![
        shape(),
        thing::size(
            VECTOR,
            "Full extents; a mesh's own by default. A primitive is centred on the position, and a mesh keeps its origin.",
        ),
    ]
}

pub fn prepare(lua: Lua, index: i32, declaration: &mut Declaration) -> Result<(), Mistake> {
    let shape = read(lua, index, declaration.name)?;
    declaration.has_broken_shape = shape.is_none();
    declaration.thing.shape = shape.unwrap_or(Shape::None);
    declaration.thing.size = declaration.thing.shape.own_size();
    if let (Shape::Mesh(_), Some(written)) = (&declaration.thing.shape, lua.text(index)) {
        let file = materials_of(lua, &written);
        (declaration.thing).change_looks(|looks| looks.shape_model = file);
    }
    Ok(())
}

/// A broken mesh is reported and gives no shape, so that the rest of the level plays on. But a reload
/// that would take a good mesh away fails whole, so that a bad export never drops the player.
fn read(lua: Lua, index: i32, name: Option<&str>) -> Result<Option<Shape>, Mistake> {
    let mesh = match lua.text(index) {
        Some(path) if path.contains(['.', '/', '\\', ':']) => from_model(lua, &path),
        Some(word) => {
            let found = PRIMITIVES
                .into_iter()
                .find(|(name, _)| *name == word)
                .map(|(_, shape)| Some(shape));
            return found.ok_or_else(|| {
                mistake!(
                    "there is no shape {}{}",
                    quoted(&word),
                    suggest(&word, PRIMITIVES.map(|(name, _)| name))
                )
                .about(&word)
            });
        }
        None if lua.kind(index) == LuaType::Table => from_table(lua, index),
        None => {
            return Err(mistake!(
                "shape must be a name, the path of a .glb, .gltf or .obj, or a table of vertices and triangles, not {}",
                summary(lua, index)
            ));
        }
    };
    mesh.map(|mesh| Some(Shape::Mesh(mesh))).or_else(|fault| {
        let mut model = context::model(lua);
        let owner = caller(lua);
        let prefix = format!("{}:{}", model.mods[owner].name, name.unwrap_or("#"));
        let had_a_mesh = |id| {
            let thing = model.game.level.thing(id);
            matches!(thing.shape, Shape::Mesh(_))
                && if name.is_some() {
                    *thing.name == *prefix
                } else {
                    thing.name.starts_with(&prefix)
                }
        };
        if naming::unclaimed(&model).any(had_a_mesh) {
            return Err(fault);
        }
        model.report(owner, lua.placed(&fault.cause));
        Ok(None)
    })
}

fn from_model(lua: Lua, written: &str) -> Result<Arc<TriangleMesh>, Mistake> {
    let model = ModelPath::locate(lua, written)?;
    let owner = caller(lua);
    let name = model.name();
    if let Some(mesh) = context::model(lua).mods[owner].meshes.by_file.get(&name) {
        return Ok(mesh.clone());
    }
    let mesh = match model.object {
        Some(object) => (model.scene(lua)?)
            .triangles(&model.package, &model.path, object)
            .map_err(Mistake::new)
            .and_then(|triangles| from_triangles(lua, &triangles)),
        None => {
            let (path, bytes) = model.package.file(&model.path).map_err(Mistake::new)?;
            ShapeFile::open(bytes, &model.package, path)
                .map_err(Mistake::new)
                .and_then(|file| cached(lua, &file, || file.triangles().map_err(Mistake::new)))
        }
    };
    let mesh = mesh.map_err(|fault| mistake!("{name} {fault}"))?;
    context::model(lua).mods[owner]
        .meshes
        .by_file
        .insert(name, mesh.clone());
    Ok(mesh)
}

/// The model that a shape was read from, if it can be drawn. A shape plays without its materials,
/// so only an image that is broken, or a save that spoils what was being drawn, is an error.
fn materials_of(lua: Lua, written: &str) -> Option<FileRef> {
    let cause = match files::load_model(lua, written) {
        Ok(file) => return Some(file),
        Err(mistake) => mistake.cause,
    };
    let path = ModelPath::locate(lua, written).ok()?;
    let name = path.name();
    let owner = caller(lua);
    let mut model = context::model(lua);
    let media = &model.mods[owner].media;
    let has_bad_image = media.has_bad_image::<Drawing>(&name);
    let older = media.name_of::<Drawing>(&name);
    if has_bad_image || older.is_some() {
        model.report(owner, lua.placed(&cause));
    } else {
        let note = || lua.placed(&format!("{cause}; it is drawn in plain colour"));
        let notes = &mut model.mods[owner].notes;
        notes
            .entry(path.file_name())
            .or_insert_with(|| note().to_string());
    }
    let written = written.into();
    older.map(|name| FileRef { name, written })
}

fn from_table(lua: Lua, table: i32) -> Result<Arc<TriangleMesh>, Mistake> {
    const FIELDS: [&str; 2] = ["vertices", "triangles"];
    lua.each(table, |key, _| match lua.text(key).unwrap_or_default() {
        word if FIELDS.contains(&word.as_str()) => Ok(()),
        word => Err(mistake!(
            "a shape has no field {}{}",
            quoted(&word),
            suggest(&word, FIELDS)
        )
        .about(&word)),
    })?;
    let vertices = list(
        lua,
        table,
        "vertices",
        |item| lua.vector(item).filter(|vertex| vertex.is_finite()),
        "a finite vector",
    )?;
    let in_range =
        |index: &f64| index.fract() == 0.0 && (1.0..=vertices.len() as f64).contains(index);
    let wanted = format!("an index from 1 to {}", vertices.len());
    let indices = list(
        lua,
        table,
        "triangles",
        |item| {
            lua.number(item)
                .filter(in_range)
                .map(|index| index as u32 - 1)
        },
        &wanted,
    )?;
    let (indices, []) = indices.as_chunks::<3>() else {
        return Err(mistake!(
            "shape.triangles has {} indices, and needs three for each triangle",
            indices.len()
        ));
    };
    let indices = indices.into();
    from_triangles(lua, &Triangles { vertices, indices }).map_err(|fault| mistake!("shape {fault}"))
}

fn from_triangles(lua: Lua, triangles: &Triangles) -> Result<Arc<TriangleMesh>, Mistake> {
    let vertices: &[u8] = bytemuck::cast_slice(&triangles.vertices);
    cached(
        lua,
        (vertices, &triangles.indices),
        || Ok(triangles.clone()),
    )
}

fn list<T>(
    lua: Lua,
    table: i32,
    field: &str,
    read: impl Fn(i32) -> Option<T>,
    wanted: &str,
) -> Result<Vec<T>, Mistake> {
    if lua.get_field(table, field) != LuaType::Table {
        return Err(mistake!(
            "shape.{field} must be a list, not {}",
            summary(lua, -1)
        ));
    }
    let list = lua.top();
    if lua.length(list) > TriangleMesh::MOST_TRIANGLES * 3 {
        return Err(mistake!(
            "shape.{field} is too long: the limit is {} triangles",
            TriangleMesh::MOST_TRIANGLES
        ));
    }
    let item = |position: usize| {
        lua.truncate(list);
        lua.get_item(list, position);
        read(list + 1).ok_or_else(|| {
            mistake!(
                "shape.{field}[{position}] must be {wanted}, not {}",
                summary(lua, list + 1)
            )
        })
    };
    (1..=lua.length(list)).map(item).collect()
}

/// Equal content gives the same mesh, within a load and across reloads.
fn cached(
    lua: Lua,
    content: impl Hash,
    make: impl FnOnce() -> Result<Triangles, Mistake>,
) -> Result<Arc<TriangleMesh>, Mistake> {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    let model = &mut *context::model(lua);
    let meshes = &mut model.mods[caller(lua)].meshes;
    if let Some(mesh) = meshes.get(hasher.finish()) {
        return Ok(mesh);
    }
    let Triangles { vertices, indices } = make()?;
    let mesh = Arc::new(TriangleMesh::new(vertices, indices).map_err(Mistake::new)?);
    if !meshes.add(hasher.finish(), &mesh, &model.game.level) {
        return Err("would take the mod's meshes over their limit of 256 MB".into());
    }
    Ok(mesh)
}
