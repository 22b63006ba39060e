//! Drawing the level: its things and bodies, the light, the sky and the camera that sees them.
//!
//! In each frame, `blend` picks the moment between two ticks, `lens` puts the camera there, and
//! `sight` asks the level what that camera can see. Only those things have entities.

mod animation;
mod blend;
mod bodies;
mod budget;
mod figure;
mod gait;
mod joints;
mod lamps;
mod lens;
mod library;
mod marker;
mod material;
mod meshes;
mod particles;
mod ropes;
mod shaders;
mod sight;
mod sky;
mod source;
mod surface;
mod template;
#[cfg(test)]
mod tests;
mod texture_loader;
mod things;

use bevy::prelude::*;

pub(super) use self::blend::FrameTime;
pub(super) use self::joints::PlacedJoint;
pub(super) use self::lens::{SteerLens, Viewpoint};
pub(super) use self::library::Textures;
pub(super) use self::sight::InSight;
pub(super) use self::source::asset_source;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        shaders::plugin,
        surface::plugin,
        material::plugin,
        texture_loader::plugin,
        library::plugin,
        meshes::plugin,
    ))
    .add_plugins((blend::plugin, lens::plugin, sight::plugin))
    .add_plugins((
        sky::plugin,
        lamps::plugin,
        things::plugin,
        bodies::plugin,
        ropes::plugin,
        particles::plugin,
        marker::plugin,
    ));
}
