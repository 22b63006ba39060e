//! Ground, momentum, moving solids and props.

use super::*;

fn deck(fields: &str) -> Game {
    Game::new(format!(
        "platform('deck', {{ size = vec3(30, 0.5, 30), {fields} }}) player.spawn = vec3(4, 0.3, 0)"
    ))
}

#[test]
fn a_jump_reaches_the_height_that_its_speed_gives() {
    let (mut game, mut apex) = (Game::on_floor(""), 0.0f64);
    game.run(5)
        .hold("space")
        .each(120, |game| apex = apex.max(game.feet().y));
    assert!((apex - 25.0 / (2.0 * 9.81)).abs() < 0.01, "{apex}");
    assert_eq!((game.count(Entry::Jump), game.ground()), (1, Some("floor")));
}

#[test]
fn slopes_are_walked_at_one_speed_up_to_the_limit() {
    for (degrees, climbs) in [
        (10.0f64, true),
        (30.0, true),
        (44.5, true),
        (45.5, false),
        (70.0, false),
    ] {
        let rise = 20.0 * degrees.to_radians().tan();
        let mut game = Game::on_floor(format!(
            "platform({{ shape = 'wedge', size = vec3(9, {rise}, 20), position = vec3(0, {rise} / 2, -11) }})"
        ));
        let mut before = game.hold("w").run(40).feet();
        game.each(60, |game| {
            let step = game
                .feet()
                .distance(std::mem::replace(&mut before, game.feet()));
            assert!(
                game.ground().is_some() && (step - if climbs { 0.1 } else { 0.0 }).abs() < 1e-4,
                "{degrees}: {step}"
            );
        });
    }
}

#[test]
fn a_slope_does_not_swallow_a_jump_uphill() {
    let mut game = Game::on_floor(
        "platform({ shape = 'wedge', size = vec3(9, 36, 40), position = vec3(0, 18, -21) })",
    );
    game.hold("w")
        .run(40)
        .tap("space")
        .each(40, |game| assert_eq!(game.ground(), None));
}

#[test]
fn a_rider_held_by_a_wall_has_no_velocity() {
    let mut game = deck(
        "conveyor = vec3(3, 0, 0) }) platform({ size = vec3(1, 4, 9), position = vec3(6, 2, 0)",
    );
    assert_near(game.run(90).player().velocity(), DVec3::ZERO, 1e-6);
}

#[test]
fn jumping_does_not_climb_a_steep_slope() {
    let mut game = Game::on_floor(
        "platform({ shape = 'wedge', size = vec3(9, 24, 20), position = vec3(0, 12, -12) })",
    );
    for _ in 0..40 {
        game.hold("w")
            .tap("space")
            .each(15, |game| assert!(game.feet().y < 1.35, "{}", game.feet()));
    }
}

#[test]
fn stairs_are_held_going_up_and_down_at_any_pace_and_angle() {
    for (rise, run, stick) in [
        (0.25, 0.4, [0.0, 1.0]),
        (0.34, 0.3, [0.0, 1.0]),
        (0.18, 0.25, [0.0, 0.25]),
        (0.3, 0.5, [0.7, 0.7]),
        (0.3, 1.5, [0.0, 1.0]),
    ] {
        let mut game = Game::on_floor(format!(
            "for i = 1, 8 do platform({{ size = vec3(300, {rise}, 200), position = vec3(0, {rise} * (i - 0.5), -101 - {run} * i) }}) end"
        ));
        let held = |game: &Game| {
            assert!(
                game.ground().is_some(),
                "{rise} by {run}: lost the ground at {}",
                game.feet()
            )
        };
        game.run(5).set("left_stick", stick).each(500, held);
        assert!(
            (game.feet().y - rise * 8.0).abs() < 0.01,
            "{rise} by {run}: {}",
            game.feet()
        );
        game.set("left_stick", stick.map(|tilt| -tilt))
            .each(560, held);
        assert!(game.feet().y < 0.01);
    }
}

#[test]
fn step_height_decides_what_is_a_ledge() {
    for (setting, height, climbs) in [
        (0.35, 0.35, true),
        (0.35, 0.37, false),
        (0.8, 0.75, true),
        (0.0, 0.2, false),
    ] {
        let mut game = Game::on_floor(format!(
            "player.step_height = {setting} platform({{ size = vec3(9, {height}, 40), position = vec3(0, {height} / 2, -22) }})"
        ));
        assert_eq!(
            game.hold("w").run(90).feet().y > 0.1,
            climbs,
            "{height} with {setting}"
        );
    }
}

