//! What the camera can see in this frame, or see the shadow or the lamplight of.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::blend::FrameTime;
use super::lens::{self, Viewpoint};
use crate::view::frame::FrameSet;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::bounds::Bounds;
use teacup_world::level::looks::Presentation;
use teacup_world::level::{Id, Kind, Level};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<InSight>()
        .add_systems(Update, look.in_set(FrameSet::Blend).after(lens::project));
}

/// The things in view, sorted by who draws them. Platforms and props may be disabled.
#[derive(Resource, Default)]
pub(in crate::view) struct InSight {
    /// Platforms, props and options.
    pub(super) things: Vec<Id>,
    pub(super) characters: Vec<Id>,
    pub(super) joints: Vec<Id>,
    pub(super) lamps: Vec<Id>,
    pub labelled: Vec<Id>,
}

/// Points with `normal.dot(point) >= offset` are on its inner side.
#[derive(Clone, Copy)]
struct ViewPlane {
    normal: DVec3,
    offset: f64,
}

/// The space that is in view.
pub(super) struct Sight {
    /// The four sides of the view, and the plane of the eye.
    planes: [ViewPlane; 5],
    target: DVec3,
    fog: f64,
    eye: DVec3,
    /// The longest shadow that is drawn, from its caster to its end.
    shadow: DVec3,
    /// From the eye. Nothing farther casts a shadow that is drawn.
    farthest_caster: f64,
}

impl Sight {
    /// `aspect` is the view's width over its height.
    pub fn new(viewpoint: &Viewpoint, aspect: f64, presentation: &Presentation) -> Self {
        let shape = DVec2::new(aspect, 1.0);
        let (spread, half_size) = match viewpoint.height {
            Some(height) => (DVec2::ZERO, shape * height / 2.0),
            None => (shape * (viewpoint.fov / 2.0).tan(), DVec2::ZERO),
        };
        let plane = |inward: DVec3, margin: f64| {
            let normal = viewpoint.orientation * inward;
            let offset = normal.dot(viewpoint.eye) - margin;
            ViewPlane { normal, offset }
        };
        let shadows = viewpoint.shadows;
        let shadow_length = f64::from(shadows.end - shadows.start);
        Self {
            planes: [
                plane(DVec3::new(1.0, 0.0, -spread.x), half_size.x),
                plane(DVec3::new(-1.0, 0.0, -spread.x), half_size.x),
                plane(DVec3::new(0.0, 1.0, -spread.y), half_size.y),
                plane(DVec3::new(0.0, -1.0, -spread.y), half_size.y),
                plane(DVec3::NEG_Z, 0.0),
            ],
            target: viewpoint.target,
            fog: presentation.fog.map_or(f64::INFINITY, f64::from),
            eye: viewpoint.eye,
            shadow: presentation.sun.direction.as_dvec3().normalize_or_zero() * shadow_length,
            farthest_caster: f64::from(shadows.end) + shadow_length,
        }
    }

    pub fn sees(&self, bounds: &Bounds) -> bool {
        if bounds.distance(self.target) > self.fog {
            return false;
        }
        let shadow = if bounds.distance(self.eye) < self.farthest_caster {
            self.shadow
        } else {
            DVec3::ZERO
        };
        self.planes.iter().all(|plane| {
            let deepest = DVec3::select(plane.normal.cmpgt(DVec3::ZERO), bounds.max, bounds.min);
            plane.normal.dot(deepest) + plane.normal.dot(shadow).max(0.0) >= plane.offset
        })
    }
}

impl InSight {
    /// `height_of` gives the height of a character.
    pub(super) fn find(
        level: &Level,
        sight: &Sight,
        moment: &FrameTime,
        height_of: impl Fn(Id) -> f64,
    ) -> Self {
        let mut drawn = Self::default();
        for id in level.in_view(|bounds| sight.sees(bounds)) {
            let thing = level.thing(id);
            let lamp = thing.looks().lamp;
            match thing.kind {
                Kind::Joint => drawn.joints.push(id),
                Kind::Character => {
                    // A model may be much wider than its character is tall.
                    let reach =
                        3.0 * height_of(id) * f64::from(thing.looks().stretch.max_element())
                            + lamp.map_or(0.0, |lamp| lamp.reach());
                    let feet = level.pose_at(id, moment.share).position;
                    let bounds = Bounds::around(feet, DVec3::splat(reach));
                    if !level.is_enabled(id) || !sight.sees(&bounds) {
                        continue;
                    }
                    drawn.characters.push(id);
                }
                _ => drawn.things.push(id),
            }
            drawn.lamps.extend(lamp.map(|_| id));
            drawn.labelled.extend(thing.label.as_ref().map(|_| id));
        }
        drawn
    }
}

pub(super) fn look(
    mut drawn: ResMut<InSight>,
    playthrough: NonSend<Playthrough>,
    viewpoint: Res<Viewpoint>,
    moment: Res<FrameTime>,
    camera: Single<&Camera, With<Camera3d>>,
) {
    let game = playthrough.game();
    let size = camera.logical_viewport_size().unwrap_or(Vec2::ONE);
    let aspect = f64::from(size.x / size.y.max(1.0));
    let sight = Sight::new(&viewpoint, aspect, &game.level.presentation);
    let height_of = |id| game.crowd.get(id).map_or(0.0, |one| one.height());
    *drawn = InSight::find(&game.level, &sight, &moment, height_of);
}
