//! What is near the player, and the thing under the pointer.

use bevy::math::DVec3;
use bevy::prelude::*;

use crate::view::devices::{PointerLock, Widgets};
use crate::view::frame::FrameSet;
use crate::view::mode::Inspector;
use crate::view::panels::PanelPlaces;
use crate::view::scene::PlacedJoint;
use teacup_sim::game::Game;
use teacup_sim::simulation::Playthrough;
use teacup_world::character::Character;
use teacup_world::level::bounds::Bounds;
use teacup_world::level::solid::{RAY, Solid};
use teacup_world::level::{Id, Level};

/// Metres from the player within which things are drawn.
const RANGE: f64 = 25.0;
const MOST_NEAR: usize = 200;
/// A joint has no surface, so it is picked by a line that passes within this many metres.
const JOINT_RADIUS: f64 = 0.2;
const REACH: f32 = 1000.0;

pub(super) fn plugin(app: &mut App) {
    let pick = pick.after(FrameSet::Blend).before(FrameSet::Draw);
    app.init_resource::<Picked>()
        .init_resource::<PointedAt>()
        .add_systems(OnExit(Inspector::Open), |mut picked: ResMut<Picked>| {
            picked.is_kept = false
        })
        .add_systems(Update, pick.run_if(in_state(Inspector::Open)));
}

#[derive(Resource, Default)]
pub(super) struct Picked {
    pub thing: Option<Id>,
    /// A click has made it stay while the pointer moves on.
    pub is_kept: bool,
}

impl Picked {
    /// A click keeps what is under the pointer, or lets it go if it is kept already.
    fn follow(&mut self, under_pointer: Option<Id>, is_clicked: bool) {
        if is_clicked {
            self.is_kept = !self.is_kept || self.thing != under_pointer;
        }
        if is_clicked || !self.is_kept {
            self.thing = under_pointer;
        }
    }
}

/// The point of the level that is under the pointer.
#[derive(Resource, Default)]
pub(super) struct PointedAt(pub Option<DVec3>);

pub(super) fn near(level: &Level, centre: DVec3) -> Vec<Solid<'_>> {
    level.near(Bounds::around(centre, DVec3::splat(RANGE)), MOST_NEAR)
}

pub(super) fn characters_near(game: &Game) -> impl Iterator<Item = (Id, &Character)> {
    let is_near = |&(id, character): &(Id, &Character)| {
        game.level.is_enabled(id) && character.position().distance(game.player.position()) < RANGE
    };
    game.crowd.iter().filter(is_near).take(MOST_NEAR)
}

pub(super) fn joints_near(
    level: &Level,
    centre: DVec3,
    share: f64,
) -> impl Iterator<Item = PlacedJoint<'_>> {
    let is_near = move |placed: &PlacedJoint| placed.on_a.position.distance(centre) < RANGE;
    level
        .joints()
        .filter_map(move |id| PlacedJoint::of(level, id, share))
        .filter(is_near)
        .take(MOST_NEAR)
}

/// A locked pointer is in the middle of the screen.
fn pick(
    mut picked: ResMut<Picked>,
    mut pointed_at: ResMut<PointedAt>,
    playthrough: NonSend<Playthrough>,
    lock: Res<PointerLock>,
    camera: Single<(&Camera, &Transform)>,
    panels: PanelPlaces,
    (clicks, widgets): (Res<ButtonInput<MouseButton>>, Widgets),
) {
    let window = *widgets.window;
    let (camera, &view) = *camera;
    let cursor = window.cursor_position().filter(|_| !lock.is_locked);
    if cursor.is_some_and(|cursor| widgets.cover(cursor)) {
        return;
    }
    let is_clicked = cursor.is_some() && clicks.just_pressed(MouseButton::Left);
    let level = &playthrough.game().level;
    picked.is_kept &= picked.thing.is_none_or(|id| level.knows(id));
    // A fade covers everything, and must not hide the level from the inspector.
    let is_pointed_at = |place: Rect| {
        let is_part_of_view = place.size().cmplt(window.physical_size().as_vec2()).any();
        is_part_of_view
            && cursor.is_some_and(|cursor| place.contains(cursor * window.scale_factor()))
    };
    let front = panels
        .all()
        .filter(|&(_, place)| is_pointed_at(place))
        .last();
    if let Some(id) = front.and_then(|(panel, _)| panel.thing) {
        picked.follow(Some(id), is_clicked);
        pointed_at.0 = None;
        return;
    }
    let Ok(ray) = camera.viewport_to_world(&view.into(), cursor.unwrap_or(window.size() / 2.0))
    else {
        return;
    };
    let from = ray.origin.as_dvec3();
    let to = ray.get_point(REACH).as_dvec3();
    let game = playthrough.game();
    let hit = game
        .level
        .cast(from, to, RAY, false, |thing| thing.solid || thing.visible);
    let character = game
        .crowd
        .cast(&game.level, from, hit.map_or(to, |hit| hit.point), |_| true);
    let hit = character.or(hit);
    pointed_at.0 = hit.map(|hit| hit.point);
    // A joint is often inside what it holds, and is drawn through it, so it comes first.
    let direction = ray.direction.as_dvec3();
    let miss = |placed: &PlacedJoint| {
        (placed.on_b.position - from)
            .reject_from(direction)
            .length()
    };
    let joint = joints_near(&game.level, game.player.position(), 1.0)
        .filter(|placed| miss(placed) < JOINT_RADIUS)
        .min_by(|a, b| miss(a).total_cmp(&miss(b)));
    picked.follow(
        joint.map(|placed| placed.id).or(hit.map(|hit| hit.id)),
        is_clicked,
    );
}