#[test]
fn corners_and_low_ceilings_stop_the_player_dead_still() {
    let acute = "for _, side in ipairs({ -1, 1 }) do platform({ size = vec3(0.2, 4, 30), position = vec3(0, 2, -8), rotation = vec3(0, 8 * side, 0) }) end";
    let sloping_ceiling = "platform({ size = vec3(9, 0.2, 30), position = vec3(0, 2, -5), rotation = vec3(-6, 0, 0) })";
    let step_with_no_headroom = "platform({ size = vec3(9, 0.3, 9), position = vec3(0, 0.15, -7) }) platform({ size = vec3(9, 1, 30), position = vec3(0, 2.45, 0) })";
    for obstacle in [acute, sloping_ceiling, step_with_no_headroom] {
        let mut game = Game::on_floor(obstacle);
        let rest = game.hold("w").run(200).feet();
        game.each(60, |game| {
            assert!(
                game.feet().distance(rest) < 1e-5
                    && game.ground().is_some()
                    && game.clearance() > -0.003,
                "{obstacle}"
            )
        });
        assert!(rest.z > -9.0 && game.count(Entry::Crush) == 0);
        assert!(
            game.release("w").hold("s").run(60).feet().z > rest.z + 4.0,
            "{obstacle}"
        );
    }
}

#[test]
fn a_gap_of_exactly_the_players_size_lets_it_through() {
    let mut game = Game::on_floor(
        "for _, side in ipairs({ -1, 1 }) do platform({ size = vec3(1, 4, 4), position = vec3(0.9 * side, 2, -4) }) end
         platform({ size = vec3(4, 1, 4), position = vec3(0, 2.3, -10) })",
    );
    assert!(game.hold("w").run(180).feet().z < -14.0, "{}", game.feet());
}

#[test]
fn a_player_wedged_between_cliffs_can_jump_out() {
    let mut game = Game::new(
        "for _, side in ipairs({ -1, 1 }) do platform({ size = vec3(9, 0.2, 9), rotation = vec3(0, 0, 60 * side) }) end player.spawn = vec3(0, 2, 0)",
    );
    assert_eq!(game.run(90).ground(), None);
    assert_eq!(game.tap("space").run(5).count(Entry::Jump), 1);
}

#[test]
fn leaving_keeps_the_velocity_of_growth_and_of_a_belt() {
    for (fields, wanted) in [
        ("scale = function(t) return vec3(1 + t / 2, 1, 1) end", 2.0),
        ("conveyor = vec3(-3, 0, 0)", -3.0),
    ] {
        let velocity = deck(fields).run(60).tap("space").run(5).player().velocity();
        assert!((velocity.x - wanted).abs() < 0.05, "{fields}: {velocity}");
    }
}

#[test]
fn a_jump_in_pose_never_becomes_velocity() {
    for jump in ["vec3(9, 0, 0)", "vec3(0, 3, 0)"] {
        for tick in 57..64 {
            let mut game = deck(&format!(
                "position = function(t) return t >= 1 and {jump} or vector.zero end"
            ));
            game.run(tick).tap("space").each(90, |game| {
                assert!(game.player().velocity().length() < 5.3, "{jump} at {tick}")
            });
        }
    }
}

#[test]
fn nothing_tunnels_at_speed() {
    for speed in [30, 100, 1000] {
        for phase in 0..5 {
            let plate = format!(
                "platform('plate', {{ size = vec3(0.05, 9, 900), position = function(t) return vec3(math.min(-50 + {phase} / 3 + {speed} * t, 20), 4, 0) end }})"
            );
            assert!(
                (20.4..21.0).contains(&Game::on_floor(plate).run(180).feet().x),
                "a plate at {speed}"
            );
            let fall = format!(
                "platform('sheet', {{ size = vec3(9, 0.02, 9), position = vec3(0, -40 - {phase} / 3, 0) }}) player:launch(vec3(0, -{speed}, 0))"
            );
            assert_eq!(
                Game::new(fall).run(120).ground(),
                Some("sheet"),
                "a fall at {speed}"
            );
        }
    }
    let mut game = Game::on_floor(
        "platform('blade', { size = vec3(12, 3, 0.05), position = vec3(0, 1.5, 0), rotation = motion.spin(3000) }) player.spawn = vec3(0, 0, 4)",
    );
    assert!(
        game.run(60).feet().length() > 6.3 && game.count(Entry::Crush) == 0,
        "{}",
        game.feet()
    );
}

