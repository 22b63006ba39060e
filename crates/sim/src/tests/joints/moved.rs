//! Joints whose ends the game moves, and hinges of many turns.

use super::*;

#[test]
fn a_joint_is_whole_at_once_after_either_end_is_moved_and_flings_nothing() {
    for_seeds(30, |dice| {
        let kind = dice.pick(&["'rope'", "'rope'", "'ball'", "'slider', limits = { 0, 1 }"]);
        let links = dice.pick(&[1, 1, 4]);
        let far = format!(
            "vector.normalize({}) * {}",
            dice.vector(-1.0, 1.0),
            dice.pick(&[12, 40, 900])
        );
        let change = dice.pick(&[
            "hook:teleport(far)",
            "hook.position = far",
            "last.position = far",
        ]);
        let mut game = Game::new(format!(
            "{AWAY} hook = platform('hook', {{ shape = 'none' }}) last = hook
             for i = 1, {links} do
               local link = prop('link' .. i, {{ size = vector.one * 0.4, position = vec3(0, -2 * i, 0) }})
               joint({{ kind = {kind}, a = link, b = last, at = vec3(0, 2 - 2 * i, 0) }})
               last = link
             end"
        ));
        game.run(60).ask(&format!("local far = {far} {change}"));
        let last = format!("link{links}");
        let (mut longest, mut fastest) = (0.0_f64, 0.0_f64);
        game.each(30, |game| {
            longest = longest.max(game.at(&last).distance(game.at("hook")));
            fastest = fastest.max(game.velocity(&last).length());
        });
        // Half a second's fall gives 5 m/s.
        require(
            longest < 2.0 * f64::from(links) + 0.05 && fastest < 8.0,
            || {
                format!(
                    "{links} of {kind}: {longest} m long at {fastest} m/s after {change} to {far}"
                )
            },
        )
    });
}

#[test]
fn a_swing_goes_with_its_beam_and_a_loose_prop_with_the_one_that_is_moved() {
    let mut game = Game::new(format!(
        "{AWAY} world.gravity = vector.zero beam = platform({{ shape = 'none' }})
         local seat = prop('seat', {{ position = vec3(0, -4, 0) }})
         for x = -3, 3, 6 do joint({{ kind = 'rope', a = seat, b = beam, at = vec3(x, 0, 0) }}) end
         dog = prop('dog', {{ position = vec3(0, 0, 20) }})
         joint({{ kind = 'rope', a = dog, b = prop('cart', {{ position = vec3(3, 0, 20) }}), at = vec3(3, 0, 20) }})"
    ));
    game.run(10)
        .ask("beam:teleport(vec3(30, 40, 0)) dog.position = vec3(-50, 0, 20)");
    game.run(1);
    for x in [27.0, 33.0] {
        assert!(game.at("seat").distance(DVec3::new(x, 40.0, 0.0)) < 5.01);
    }
    assert_near(game.at("dog"), [-50.0, 0.0, 20.0], 0.01);
    assert_near(game.at("cart"), [-47.0, 0.0, 20.0], 0.01);
}

#[test]
fn a_hinge_stops_at_limits_that_are_turns_apart() {
    for_seeds(20, |dice| {
        let [low, high] = dice.pick(&[
            [-180.0, 180.0],
            [0.0, 359.0],
            [0.0, 360.0],
            [-20.0, 720.0],
            [-1000.0, 45.0],
        ]);
        let rate = dice.pick(&[400.0, 1500.0, 5000.0]);
        let mut game = Game::new(format!(
            "{AWAY} world.gravity = vector.zero arm = prop('arm', {{ size = vec3(2, 0.2, 0.2) }})
             joint({{ kind = 'hinge', a = arm, axis = vec3(0, 0, 1), limits = {{ {low}, {high} }} }})
             on('tick', function() arm.spin = vec3(0, 0, state.rate or 0) end)"
        ));
        let mut angle: f64 = 0.0;
        for (way, limit) in [(1.0, high), (-1.0, low), (1.0, high)] {
            game.ask(&format!("state.rate = {}", way * rate));
            game.each(180, |game| {
                angle += (roll(game, "arm") - angle + 180.0).rem_euclid(360.0) - 180.0
            });
            // A prop's body is made anew for a new mass, and must keep its turns.
            game.ask("state.rate = 0 arm.mass += 1");
            game.each(10, |game| {
                angle += (roll(game, "arm") - angle + 180.0).rem_euclid(360.0) - 180.0
            });
            require((angle - limit).abs() < 1.0, || {
                format!("{angle} within {low} to {high} at {rate}")
            })?;
        }
        Ok(())
    });
}
