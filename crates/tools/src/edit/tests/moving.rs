use glam::DQuat;

use super::*;

const NO_NUMBER: &str = "m/main.lua:1: no number that the mod spells out can move a that way, and leave the rest of it as it is";

#[test]
fn signs_are_written_as_a_person_would() {
    let rows = [
        ("1", "-2"),
        ("-5", "-2"),
        ("ONE + 3", "ONE - 3"),
        ("ONE-0.5", "ONE-3"),
        ("-ONE - 3", "-ONE - 1"),
        ("ONE + 3 * ONE", "ONE - 3 * ONE"),
        ("ONE * 3", "ONE * -2"),
        ("ONE * -3 - ONE", "ONE * -1 - ONE"),
        ("-(-3)", "-(2)"),
        ("0x10", "-2"),
        ("1_0e-1", "-2"),
        (
            "(function() return-3 + ONE * -1 end)()",
            "(function() return-1 + ONE * -1 end)()",
        ),
    ];
    for (before, after) in rows {
        let script =
            |x| format!("local ONE = #'a' platform('a', {{ position = vec3({x}, 0.50, 0) }})");
        let mut shop = Workshop::new(script(before));
        assert_eq!(
            shop.put("a", [-2.0, 0.5, 0.0]),
            Ok(String::new()),
            "{before}"
        );
        assert_eq!(shop.main(), script(after));
    }
}

#[test]
fn numbers_are_found_wherever_they_stand() {
    let rows = [
        "local at = vec3(@) platform('a', { position = at })",
        "AT = vec3(@) platform('a', { position = AT })",
        "local x, y, z = @ platform('a', { position = vec3(x, y, z) })",
        "local p = platform('a') p.position = vec3(@)",
        "local f = {} f.position = vec3(@) platform('a', f)",
        "local all = {} table.insert(all, vec3(@)) for _, at in all do platform('a', { position = at }) end",
        "for name, at in pairs({ a = { @ } }) do platform(name, { position = vec3(unpack(at)) }) end",
        "local function put(at) platform('a', { position = at + vec3(0, 0, 0) }) end\nput(vec3(@))",
        "local function put(...) platform('a', { position = vec3(...) }) end\nput(@)",
        "local kit = {} function kit:spot() return vec3(@) end platform('a', { position = kit:spot() })",
        "local function maker(at) return function(n) platform(n, { position = at }) end end\nlocal make = maker(vec3(@))\nmake 'a'",
        "local at: vector = if true then vec3(@) else vector.zero platform(`a`, { position = at :: vector })",
        "platform('a', { position = function(t) return vec3(@) + vec3(math.sin(t), 0 * t, 0 * t) end })",
        "local a = platform('a', { enabled = false }) a:remove()\nprop('a', { position = vec3(@) })",
        "character('a', { spawn = vec3(@) })",
        "platform(\n  'a',\n  {\n    position = vec3(@),\n  }\n)",
    ];
    for row in rows {
        let mut shop = Workshop::new(row.replace('@', "1, -2.5, 3"));
        assert_eq!(shop.put("a", [-4.25, 5.0, 3.0]), Ok(String::new()), "{row}");
        assert_eq!(shop.main(), row.replace('@', "-4.25, 5, 3"));
    }
}

#[test]
fn the_fewest_others_move_and_are_named() {
    let rows = [
        [
            "local H = 2 platform('a', { position = vec3(1, H + 1, 3) }) platform('b', { position = vec3(0, H, 0) })",
            "local H = 2 platform('a', { position = vec3(4, H + 3, 6) }) platform('b', { position = vec3(0, H, 0) })",
            "",
        ],
        [
            "local AT = vec3(1, 2, 3) platform('a', { position = AT }) prop({ position = AT })",
            "local AT = vec3(4, 5, 6) platform('a', { position = AT }) prop({ position = AT })",
            "also changes prop #1",
        ],
        [
            "for x = 0, 8, 8 do platform(x < 5 and 'a' or 'b', { position = vec3(x, 5, 6) }) end",
            "for x = 4, 12, 8 do platform(x < 5 and 'a' or 'b', { position = vec3(x, 5, 6) }) end",
            "also changes b",
        ],
        [
            "local p = platform({ rotation = vec3(0, 90, 0), scale = 2 })\nplatform('a', { parent = p, position = vec3(1, 1, 1) })",
            "local p = platform({ rotation = vec3(0, 90, 0), scale = 2 })\nplatform('a', { parent = p, position = vec3(-3, 2.5, 2) })",
            "",
        ],
        [
            "local S = 1 platform('a', { size = vector.one * S, position = vec3(4, S, 6) })",
            "local S = 1 platform('a', { size = vector.one * S, position = vec3(4, S, 6) })",
            NO_NUMBER,
        ],
        [
            "platform('a', { position = function(t) return vec3(3 * math.cos(t), 5, 6) end })",
            "platform('a', { position = function(t) return vec3(3 * math.cos(t), 5, 6) end })",
            NO_NUMBER,
        ],
    ];
    check_rows(&rows, |shop| shop.put("a", [4.0, 5.0, 6.0]));
}

