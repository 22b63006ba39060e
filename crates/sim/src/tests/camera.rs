//! The camera.

use super::*;

#[test]
fn it_is_never_inside_a_blocker() {
    for seed in 100..160 {
        let mut dice = Dice::new(seed);
        let (speed, focus) = (
            dice.pick(&[0.0, 1.0, 6.0]),
            dice.pick(&["nil", "nil", "nil", "vec3(0, 1, 0)"]),
        );
        let obstacles = dice.obstacles(14, "vec3(0, 1, 0)", speed);
        let mut game = Game::on_floor(format!(
            "player.spawn = vec3(0, 12, 0) player.gravity_free = {} camera.focus = {focus} {obstacles}",
            seed % 2 == 0
        ));
        for tick in 0..500 {
            dice.fidget(&mut game);
            if tick % 50 == 0 {
                game.set("wheel", [0.0, dice.between(-15.0, 15.0)]).set(
                    dice.pick(&["up", "down", "left", "right"]),
                    [0.0, dice.pick(&[0.0, 1.0])],
                );
            }
            let (eye, level) = (game.run(1).camera().rig.eye, game.level());
            let touching = level
                .ids()
                .filter_map(|id| level.solid(id)?.closest(eye, eye, 0.1, -1e-6))
                .next();
            assert!(
                eye.is_finite() && touching.is_none(),
                "seed {seed}, tick {tick}: {touching:?}"
            );
        }
    }
}

#[test]
fn it_comes_in_at_once_and_eases_back() {
    let mut game = Game::on_floor(
        "platform({ size = vec3(40, 30, 1), position = vec3(0, 15, 3.5), update = function(self) self.enabled = self.time > 1 and self.time <= 2 end })",
    );
    let length = |game: &Game| game.camera().rig.eye.distance(game.camera().rig.target);
    assert!((length(game.run(60)) - 9.0).abs() < 1e-9);
    let (near, eye) = (length(game.run(1)), game.camera().rig.eye);
    assert!(near < 3.4);
    game.each(59, |game| assert_eq!(game.camera().rig.eye, eye));
    assert!((length(game.run(30)) - near - 5.0).abs() < 1e-6);
}

#[test]
fn stairs_do_not_jolt_it() {
    let mut game = Game::on_floor(
        "for i = 1, 9 do platform({ size = vec3(6, 0.3, 40), position = vec3(0, 0.3 * i - 0.15, -21 - i) }) end",
    );
    let mut before = (game.run(5).feet().y, game.camera().rig.target.y);
    let mut most = (0.0f64, 0.0f64);
    game.hold("w").each(150, |game| {
        let now = (game.feet().y, game.camera().rig.target.y);
        (most, before) = (
            (most.0.max(now.0 - before.0), most.1.max(now.1 - before.1)),
            now,
        );
    });
    assert!(most.0 > 0.12 && most.1 < 0.05, "{most:?}");
}

#[test]
fn a_spawn_puts_it_behind_unless_its_yaw_is_declared() {
    for (setting, heading) in [("", DVec3::NEG_X), ("camera.yaw = 180", DVec3::Z)] {
        let mut game = Game::on_floor(format!("player.spawn_yaw = 90 {setting}"));
        assert_near(game.camera().heading(), heading, 1e-9);
        game.set("mouse", [300.0, 0.0])
            .run(5)
            .ask("player:respawn()");
        assert_near(game.run(1).camera().heading(), heading, 1e-9);
    }
}

#[test]
fn after_a_walk_round_a_planet_a_teleport_keeps_the_view_and_a_yaw_of_zero_faces_forward() {
    let mut game = Game::on_floor(
        "platform({ shape = 'sphere', size = vec3(8, 8, 8), position = vec3(0, 50, 0) })
         player.spawn, player.gravity_free = vec3(0, 54, 0), true",
    );
    game.set("left_stick", [0.0, 1.0]).run(60);
    game.set("left_stick", [1.0, 0.0]).run(60);
    game.set("left_stick", [0.0, 0.0]).run(60);
    let heading = game.camera().heading();
    game.ask("player:teleport(vector.zero) player.gravity_free = false");
    game.look();
    assert_near(game.camera().heading(), heading, 1e-9);
    game.ask("camera.yaw = 0");
    assert_near(game.run(90).camera().heading(), DVec3::NEG_Z, 0.01);
}
