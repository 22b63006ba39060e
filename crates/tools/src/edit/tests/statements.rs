use super::*;

const ISLAND: &str = "local function island(name, at)
  platform(name, { position = at })
  platform(name .. ' tree', { position = at + vec3(0, 2, 0) })
end\n";

#[test]
fn duplicating_repeats_the_statement_or_the_item() {
    let islands = format!("{ISLAND}island('a', vec3(0, 0, 0))\nisland('b', vec3(9, 0, 0))\n");
    let rows = [
        [
            "do\r\n  local p = platform('a', { position = vec3(1, 1, 1) }) -- mine\r\n  p.glow = 1\r\nend",
            "do\r\n  local p = platform('a', { position = vec3(1, 1, 1) }) -- mine\r\n  platform('a 2', { position = vec3(4, 5, 6) })\r\n  p.glow = 1\r\nend",
            "",
        ],
        [
            "local AT = vec3(4, 0, 0)\nplatform('a', { position = AT })\nplatform('a 2')",
            "local AT = vec3(4, 0, 0)\nplatform('a', { position = AT })\nplatform('a 3', { position = AT + vec3(0, 5, 6) })\nplatform('a 2')",
            "",
        ],
        [
            &islands,
            &islands.replace("\nisland('b'", "\nisland('a 2', vec3(4, 5, 6))\nisland('b'"),
            "also adds a 2 tree",
        ],
        [
            "for i, at in { vec3(1, 1, 1), vec3(2, 2, 2) } do platform(('a'):rep(i), { position = at }) end",
            "for i, at in { vec3(1, 1, 1), vec3(2, 2, 2), vec3(4, 5, 6) } do platform(('a'):rep(i), { position = at }) end",
            "",
        ],
        [
            "for name, at in {\n  a = vec3(1, 1, 1),\n  b = vec3(2, 2, 2),\n} do platform(name, { position = at }) end",
            "for name, at in {\n  a = vec3(1, 1, 1),\n  b = vec3(2, 2, 2),\n  a2 = vec3(4, 5, 6),\n} do platform(name, { position = at }) end",
            "",
        ],
        [
            "local name = 'a'\nif true then platform(name) end",
            "local name = 'a'\nif true then platform(name) platform(name .. \" 2\", { position = vec3(4, 5, 6) }) end",
            "",
        ],
    ];
    check_rows(&rows, |shop| shop.duplicate("a", [4.0, 5.0, 6.0]));
}

#[test]
fn a_copy_of_an_unnamed_thing_is_told_from_it() {
    let mut shop = Workshop::new("platform({ position = vec3(1, 1, 1) })\nplatform({})\n");
    let proposal = shop
        .editor
        .duplicate(&shop.select("#1"), Some(STEP))
        .unwrap();
    let made = proposal.made.clone().unwrap();
    assert_eq!(shop.commit(Ok(proposal)).unwrap(), "");
    assert_eq!(shop.editor.select(&made).unwrap().position, STEP);
    assert_eq!(shop.select("#1").position, DVec3::ONE);
}

#[test]
fn removing_deletes_the_statement_or_the_item() {
    let islands = format!("{ISLAND}island('a', vec3(0, 0, 0))\nisland('b', vec3(9, 0, 0))\n");
    let list = |items| {
        format!(
            "for _, it in {{{items}}} do platform(it[1], {{ position = vec3(it[2], 0, 0) }}) end"
        )
    };
    let rows = [
        [
            "platform('b')\r\n  platform('a', {\r\n});\r\n-- end",
            "platform('b')\r\n-- end",
            "",
        ],
        [
            "platform('b') platform('a') -- both\n",
            "platform('b') -- both\n",
            "",
        ],
        ["local unused = platform('a')", "", ""],
        [
            &islands,
            &islands.replace("island('a', vec3(0, 0, 0))\n", ""),
            "also removes a tree",
        ],
        [&list(" { 'a', 1 }, { 'b', 2 } "), &list(" { 'b', 2 } "), ""],
        [&list(" { 'b', 2 }, { 'a', 1 } "), &list(" { 'b', 2 } "), ""],
        [
            &list("\n  { 'a', 1 },\n  { 'b', 2 },\n"),
            &list("\n  { 'b', 2 },\n"),
            "",
        ],
        [
            &list(" { 'a', 1 } -- first\n, { 'b', 2 } "),
            &list(" -- first\n { 'b', 2 } "),
            "",
        ],
        [
            "local all = { platform('a'), platform('b') }",
            "local all = { platform('b') }",
            "",
        ],
        [
            "for i, name in { 'a', 'b' } do platform(name, { position = vec3(i, 0, 0) }) end",
            "for i, name in { 'b' } do platform(name, { position = vec3(i, 0, 0) }) end",
            "also changes b",
        ],
        [
            "for i = 1, 2 do\n  platform(('a'):rep(i))\nend",
            "for i = 1, 2 do\nend",
            "also removes aa",
        ],
    ];
    check_rows(&rows, |shop| shop.remove("a"));
}

