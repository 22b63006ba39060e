//! Joints: each kind, under a walker, on moving platforms, and across saves and rewinds.

mod moved;

use glam::DQuat;

use super::props::AWAY;
use super::seeds::{for_seeds, require};
use super::*;

/// Degrees that a prop has turned about Z.
fn roll(game: &Game, name: &str) -> f64 {
    let along = game.pose(name).rotation * DVec3::X;
    along.y.atan2(along.x).to_degrees()
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_a_small_swing_never_sleeps_aslant() {
    let mut game = Game::new(format!(
        "{AWAY} joint({{ kind = 'rope', a = prop('dropped', {{ position = vec3(0, 9, 0) }}), at = vec3(0, 10, 0), length = 3 }})
         joint({{ kind = 'rope', a = prop('bob', {{ position = vec3(9.1, 6, 0) }}), at = vec3(9, 10, 0) }})"
    ));
    assert_near(
        game.run(30).at("dropped"),
        [0.0, 9.0 - 9.81 / 8.0, 0.0],
        0.02,
    );
    // Half a period of a 4 m pendulum is 2 s.
    assert_near(game.run(90).at("bob"), [8.9, 6.0, 0.0], 0.01);
    assert_near(game.run(120).at("bob"), [9.1, 6.0, 0.0], 0.01);
    assert_near(game.at("dropped"), [0.0, 7.0, 0.0], 0.01);
}

#[test]
fn a_hinge_and_a_slider_stop_at_their_limits() {
    for (limits, push, angle) in [
        ("-30, 10", -1, -30.0),
        ("-30, 10", 1, 10.0),
        ("0, 270", 1, -90.0),
    ] {
        let mut game = Game::new(format!(
            "{AWAY} world.gravity = vector.zero local arm = prop('arm', {{ size = vec3(2, 0.2, 0.2) }})
             joint({{ kind = 'hinge', a = arm, axis = vec3(0, 0, 1), limits = {{ {limits} }} }})
             on('tick', function() arm.spin = vec3(0, 0, {push} * 100) end)"
        ));
        let got = roll(game.run(240), "arm");
        assert!((got - angle).abs() < 1.0, "{got} within {limits}");
    }
    let mut game = Game::new(format!(
        "{AWAY} joint({{ kind = 'slider', a = prop('car', {{ rotation = vec3(0, 30, 0) }}), axis = vec3(3, 4, 0), limits = {{ -5, 1 }} }})"
    ));
    assert_near(game.run(180).at("car"), [-3.0, -4.0, 0.0], 0.01);
    let declared = DQuat::from_rotation_y(30_f64.to_radians());
    assert!(game.pose("car").rotation.angle_between(declared) < 0.01);
}

#[test]
fn a_joint_keeps_to_its_spot_on_a_platform_that_moves_turns_and_grows() {
    for_seeds(10, |dice| {
        let kind = dice.pick(&[
            "'fixed'",
            "'ball'",
            "'hinge'",
            "'slider', limits = { 0, 0 }",
        ]);
        let far = dice.pick(&["vector.zero", "vec3(5000, 0, 0)"]);
        let mut game = Game::new(format!(
            "{AWAY} local arm = platform({{ shape = 'none', position = function(t) return {far} + {} * t end,
               rotation = function(t) return {} * t end }})
             local hook = platform('hook', {{ parent = arm, position = vec3(2, 0, 0), scale = function(t) return 1 + t / 20 end }})
             joint({{ kind = {kind}, a = prop('load', {{ position = {far} + vec3(2, -3, 0) }}), b = hook }})",
            dice.vector(-20.0, 20.0),
            dice.vector(-60.0, 60.0),
        ));
        let mut worst: f64 = 0.0;
        game.each(400, |game| {
            worst = worst.max(game.spot("load", "hook").distance(DVec3::NEG_Y * 3.0))
        });
        require(worst < 0.02, || format!("a {kind} joint was {worst} m off"))
    });
}

