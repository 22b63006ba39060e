//! A mod's tests in the window.

use bevy::prelude::*;

/// `shown` is the text of `play --test`.
pub(super) fn plugin(_app: &mut App, _shown: Option<String>) {}