#[test]
fn a_press_crushes_once_and_what_appears_pushes_out() {
    let mut game = Game::on_floor(
        "platform({ size = vec3(6, 1, 6), position = function(t) return vec3(0, math.max(4 - 9 * t, 0.5), 0) end })
         player.spawn = vec3(20, 0, 0) player:teleport(vector.zero)",
    );
    assert_eq!(
        (game.run(90).count(Entry::Crush), game.count(Entry::Respawn)),
        (1, 1)
    );
    for size in ["2, 4, 2", "60, 1, 60", "30, 30, 30"] {
        let mut game = Game::on_floor(format!(
            "platform({{ size = vec3({size}), position = vec3(0.2, 0.5, 0), enabled = false, update = function(self) self.enabled = self.time > 0.5 end }})"
        ));
        assert!(
            game.run(60).clearance() > 0.0
                && game.feet().y > -0.01
                && game.count(Entry::Crush) == 0,
            "{size}: {}",
            game.feet()
        );
    }
}

#[test]
fn ground_that_goes_lets_go() {
    for change in [
        "self:remove()",
        "self.enabled = false",
        "self.scale = vec3(1, -1, 1)",
        "self.solid = false",
        "self:teleport(vec3(0, -90, 0))",
    ] {
        let mut game = deck(&format!(
            "update = function(self) if self.time == 1 then {change} end end"
        ));
        assert_eq!(game.run(59).ground(), Some("deck"));
        assert_eq!(game.run(1).ground(), None, "{change}");
        assert_near(game.run(59).player().velocity(), [0.0, -9.81, 0.0], 0.01);
    }
    assert_eq!(deck("walkable = false").run(60).ground(), None);
}

#[test]
fn a_concave_mesh_is_solid_from_both_sides() {
    let trough = "shape = { vertices = { vec3(-5, 2, -5), vec3(-5, 2, 5), vec3(0, 0, -5), vec3(0, 0, 5), vec3(5, 2, -5), vec3(5, 2, 5) }, triangles = { 1, 2, 3, 2, 4, 3, 3, 5, 4, 4, 5, 6 } }";
    let mut game = Game::new(format!(
        "platform('trough', {{ {trough} }}) player.spawn = vec3(-3, 1.5, 0)"
    ));
    game.run(30).hold("d").each(65, |game| {
        assert!(game.ground().is_some() && game.clearance() > 0.0)
    });
    assert!(game.feet().x > 2.0);
    let mut game = Game::on_floor(format!(
        "platform({{ {trough}, position = vec3(0, 2.2, 0) }})"
    ));
    game.run(5)
        .tap("space")
        .each(30, |game| assert!(game.feet().y < 0.41));
}

#[test]
fn props_are_carried_pushed_and_stood_on() {
    let mut game = Game::on_floor(
        "platform({ size = vec3(40, 0.2, 4), position = vec3(0, 0.1, 9), conveyor = vec3(2, 0, 0) }) prop('crate', { position = vec3(0, 0.7, 9) })",
    );
    let before = game.run(60).at("crate");
    assert_near(game.run(60).at("crate") - before, [2.0, 0.0, 0.0], 0.05);

    let mut game = Game::new(
        "platform({ size = vec3(9, 1, 9), position = function(t) return vec3(t, t, 0) end }) prop('crate', { position = vec3(0, 1, 0) }) player.spawn = vec3(0, 1.6, 0)",
    );
    game.run(40)
        .each(240, |game| assert_eq!(game.ground(), Some("crate")));
    assert_near(game.feet(), game.at("crate") + DVec3::Y * 0.5, 0.2);

    for (mass, moves) in [(10, true), (1000, false)] {
        let mut game = Game::on_floor(format!(
            "prop('crate', {{ position = vec3(0, 0.5, -2), mass = {mass} }})"
        ));
        assert_eq!(
            game.hold("w").run(120).at("crate").z < -4.0,
            moves,
            "{mass} kg"
        );
    }
    let mut game = Game::on_floor("prop('anvil', { position = vec3(0, 9, 0), mass = 500 })");
    assert!(game.run(240).count(Entry::Crush) == 0 && game.feet().y > -0.01);
    let mut game = Game::on_floor(
        "prop('crate', { position = vec3(3, 0.5, 9) }) platform({ size = vec3(1, 3, 9), position = function(t) return vec3(2 * t, 1.5, 9) end })",
    );
    assert!(game.run(240).at("crate").x > 8.9);
}

#[test]
fn rapier_holds_only_what_is_near_a_prop() {
    let bodies = |source: &str| {
        let source = format!("platform({{ position = vec3(1, 0.5, 0) }}) {source}");
        Game::on_floor(&source).run(2).playthrough.rigid_bodies()
    };
    let prop = "prop({ position = vec3(2.1, 0.5, 0) })";
    let far_platform = "platform({ position = vec3(100, 0, 0) })";
    assert_eq!(bodies(""), 0);
    assert!(bodies(prop) > 1);
    assert_eq!(bodies(&format!("{prop} {far_platform}")), bodies(prop));
}