#[test]
fn a_field_that_was_left_out_is_added() {
    let rows = [
        [
            "platform('a')",
            "platform('a', { position = vec3(4, 5, 6), size = vec3(2, 1, 1) })",
            "",
        ],
        [
            "platform 'a'",
            "platform ('a', { position = vec3(4, 5, 6), size = vec3(2, 1, 1) })",
            "",
        ],
        [
            "prop('a', {})",
            "prop('a', { position = vec3(4, 5, 6), size = vec3(2, 1, 1) })",
            "",
        ],
        [
            "platform('a', {\r\n\tsize = vec3(1, 1, 1), -- small\r\n})",
            "platform('a', {\r\n\tsize = vec3(2, 1, 1), -- small\r\n\tposition = vec3(4, 5, 6),\r\n})",
            "",
        ],
        [
            "local function put(n, f) platform(n, f) end\nput('a', { size = vec3(2, 1, 1) })\nput('b', {})",
            "local function put(n, f) platform(n, f) end\nput('a', { size = vec3(2, 1, 1), position = vec3(4, 5, 6) })\nput('b', {})",
            "",
        ],
        [
            "platform('a', { size = vec3(2, 1, 1), position = require('base:motion').circle({ radius = 4, period = 3 }) })",
            "platform('a', { size = vec3(2, 1, 1), position = require('base:motion').circle({ radius = 4, period = 3, center = vec3(0, 5, 6) }) })",
            "",
        ],
    ];
    let wish = Wish::Pose {
        position: Some(DVec3::new(4.0, 5.0, 6.0)),
        rotation: None,
        size: Some(DVec3::new(2.0, 1.0, 1.0)),
    };
    check_rows(&rows, |shop| shop.grant("a", wish.clone()));
}

#[test]
fn an_angle_and_a_radius_are_solved_for() {
    let helper = "local function ring(name, r, degrees)
        platform(name, { position = vec3(r * math.cos(math.rad(degrees)), 0, r * math.sin(math.rad(degrees))) })
    end\nring('b', 10, 180)\n";
    let mut shop = Workshop::new(format!("{helper}ring('a', 10, 30)"));
    assert_eq!(shop.put("a", [0.0, 0.0, 12.0]), Ok(String::new()));
    assert_eq!(shop.main(), format!("{helper}ring('a', 12, 90)"));
}

#[test]
fn sizing_keeps_the_place_unless_that_moves_others() {
    let helper = "local function slab(name, at, size) platform(name, { size = size, position = at - size / 2 }) end\n";
    let rows = [
        [
            format!(
                "{helper}slab('b', vec3(0, 0, 0), vec3(1, 1, 1))\nslab('a', vec3(0, 0, 0), vec3(2, 2, 2))"
            ),
            format!(
                "{helper}slab('b', vec3(0, 0, 0), vec3(1, 1, 1))\nslab('a', vec3(0, 1, 0), vec3(2, 4, 2))"
            ),
        ],
        [
            format!(
                "{helper}local AT = vec3(0, 0, 0)\nslab('b', AT, vec3(1, 1, 1))\nslab('a', AT, vec3(2, 2, 2))"
            ),
            format!(
                "{helper}local AT = vec3(0, 0, 0)\nslab('b', AT, vec3(1, 1, 1))\nslab('a', AT, vec3(2, 4, 2))"
            ),
        ],
    ];
    let rows = rows.each_ref().map(|[before, after]| [before, after, ""]);
    check_rows(&rows, |shop| {
        shop.grant("a", Wish::size(DVec3::new(2.0, 4.0, 2.0)))
    });

    let mut shop = Workshop::new("local w = 2 platform('a', { size = vec3(w, 1, w) })");
    assert!(
        !shop
            .select("a")
            .allows(&Wish::size(DVec3::new(3.0, 1.0, 2.0)))
    );
    shop.grant("a", Wish::Extent(0, 3.0)).unwrap();
    assert_eq!(
        shop.main(),
        "local w = 3 platform('a', { size = vec3(w, 1, w) })"
    );
}

#[test]
fn motions_shift_whole_or_by_a_point() {
    let script = |motion| {
        format!(
            "local motion = require('base:motion') platform('a', {{ position = motion.{motion} }})"
        )
    };
    let rows = [
        (
            "path({ vec3(0, 0, 0), vec3(0, 0, 9), speed = 2, smooth = true })",
            1,
            "path({ vec3(0, 0, 0), vec3(1, 2, 3), speed = 2, smooth = true })",
        ),
        (
            "keyframes({ { 0, vec3(0, 0, 0) }, { 1, vec3(0, 5, 0) }, { 2, vec3(0, 0, 0) } })",
            0,
            "keyframes({ { 0, vec3(1, 2, 3) }, { 1, vec3(0, 5, 0) }, { 2, vec3(1, 2, 3) } })",
        ),
        (
            "wave({ center = vec3(0, 0, 0), amplitude = vec3(0, 1, 0), period = 2, phase = 0.25 })",
            0,
            "wave({ center = vec3(1, 2, 3), amplitude = vec3(0, 1, 0), period = 2, phase = 0.25 })",
        ),
    ];
    for (before, point, after) in rows {
        let mut shop = Workshop::new(script(before));
        shop.grant("a", Wish::Point(point, DVec3::new(1.0, 2.0, 3.0)))
            .unwrap();
        assert_eq!(shop.main(), script(after));

        let old = shop.select("a");
        shop.grant("a", Wish::position(old.position + STEP))
            .unwrap();
        let shifted: Vec<_> = old.points.iter().map(|point| point + STEP).collect();
        assert_eq!(shop.select("a").points, shifted);
    }
}

