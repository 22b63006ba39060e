//! An entity for each thing that is drawn. Only those that have changed or are moving are touched.

use std::collections::BTreeSet;

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::blend::Moment;
use super::look::{Paint, Pattern, Surface, tag};
use super::meshes::Meshes;
use crate::game::Game;
use crate::level::{Id, Kind, Shape};
use crate::simulation::Playthrough;
use crate::text::tell;
use crate::view::frame::Frame;

/// Of models and Lua's meshes. One placed thousands of times could otherwise stall the GPU until it is reset.
const MOST_TRIANGLES: usize = 30_000_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Drawn>()
        .add_systems(Update, draw.in_set(Frame::Draw));
}

#[derive(Resource, Default)]
pub(in crate::view) struct Drawn {
    /// By the level's slots.
    slots: Vec<Slot>,
    pub labelled: BTreeSet<Id>,
    triangles: usize,
    has_overflowed: bool,
}

#[derive(Clone, Default)]
struct Slot {
    id: Option<Id>,
    revision: u32,
    /// It is moving, or waits for room to be drawn.
    is_due: bool,
    triangles: usize,
    entity: Option<(Entity, Appearance)>,
}

/// A change of these makes the entity anew.
type Appearance = (AssetId<Mesh>, AssetId<Surface>);

