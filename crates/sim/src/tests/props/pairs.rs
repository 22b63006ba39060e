//! Props against each other: thrown, and heaped.

use super::*;

#[test]
fn two_thrown_props_meet_and_a_near_miss_is_a_miss() {
    for_seeds(60, |dice| {
        let size = dice.pick(&[0.057, 0.22, 1.0]);
        let speeds = [(); 2].map(|()| dice.pick(&[4.0, 15.0, 60.0, 300.0]));
        let shapes = [(); 2].map(|()| dice.pick(&["'sphere'", "'sphere'", "'box'", "'cylinder'"]));
        let way = dice.pick(&[DVec3::NEG_X, DVec3::Z, DVec3::new(-0.6, 0.0, 0.8)]);
        let is_aimed = dice.0.usize(..4) > 0;
        let aside = size
            * if is_aimed {
                dice.between(0.0, 0.4)
            } else {
                1.2
            };
        let time = dice.between(0.4, 0.5);
        let velocities = [DVec3::X * speeds[0], way * speeds[1]];
        let throw = |name, shape, velocity: DVec3, y| {
            let DVec3 { x, z, .. } = velocity;
            format!(
                "prop('{name}', {{ shape = {shape}, size = vector.one * {size}, velocity = vec3({x}, 0, {z}),
                   position = vec3({x}, 0, {z}) * -{time} + vec3(0, {y}, 0) }})"
            )
        };
        let script = throw("a", shapes[0], velocities[0], 0.0)
            + &throw("b", shapes[1], velocities[1], aside);
        let mut game = Game::new(format!("{AWAY} world.gravity = vector.zero {script}"));
        game.run(40);
        let change =
            game.velocity("a").distance(velocities[0]) / velocities[0].distance(velocities[1]);
        let momentum = game.velocity("a") + game.velocity("b") - velocities[0] - velocities[1];
        let is_right = if is_aimed {
            change > 0.1
        } else {
            change < 1e-4
        };
        require(is_right && momentum.length() < 0.1, || {
            format!("a share of {change} and {momentum} gained in {script}")
        })
    });
}

#[test]
fn a_struck_ball_does_not_skip_its_neighbour() {
    let mut game = Game::new(format!(
        "{AWAY} world.gravity = vector.zero
         for name, x in {{ cue = -3, first = 0, second = 0.15 }} do
           prop(name, {{ shape = 'sphere', size = vector.one * 0.1, position = vec3(x, 0, 0), velocity = vec3(x < 0 and 70 or 0, 0, 0) }})
         end"
    ));
    let order = ["cue", "first", "second"];
    game.each(30, |game| {
        assert!(order.map(|name| game.at(name).x).is_sorted())
    });
    assert!(game.at("second").x > 5.0);
}

#[test]
fn light_props_hold_up_any_heavy_one() {
    for_seeds(24, |dice| {
        let mass = dice.pick(&[30.0, 100.0, 1e3, 1e4, 1e6]);
        let count = dice.0.usize(1..=3);
        let drop = dice.pick(&[0.0, 0.05, 0.5, 3.0]);
        let script = format!(
            "{AWAY} for i = 1, {count} do prop('under' .. i, {{ mass = 1, position = vec3(0, i - 0.5, 0) }}) end
             prop('over', {{ mass = {mass}, position = vec3({}, {count} + 0.5 + {drop}, 0) }})",
            dice.between(-0.1, 0.1)
        );
        let mut game = Game::on_floor(&script);
        let sag = count as f64 + 0.5 - game.run(400).at("over").y;
        let speed = game.velocity("over").length();
        require(sag.abs() < 0.02 * count as f64 && speed < 0.05, || {
            format!("{sag} m down at {speed} m/s in {script}")
        })
    });
}

#[test]
fn a_pinned_crate_is_not_pushed_out_and_is_light_again_once_it_is_free() {
    let mut game = Game::on_floor(
        "player.spawn = vec3(-2, 0, 0) under = prop('under', { mass = 1, size = vec3(2, 1, 2), position = vec3(0, 0.5, 0) })
         over = prop('over', { mass = 5000, position = vec3(0, 1.5, 0) })",
    );
    game.run(60).hold("d").run(120).release("d");
    assert_near(game.at("under"), [0.0, 0.5, 0.0], 0.05);
    game.ask("over:remove() under:impulse(vec3(0, 9.81, 0))");
    assert!((game.run(60).at("under").y - 5.4).abs() < 0.1);
}