#[test]
fn what_is_still_referred_to_is_not_removed() {
    let scripts = [
        "local a = platform('a')\nplatform('b', { parent = a })",
        "a = platform('a')\non('tick', function() a.glow = 1 end)",
        "local kit = {} kit.a = platform('a')\non('tick', function() kit.a.glow = 1 end)",
        "local kit = { door = platform('a'), platform('b') }\non('tick', function() kit.door.glow = 1 end)",
        "platform('a')\non('tick', function() world.get('a').glow = 1 end)",
        "local function build() platform('b') local a = platform('a')\na.glow = 1 end\nbuild()",
    ];
    let said = "m/main.lua:1: a cannot be removed, since m/main.lua:2 still refers to it";
    check_rows(&scripts.map(|script| [script, script, said]), |shop| {
        shop.remove("a")
    });
}

#[test]
fn a_new_thing_goes_in_its_level_alone() {
    let add = |shop: &mut Workshop, shape| shop.commit(shop.editor.add(shape, STEP)).unwrap();
    let levels = ("m/mod.toml", "levels = ['one', 'two']");
    let new = "platform(\"box\", { size = vec3(4, 1, 4), position = vec3(1.5, 0.25, -2), color = \"#b8d8d0\" })";
    let mut shop = Workshop::with(&[
        levels,
        ("m/main.lua", "require(world.level)\nplatform('shared')\n"),
        ("m/one.lua", "for i = 1, 2 do platform({}) end\nreturn 1\n"),
        ("m/two.lua", ""),
        ("m/rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"),
    ]);
    add(&mut shop, "box");
    let wanted = format!("for i = 1, 2 do platform({{}}) end\n{new}\nreturn 1\n");
    assert_eq!(shop.bytes("one.lua"), wanted.as_bytes());
    assert_eq!(shop.editor.shapes().last().unwrap(), "rock.obj");
    for (shape, name) in [("box", "box 2"), ("rock.obj", "rock")] {
        add(&mut shop, shape);
        assert_eq!(shop.select(name).position, STEP);
    }
    assert!(shop.editor.add("cone", STEP).is_err());

    let mut shop = Workshop::with(&[levels, ("m/main.lua", "platform('shared')\n")]);
    add(&mut shop, "box");
    let wanted = format!("platform('shared')\nif world.level == \"one\" then {new} end\n");
    assert_eq!(shop.main(), wanted);
}

#[test]
fn a_proposal_shows_its_lines() {
    let shop = Workshop::new("-- A level.\r\nplatform('a', { position = vec3(0, 0, 0) })\r\n");
    let proposal = shop
        .editor
        .propose(&shop.select("a"), &Wish::position(DVec3::X), EXACT);
    let (old, new) = (
        "platform('a', { position = vec3(0, 0, 0) })",
        "platform('a', { position = vec3(1, 0, 0) })",
    );
    let proposal = proposal.unwrap();
    let line = Line {
        place: shop.select("a").places[0].clone(),
        old: Some(old.into()),
        new: Some(new.into()),
    };
    assert_eq!(proposal.lines(), [line]);
    let diff =
        format!("--- m/main.lua\n+++ m/main.lua\n@@ -1,2 +1,2 @@\n -- A level.\n-{old}\n+{new}\n");
    assert_eq!(proposal.diff(), diff);
}

#[test]
fn what_has_no_pose_can_still_be_removed_and_duplicated() {
    let mut shop = Workshop::new("panel('a', { text = 'Hi' })\noption({ size = 0.5 })\n");
    shop.put("a", [1.0; 3]).unwrap_err();
    shop.remove("option #1").unwrap();
    shop.commit(shop.editor.duplicate(&shop.select("a"), None))
        .unwrap();
    assert_eq!(
        shop.main(),
        "panel('a', { text = 'Hi' })\npanel('a 2', { text = 'Hi' })\n"
    );
}

#[test]
fn a_helper_that_other_levels_call_is_left_alone() {
    let kit = format!("{ISLAND}return island");
    let mut shop = Workshop::with(&[
        ("m/mod.toml", "levels = ['one', 'two']"),
        ("m/main.lua", "require(world.level)"),
        ("m/kit.lua", &kit),
        ("m/one.lua", "require('kit')('a', vec3(0, 0, 0))"),
        ("m/two.lua", "require('kit')('b', vec3(0, 0, 0))"),
    ]);
    assert_eq!(shop.duplicate("a", [9.0; 3]).unwrap(), "also adds a 2 tree");
    shop.remove("a 2").unwrap();
    assert_eq!(shop.remove("a").unwrap(), "also removes a tree");
    assert_eq!(shop.bytes("kit.lua"), kit.as_bytes());
}

#[test]
fn an_object_of_a_scene_is_changed_in_its_own_file() {
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "nodes": [{"name": "a"}, {"name": "b"}]}"#;
    let said = "m/main.lua:1: a comes from a scene; change it in the program that made the file, and export that again";
    for main in [
        "require('base:scene')('yard.gltf')",
        "local scene = require 'base:scene' scene('yard.gltf', {})",
    ] {
        let mut shop = Workshop::with(&[("m/main.lua", main), ("m/yard.gltf", gltf)]);
        let tries = [
            shop.remove("a"),
            shop.duplicate("a", [1.0; 3]),
            shop.put("a", [1.0; 3]),
        ];
        assert_eq!(tries.map(Result::unwrap_err), [said; 3]);
    }
}
