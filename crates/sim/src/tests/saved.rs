//! `world.settings` and `world.saved`.

use serde_json::{Value, json};

use super::*;

const COUNTER: &str = "on('tick', function() world.saved.ticks = (world.saved.ticks or 0) + 1 end)";

fn stored(game: &Game, name: &str) -> Value {
    json!(*game.playthrough.request().store.saved(name))
}

/// Starts the program again, with what the store has as text.
fn start_again(game: &mut Game) {
    let mut request = game.playthrough.request().clone();
    let text = json!(request.beginning()).to_string();
    request.store = request
        .store
        .replaying(&serde_json::from_str(&text).unwrap());
    game.playthrough = Playthrough::new(request, Watch::Never);
    game.look();
}

#[test]
fn a_setting_is_read_checked_and_changed_by_a_reload() {
    let manifest = "[settings.jumps]\ndefault = 1\n[settings.loud]\ndefault = false";
    let script = "state.loads = (state.loads or 0) + 1
                  print(world.settings.jumps, world.settings.loud, state.loads)";
    let files = [
        ("m/mod.toml", manifest.as_bytes()),
        ("m/main.lua", script.as_bytes()),
    ];
    let mut game = Game::of(&["m"], &files);
    let store = game.playthrough.request().store.clone();
    store.set_setting("m", "jumps", json!(2.5));
    game.save(script);
    assert_eq!(game.prints(), ["1\tfalse\t1", "2.5\tfalse\t2"]);
    assert!(game.ask("world.settings.jmups").contains("mean \"jumps\""));
    assert!(game.ask("world.settings.jumps = 3").contains("read"));
    assert!(game.ask("world.settings = {}").contains("--set"));
    Game::new("\nprint(world.settings.jumps)").assert_error(&["m/main.lua:2:", "[settings]"]);
}

#[test]
fn saved_data_outlasts_rewinds_restarts_reloads_and_the_program() {
    let mut game = Game::new(COUNTER);
    game.run(20).rewind(10).run(1);
    assert_eq!(stored(&game, "m"), json!({ "ticks": 21 }));
    game.tap("f5").run(2);
    assert_eq!(game.ask("world.saved.ticks"), "22");
    let restarts = "on('tick', function() world.restart() end)";
    game.save(format!("{COUNTER} {restarts}")).run(3);
    start_again(&mut game);
    assert_eq!(game.ask("world.saved.ticks"), "25");

    game.save("world.saved.ticks = 0 error('a bad save')");
    assert_eq!(stored(&game, "m"), json!({ "ticks": 25 }));
    game.save("world.saved = { fresh = true }");
    assert_eq!(stored(&game, "m"), json!({ "fresh": true }));
}

#[test]
fn what_is_only_tried_out_is_never_saved() {
    let posed = "local saved = world.saved
                 platform('p', { position = function(t) saved.time = t return vec3(t, 0, 9) end })";
    let mut game = Game::on_floor(format!("{COUNTER} {posed}"));
    game.run(60).tap("p").rewind(30).run(1);
    let before = stored(&game, "m");
    game.playthrough.refresh_ghost(None);
    assert_eq!(game.playthrough.ghost().unwrap().path.len(), 30);
    let platform = game.find("p").unwrap();
    game.playthrough.preview(&[platform], 10, 10);

    let simulation = game.playthrough.simulation();
    let snapshot = simulation.snapshot();
    simulation.play(Default::default());
    simulation.restore(&snapshot);
    game.run(1);
    assert_eq!(stored(&game, "m"), before);
    assert_eq!(game.ask("world.saved.ticks"), "60");
}

#[test]
fn any_plain_data_comes_back_as_it_went() {
    const SCRIPT: &str = r#"
        local scalars = { true, false, 0, -0.0, 1, 2, 3, 0.1, 2^53 + 2, -1e308, 5e-324, math.huge, -math.huge,
          "", "1", "[1]", "$vector", "é\0\n\"", "\255\254", vec3(0.1, -2, 1e30), vec3(1, 1, 1) / 0 }
        local function make(depth)
          if depth == 0 or math.random(3) == 1 then
            return math.random(30) == 1 and 0 / 0 or scalars[math.random(#scalars)]
          end
          local made, is_list = {}, math.random(2) == 1
          for i = 1, math.random(0, 6) do made[is_list and i or scalars[math.random(#scalars)]] = make(depth - 1) end
          return made
        end
        local function same(a, b)
          if type(a) ~= type(b) then return false end
          if type(a) ~= "table" then return a ~= a and b ~= b or a == b and tostring(a) == tostring(b) end
          for key, value in a do if not same(value, b[key]) then return false end end
          for key in b do if a[key] == nil then return false end end
          return true
        end
        local data = {}
        for i = 1, 300 do data[i] = make(4) end
        for _ = 1, 60 do data.deep = { [true] = data.deep } end
        print(same(world.saved, data))
        world.saved = data"#;
    let mut game = Game::new(SCRIPT);
    start_again(&mut game);
    game.assert_no_error();
    assert_eq!(game.prints(), ["false", "true"]);
}

#[test]
fn what_cannot_be_saved_is_named_and_costs_nothing_that_was() {
    let game = Game::new("world.saved.best = 5\nworld.saved.door = platform({})");
    game.assert_error(&["m/main.lua:2:", "world.saved.door", "not saved"]);
    assert_eq!(stored(&game, "m"), json!({ "best": 5 }));

    for too_much in [
        "string.rep('x', 2^20)",
        "table.create(2e6, 1)",
        "(function() local t = {} for _ = 1, 50 do t = { t, t } end return t end)()",
    ] {
        let mut game = Game::new("world.saved.text = string.rep('x', 1e6)");
        game.assert_no_error();
        game.ask(&format!("world.saved.text = {too_much}"));
        game.run(31).assert_error(&["world.saved", "1 MB"]);
        assert_eq!(
            stored(&game, "m")["text"].as_str().unwrap().len(),
            1_000_000
        );
        game.ask("world.saved.text = 'short'");
        assert_eq!(stored(game.run(40), "m"), json!({ "text": "short" }));
    }
    Game::new("world.saved = 1").assert_error(&["m/main.lua:1:", "must be a table"]);
}

#[test]
fn each_mod_has_its_own() {
    let script: &[u8] = b"print(world.saved.owner) world.saved.owner = true";
    let game = Game::of(&["a.lua", "b.lua"], &[("a.lua", script), ("b.lua", script)]);
    assert_eq!(game.prints(), ["nil", "nil"]);
}

#[test]
fn each_small_change_deep_in_the_data_reaches_the_store() {
    let mut game = Game::new("t = { { x = 1 }, { x = 1, name = 'a' } } world.saved.all = t");
    for (change, wanted) in [
        (
            "t[2].name = 'b'",
            json!([{ "x": 1 }, { "x": 1, "name": "b" }]),
        ),
        (
            "t[1], t[2] = t[2], t[1]",
            json!([{ "x": 1, "name": "b" }, { "x": 1 }]),
        ),
        (
            "t[1].name = nil t[3] = t[1]",
            json!([{ "x": 1 }, { "x": 1 }, { "x": 1 }]),
        ),
        (
            "t[3].x = '1' t[2] = {}",
            json!([{ "x": "1" }, {}, { "x": "1" }]),
        ),
    ] {
        game.ask(change);
        assert_eq!(stored(game.run(2), "m")["all"], wanted, "{change}");
    }
}
