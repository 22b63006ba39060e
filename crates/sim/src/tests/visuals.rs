//! What is only seen, and the fields that the kinds share.

use super::*;

fn particles(game: &Game) -> Vec<[f32; 3]> {
    let bursts = game.now.visuals.bursts.at(game.level().time());
    let all = bursts.flat_map(|(_, particles)| particles);
    all.map(|particle| particle.position.into()).collect()
}

#[test]
fn none_of_it_changes_play() {
    let path = |effects: &str| {
        let mut game = Game::on_floor(format!(
            "{effects} on('tick', function() player.speed = 5 + math.random() end)"
        ));
        game.hold("w").tap("space").run(90).assert_no_error();
        game.feet()
    };
    let effects = "player.tint = '#f008' player.stretch = 2 player.particles = { rate = 200 } world.speed = 0.1
        camera.control = function() return vec3(20, 1, 0) end
        on('land', function() camera:shake(1, 1) world.burst(player.position) end)";
    assert_eq!(path(effects), path(""));
}

#[test]
fn particles_come_at_their_rate_from_copies_too_and_go_back_in_a_rewind() {
    let mut game =
        Game::new("torch = platform({ enabled = false, particles = { rate = 30, life = 5 } })");
    assert_eq!(game.run(10).now.visuals.bursts.count(), 0);
    game.ask("torch:copy()");
    let then = particles(game.run(60));
    assert_eq!(then.len(), 30);
    assert_eq!(particles(game.reload().run(20).rewind(20)), then);
    game.ask("for _ = 1, 3 do world.burst(vec3(0, 0, 0), { count = 9000 }) end");
    assert_eq!(game.run(1).now.visuals.bursts.count(), 20_000);
}

#[test]
fn a_directed_view_eases_in_and_out_and_takes_the_clicks() {
    let mut game = Game::on_floor(
        "camera.free_pointer = true
         camera.control = function() if state.on then return vec3(30, 1, 9), vec3(30, 1, 0) end end
         character({ spawn = vec3(30, 0, 0), on_click = function(self) print(self.kind) end })",
    );
    let own = game.run(30).now.view().eye;
    game.ask("state.on = true");
    assert_near(
        game.run(15).now.view().eye,
        own.midpoint(DVec3::new(30.0, 1.0, 9.0)),
        1e-3,
    );
    assert_eq!(
        game.run(16).tap("mouse_left").run(1).prints(),
        ["character"]
    );
    game.ask("state.on = false");
    assert_near(game.run(31).now.view().eye, own, 1e-3);
}

#[test]
fn options_update_and_the_player_is_told_of_touches() {
    let mut game = Game::on_floor(
        "o = option({ shape = 'box', visible = false, state = { n = 0 }, update = function(self) self.state.n += 1 end })
         platform('wall', { position = vec3(0, 1, -2), size = vec3(4, 2, 1) })
         on('touch', function(normal, who) if who.name == 'wall' then print(normal) end end)",
    );
    assert_eq!(
        game.hold("w").run(40).reload().ask("o.state.n, o.shape"),
        "40\t\"box\""
    );
    assert_eq!(game.prints(), ["0, 0, -1"]);
}

#[test]
fn mistakes_are_named() {
    for (script, words) in [
        (
            "world.burst(vec3(0, 0, 0), { colour = 'red' })",
            "\"color\"",
        ),
        ("player.particles = { life = 0 }", "life"),
        ("player.stretch = vec3(1, -1, 1)", "stretch"),
        ("world.speed = 0", "0.02"),
        ("world.sky = 'sky.png'", "sky.png"),
        ("camera.shake(1, 1)", "colon"),
    ] {
        Game::new(script).assert_error(&["m/main.lua:1:", words]);
    }
}