#[test]
fn a_number_that_other_levels_use_counts_their_things() {
    let mut shop = Workshop::with(&[
        ("m/mod.toml", "levels = ['one', 'two']"),
        (
            "m/main.lua",
            "player.spawn = vec3(0, 0, 0)\nrequire(world.level)",
        ),
        (
            "m/kit.lua",
            "return function(name, at) platform(name, { position = at + vec3(0, 1, 0) }) end",
        ),
        (
            "m/one.lua",
            "local AT = vec3(1, 1, 1)\nrequire('kit')('a', AT)\nplatform('b', { position = AT })",
        ),
        (
            "m/two.lua",
            "require('kit')('c', vector.zero)\nrequire('kit')('d', vector.one)",
        ),
    ]);
    assert_eq!(shop.put("a", [2.0, 2.0, 1.0]).unwrap(), "also changes b");
    assert_eq!(
        shop.put("player", [2.0, 0.0, 0.0]).unwrap(),
        "also changes player (in two)"
    );
    let elsewhere = shop.editor.find("c").unwrap_err().to_string();
    assert!(elsewhere.ends_with("give --level two"), "{elsewhere}");
}

#[test]
fn the_player_starts_where_it_is_put() {
    let rows = [
        [
            "player.spawn = vec3(0, 0, 2)",
            "player.spawn = vec3(4, 5, 6)",
            "",
        ],
        [
            "platform('a') -- first\n",
            "platform('a') -- first\nplayer.spawn = vec3(4, 5, 6)\n",
            "",
        ],
        [
            "-- Nothing yet.",
            "-- Nothing yet.\nplayer.spawn = vec3(4, 5, 6)\n",
            "",
        ],
        [
            "on('land', function() player.spawn = vec3(1, 1, 1) end)\nreturn 1\n",
            "on('land', function() player.spawn = vec3(1, 1, 1) end)\nplayer.spawn = vec3(4, 5, 6)\nreturn 1\n",
            "",
        ],
    ];
    check_rows(&rows, |shop| {
        shop.commit(shop.editor.start_here(DVec3::new(4.0, 5.0, 6.0), EXACT))
    });
}

#[test]
fn spelled_out_values_are_listed_and_set() {
    let script = "local function pad(at, width) platform('a', { position = at, size = vector.one * width, color = 'teal', glow = 1, label = 'gold' }) end\npad(vec3(1, -2, 3), 4)";
    let mut shop = Workshop::new(script);
    let labels: Vec<_> = shop
        .select("a")
        .values
        .into_iter()
        .map(|it| it.label)
        .collect();
    assert_eq!(
        labels,
        [
            "pad.at.x",
            "pad.at.y",
            "pad.at.z",
            "pad.width",
            "color",
            "glow"
        ]
    );

    shop.grant("a", Wish::Value(1, Spelled::Number(0.30001)))
        .unwrap();
    shop.grant("a", Wish::Value(4, Spelled::Color("#ff8800".into())))
        .unwrap();
    let edited = script.replace("-2", "0.3").replace("teal", "#ff8800");
    let bad = [
        (4, Spelled::Color("red' .. '".into())),
        (3, Spelled::Number(-1.0)),
        (5, Spelled::Number(f64::NAN)),
    ];
    for (index, value) in bad {
        shop.grant("a", Wish::Value(index, value)).unwrap_err();
    }
    assert_eq!(shop.main(), edited);
}

#[test]
fn a_turn_in_the_world_keeps_to_the_nearest_degrees() {
    let shop = Workshop::new(
        "platform('a', { parent = platform({ rotation = vec3(0, 90, 0) }), rotation = vec3(100, 350, 0) })",
    );
    let world =
        DQuat::from_rotation_y(95f64.to_radians()) * DQuat::from_rotation_x(100f64.to_radians());
    let degrees = shop.select("a").rotation_for(world);
    assert!(
        degrees.abs_diff_eq(DVec3::new(100.0, 365.0, 0.0), 1e-3),
        "{degrees}"
    );
}

#[test]
fn a_selection_is_of_one_version() {
    let mut shop = Workshop::new("platform('a', { position = vec3(1, 2, 3) })");
    let old = shop.select("a");
    shop.put("a", [100.5, 2.0, 3.0]).unwrap();
    let stale = shop.editor.propose(&old, &Wish::position(STEP), EXACT);
    assert!(matches!(stale, Err(Refusal::Stale)));
}
