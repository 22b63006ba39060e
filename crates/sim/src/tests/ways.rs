//! `walk_to` from Lua: its errors, saves and rewinds, and `base`'s patrol and tap.

use super::*;

const ISLANDS: &str = "world.kill_height = -5
  platform('home', { size = vec3(6, 1, 6), position = vec3(0, -0.5, 0) })
  platform('away', { size = vec3(6, 1, 6), position = vec3(0, -0.5, -20) })\n";
const OVERHEAD: &str = "camera.orthographic = 20 camera.pitch = 89 camera.focus = vector.zero
  player.control = require('base:controls').tap()\n";

fn route(game: &mut Game) -> String {
    game.ask("player.route").replace('"', "")
}

#[test]
fn a_route_lasts_until_it_is_ended_or_the_keys_take_over() {
    let mut game = Game::on_floor("");
    assert_eq!(route(game.run(1)), "nil");
    game.ask("player:walk_to(vec3(3, 0, 0))");
    assert_eq!(route(&mut game), "walking");
    assert_eq!(route(game.run(60)), "arrived");
    game.ask("player:walk_to(vec3(50, 0, 0))");
    game.run(30).ask("player:walk_to(nil)");
    assert_eq!(route(game.run(30)), "nil");
    assert_near(game.player().velocity(), DVec3::ZERO, 1e-9);
    game.ask("player:walk_to(vec3(50, 0, 0))");
    assert_eq!(route(game.run(5).hold("w").run(2)), "nil");
}

#[test]
fn wrong_calls_name_their_cause() {
    for (call, words) in [
        ("player:walk_to(3)", "the position"),
        ("player:walk_to(vec3(0 / 0, 0, 0))", "the position"),
        (
            "player:walk_to(vector.zero, 'lift')",
            "what the spot moves with",
        ),
        (
            "player:walk_to(vector.zero, option({}))",
            "what the spot moves with",
        ),
        ("player.walk_to(vector.zero)", "colon"),
        ("player.route = 'arrived'", "read only"),
        (
            "require('base:patrol')({ vector.zero, wiat = 1 })",
            "\"wait\"",
        ),
        ("require('base:patrol')({})", "point 1"),
    ] {
        Game::on_floor(call).assert_error(&["main.lua:", words]);
    }
}

#[test]
fn it_takes_a_ferry_however_the_motion_is_written() {
    let ends = "local near, far = vec3(0, -0.5, -4.55), vec3(0, -0.5, -15.45)
      local path = require('base:motion').path({ far, near, speed = 4, wait = 1.5 })
      local sequence = require('base:sequence')\n";
    for motion in [
        "position = path",
        "position = function() ticks = (ticks or 0) + 1 return path(ticks / 60) end",
        "update = function(self) self.position = path(world.time) end",
        "position = far, update = sequence({ sequence.move_to(near, 4), sequence.wait(1.5),
           sequence.move_to(far, 4), sequence.wait(1.5), loop = true })",
    ] {
        let level =
            format!("{ISLANDS}{ends}platform('ferry', {{ size = vec3(3, 1, 3), {motion} }})\n");
        let mut game = Game::new(format!("{level}player:walk_to(vec3(0, 0, -20))"));
        assert_eq!(route(game.run(1100)), "arrived", "{motion}");
        assert_eq!(game.count(Entry::Respawn), 0);
        // Running the function ahead leaves no trace in it.
        assert_near(
            game.at("ferry"),
            Game::new(level).run(1100).at("ferry"),
            1e-9,
        );
    }
}

