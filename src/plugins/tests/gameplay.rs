//! A Bevy game that builds its world as a level.

use super::*;
use crate::{GameplayPlugin, Id, Kind, LocalPose, Player, Shape, Thing};

impl Host {
    /// The level has a floor at a height of zero.
    fn with_level() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, GameplayPlugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        let mut host = Self { app, rate: 60.0 };
        host.add(Kind::Platform, [50.0, 1.0, 50.0], [0.0, -0.5, 0.0]);
        host
    }

    fn level(&mut self) -> Mut<'_, Level> {
        self.app.world_mut().resource_mut()
    }

    fn add(&mut self, kind: Kind, size: [f32; 3], at: [f32; 3]) -> Id {
        let mut thing = Thing::new(Shape::Box, size.into());
        thing.kind = kind;
        let position = at.into();
        self.level().add(
            thing,
            LocalPose {
                position,
                ..default()
            },
            None,
        )
    }

    fn height(&mut self, id: Id) -> f32 {
        self.level().local(id).position.y
    }
}

#[test]
fn a_prop_lands_on_any_characters_head() {
    let mut host = Host::with_level();
    host.walker([5.0, 0.0, 0.0], DVec3::ZERO);
    let props = [0.0, 5.0].map(|x| host.add(Kind::Prop, [1.0; 3], [x, 2.4, 0.0]));
    host.run(0.7);
    let heights = props.map(|prop| host.height(prop));
    assert!(
        heights.iter().all(|height| (height - 2.26).abs() < 0.06),
        "{heights:?}"
    );
}

#[test]
fn a_sleeping_prop_is_lifted_by_growth_and_notices_gravity() {
    let mut host = Host::with_level();
    let deck = host.add(Kind::Platform, [4.0, 2.0, 4.0], [9.0, 0.0, 0.0]);
    let prop = host.add(Kind::Prop, [1.0; 3], [9.0, 1.5, 0.0]);
    let rested = host.run(1.0).height(prop);
    host.level().get_mut(deck).unwrap().size.y = 6.0;
    let lifted = host.run(1.0).height(prop);
    host.level().gravity = DVec3::Y * 2.0;
    let heights = vec3(rested, lifted, host.run(1.0).height(prop));
    assert!(heights.abs_diff_eq(vec3(1.5, 3.5, 4.5), 0.02), "{heights}");
}

#[test]
fn a_games_own_bodies_meet_the_levels_platforms_props_and_player() {
    let mut host = Host::with_level();
    host.app.world_mut().resource_mut::<Player>().settings.spawn = DVec3::X * 10.0;
    host.add(Kind::Prop, [1.0; 3], [5.0, 0.5, 0.0]);
    let on_body = host.add(Kind::Prop, [1.0; 3], [0.0, 2.0, 0.0]);
    let bodies = [[0.0, 0.5, 0.0], [5.0, 1.6, 0.0], [10.0, 2.4, 0.0]]
        .map(|at| host.spawn(at, (RigidBody::Dynamic, Collider::cuboid(0.5, 0.5, 0.5))));
    host.run(0.7);
    let [a, b, c] = bodies.map(|body| host.at(body).y);
    let heights = vec4(a, b, c, host.height(on_body));
    assert!(
        heights.abs_diff_eq(vec4(0.5, 1.5, 2.26, 1.5), 0.06),
        "{heights}"
    );

    host.app.world_mut().despawn(bodies[0]);
    assert!((host.run(1.0).height(on_body) - 0.5).abs() < 0.01);
}

#[test]
fn a_games_own_body_obeys_its_components_and_sleeps() {
    let mut host = Host::with_level();
    host.spawn([9.0, 1.0, 9.0], Collider::cuboid(3.0, 1.0, 3.0));
    let thrown = (
        RigidBody::Dynamic,
        Collider::capsule_x(0.5, 0.25),
        Velocity::linear(Vec3::Y * 9.81),
    );
    let body = host.spawn([-9.0, 1.0, 0.0], thrown);
    assert!((host.run(1.0).at(body).y - 5.9).abs() < 0.05);
    assert!(host.get::<Velocity>(body).linear.length() < 0.2);

    host.app
        .world_mut()
        .get_mut::<Transform>(body)
        .unwrap()
        .translation = vec3(9.0, 2.3, 9.0);
    assert!((host.run(5.0).at(body).y - 2.25).abs() < 0.01);
    assert_eq!(*host.get::<Velocity>(body), Velocity::zero());
}

#[test]
fn the_gameplay_plugin_moves_characters_beside_the_player() {
    let mut host = Host::with_level();
    let walker = host.walker([-4.0, 0.0, 0.0], DVec3::X);
    let mut touches = 0;
    host.each(2.0, |host| {
        let events = host.get::<Character>(walker).sensor_events().iter();
        touches += events
            .filter(|event| matches!(event, SensorEvent::Touch(Player::ID, _)))
            .count();
    });
    assert_eq!(touches, 1);
    assert!((host.at(walker).x + 0.8).abs() < 0.01);
    assert_eq!(host.app.world().resource::<Player>().position().x, 0.0);
}

#[test]
fn the_tick_has_one_order() {
    let mut app = bevy::app::App::new();
    app.add_plugins(crate::GameplayPlugin);
    app.world_mut()
        .schedule_scope(crate::Tick, |world, schedule| {
            let ambiguity_detection = bevy::ecs::schedule::LogLevel::Error;
            schedule.set_build_settings(bevy::ecs::schedule::ScheduleBuildSettings {
                ambiguity_detection,
                ..Default::default()
            });
            schedule.initialize(world).unwrap();
            assert!(schedule.graph().conflicting_systems().is_empty());
        });
}
