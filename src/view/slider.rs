//! The look of Bevy's slider widget, whose value runs from 0 to 1.

use bevy::prelude::*;
use bevy::ui_widgets::{Slider, SliderOrientation, SliderValue, TrackClick};

use super::frame::FrameSet;
use super::style::{self, CORAL, FADED, TEAL};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, fill.after(FrameSet::Draw));
}

/// The part of the rail before the knob.
#[derive(Component)]
struct Filled;

pub(super) fn slider(width: Val) -> impl Bundle {
    let round = BorderRadius::MAX;
    let rail = Node {
        width: percent(100),
        height: px(8),
        border_radius: round,
        ..default()
    };
    let knob = Node {
        width: px(18),
        height: px(18),
        top: px(-5),
        right: px(-9),
        border_radius: round,
        ..style::pinned()
    };
    // The widget hears a press only on its own entity, so its parts let the pointer through.
    let part = |node: Node, color: Color| (node, BackgroundColor(color), Pickable::IGNORE);
    let filled = (
        Filled,
        part(rail.clone(), TEAL),
        children![part(knob, CORAL)],
    );
    (
        Slider {
            track_click: TrackClick::Snap,
            orientation: SliderOrientation::Horizontal,
        },
        Node {
            width,
            height: px(26),
            flex_shrink: 0.0,
            ..style::row(0.0)
        },
        children![(part(rail, FADED.with_alpha(0.25)), children![filled])],
    )
}

fn fill(
    sliders: Query<(Entity, &SliderValue), Changed<SliderValue>>,
    children: Query<&Children>,
    mut filled: Query<&mut Node, With<Filled>>,
) {
    for (slider, value) in &sliders {
        for part in children.iter_descendants(slider) {
            if let Ok(mut node) = filled.get_mut(part) {
                node.width = percent(100.0 * value.0);
            }
        }
    }
}
