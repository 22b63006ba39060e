//! Props slide over seams and rough ground, and stop at real edges.

use super::props::{AWAY, CUBE, GRID};
use super::seeds::{for_seeds, require};
use super::*;

#[test]
fn a_prop_glides_over_flush_seams_and_inner_edges() {
    for_seeds(40, |dice| {
        let tiles = |shape| {
            format!(
            "for x = -4, 24, 2 do for z = -8, 8, 2 do
               platform({{ shape = {shape}, size = vec3(2, 1, 2), position = vec3(x, -0.5, z) }}) end end"
        )
        };
        let floors = [
            tiles("'box'"),
            tiles("cube"),
            "platform({ shape = grid(60, 1) })".into(),
            "platform({ shape = grid(60, 0.5) })".into(),
        ];
        let floor = &floors[dice.0.usize(..floors.len())];
        let shape = dice.pick(&["'box'", "'sphere'", "'cylinder'", "cube"]);
        let speed = dice.between(0.5, 12.0);
        let mut game = Game::new(format!(
            "{AWAY}{GRID}{CUBE}{floor}
             prop('it', {{ shape = {shape}, position = vec3(0.2, 0.5, {}), rotation = vec3(0, {}, 0),
               friction = 0.3, velocity = vec3({speed}, 0, {}) }})",
            dice.between(-1.0, 1.0),
            dice.pick(&[0.0, 0.0, 20.0, 45.0]),
            dice.pick(&[0.0, speed / 4.0]),
        ));
        let mut hop: f64 = 0.0;
        let mut jolt: f64 = 0.0;
        let mut last = speed;
        game.each(90, |game| {
            hop = hop.max((game.at("it").y - 0.5).abs());
            jolt = jolt.max((last - game.velocity("it").x).abs());
            last = game.velocity("it").x;
        });
        // Friction alone takes 0.04 m/s in a tick.
        require(hop < 0.01 && jolt < 0.15, || {
            format!("a {shape} at {speed} m/s hops {hop} m and jolts {jolt} m/s on {floor}")
        })
    });
}

#[test]
fn nothing_hops_as_it_rolls_over_seams_and_a_ball_keeps_its_pace() {
    for_seeds(24, |dice| {
        let floor = dice.pick(&[
            "for x = -2, 24, 2 do for z = -2, 4, 2 do platform({ size = vec3(2, 1, 2), position = vec3(x, -0.5, z) }) end end",
            "for x = -2, 24, 2 do platform({ shape = cube, size = vec3(2, 1, 9), position = vec3(x, -0.5, 0) }) end",
            "platform({ shape = grid(48, 1) })",
        ]);
        let shape = dice.pick(&["'sphere'", "'sphere'", "'cylinder'"]);
        let size = dice.pick(&[0.25, 1.0, 1.0]);
        let speed = dice.between(3.0, 15.0);
        let mut game = Game::new(format!(
            "{AWAY}{GRID}{CUBE}{floor}
             prop('it', {{ shape = {shape}, size = vector.one * {size}, position = vec3(0.2, {size} / 2, {}), rotation = vec3(90, 0, 0),
               velocity = vec3({speed}, 0, 0), spin = vec3(0, 0, -math.deg(2 * {speed} / {size})) }})",
            dice.between(-1.0, 1.0),
        ));
        let mut hop: f64 = 0.0;
        game.each(90, |game| {
            hop = hop.max((game.at("it").y - size / 2.0).abs())
        });
        let share = (game.at("it").x - 0.2) / (speed * 1.5);
        let is_smooth = match shape {
            "'sphere'" => hop < 0.006 && (share - 1.0).abs() < 0.02,
            _ => hop < 0.01,
        };
        require(is_smooth, || {
            format!(
                "a {shape} of {size} m at {speed} m/s hops {hop} m and goes {share} of the way on {floor}"
            )
        })
    });
}

#[test]
fn light_crates_that_are_pushed_against_a_wall_keep_still() {
    for_seeds(16, |dice| {
        let wall = dice.pick(&[
            "size = vec3(1, 4, 6), position = vec3(5.5, 2, 0.3)",
            "shape = cube, size = vec3(1, 4, 6), position = vec3(5.5, 2, 0.3)",
            "shape = grid(6, 1), position = vec3(5, 2, 0.3), rotation = vec3(0, 0, 90)",
        ]);
        let size = dice.pick(&["vec3(1, 1, 1)", "vec3(1, 0.5, 1)", "vec3(1.5, 0.4, 1.5)"]);
        let mass = dice.pick(&[0.2, 2.0, 2.0, 10.0]);
        let mut game = Game::on_floor(format!(
            "{GRID}{CUBE} platform({{ {wall} }})
             prop('crate', {{ mass = {mass}, size = {size}, position = vec3(3, {size}.y / 2, 0) }})"
        ));
        let rest = game.hold("d").run(180).at("crate");
        let mut shake: f64 = 0.0;
        game.each(60, |game| {
            shake = shake.max(game.at("crate").distance(rest))
        });
        require(
            shake < 0.0005 && rest.x > 4.2 && game.feet().x < rest.x,
            || format!("{size} of {mass} kg shakes by {shake} m at {rest}, against {wall}"),
        )
    });
}

