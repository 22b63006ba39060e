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