#[test]
fn a_save_gives_a_new_way_at_once_and_sends_it_off_again_only_to_a_new_goal() {
    let sent = |goal: &str| format!("{ISLANDS}player:walk_to({goal})\n");
    let bridge = "platform('bridge', { size = vec3(2, 1, 14), position = vec3(0, -0.5, -10) })";
    let mut game = Game::new(sent("vec3(0, 0, -20)"));
    assert_eq!(route(game.run(600)), "blocked");
    game.save(sent("vec3(0, 0, -20)") + bridge).run(3);
    assert!(game.feet().z < 0.0 && route(&mut game) == "walking");
    game.run(240).ask("player:walk_to(nil)");
    game.save(sent("vec3(0, 0, -20) ") + bridge).run(3);
    assert_eq!(route(&mut game), "nil");
    game.save(sent("vec3(2, 0, -22)") + bridge).run(90);
    assert_near(game.feet(), [2.0, 0.0, -22.0], 0.2);
}

#[test]
fn after_a_rewind_walkers_go_the_same_way_again() {
    let mut game = Game::on_floor(
        "for i = 1, 300 do
           platform({ size = vec3(3, 2, 0.3), rotation = vec3(0, i * 50, 0),
                      position = vec3(math.random(-25, 25), 1, math.random(-50, -3)) })
         end
         character('guard', { spawn = vec3(0, 0, -55), update = function(self) self:walk_to(player.position) end })
         on('tick', function() if world.time > 0.2 and not player.route then player:walk_to(vec3(20, 0, -56)) end end)",
    );
    let places = |game: &Game| [game.feet(), game.at("guard")];
    let mut first = Vec::new();
    game.each(200, |game| first.push(places(game)));
    assert!(first[199][0].length() > 8.0);
    for ticks in [60, 185, 187, 198] {
        let mut again = Vec::new();
        game.rewind(ticks)
            .each(ticks, |game| again.push(places(game)));
        assert_eq!(again, first[200 - ticks..]);
    }
}

#[test]
fn a_gravity_function_that_reads_the_level_guides_the_search() {
    let mut game = Game::new(
        "local planet = platform('planet', { shape = 'sphere', size = vec3(12, 12, 12) })
         platform({ size = vec3(4, 2, 2), position = vec3(6, 0, 0) })
         player.spawn, world.kill_height = vec3(0, 6, 0), false
         world.gravity = function(at) return vector.normalize(planet.world_position - at) * 9.81 end
         player:walk_to(vec3(3.6, -4.8, 0))",
    );
    game.run(300).assert_no_error();
    assert_near(game.feet(), [3.6, -4.8, 0.0], 0.2);
}

#[test]
fn it_goes_round_a_crate_and_pushes_one_that_fills_the_only_way() {
    let crate_and_goal = "prop('crate', { size = vec3(1, 1, 1), position = vec3(0, 0.5, -3) })
      player:walk_to(vec3(2, 0, -8))\n";
    let mut game = Game::on_floor(crate_and_goal);
    assert_eq!(route(game.run(150)), "arrived");
    assert_near(game.at("crate"), [0.0, 0.5, -3.0], 0.02);
    let cell = "for _, wall in { { -1.1, 1, -2, 5 }, { 1.1, 1, -2, 5 }, { 0, 3, 1, 1 } } do
        platform({ size = vec3(wall[2], 3, wall[4]), position = vec3(wall[1], 1.5, wall[3]) })
      end";
    let mut game = Game::on_floor(format!("{crate_and_goal}{cell}"));
    assert_eq!(route(game.run(400)), "arrived");
}

#[test]
fn a_patrol_makes_its_rounds_on_a_turning_deck_through_a_save() {
    let level = "local deck = platform('deck', { size = vec3(12, 1, 12), position = vec3(20, 0.5, 0),
        rotation = require('base:motion').spin(40) })
      character('guard', { spawn = vec3(20, 1, 0),
        update = require('base:patrol')({ vec3(4, 0.5, 0), vec3(-4, 0.5, 4), vec3(0, 0.5, -4), wait = 1, on = deck }) })";
    let mut game = Game::on_floor(level);
    let mut visits = Vec::new();
    for tick in 0..560 {
        if tick == 250 {
            game.save(format!("{level} "));
        }
        game.run(1);
        let feet = game.pose("deck").to_local(game.at("guard"));
        let posts = [[4.0, 0.5, 0.0], [-4.0, 0.5, 4.0], [0.0, 0.5, -4.0]];
        visits.extend(
            posts
                .iter()
                .position(|&post| feet.distance(post.into()) < 0.2),
        );
    }
    assert!(visits.iter().filter(|&&post| post == 1).count() >= 60);
    visits.dedup();
    assert_eq!(visits, [0, 1, 2, 0]);
}