#[test]
fn a_seesaw_on_a_ferry_balances_weights_and_comes_down_on_the_deck() {
    for (mass, angle) in [(100, -1.0), (40, 1.0)] {
        let mut game = Game::new(format!(
            "local ferry = platform({{ size = vec3(20, 1, 20), position = function(t) return vec3(0, -0.5, 3 * (1 - math.cos(t / 2))) end }})
             local plank = prop('plank', {{ size = vec3(8, 0.2, 2), position = vec3(0, 0.8, 0), mass = 5 }})
             joint({{ kind = 'hinge', a = plank, b = ferry, axis = vec3(0, 0, 1) }})
             prop({{ position = vec3(-3, 1.4, 0), mass = 70 }})
             player.spawn, player.mass = vec3(3, 0.9, 0), {mass}"
        ));
        game.run(20)
            .each(400, |game| assert_eq!(game.ground(), Some("plank")));
        // The plank's lower corner, 0.7 m up and 4 m out, meets the deck at 10.1 degrees.
        let got = roll(&game, "plank");
        assert!((got - angle * 10.1).abs() < 0.5, "{got} under {mass} kg");
    }
}

#[test]
fn a_bridge_of_any_planks_bears_a_walker_and_settles() {
    for_seeds(4, |dice| {
        let planks = dice.0.usize(6..=24);
        let mass = dice.pick(&[1.0, 3.0, 10.0, 50.0]);
        let speed = dice.between(2.0, 6.0);
        let sway = dice.pick(&[0.0, 2.0]);
        let mut game = Game::new(format!(
            "local ship = platform({{ shape = 'none', position = function(t) return vec3({sway} * (1 - math.cos(t / 2)), 0, 0) end }})
             platform({{ parent = ship, size = vec3(6, 1, 6), position = vec3(0, -0.5, 0) }})
             platform('far', {{ parent = ship, size = vec3(6, 1, 200), position = vec3(0, -0.5, -103 - {planks}) }})
             local last = ship
             for i = 0, {planks} - 1 do
               local plank = prop({{ size = vec3(3, 0.1, 0.9), position = vec3(0, -0.05, -3.5 - i), mass = {mass} }})
               joint({{ kind = 'hinge', a = plank, b = last, at = vec3(0, -0.05, -3 - i), axis = vec3(1, 0, 0) }})
               last = plank
             end
             joint({{ kind = 'hinge', a = last, b = ship, at = vec3(0, -0.05, -3 - {planks}), axis = vec3(1, 0, 0) }})
             player.speed = {speed}"
        ));
        let half = ((3.0 + planks as f64 / 2.0) / speed * 60.0) as usize;
        let mut airborne = 0;
        let mut count = |game: &Game| airborne += usize::from(game.ground().is_none());
        game.run(60)
            .hold("w")
            .each(half, &mut count)
            .release("w")
            .each(240, &mut count);
        let sag = -game.feet().y;
        let mut shake: f64 = 0.0;
        game.each(60, |game| shake = shake.max((game.feet().y + sag).abs()));
        game.hold("w").each(half + 60, &mut count);
        let is_sound = airborne == 0 && sag > 0.01 && sag < planks as f64 / 12.0 && shake < 0.03;
        require(is_sound && game.ground() == Some("far"), || {
            format!(
                "{planks} planks of {mass} kg: sag {sag}, shake {shake}, {airborne} ticks in the air, ends on {:?}",
                game.ground()
            )
        })
    });
}

#[test]
fn a_wrecking_ball_on_a_light_chain_keeps_its_length_and_sweeps_the_player_aside() {
    let mut game = Game::on_floor(
        "local last
         for i = 1, 8 do
           local link = prop({ size = vec3(0.9, 0.15, 0.15), position = vec3(0.5 - i, 10.2, 0), mass = 2 })
           joint({ kind = 'ball', a = link, b = last, at = vec3(1 - i, 10.2, 0) })
           last = link
         end
         local ball = prop('ball', { shape = 'sphere', size = vector.one * 2, position = vec3(-9, 10.2, 0), mass = 200 })
         joint({ kind = 'ball', a = ball, b = last, at = vec3(-8, 10.2, 0) })
         player.spawn = vec3(0, 0, 0.3)",
    );
    let mut farthest: f64 = 0.0;
    game.each(600, |game| {
        let length = game.at("ball").distance(DVec3::Y * 10.2);
        assert!(length < 9.15, "{length}");
        farthest = farthest.max(game.at("ball").x);
    });
    assert!(
        farthest > 7.0 && game.feet().length() > 1.0,
        "{farthest} and {}",
        game.feet()
    );
}

