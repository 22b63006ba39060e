//! Zones sense props and walkers alike, at any speed and of any shape.

use super::super::props::{AWAY, CUBE};
use super::super::seeds::{for_seeds, require};
use super::*;

const TELLS: &str = "solid = false, senses = 'all',
    on_enter = function(_, who) print('+' .. who.kind) end, on_leave = function(_, who) print('-' .. who.kind) end";

#[test]
fn a_fast_zone_senses_each_prop_that_it_crosses_once_and_no_other() {
    for_seeds(24, |dice| {
        let rate = dice.pick(&[200.0, 360.0, 2000.0, 9000.0]);
        let pose = dice.pick(&[
            "position = vec3(0, 0.5, 0), rotation = function(t) return vec3(0, gone(t), 0) end",
            "position = function(t) return vec3(0, 0.5, -gone(t) / 10) end",
        ]);
        let mut game = Game::on_floor(format!(
            "{AWAY}{CUBE} local function gone(t) return math.clamp({rate} * (t - 1), 0, 175) end
             platform({{ shape = {}, size = vec3(24, 0.5, 0.05), {pose}, {TELLS} }})
             for i = 0, 9 do
               local way = vec3(math.cos(0.3 + i * 0.27), 0, -math.sin(0.3 + i * 0.27))
               prop({{ shape = {}, size = vector.one * 0.4, position = way * 10 + vec3(0, 0.2, 0) }})
               prop({{ size = vec3(0.4, 0.2, 0.4), position = way * 8 + vec3(0, 0.1, 0) }})
             end",
            dice.pick(&["'box'", "cube"]),
            dice.pick(&["'box'", "'sphere'", "'cylinder'"]),
        ));
        let prints = game.run(120).prints();
        let counts =
            ["+prop", "-prop"].map(|text| prints.iter().filter(|one| **one == text).count());
        require(counts == [10, 10], || {
            format!("{counts:?} at {rate} by {pose}")
        })
    });
}

#[test]
fn a_closed_mesh_zone_has_an_inside_and_an_open_one_has_none() {
    let unwelded = "local vertices = {} for i, corner in cube.triangles do vertices[i], cube.triangles[i] = cube.vertices[corner], i end cube.vertices = vertices";
    let flipped = "cube.triangles[1], cube.triangles[2] = cube.triangles[2], cube.triangles[1]";
    let doubled =
        "for i = 1, 8 do cube.vertices[i + 8] = cube.vertices[i] + vec3(0.1, 0.1, 0.3) end
                   for i = 1, 36 do cube.triangles[i + 36] = cube.triangles[i] + 8 end";
    let open = "for _ = 1, 6 do table.remove(cube.triangles) end";
    for (change, entries) in [
        ("", 1),
        (unwelded, 1),
        (flipped, 1),
        (doubled, 1),
        (open, 2),
    ] {
        let mut game = Game::on_floor(format!(
            "{CUBE} {change} platform({{ shape = cube, size = vec3(9, 8, 8), position = vec3(0, 1, -8), {TELLS} }})
             prop({{ position = vec3(2, 0.5, 0), friction = 0, velocity = vec3(0, 0, -6) }})"
        ));
        let found = game.run(1).ask("#world.overlap(vec3(0, 2, -7), 0.1)");
        assert_eq!(found, if entries == 1 { "1" } else { "0" }, "{change}");
        let prints = game.hold("w").run(200).prints();
        for who in ["player", "prop"] {
            let signs = prints.iter().filter_map(|text| text.strip_suffix(who));
            assert_eq!(
                signs.collect::<String>(),
                "+-".repeat(entries),
                "{who} with {change}"
            );
        }
    }
}
