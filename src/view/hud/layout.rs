//! The places on the screen that the HUD's parts are put in.

use bevy::prelude::*;

use crate::view::style::{self, Layer, MARGIN};
use teacup_sim::panel::Anchor;

const GAP: f32 = 8.0;

/// Empty columns. The header is above the top anchors and the footer below the bottom ones, so neither
/// covers a mod's text. The middle anchors never move, which keeps a crosshair true.
#[derive(Resource)]
pub(in crate::view) struct HudLayout {
    pub header: Entity,
    pub footer: Entity,
    /// Row by row, as `Anchor` is.
    anchors: Vec<Entity>,
}

impl HudLayout {
    pub fn at(&self, anchor: Anchor) -> Entity {
        self.anchors[anchor.index()]
    }
}

impl FromWorld for HudLayout {
    fn from_world(world: &mut World) -> Self {
        let screen = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            padding: MARGIN.all(),
            ..style::column(0.0)
        };
        let edges = world.spawn((screen.clone(), Layer::Hud.index())).id();
        let middle = world.spawn((screen, Layer::Hud.index())).id();

        let centred = Node {
            align_items: AlignItems::Center,
            ..style::column(GAP)
        };
        let stretched = Node {
            flex_grow: 1.0,
            ..default()
        };
        let header = world.spawn((centred.clone(), ChildOf(edges))).id();
        let between = world.spawn((stretched.clone(), ChildOf(edges))).id();
        let footer = world.spawn((centred, ChildOf(edges))).id();
        let whole = world.spawn((stretched, ChildOf(middle))).id();

        let rows = [
            (between, JustifyContent::Start),
            (whole, JustifyContent::Center),
            (between, JustifyContent::End),
        ];
        let mut anchors = Vec::new();
        for (parent, justify_content) in rows {
            for align_items in [AlignItems::Start, AlignItems::Center, AlignItems::End] {
                let node = Node {
                    position_type: PositionType::Absolute,
                    width: percent(100),
                    height: percent(100),
                    justify_content,
                    align_items,
                    ..style::column(GAP)
                };
                anchors.push(world.spawn((node, ChildOf(parent))).id());
            }
        }
        Self {
            header,
            footer,
            anchors,
        }
    }
}
