//! Walls, ceilings, planets and meshes.

use super::*;

/// `surface(f, columns, rows)` makes a mesh of `f(u, v)`, with both from 0 to 1.
const SURFACE: &str = "player.gravity_free = true world.kill_height = false
  local sin, cos, TAU = math.sin, math.cos, 2 * math.pi
  local function surface(f, columns, rows)
    local vertices, triangles = {}, {}
    for i = 0, columns do for j = 0, rows do
      table.insert(vertices, f(i / columns, j / rows))
      local n = #vertices
      if i > 0 and j > 0 then table.move({ n, n - 1, n - rows - 1, n - 1, n - rows - 2, n - rows - 1 }, 1, 6, #triangles + 1, triangles) end
    end end
    return { vertices = vertices, triangles = triangles }
  end ";

/// Walks on, and gives the degrees that up turned in all. It must be smooth, and never leave the surface.
fn walk(game: &mut Game, ticks: usize, most_degrees: f64) -> f64 {
    let (mut before, mut total) = (game.run(30).player().body.clone(), 0.0);
    game.hold("w").each(ticks, |game| {
        let now = &game.player().body;
        let turn = now.up.angle_between(before.up).to_degrees();
        assert!(
            now.ground.is_some() && (-0.003..0.03).contains(&game.clearance()),
            "off the surface at {}",
            game.feet()
        );
        assert!(
            turn <= most_degrees && now.centre.distance(before.centre) < 0.13,
            "a jerk of {turn} at {}",
            game.feet()
        );
        (before, total) = (now.clone(), total + turn);
    });
    game.assert_no_error();
    total
}

#[test]
fn around_the_tube_of_a_torus() {
    let torus = "surface(function(u, v) local r = 9 + 3 * cos(v * TAU) return vec3(r * sin(u * TAU), 3 * sin(v * TAU), r * cos(u * TAU)) end, 48, 24)";
    let mut game = Game::new(format!(
        "{SURFACE} platform({{ shape = {torus} }}) player.spawn = vec3(0, 3.1, 9)"
    ));
    assert!(walk(&mut game, 900, 5.0) > 4.0 * 360.0);
    assert!(game.feet().x.abs() < 0.5, "{}", game.feet());
}

#[test]
fn around_the_inside_of_a_tube() {
    let tube = "surface(function(u, v) return vec3(20 * v - 10, 4 * cos(u * TAU), 4 * sin(u * TAU)) end, 24, 1)";
    let mut game = Game::new(format!(
        "{SURFACE} platform({{ shape = {tube} }}) player.spawn = vec3(0, -3.8, 0)"
    ));
    assert!(walk(&mut game, 900, 5.0) > 3.5 * 360.0);
    assert!(game.feet().x.abs() < 0.01);
}

#[test]
fn a_lap_of_a_mobius_strip_ends_underneath() {
    let strip = "surface(function(u, v) local w = 4 * v - 2 local r = 8 + w * cos(u * TAU / 2) return vec3(r * sin(u * TAU), w * sin(u * TAU / 2), r * cos(u * TAU)) end, 96, 4)";
    let steer = "player.control = function() local p = player.position local a = math.atan(p.x, p.z) + 0.15 return vector.normalize(vec3(sin(a), 0, cos(a)) * 8 - p) end";
    let mut game = Game::new(format!(
        "{SURFACE} platform({{ shape = {strip} }}) player.spawn = vec3(0, 0.05, 8) {steer}"
    ));
    walk(&mut game, 480, 5.0);
    assert!(
        game.player().up().y < -0.95 && game.feet().distance(DVec3::Z * 8.0) < 2.5,
        "{} with up {}",
        game.feet(),
        game.player().up()
    );
}

#[test]
fn round_thin_plates_and_into_sharp_corners() {
    let mut game = Game::new(
        "player.gravity_free = true platform({ size = vec3(9, 0.1, 6), position = vec3(0, -0.05, 0) })",
    );
    assert!(walk(&mut game, 600, 9.01) > 3.0 * 360.0);
    for lean in [-50, -20, 0, 20, 40] {
        let mut game = Game::on_floor(format!(
            "player.gravity_free = true platform('wall', {{ size = vec3(9, 60, 0.5), position = vec3(0, 0, -5), rotation = vec3({lean}, 0, 0) }})"
        ));
        game.run(5).hold("w").each(150, |game| {
            assert!(
                game.ground().is_some() && game.clearance() > -0.003,
                "{lean}"
            )
        });
        assert!(
            game.ground() == Some("wall") && game.feet().y > 4.0,
            "{lean}: {}",
            game.feet()
        );
    }
    let mut game = Game::on_floor(
        "player.gravity_free = true platform({ size = vec3(9, 9, 1), position = vec3(0, 4, -3), walkable = false })",
    );
    game.hold("w").run(120);
    assert_eq!(
        (game.ground(), game.player().up()),
        (Some("floor"), DVec3::Y)
    );
}

#[test]
fn forward_goes_straight_round_a_tumbling_growing_world() {
    let mut game = Game::new(
        "player.gravity_free = true player.spawn = vec3(0, 6, 0) camera.follow_spin = true
         platform('world', { shape = 'sphere', size = vec3(12, 12, 12),
           rotation = function(t) return vec3(50, 20, 30) * math.max(0, t - 0.2) end, scale = function(t) return 1 + 0.2 * math.sin(t) end })",
    );
    game.run(12).hold("w").each(1200, |game| {
        let spot = game.pose("world").to_local(game.feet());
        assert!(game.ground().is_some() && spot.x.abs() < 0.15, "{spot}");
    });
}

#[test]
fn a_jump_goes_over_to_a_nearer_surface() {
    for (height, ends_on) in [(3.2, "ceiling"), (6.0, "floor")] {
        let mut game = Game::on_floor(format!(
            "player.gravity_free = true player.height = 1 platform('ceiling', {{ size = vec3(30, 1, 30), position = vec3(0, {height} + 0.5, 0) }})"
        ));
        assert_eq!(game.run(5).tap("space").run(150).ground(), Some(ends_on));
    }
}

#[test]
fn going_over_to_a_ceiling_keeps_the_heading() {
    for tilt in ["0, 0, 0", "1, 0, 0", "-1, 0, 1"] {
        let mut game = Game::on_floor(format!(
            "player.gravity_free = true player.height = 1 platform({{ size = vec3(30, 1, 30), position = vec3(0, 3.7, 0), rotation = vec3({tilt}) }})"
        ));
        assert!(game.run(5).tap("space").run(150).player().up().y < -0.99);
        assert_near(game.camera().heading(), DVec3::NEG_Z, 0.15);
    }
}

#[test]
fn up_is_against_any_gravity_from_the_spawn_on() {
    for gravity in [
        "vec3(9.81, 0, 0)",
        "function(p) return vec3(9.81, 0, 0) end",
    ] {
        let mut game = Game::new(format!(
            "world.gravity = {gravity} platform('wall', {{ size = vec3(1, 90, 90), position = vec3(3, 0, 0) }}) prop('crate', {{ position = vec3(0, 9, 0) }})"
        ));
        assert_near(game.player().up(), DVec3::NEG_X, 1e-6);
        assert_eq!(game.run(120).ground(), Some("wall"));
        assert_near(game.at("crate"), [2.0, 9.0, 0.0], 0.05);
    }
    assert_eq!(
        Game::new("world.gravity = vector.zero")
            .run(30)
            .player()
            .up(),
        DVec3::Y
    );
}