#[test]
fn a_joint_goes_with_either_thing_and_a_rewind_brings_it_back() {
    for removal in ["hook:remove()", "crane:remove()", "arm:remove()"] {
        let mut game = Game::new(format!(
            "{AWAY} arm = platform({{ shape = 'none' }}) crane = platform({{ parent = arm, position = vec3(0, 3, 0) }})
             load = prop('load') hook = joint('hook', {{ kind = 'fixed', a = load, b = crane }})"
        ));
        game.run(100).ask(removal);
        assert_eq!(game.ask("hook.removed"), "true");
        assert_near(game.run(60).at("load"), [0.0, -4.9, 0.0], 0.05);
        game.rewind(70).run(60);
        assert_eq!(
            game.ask("hook.removed, hook.kind, hook.a == load"),
            "false\t\"fixed\"\ttrue"
        );
        assert_near(game.at("load"), [0.0; 3], 0.005);
        game.ask("load:remove()");
        assert_eq!(game.ask("hook.removed"), "true");
    }
}

#[test]
fn a_save_leaves_a_load_on_its_moving_crane_and_takes_in_a_new_length() {
    for clock in ["t", "world.time"] {
        let scene = |length| {
            format!(
            "{AWAY} local crane = platform('crane', {{ position = function(t) return vec3(2 * {clock}, 10, 0) end }})
             joint({{ kind = 'fixed', a = prop('load', {{ position = vec3(0, 8, 0) }}), b = crane }})
             joint({{ kind = 'rope', a = prop('bob', {{ position = vec3(0, 8, 9) }}), at = vec3(0, 10, 9), length = {length} }})"
        )
        };
        let mut game = Game::new(scene(2));
        game.run(120).save(scene(4));
        game.each(90, |game| {
            assert_near(game.spot("load", "crane"), [0.0, -2.0, 0.0], 0.01)
        });
        assert_near(game.at("bob"), [0.0, 6.0, 9.0], 0.01);
        // A rope that is shortened draws its load in without flinging it.
        game.save(scene(2)).each(60, |game| {
            assert!(game.at("bob").y < 8.2, "{}", game.at("bob"))
        });
        game.assert_no_error();
    }
}

#[test]
fn a_joint_made_in_play_holds_things_as_they_are_and_outlives_a_save() {
    let scene = |crane| {
        format!(
        "{AWAY} {crane} local load = prop('load')
         on('tick', function() if math.abs(world.time - 1) < 0.001 then joint('hook', {{ kind = 'fixed', a = load, b = crane }}) end end)"
    )
    };
    let crane = "local crane = platform({ position = vec3(0, 9, 0) })";
    let mut game = Game::new(scene(crane));
    let caught = game.run(61).at("load");
    assert!((caught.y + 4.8).abs() < 0.15, "{caught}");
    assert_near(
        game.save(scene(crane) + " -- saved").run(60).at("load"),
        caught,
        0.02,
    );
    game.save(scene("")).run(60).assert_no_error();
    assert!(game.find("hook").is_none() && game.at("load").y < -9.0);
}

#[test]
fn a_wrong_joint_is_an_error_with_its_line_and_leaves_nothing_behind() {
    for (fields, words) in [
        ("a = crate", "needs a kind"),
        ("kind = 'hing', a = crate", "\"hinge\""),
        ("kind = 'ball'", "needs a"),
        ("kind = 'ball', a = wall", "m:wall is not one"),
        ("kind = 'ball', a = 'crate'", "a must be a prop"),
        ("kind = 'ball', a = crate, b = player", "b must be"),
        ("kind = 'ball', a = crate, b = moon", "m:moon is not one"),
        ("kind = 'ball', a = crate, b = crate", "itself"),
        ("kind = 'ball', a = crate, b = gone", "b has been removed"),
        (
            "kind = 'ball', a = crate, limits = { 0, 1 }",
            "only a hinge or a slider",
        ),
        (
            "kind = 'hinge', a = crate, axis = vector.zero",
            "cannot be zero",
        ),
        (
            "kind = 'hinge', a = crate, limits = { 5, 1 }",
            "lower first",
        ),
        ("kind = 'hinge', a = crate, limits = { 5 }", "low, high"),
        (
            "kind = 'rope', a = crate, length = -1",
            "length must be from 0",
        ),
        ("kind = 'rope', a = crate, lenght = 1", "\"length\""),
    ] {
        let mut game = Game::on_floor(format!(
            "local crate, wall, moon, gone = prop('crate'), platform('wall'), option('moon'), prop() gone:remove()
             on('tick', function() joint({{ {fields} }}) end)"
        ));
        game.run(2).assert_error(&["main.lua:2", words]);
        assert_eq!(game.level().joints().len(), 0);
    }
    let game = Game::new(
        "local crate = prop() for i = 1, 4097 do joint({ kind = 'ball', a = crate }) end",
    );
    game.assert_error(&["main.lua:1", "4096 joints"]);
}

