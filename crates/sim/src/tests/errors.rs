//! Errors name the line and the word at fault.

use super::*;

#[test]
fn a_bad_field_is_headed_by_its_own_line() {
    Game::new("platform('p', {\n  size = vec3(1, 1, 1),\n  colour = 'red',\n})")
        .assert_error(&["m/main.lua:3: ", "\"color\""]);
    Game::new("platform('p', {\n  label = 'size',\n  size = 'big',\n})")
        .assert_error(&["m/main.lua:3: ", "size must be"]);
}

#[test]
fn a_missing_function_is_named() {
    Game::new("make_bridge(vec3(1, 2, 3), math.abs(2))")
        .assert_error(&["m/main.lua:1: ", "; make_bridge is not defined"]);
    Game::new("local kit = {} print(kit.lift(3))").assert_error(&["; kit.lift is not defined"]);
}

#[test]
fn an_error_shows_the_locals_of_the_function_that_failed() {
    let script = "local unseen = 'outer' local function aim(self, range)
          local twice, kit, seen = range * 2, require('base:motion'), { hp = 3 }
          return seen.x.y + twice
        end
        platform('gun', { update = function(self) aim(self, 41) end })";
    Game::new(script).run(1).assert_error(&[
        "m/main.lua:3: ",
        "\n  with self = platform m:gun, range = 41, twice = 82, seen = { hp = 3 }\n  called from m/main.lua:5",
    ]);
}

#[test]
fn many_or_huge_locals_are_cut_short_and_those_of_the_line_are_kept() {
    let many: String = (0..150)
        .map(|n| format!("local t{n} = table.create(1e4, long) "))
        .collect();
    let game = Game::new(format!(
        "local first, long = 7, ('x\\n'):rep(1e6) {many}\nprint(first.x.y)"
    ));
    game.assert_error(&["with first = 7, t139 = { ", "t149 = { "]);
    let error = game.errors()[0];
    assert!(error.len() < 1500 && error.lines().count() == 2, "{error}");
}

#[test]
fn an_error_at_the_top_level_names_the_things_that_it_holds() {
    Game::new("local lift = platform('lift', {}) error({ lift })").assert_error(&[
        "raised with { platform m:lift }",
        "with lift = platform m:lift",
    ]);
}