fn draw(
    mut commands: Commands,
    (mut drawn, mut meshes, mut assets, mut paint): (
        ResMut<Drawn>,
        ResMut<Meshes>,
        ResMut<Assets<Mesh>>,
        Paint,
    ),
    playthrough: NonSend<Playthrough>,
    moment: Res<Moment>,
    mut entities: Query<(&mut Transform, &mut MeshTag)>,
) {
    let Game { level, player, .. } = &*playthrough.game();
    let Drawn {
        slots,
        labelled,
        triangles,
        has_overflowed,
    } = &mut *drawn;
    slots.resize(slots.len().max(level.slots().len()), Slot::default());
    let middle = moment.centre + moment.up * (player.settings.spine() / 2.0);
    for (slot, (id, revision)) in slots
        .iter_mut()
        .zip(level.slots().chain(std::iter::repeat((None, 0))))
    {
        if (slot.id, slot.revision, slot.is_due) == (id, revision, false) {
            continue;
        }
        slot.id.iter().for_each(|old| _ = labelled.remove(old));
        labelled.extend(id.filter(|&id| level.thing(id).label.is_some()));
        let is_satellite = id.is_some_and(|id| level.thing(id).kind == Kind::Satellite);
        (slot.id, slot.revision, slot.is_due) = (
            id,
            revision,
            is_satellite || id.is_some_and(|id| level.is_moving(id)),
        );

        *triangles -= std::mem::take(&mut slot.triangles);
        let shown = id.filter(|&id| level.is_enabled(id)).and_then(|id| {
            let (thing, pose) = (level.thing(id), level.pose_at(id, moment.share));
            let (mesh, pattern) = meshes
                .of(&thing.shape, &mut assets)
                .filter(|_| thing.visible && thing.color.alpha > 0.0 && pose.has_volume())?;
            let count = if let Shape::Mesh(mesh) = &thing.shape {
                mesh.triangles.len()
            } else {
                0
            };
            if *triangles + count > MOST_TRIANGLES {
                if !std::mem::replace(has_overflowed, true) {
                    tell(format!(
                        "{} and other meshes are not drawn: the limit is 30 million triangles",
                        thing.name
                    ));
                }
                slot.is_due = true;
                return None;
            }
            (*triangles, slot.triangles) = (*triangles + count, count);
            let stretch = thing.shape.stretch(thing.size);
            let transform = Transform {
                translation: (pose.position + if is_satellite { middle } else { default() })
                    .as_vec3(),
                rotation: pose.rotation.as_quat().normalize(),
                scale: (stretch * pose.scale)
                    .as_vec3()
                    .clamp(Vec3::splat(1e-5), Vec3::splat(1e7)),
            };
            // A mesh's pattern counts its cells in 128 of its own units, since it has no unit size.
            let span = if pattern == Pattern::Mesh {
                stretch.as_vec3() * 128.0
            } else {
                thing.size
            };
            let material = paint.material(
                if is_satellite {
                    Pattern::Plain
                } else {
                    pattern
                },
                thing.color.alpha,
            );
            Some((
                Mesh3d(mesh),
                material,
                transform,
                tag(thing.color, span),
                thing.color.alpha < 1.0,
            ))
        });
        let appearance = shown
            .as_ref()
            .map(|(mesh, material, ..)| (mesh.id(), material.id()));
        if let Some((entity, _)) = slot.entity.take_if(|(_, old)| Some(*old) != appearance) {
            commands.entity(entity).despawn();
        }
        let Some(((mesh, material, transform, tag, is_translucent), appearance)) =
            shown.zip(appearance)
        else {
            continue;
        };
        match slot
            .entity
            .and_then(|(entity, _)| entities.get_mut(entity).ok())
        {
            Some((mut old_transform, mut old_tag)) => {
                old_transform.set_if_neq(transform);
                old_tag.set_if_neq(tag);
            }
            None => {
                slot.entity = Some((
                    commands
                        .spawn((mesh, material, transform, tag))
                        .insert_if(NotShadowCaster, || is_translucent)
                        .id(),
                    appearance,
                ))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Level, LocalPose, Thing, TriangleMesh};
    use crate::view::Quality;

    fn app() -> App {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
            .init_asset::<Mesh>()
            .init_asset::<Surface>();
        app.insert_resource(Quality::Low)
            .init_resource::<super::super::look::Palette>()
            .init_resource::<Meshes>();
        app.insert_non_send(Playthrough::empty())
            .init_resource::<Moment>()
            .add_plugins(plugin);
        app
    }

    fn edit(app: &mut App, change: impl FnOnce(&mut Level)) {
        let mut playthrough = app.world_mut().non_send_mut::<Playthrough>();
        change(&mut playthrough.simulation().game_mut().level);
    }

    #[test]
    fn meshes_past_the_limit_are_drawn_once_there_is_room() {
        let mesh = TriangleMesh::new(
            vec![Vec3::X, Vec3::Y, Vec3::Z],
            vec![[0, 1, 2]; MOST_TRIANGLES / 1000],
        )
        .unwrap();
        let (mut app, mut level, thing) = (
            app(),
            Level::default(),
            Thing::new(Shape::Mesh(mesh.into()), Vec3::ONE),
        );
        let ids: Vec<_> = (0..1002)
            .map(|_| level.add(thing.clone(), LocalPose::default(), None))
            .collect();
        edit(&mut app, |old| *old = level);
        for (removed, count) in ids.into_iter().zip([1000, 1000, 1000, 999]) {
            app.update();
            assert_eq!(
                app.world_mut().query::<&Mesh3d>().iter(app.world()).count(),
                count
            );
            edit(&mut app, |level| level.remove(removed));
        }
    }

    /// Bevy draws all that share a mesh and a material in one call.
    #[test]
    fn ten_thousand_colours_and_sizes_make_one_batch_a_shape() {
        let (mut app, mut level, mut rng) = (app(), Level::default(), fastrand::Rng::with_seed(4));
        for shape in [Shape::Box, Shape::Cylinder, Shape::Sphere, Shape::Wedge]
            .iter()
            .cycle()
            .take(10_000)
        {
            let thing = Thing::new(shape.clone(), Vec3::splat(0.5 + rng.f32() * 9.0));
            level.add(
                Thing {
                    color: Srgba::rgb(rng.f32(), rng.f32(), rng.f32()),
                    ..thing
                },
                LocalPose::default(),
                None,
            );
        }
        edit(&mut app, |old| *old = level);
        app.update();
        let mut drawn = app
            .world_mut()
            .query::<(&Mesh3d, &MeshMaterial3d<Surface>)>();
        let pairs: Vec<_> = drawn
            .iter(app.world())
            .map(|(mesh, material)| (mesh.id(), material.id()))
            .collect();
        assert_eq!(
            (pairs.len(), pairs.iter().collect::<BTreeSet<_>>().len()),
            (10_000, 4)
        );

        edit(&mut app, Level::clear);
        app.update();
        assert_eq!(drawn.iter(app.world()).count(), 0);
    }
}
