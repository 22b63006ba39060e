//! Things that appear or jump in pose cross nothing and bat nothing.

use super::*;

/// Runs `code` once, after half a second, in one of the places where a script can run.
fn once(dice: &mut Dice, code: &str) -> String {
    let once = format!(
        "local function once() if world.time > 0.5 and not state.done then state.done = true {code} end end "
    );
    once + dice.pick(&[
        "on('tick', once)",
        "platform({ shape = 'none', update = once })",
        "character({ spawn = vec3(50, 0, 50), update = once })",
        "on('m:now', once) on('tick', function() world.emit('now') end)",
    ])
}

#[test]
fn a_thing_that_appears_meets_only_what_is_at_its_new_place() {
    for_seeds(48, |dice| {
        let thing = format!(
            "shape = {}, size = vec3(2, 3, 8), solid = {}, senses = 'all',
             on_enter = function() print('met') end, on_touch = function() print('met') end",
            dice.pick(&["'box'", "'cylinder'", "cube"]),
            dice.pick(&[true, false]),
        );
        // At 0 it waits around the player and the crate.
        let home = format!(
            "position = vec3({}, 1.6, 0)",
            dice.pick(&[0.0, -3.0, -40.0])
        );
        let declared = [
            format!(
                "local moved = platform({{ {thing}, {home}, enabled = false }}) local shown = moved"
            ),
            format!(
                "local moved = platform({{ shape = 'none', {home}, enabled = false }}) local shown = moved platform({{ {thing}, parent = moved }})"
            ),
            format!(
                "local moved = platform({{ shape = 'none', {home} }}) local shown = platform({{ {thing}, parent = moved, enabled = false }})"
            ),
            format!(
                "local shown = platform({{ shape = 'none', enabled = false }}) local moved = platform({{ {thing}, {home}, parent = shown }})"
            ),
        ];
        let declared = &declared[dice.0.usize(..declared.len())];
        let mut steps = [
            format!("moved.position = vec3({}, 1.6, 0)", dice.between(1.8, 30.0)),
            "shown.enabled = true".into(),
        ];
        dice.0.shuffle(&mut steps);
        let script = format!(
            "{CUBE} prop('crate', {{ position = vec3(0, 0.5, 2) }}) {declared} {}",
            once(dice, &steps.join(" "))
        );
        let mut game = Game::on_floor(&script);
        game.run(60).assert_no_error();
        let is_calm = game.at("crate").distance(DVec3::new(0.0, 0.5, 2.0)) < 0.01
            && game.feet().length() < 0.01;
        require(
            game.ask("state.done") == "true" && is_calm && game.prints().is_empty(),
            || {
                format!(
                    "{:?}, crate at {} in {script}",
                    game.prints(),
                    game.at("crate")
                )
            },
        )
    });
}

#[test]
fn a_thing_that_had_no_size_crosses_nothing_either() {
    let mut game = Game::on_floor(
        "gate = platform('gate', { solid = false, scale = 0, position = vec3(-9, 1, 0), on_enter = function() print('met') end })",
    );
    game.run(5)
        .ask("gate.scale, gate.position = 1, vec3(9, 1, 0)");
    assert_eq!(game.run(2).prints(), [""; 0]);
    assert_eq!(game.pose("gate").scale, DVec3::ONE);
}

#[test]
fn a_thing_that_has_appeared_moves_like_any_other() {
    let mut game = Game::on_floor(
        "gate = platform({ solid = false, enabled = false, position = vec3(-9, 1, 0), on_enter = function() print('met') end })",
    );
    game.run(5).ask("gate.enabled = true");
    game.run(1).ask("gate.position = vec3(9, 1, 0)");
    assert_eq!(game.run(1).prints(), ["met"]);
}

#[test]
fn a_jump_in_pose_gives_no_prop_its_speed() {
    for_seeds(40, |dice| {
        let jump = dice.pick(&[0.2, 0.7, 1.5, 3.0, 12.0, 80.0]);
        let pose = dice.pick(&[
            "position = function(t) return vec3(t < 1 and 0 or jump, 0, 0) end",
            "position = function(t) return vec3(math.abs(t - 1) < 0.01 and jump or 0, 0, 0) end",
            "position = function(t) return vec3(t < 1 and 0.5 - 0.5 * t or jump, 0, 0) - vec3(0.5, 0, 0) end",
            "rotation = function(t) return vec3(0, t < 1 and 0 or math.min(10 * jump, 40), 0) end",
        ]);
        let mut game = Game::new(format!(
            "{AWAY} world.gravity = vector.zero local jump = {jump}
             platform({{ parent = platform({{ shape = 'none', {pose} }}), size = vec3(0.4, 9, 20) }})
             prop('first', {{ shape = {}, position = vec3(0.75, 0, 4), bounce = {} }})
             prop('second', {{ position = vec3(1.8, 0, 4) }})",
            dice.pick(&["'box'", "'sphere'"]),
            dice.pick(&[0.0, 0.8]),
        ));
        let mut fastest: f64 = 0.0;
        game.each(90, |game| {
            fastest = fastest
                .max(game.velocity("first").length())
                .max(game.velocity("second").length());
        });
        // The slowest jump is at 12 m/s. A prop that is left overlapping is eased out at 3.
        require(fastest < 3.5, || {
            format!("{fastest} m/s from {jump} m by {pose}")
        })
    });
}

#[test]
fn a_floor_that_jumps_up_a_little_lifts_its_stack_and_does_not_throw_it() {
    let mut game = Game::new(format!(
        "{AWAY} platform({{ size = vec3(9, 0.1, 9), position = function(t) return vec3(0, t < 2 and -0.05 or 1.45, 0) end }})
         prop('low', {{ position = vec3(0, 0.5, 0) }}) prop('high', {{ position = vec3(0, 1.5, 0) }})"
    ));
    game.each(200, |game| {
        assert!(game.at("high").y < 3.15, "{}", game.at("high"))
    });
    assert_near(game.at("low"), [0.0, 2.0, 0.0], 0.1);
}

#[test]
fn a_sudden_start_still_bats() {
    for speed in [3.0, 20.0, 100.0] {
        let mut game = Game::new(format!(
            "{AWAY} world.gravity = vector.zero
             platform({{ size = vec3(0.1, 4, 4), position = function(t) return vec3({speed} * math.clamp(t - 1, 0, 0.05), 0, 0) end }})
             prop('ball', {{ shape = 'sphere', size = vector.one * 0.2, position = vec3(0.16, 0, 0) }})"
        ));
        assert_near(
            game.run(90).velocity("ball"),
            [speed, 0.0, 0.0],
            speed / 20.0,
        );
    }
}
