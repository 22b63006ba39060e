//! A thing as the box around it, which is all that the search knows of its shape.

use glam::DVec3;

use teacup_world::level::bounds::Bounds;
use teacup_world::level::{Id, Level};

/// The box around a thing's shape, in its own space.
pub(super) fn own_box(level: &Level, id: Id) -> Bounds {
    let thing = level.thing(id);
    let bounds = thing.shape.own_bounds();
    let stretch = thing.shape.stretch(thing.size);
    Bounds::between(bounds.min * stretch, bounds.max * stretch)
}

/// From a point to a thing's box, which it has even while it is disabled.
pub(super) fn distance_to(level: &Level, id: Id, point: DVec3) -> Option<f64> {
    let pose = level.pose(id)?;
    let bounds = own_box(level, id);
    let nearest = pose.to_local(point).max(bounds.min).min(bounds.max);
    Some(pose.to_world(nearest).distance(point))
}