#[test]
fn a_real_kerb_a_wall_and_a_ridge_are_no_seams() {
    let mut game = Game::on_floor(format!(
        "{AWAY}{GRID} platform({{ size = vec3(4, 0.02, 4), position = vec3(4, 0.01, 0) }})
         prop('kerbed', {{ size = vec3(2, 0.3, 2), friction = 0, position = vec3(0, 0.15, 0), velocity = vec3(1, 0, 0) }})
         platform({{ position = vec3(0, 3, 20), shape = {{ triangles = {{ 1, 2, 3, 2, 4, 3, 3, 4, 5, 4, 6, 5 }},
           vertices = {{ vec3(-9, 0, -3), vec3(-9, 0, 3), vec3(2, 0, -3), vec3(2, 0, 3), vec3(2, 3, -3), vec3(2, 3, 3) }} }} }})
         prop('cornered', {{ friction = 0, position = vec3(0, 3.5, 20), velocity = vec3(4, 0, 0) }})
         platform({{ position = vec3(0, 3, 40), shape = grid(8, 1, function(at) return -0.005 * math.abs(at.x) end) }})
         prop('balanced', {{ shape = 'sphere', position = vec3(0, 3.5, 40.3) }})"
    ));
    game.run(180);
    assert!(game.at("kerbed").x < 1.01, "{}", game.at("kerbed"));
    assert!(game.at("cornered").x < 1.51 && (game.at("cornered").y - 3.5).abs() < 0.01);
    assert!(
        (game.at("balanced").y - 3.5).abs() < 0.02,
        "{}",
        game.at("balanced")
    );
}

#[test]
fn no_prop_falls_through_rough_ground_or_gains_energy_on_it() {
    for_seeds(10, |dice| {
        let height = dice.between(0.0, 0.6);
        let mut script = format!(
            "{AWAY}{GRID}{CUBE} platform({{ shape = grid(40, {}, function(at)
               return {height} * math.sin(at.x) * math.cos(0.7 * at.z) + math.max(0, vector.magnitude(at) - 10) end) }})",
            dice.pick(&[0.5, 1.0, 2.0])
        );
        script += &dice
            .obstacles(16, "vector.zero", 0.0)
            .replace("math.sin(t)", "0");
        for level in 0..8 {
            script += &format!(
                "prop({{ shape = {}, size = {}, position = {} * vec3(1, 0, 1) + vec3(0, {}, 0), rotation = {} }})",
                dice.pick(&["'box'", "'sphere'", "'cylinder'", "'wedge'", "cube"]),
                dice.vector(0.2, 1.2),
                dice.vector(-6.0, 6.0),
                8 + 2 * level,
                dice.vector(0.0, 90.0)
            );
        }
        let mut game = Game::new(script);
        let mut lowest: f64 = 0.0;
        let mut fastest: f32 = 0.0;
        game.each(300, |game| {
            for id in game.level().props() {
                lowest = lowest.min(game.level().local(id).position.y.into());
                fastest = fastest.max(game.level().thing(id).motion.velocity.length());
            }
        });
        // A fall from the top gives 21 m/s.
        require(
            lowest > -height - 0.1 && fastest < 25.0 && game.warnings().is_empty(),
            || {
                format!(
                    "down to {lowest} m, at up to {fastest} m/s; {:?}",
                    game.warnings()
                )
            },
        )
    });
}

#[test]
fn a_pushed_crate_stays_upright_on_tiles() {
    let mut game = Game::new(
        "for x = -6, 20, 2 do platform({ size = vec3(2, 1, 6), position = vec3(x, -0.5, 0) }) end
         player.spawn = vec3(-4, 0, 0.1) prop('crate', { mass = 50, position = vec3(-2.3, 0.5, 0.1) })",
    );
    game.run(20)
        .hold("d")
        .each(180, |game| assert!(game.tilt("crate") < 3.0));
    assert!(game.at("crate").x > 2.0, "{}", game.at("crate"));
}
