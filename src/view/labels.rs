//! The `label` of things: cards on the screen, over the nearest that are in sight.

use bevy::math::DVec3;
use bevy::prelude::*;

use super::scene::Drawn;
use super::scene::Moment;
use super::style::{self, FADED, Fonts, INK, PAPER, card, first_lines, pinned};
use super::{Frame, Mode};
use crate::game::Game;
use crate::level::{Id, Level};
use crate::simulation::Playthrough;

const MOST_SHOWN: usize = 12;
const FARTHEST: f64 = 45.0;
/// From here on only the first line is shown.
const DETAILED: f64 = 32.0;
const WIDTH: f32 = 420.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, place.in_set(Frame::Draw));
}

/// A fixed box whose bottom middle is put on the spot, with its two texts.
#[derive(Component)]
struct Sign {
    title: Entity,
    details: Entity,
}

fn spawn(mut commands: Commands, fonts: Res<Fonts>) {
    for _ in 0..MOST_SHOWN {
        let centred = TextLayout::new(Justify::Center, LineBreak::WordOrCharacter);
        let title = commands
            .spawn((Text::default(), fonts.words(16.0, INK), centred))
            .id();
        let details = commands
            .spawn((Text::default(), fonts.words(12.0, FADED), centred))
            .id();
        let board = card(
            PAPER,
            Node {
                flex_direction: FlexDirection::Column,
                align_items: AlignItems::Center,
                ..default()
            },
        );
        let board = commands.spawn(board).add_children(&[title, details]).id();
        let frame = Node {
            width: px(WIDTH),
            justify_content: JustifyContent::Center,
            display: Display::None,
            ..pinned([Some(0.0), Some(0.0), None, None])
        };
        commands
            .spawn((Sign { title, details }, frame, GlobalZIndex(-1)))
            .add_child(board);
    }
}

/// Above the thing as the camera sees it, whichever way is up.
fn spot(level: &Level, id: Id, share: f64, up: DVec3) -> DVec3 {
    let (thing, pose) = (level.thing(id), level.pose_at(id, share));
    let half = if thing.has_surface() {
        thing.size.as_dvec3() * pose.scale / 2.0
    } else {
        DVec3::ZERO
    };
    let reach = half * (pose.rotation.inverse() * up).abs();
    let bounds = level.bounds_at(id, &pose);
    bounds.min.midpoint(bounds.max)
        + up * (if thing.shape == crate::level::Shape::Sphere {
            reach.length()
        } else {
            reach.element_sum()
        } + 0.3)
}

fn place(
    playthrough: NonSend<Playthrough>,
    drawn: Res<Drawn>,
    moment: Res<Moment>,
    (scale, mode): (Res<UiScale>, Res<Mode>),
    camera: Single<(&Camera, &Transform)>,
    mut signs: Query<(&Sign, &mut Node, &mut UiTransform)>,
    mut texts: Query<(&mut Text, &mut Node), Without<Sign>>,
) {
    let Game { level, .. } = &*playthrough.game();
    let (camera, view) = *camera;
    let eye = view.translation.as_dvec3();
    let present = drawn.labelled.iter().filter(|&&id| {
        *mode != Mode::Menu && level.is_enabled(id) && level.pose_at(id, 1.0).has_volume()
    });
    let mut near: Vec<_> = present
        .map(|&id| (spot(level, id, moment.share, moment.up), id))
        .filter(|(spot, _)| spot.distance(eye) < FARTHEST)
        .collect();
    near.sort_by(|a, b| {
        a.0.distance_squared(eye)
            .total_cmp(&b.0.distance_squared(eye))
    });

    let mut taken: Vec<Rect> = Vec::new();
    let mut visible = near
        .into_iter()
        .take(MOST_SHOWN * 8)
        .filter_map(|(spot, id)| {
            let pixel = camera
                .world_to_viewport(&GlobalTransform::from(*view), spot.as_vec3())
                .ok()?;
            let is_on_screen = camera.logical_viewport_rect()?.contains(pixel);
            let pixel = pixel / scale.0;
            let label = level.thing(id).label.as_deref()?;
            // About the room that the card takes, which is known exactly only after layout.
            let half = 14.0
                + 4.2
                    * label
                        .lines()
                        .map(|line| line.chars().count())
                        .max()
                        .unwrap_or(0) as f32;
            let room =
                Rect::from_corners(pixel - Vec2::new(half, 48.0), pixel + Vec2::new(half, 0.0));
            let is_covered = taken
                .iter()
                .any(|nearer| !nearer.intersect(room).is_empty());
            let hider = || {
                level.cast(eye, spot, 0.01, false, |thing| {
                    thing.solid && thing.visible && thing.color.alpha >= 1.0
                })
            };
            (is_on_screen && !is_covered && hider().is_none_or(|hit| hit.id == id))
                .then(|| taken.push(room))?;
            Some((pixel, spot.distance(eye), label))
        });
    for (sign, mut node, mut transform) in &mut signs {
        let next = visible.next();
        style::show(&mut node, next.is_some());
        let Some((pixel, distance, label)) = next else {
            continue;
        };
        (node.left, node.top) = (px(pixel.x - WIDTH / 2.0), px(pixel.y));
        let size = (1.15 - distance / 110.0).min(1.0) as f32;
        *transform = UiTransform {
            translation: Val2::percent(0.0, -50.0 - 50.0 * size),
            scale: Vec2::splat(size),
            ..default()
        };
        let (title, details) = label.split_once('\n').unwrap_or((label, ""));
        for (entity, words) in [
            (sign.title, title),
            (sign.details, if distance < DETAILED { details } else { "" }),
        ] {
            if let Ok((mut text, mut node)) = texts.get_mut(entity) {
                style::write(&mut text, &first_lines(words, 6));
                style::show(&mut node, !words.is_empty());
            }
        }
    }
}
