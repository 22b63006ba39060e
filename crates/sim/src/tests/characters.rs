//! Characters, as scripts make and steer them.

use super::*;
use teacup_world::character::Character;

impl Game {
    pub(super) fn character(&self, name: &str) -> &Character {
        self.now.crowd.get(self.find(name).unwrap()).unwrap()
    }
}

#[test]
fn a_character_takes_the_same_steps_as_the_player() {
    let mut game = Game::on_floor(
        "for i = 1, 4 do platform({ size = vec3(30, 0.25 * i, 1), position = vec3(0, 0.125 * i, -2 - i) }) end
         local function ahead() return vec3(0, 0, -1) end
         player.control = ahead
         twin = character('twin', { spawn = vec3(5, 0, 0), control = ahead })",
    );
    let beside = |game: &Game| {
        assert_near(
            game.character("twin").position(),
            game.feet() + DVec3::X * 5.0,
            1e-6,
        )
    };
    game.each(100, beside).ask("player:jump() twin:jump()");
    game.each(100, beside).assert_no_error();
    assert_eq!(game.count(Entry::Jump), 1);
}

#[test]
fn a_character_has_the_defaults_whatever_mods_did_to_the_player() {
    let mut game =
        Game::on_floor("player.speed = 9 c = character({ spawn = vec3(3, 0, 0), spawn_yaw = 90 })");
    assert_eq!(
        game.ask("c.speed, c.mass, c.kind, c.name, player.kind"),
        "6\t70\t\"character\"\t\"#1\"\t\"player\""
    );
    assert_eq!(
        game.ask("c.position, c.forward"),
        "vec3(3, 0, 0)\tvec3(-1, 0, 0)"
    );
    game.ask("c:teleport(vec3(0, 0, 9), vec3(0, 0, 1))");
    assert_eq!(
        game.ask("c.position, c.forward"),
        "vec3(0, 0, 9)\tvec3(0, 0, 1)"
    );
}

#[test]
fn a_character_stands_against_the_gravity_at_its_spawn_and_respawns_alone() {
    let mut game = Game::on_floor(
        "c = character('c', { spawn = vec3(500, 0, 0), on_respawn = function(self) print(self.up, self.position) end })
         world.gravity = function(at) return at.x > 400 and vec3(3, -4, 0) or vec3(0, -9.81, 0) end",
    );
    assert_near(game.character("c").up(), [-0.6, 0.8, 0.0], 1e-6);
    game.run(320).assert_no_error();
    assert!(
        game.prints().len() == 1 && game.prints()[0].ends_with("500, 0, 0"),
        "{:?}",
        game.prints()
    );
    assert_eq!(game.count(Entry::Respawn), 0);
}

#[test]
fn a_touch_tells_both_sides_though_the_first_removes_itself() {
    let mut game = Game::on_floor(
        "local function bump(self, normal, who) if who.kind == 'character' then print(self.name, who.name, math.round(normal.x)) self:remove() end end
         character('a', { spawn = vec3(4, 0, 0), control = function() return vec3(1, 0, 0) end, on_touch = bump })
         character('b', { spawn = vec3(7, 0, 0), on_touch = bump })",
    );
    game.run(90).assert_no_error();
    assert_eq!(game.prints(), ["a\tb\t1", "b\ta\t-1"]);
}

#[test]
fn queries_meet_characters_and_pass_through_what_is_ignored() {
    let mut game = Game::on_floor(
        "c = character('c', { spawn = vec3(0, 0, -4) })
         wall = platform('wall', { size = vec3(4, 4, 1), position = vec3(0, 2, -8) })
         function ahead(ignore) local hit = world.cast(vec3(0, 1, 3), vec3(0, 1, -20), ignore) return hit and hit.thing.name, hit and hit.distance end",
    );
    assert_eq!(game.run(2).ask("ahead()"), "\"c\"\t6.6");
    assert_eq!(game.ask("ahead(c)"), "\"wall\"\t10.5");
    assert_eq!(game.ask("ahead({ c, wall, player })"), "nil\tnil");
    assert_eq!(
        game.ask("world.overlap(vec3(0, 1, -4), 0.1)"),
        "{ character m:c }"
    );
    assert!(game.ask("ahead('c')").contains("a handle or a list"));
}

#[test]
fn a_save_changes_a_character_and_leaves_it_where_it_is() {
    let walker = |speed: u32| {
        format!(
            "{FLOOR} character('c', {{ spawn = vec3({speed}, 0, 5), speed = {speed}, control = function() return vec3(1, 0, 0) end }})"
        )
    };
    let mut game = Game::new(walker(2));
    let before = game.run(60).character("c").position();
    assert_near(game.save(walker(4)).character("c").position(), before, 0.0);
    assert_near(
        game.run(30).character("c").velocity(),
        [4.0, 0.0, 0.0],
        1e-9,
    );
    assert_near(game.rewind(30).character("c").position(), before, 0.0);
}

#[test]
fn the_number_of_characters_is_limited_and_a_full_level_reloads() {
    let crowd = |count: u32| format!("for i = 1, {count} do character({{ enabled = false }}) end");
    Game::new(crowd(4097)).assert_error(&["m/main.lua:1:", "4096 characters"]);
    Game::new(crowd(4096))
        .save(crowd(4096) + " ")
        .assert_no_error();
}

#[test]
fn a_press_that_is_consumed_is_seen_by_nothing_later() {
    let mut game = Game::on_floor(
        "for _, who in { 'first', 'second' } do
           on('tick', function() if input.pressed('jump') then input.consume('jump') print(who) end end)
         end",
    );
    game.run(5).tap("space").run(20);
    assert_eq!((game.prints(), game.count(Entry::Jump)), (vec!["first"], 0));
}