#[test]
fn absurd_joints_leave_every_pose_finite() {
    for_seeds(50, |dice| {
        let mut script = format!("{AWAY} local props = {{}} ");
        for _ in 0..6 {
            let reach = dice.pick(&[1.0, 100.0, 1e4]);
            let mass = dice.pick(&[0.001, 1.0, 1e9]);
            let size = dice.pick(&[1e-6, 0.01, 1.0, 1e3]);
            script += &format!(
                "table.insert(props, prop({{ position = {}, mass = {mass}, size = {} * {size}, spin = {}, bounce = {} }}))",
                dice.vector(-reach, reach),
                dice.vector(0.01, 1.0),
                dice.vector(-reach * reach, reach * reach),
                dice.pick(&[0, 10]),
            );
        }
        for _ in 0..10 {
            let kind = dice.pick(&[
                "'fixed'",
                "'ball'",
                "'hinge', limits = { 90, 91 }",
                "'slider', limits = { 1e4, 1e5 }",
                "'rope', length = 0",
            ]);
            let reach = dice.pick(&[1.0, 1e3, 1e17]);
            let a = dice.0.usize(1..=6);
            script += &format!(
                "joint({{ kind = {kind}, a = props[{a}], b = props[{}], at = {} }})",
                a + dice.0.usize(1..4),
                dice.vector(-reach, reach)
            );
        }
        let mut game = Game::on_floor(script);
        game.run(60).assert_no_error();
        let is_finite = |pose: &teacup_world::level::LocalPose| {
            pose.position.is_finite() && pose.rotation.is_finite()
        };
        require(game.prop_poses().iter().all(is_finite), || {
            "a pose is not finite".into()
        })
    });
}

/// The recipe under this heading of the manual, on a floor.
fn recipe(heading: &str) -> Game {
    let page = include_str!("../../../../docs/recipes.md").replace("\r\n", "\n");
    let (_, rest) = page.split_once(&format!("## {heading}\n")).unwrap();
    let (_, rest) = rest.split_once("```lua").unwrap();
    Game::on_floor(rest.split_once("```").unwrap().0)
}

#[test]
fn the_recipes_for_contraptions_do_what_they_say() {
    let mut game = recipe("A trampoline");
    let mut highest: f64 = 0.0;
    game.run(70)
        .each(100, |game| highest = highest.max(game.at("ball").y - 0.7));
    assert!((highest - 5.0 * 0.81).abs() < 0.15, "{highest}");

    let mut game = recipe("Ice");
    let released = game.hold("w").run(90).feet();
    let slide = game.release("w").run(300).feet().distance(released);
    assert!(slide > 8.0, "{slide}");

    let mut game = recipe("A seesaw");
    assert!(game.run(120).at("crate").y < 0.6);
    game.hold("w").run(100).release("w").run(120);
    assert_eq!(game.ground(), Some("plank"));
    assert!(game.at("crate").y > 1.3, "{}", game.at("crate"));

    let mut game = recipe("A rope bridge");
    let mut lowest: f64 = 4.0;
    game.run(30)
        .hold("w")
        .each(140, |game| lowest = lowest.min(game.feet().y));
    assert_eq!(game.ground(), Some("far bank"));
    assert!((3.0..3.98).contains(&lowest), "{lowest}");
}
