//! The base library.

use super::*;

fn path_of(expression: &str, ticks: usize) -> Vec<DVec3> {
    let mut game = Game::on_floor(format!("platform('p', {{ solid = false, {expression} }})"));
    let mut path = vec![game.at("p")];
    game.each(ticks, |game| path.push(game.at("p")))
        .assert_no_error();
    path
}

#[test]
fn every_ease_goes_from_end_to_end_without_a_jump() {
    for ease in [
        "'linear'",
        "'sine'",
        "'in'",
        "'out'",
        "'bounce'",
        "'elastic'",
        "function(x) return x ^ 3 end",
    ] {
        let path = path_of(
            &format!(
                "position = motion.path({{ vector.zero, vec3(1, 0, 0), speed = 0.25, ease = {ease}, loop = 'once' }})"
            ),
            260,
        );
        assert_eq!(
            (path[0].x, path[240].x, path[260].x),
            (0.0, 1.0, 1.0),
            "{ease}"
        );
        assert!(
            path.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.1),
            "{ease}"
        );
    }
}

#[test]
fn a_smooth_path_goes_through_its_points_at_even_speed() {
    for looping in ["loop", "once"] {
        let path = path_of(
            &format!(
                "position = motion.path({{ vector.zero, vec3(9, 0, 0), vec3(10, 3, 4), vec3(0, 0, 8), speed = 3, smooth = true, loop = '{looping}' }})"
            ),
            480,
        );
        assert!(
            path.windows(2)
                .all(|pair| (pair[0].distance(pair[1]) - 0.05).abs() < 0.001),
            "{looping}"
        );
        assert!(
            path.iter()
                .any(|point| point.distance(DVec3::new(10.0, 3.0, 4.0)) < 0.03)
        );
    }
}

#[test]
fn keyframes_and_circles() {
    for (looping, late) in [("once", 6.0), ("loop", 1.0), ("pingpong", 5.0)] {
        let path = path_of(
            &format!(
                "position = motion.keyframes({{ {{ 0, vector.zero }}, {{ 1, vec3(2, 0, 0) }}, {{ 3, vec3(6, 0, 0) }}, loop = '{looping}' }})"
            ),
            210,
        );
        assert_eq!((path[30].x, path[120].x, path[210].x), (1.0, 4.0, late));
    }
    let path = path_of(
        "position = motion.circle({ center = vec3(0, 5, 0), radius = 2, period = 4, phase = 0.25 })",
        60,
    );
    assert_near(path[0], [0.0, 5.0, -2.0], 1e-5);
    assert_near(path[60], [-2.0, 5.0, 0.0], 1e-5);
}

#[test]
fn a_sequence_keeps_its_place_through_reload_and_rewind() {
    let script = format!(
        "{LIBRARY} platform('p', {{ solid = false, update = sequence({{ sequence.wait(1), sequence.move_to(vec3(4, 0, 0), 2),
           sequence.call(function() print('there') end), sequence.wait_until(function() return state.go end), sequence.move_to(vector.zero, 4), loop = true }}) }})"
    );
    let mut game = Game::new(&script);
    assert_near(game.run(90).at("p"), [1.0, 0.0, 0.0], 1e-4);
    assert_near(
        game.save(script + " ").run(30).at("p"),
        [2.0, 0.0, 0.0],
        1e-4,
    );
    assert_near(game.rewind(90).run(60).at("p"), [1.0, 0.0, 0.0], 1e-4);
    assert_eq!(
        (game.run(200).at("p").x, game.prints()),
        (4.0, vec!["there"])
    );
    game.ask("state.go = true");
    assert_near(game.run(150).at("p"), [1.0, 0.0, 0.0], 1e-3);
}

#[test]
fn options_keep_to_the_plane_of_any_up() {
    let mut game = Game::new(format!(
        "{LIBRARY} player.gravity_free = true platform({{ shape = 'sphere', size = vec3(10, 10, 10), position = vec3(0, -5, 0) }})
         option('opposite', {{ orbit = orbit.opposite() }}) option('circle', {{ orbit = orbit.circle() }})
         option('wing', {{ orbit = orbit.formation({{ offset = vec3(1, 0, 2) }}) }})"
    ));
    let mut before = game.hold("w").hold("d").run(90).at("circle");
    game.each(400, |game| {
        let (up, forward) = (game.player().up(), game.player().forward());
        assert_near(game.at("opposite"), game.player().body.wish * -2.0, 0.01);
        assert_near(game.at("wing"), forward.cross(up) - forward * 2.0, 1e-4);
        assert!(
            game.at("circle").dot(up).abs() < 1e-4
                && game
                    .at("circle")
                    .distance(std::mem::replace(&mut before, game.at("circle")))
                    < 0.12
        );
    });
}

#[test]
fn a_mistake_is_blamed_on_the_line_that_called() {
    for (call, words) in [
        (
            "motion.wave({ amplitude = 1, peroid = 2 })",
            "did you mean \"period\"",
        ),
        ("motion.wave({ amplitude = 1, period = 0 })", "above zero"),
        ("motion.path({ vector.zero, 3, speed = 1 })", "point 2"),
        (
            "motion.path({ vector.zero, speed = 1, ease = 'bonce' })",
            "\"bounce\"",
        ),
        ("motion.spinn(3)", "\"spin\""),
        (
            "orbit.circle({ radius = 'big' })",
            "radius must be a number",
        ),
        ("sequence({ print })", "step 1"),
        (
            "platform({ position = motion.wave({ amplitude = 1, period = 1 }) })",
            "position function",
        ),
    ] {
        Game::on_floor(format!("\n{call}")).assert_error(&["m/main.lua:2: ", words]);
    }
}
