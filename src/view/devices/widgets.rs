//! The parts of the window's own interface that keep the pointer from the game.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::ui::UiGlobalTransform;
use bevy::window::PrimaryWindow;

use crate::view::style::TakesClicks;

#[derive(SystemParam)]
pub(in crate::view) struct Widgets<'w, 's> {
    pub window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
    nodes: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform), With<TakesClicks>>,
}

impl Widgets<'_, '_> {
    /// The point is in logical pixels from the top left corner.
    pub fn cover(&self, point: Vec2) -> bool {
        let pixel = point * self.window.scale_factor();
        let mut nodes = self.nodes.iter();
        nodes.any(|(node, &transform)| node.contains_point(transform, pixel))
    }
}
