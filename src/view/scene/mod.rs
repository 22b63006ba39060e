//! Drawing the level: its things and bodies, the light, the sky and the camera that sees them.

mod avatar;
mod blend;
mod lens;
mod look;
mod marker;
mod meshes;
mod source;
mod things;

use bevy::prelude::*;

pub(super) use self::blend::Moment;
pub(super) use self::source::asset_source;
pub(super) use self::things::Drawn;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        look::plugin,
        meshes::plugin,
        blend::plugin,
        lens::plugin,
        things::plugin,
        avatar::plugin,
        marker::plugin,
    ));
}