#[test]
fn a_tap_walks_there_past_what_is_unseen_and_shows_a_marker_until_then() {
    let mut game = Game::on_floor(format!(
        "{OVERHEAD}platform({{ size = vec3(30, 1, 30), position = vec3(0, 4, 0), visible = false }})
         platform({{ size = vec3(2, 1, 2), position = vec3(-5, 0.5, 0), visible = false, on_click = function() end }})"
    ));
    let is_marked = |game: &Game| game.level().is_enabled(game.find("tap marker").unwrap());
    game.run(5)
        .set("pointer", [-0.5, 0.0])
        .tap("mouse_left")
        .run(5);
    assert!(route(&mut game) == "nil" && !is_marked(&game));
    game.set("pointer", [0.5, -0.4]).tap("mouse_left").run(20);
    assert!(is_marked(&game));
    assert_near(game.at("tap marker"), [5.0, 0.0, 4.0], 0.01);
    game.run(100).assert_no_error();
    assert_near(game.feet(), [5.0, 0.0, 4.0], 0.1);
    assert!(!is_marked(&game));
}

#[test]
fn an_orthographic_view_with_a_focus_stays_level_while_the_player_climbs() {
    let mut game = Game::on_floor(format!(
        "{OVERHEAD}player.gravity_free = true
         platform({{ size = vec3(8, 8, 1), position = vec3(0, 4, -3.5) }}) player:walk_to(vec3(0, 4, -3))"
    ));
    let before = (game.camera().rig.eye, game.camera().rotation());
    assert_near(game.run(150).player().up(), DVec3::Z, 0.01);
    assert_eq!((game.camera().rig.eye, game.camera().rotation()), before);
}

#[test]
fn the_recipes_patrol_circles_its_planet_and_can_be_stomped() {
    let page = include_str!("../../../../docs/recipes.md").replace("\r\n", "\n");
    let section = page
        .split("## A stompable patrol on a planet")
        .nth(1)
        .unwrap();
    let recipe = section
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("lua");
    let mut game = Game::new(recipe);
    let mut lowest = f64::MAX;
    game.each(900, |game| lowest = lowest.min(game.at("beetle").y));
    assert!(
        lowest < game.at("planet").y - 5.9,
        "it got down to {lowest}"
    );
    let feet = game.at("beetle");
    let above = feet + (feet - game.at("planet")).normalize() * 1.0;
    game.ask(&format!(
        "player:teleport(vec3({}, {}, {}))",
        above.x, above.y, above.z
    ));
    game.run(30).assert_no_error();
    assert!(game.find("beetle").is_none());
}

#[test]
fn two_walkers_trip_an_automatic_door_from_both_sides_and_take_turns_in_it() {
    let mut game = Game::new(
        "platform({ size = vec3(20, 1, 30), position = vec3(0, -0.5, 0) })
         for _, side in { -1, 1 } do platform({ size = vec3(12, 3, 0.4), position = vec3(side * 6.6, 1.5, 0) }) end
         local door = platform({ size = vec3(1.2, 3, 0.2), position = vec3(0, 1.5, 0) })
         platform({ size = vec3(2, 3, 2), solid = false, senses = 'all', on_enter = function() door.enabled = false end })
         player.spawn = vec3(0, 0, 8)
         player:walk_to(vec3(0, 0, -11))
         character('guard', { spawn = vec3(0, 0, -8) }):walk_to(vec3(0, 0, 11))",
    );
    game.run(480).assert_no_error();
    assert_near(game.feet(), [0.0, 0.0, -11.0], 0.2);
    assert_near(game.at("guard"), [0.0, 0.0, 11.0], 0.2);
}
