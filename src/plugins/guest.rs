//! The plugins for a game that has its own Rapier plugin, clock and gravity.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy_rapier3d::prelude::PhysicsSet;

use super::colliders::{Mirrors, mirror_colliders, pass_on_shoves};
use super::entities::LevelEntities;
use super::gameplay::GameplayPlugin;
use super::walkers::{Walkers, give_colliders};
use teacup_world::camera::OrbitCamera;
use teacup_world::character::Character;
use teacup_world::level::Level;
use teacup_world::tick::Others;

/// The steps of [`CharacterPlugin`] and [`OrbitCameraPlugin`], in order. They follow Rapier's.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CharacterSet {
    /// The game's colliders are copied to the [`Level`], where characters and casts meet them.
    Colliders,
    /// The game writes the characters' intents.
    Control,
    /// The characters are carried and walk.
    Move,
    /// The game reacts to their events.
    Events,
    /// The camera follows.
    Camera,
}

/// Moves every [`Character`] among the colliders of the game's default Rapier context, under its gravity.
///
/// Characters stand on, ride and are blocked by colliders, push dynamic bodies, and sense sensors.
/// They must have no parent. Each tick lasts the `Time::delta` of the plugin's schedule.
pub struct CharacterPlugin {
    schedule: InternedScheduleLabel,
}

impl CharacterPlugin {
    /// Runs in the schedule that Rapier was given. The default of both is `PostUpdate`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
        }
    }
}

impl Default for CharacterPlugin {
    fn default() -> Self {
        Self::in_schedule(PostUpdate)
    }
}

/// The schedule that characters move in, which the camera must share.
#[derive(Resource)]
struct CharacterSchedule(InternedScheduleLabel);

impl Plugin for CharacterPlugin {
    fn build(&self, app: &mut App) {
        use CharacterSet::*;
        let mut level = Level::default();
        level.kill_height = None;
        let order = (Colliders, Control, Move, Events, Camera)
            .chain()
            .after(PhysicsSet::Writeback)
            .before(TransformSystems::Propagate);
        let movement = (advance, pass_on_shoves, give_colliders).chain();
        app.insert_resource(level)
            .insert_resource(CharacterSchedule(self.schedule))
            .init_resource::<LevelEntities>()
            .init_resource::<Mirrors>()
            .configure_sets(self.schedule, order)
            .add_systems(
                self.schedule,
                mirror_colliders.in_set(Colliders).run_if(time_passes),
            )
            .add_systems(self.schedule, movement.in_set(Move));
    }

    fn finish(&self, app: &mut App) {
        assert!(
            !app.is_plugin_added::<GameplayPlugin>(),
            "GameplayPlugin moves characters already: add it or CharacterPlugin, not both"
        );
    }
}

/// Marks the one [`Character`] that the [`OrbitCamera`] follows.
#[derive(Component, Clone, Copy, Default)]
pub struct CameraTarget;

/// Adds the [`OrbitCamera`], which follows the [`CameraTarget`] and keeps out of the game's colliders.
/// Add it after [`CharacterPlugin`].
pub struct OrbitCameraPlugin;

impl Plugin for OrbitCameraPlugin {
    fn build(&self, app: &mut App) {
        let schedule = app.world().get_resource::<CharacterSchedule>();
        let schedule = schedule
            .expect("add CharacterPlugin before OrbitCameraPlugin")
            .0;
        app.init_resource::<OrbitCamera>()
            .add_systems(schedule, follow.in_set(CharacterSet::Camera));
    }
}

fn time_passes(time: Res<Time>) -> bool {
    !time.delta().is_zero()
}

fn advance(mut walkers: Walkers, mut level: ResMut<Level>, time: Res<Time>) {
    if time.delta().is_zero() {
        return walkers.forget_events();
    }
    walkers.begin(&level);
    if let Some(warning) = walkers.advance_by(None, &mut level, time.delta_secs_f64()) {
        warn!("{warning}");
    }
}

fn follow(
    mut camera: ResMut<OrbitCamera>,
    target: Single<&Character, With<CameraTarget>>,
    level: Res<Level>,
    time: Res<Time>,
) {
    if !target.is_placed() {
        return;
    }
    if time.delta().is_zero() {
        camera.look_around(&target, &level);
    } else {
        camera.follow_for(&target, &level, time.delta_secs_f64());
    }
}
