//! A mod changes the things of a mod that it depends on.

use super::*;

const GAME: &str = "local motion = require('base:motion')
    platform('ferry', { position = function(t) return vec3(t, 5, 0) end, rotation = motion.spin(10) })
    platform('wall', { position = vec3(0, 0.5, -9) })
    platform('coin', { position = vec3(9, 0.5, 0), tags = { 'coin' } })
    prop('crate', { position = vec3(5, 3, 5) })
    shot = platform('shot', { enabled = false, tags = { 'shot' }, state = { age = 0 }, update = function(self) self.state.age += 1 end })
    character('guard', { spawn = vec3(20, 0, 0), speed = 2, control = function() return vec3(1, 0, 0) end })";
const DEPENDS: &[u8] = b"[dependencies]\nm = '*'";

/// The game `m`, under the add-ons `a` and `b`.
fn under(a: &str, b: &str) -> Game {
    let game = format!("{FLOOR}{GAME}");
    let files = [
        ("m/main.lua", game.as_bytes()),
        ("m/mod.toml", b"[settings.pace]\ndefault = 3"),
        ("m/pace.lua", b"return world.settings.pace"),
        ("a/main.lua", a.as_bytes()),
        ("a/mod.toml", DEPENDS),
        ("b/main.lua", b.as_bytes()),
        ("b/mod.toml", DEPENDS),
    ];
    Game::of(&["m", "a", "b"], &files)
}

#[test]
fn layers_build_on_one_another_and_never_compound() {
    let raise = "world.get('m:wall').position += vec3(0, 3, 0)";
    let mut game = under(raise, raise);
    game.run(5).reload().run(5);
    assert_near(game.at("wall"), [0.0, 6.5, -9.0], 0.0);
    assert_eq!(
        game.playthrough.scripts().notes(),
        ["a and b each set m:wall's position; the last has its way"]
    );
    let rows = game
        .playthrough
        .scripts()
        .rows_of(game.find("wall").unwrap());
    assert!(
        rows.iter()
            .any(|row| row.text.ends_with("(changed by a, b)"))
    );

    game.save(format!("{FLOOR}{}", GAME.replace("0.5, -9", "0.5, -12")));
    assert_near(game.at("wall"), [0.0, 6.5, -12.0], 0.0);
    assert_near(
        game.save_file("a/main.lua", "").at("wall"),
        [0.0, 3.5, -12.0],
        0.0,
    );
    let alone = game.playthrough.request().mods[..1].to_vec();
    game.playthrough.obey(Command::Switch(alone));
    assert_near(game.run(1).at("wall"), [0.0, 0.5, -12.0], 0.0);
    game.assert_no_error();
}

#[test]
fn an_unchanged_reload_or_a_rewind_leaves_play_as_it_was() {
    let addon = "local ferry, guard = world.get('m:ferry'), world.get('m:guard')
        ferry.rate *= 0.5
        ferry.scale = function(t) return 1 + t / 10 end
        guard.speed *= 2
        guard.control = function() return vec3(0, 0, 1) end
        world.get('m:crate').position += vec3(0, 2, 0)
        world.get('m:coin').color = 'red'
        world.get('m:shot'):copy({ position = vec3(0, 9, 0) }).color = 'blue'";
    let play = |meddle: fn(&mut Game)| {
        let mut game = under(addon, "");
        game.run(20)
            .ask("world.get('coin'):remove() world.get('guard').speed = 1");
        meddle(game.run(10));
        game.run(30).assert_no_error();
        let ferry = game.pose("ferry");
        let shots = game.ask("#world.find('shot'), world.find('shot')[1].state.age, world.find('shot')[1].color, #world.find('coin')");
        (
            ferry.position,
            ferry.scale,
            game.at("guard"),
            game.at("crate"),
            shots,
        )
    };
    let straight = play(|_| {});
    assert_near(straight.0, [0.5, 5.0, 0.0], 1e-6);
    assert_near(straight.1, [1.05; 3], 1e-6);
    assert!(straight.2.z > 1.0 && straight.2.x == 20.0);
    assert_eq!(straight.4, "1\t60\t\"blue\"\t0");
    assert_eq!(play(|game| _ = game.reload()), straight);
    assert_eq!(play(|game| _ = game.run(9).reload().rewind(9)), straight);
}

#[test]
fn all_of_a_layer_goes_when_its_mod_fails() {
    let addon = "world.get('m:coin'):remove() world.get('m:shot'):copy()
        world.get('m:ferry').position = function() return vec3(0, 7, 0) end";
    let mut game = under(addon, "");
    assert_eq!(
        game.run(59).ask("#world.find('coin'), #world.find('shot')"),
        "0\t1"
    );
    assert_near(game.at("ferry"), [0.0, 7.0, 0.0], 0.0);
    game.save_file("a/main.lua", format!("{addon} error('oops')"))
        .run(1);
    game.assert_error(&["oops"]);
    assert_eq!(game.ask("#world.find('coin'), #world.find('shot')"), "1\t0");
    assert_near(game.at("ferry"), [1.0, 5.0, 0.0], 1e-6);
}

#[test]
fn an_addons_failing_or_endless_function_does_not_stop_the_game() {
    for (body, words) in [
        ("error('oops')", "oops"),
        ("while true do end", "a/main.lua"),
    ] {
        let mut game = under(
            &format!("world.get('m:ferry').update = function() {body} end"),
            "",
        );
        game.run(60).assert_error(&[words]);
        assert_near(game.at("ferry"), [1.0, 5.0, 0.0], 1e-6);
    }
}

#[test]
fn copies_made_in_play_have_the_addons_changes_and_its_newest_code() {
    let addon = "world.get('m:shot').update = function(self) self.label = 'one' end";
    let mut game = under(addon, "");
    game.ask("shot:copy()");
    let label = "world.find('shot')[1].label, world.find('shot')[1].state.age";
    assert_eq!(game.run(2).ask(label), "\"one\"\t0");
    assert_eq!(
        game.save_file("a/main.lua", addon.replace("one", "two"))
            .run(2)
            .ask(label),
        "\"two\"\t0"
    );
    assert_eq!(
        game.save_file("a/main.lua", "").run(2).ask(label),
        "\"two\"\t2"
    );
    game.assert_no_error();
}

#[test]
fn a_dependencys_code_reads_its_own_settings_and_nothing_else_is_reached() {
    assert_eq!(under("print(require('m:pace'))", "").prints(), ["3"]);
    under("print(world.settings.pace)", "").assert_error(&["no setting"]);
    under("world.get('m:shot').state = {}", "").assert_error(&["its own mod's"]);
    under("platform('own', {})", "world.get('a:own').solid = false")
        .assert_error(&["b/main.lua:1", "[dependencies]"]);
}

#[test]
fn an_edit_of_the_games_does_not_show_through_an_addons_unchanged_value() {
    let edited = GAME
        .replace("vec3(5, 3, 5)", "vec3(-7, 3, 5)")
        .replace("spin(10)", "spin(10), time = 50");
    let fixed = "world.get('m:crate').position = vec3(12, 0.5, 12) world.get('m:ferry').time = 4";
    let mut game = under(fixed, "");
    game.run(30).save(format!("{FLOOR}{edited}")).run(30);
    assert_near(game.at("crate"), [12.0, 0.5, 12.0], 0.05);
    assert_near(game.at("ferry"), [5.0, 5.0, 0.0], 1e-4);
    assert_near(
        game.save_file("a/main.lua", "").at("crate"),
        [-7.0, 3.0, 5.0],
        0.0,
    );
    game.assert_no_error();

    let mut game = under("world.get('m:crate').position += vec3(0, 2, 0)", "");
    assert_near(
        game.run(30).save(format!("{FLOOR}{edited}")).at("crate"),
        [-7.0, 5.0, 5.0],
        0.0,
    );
}

#[test]
fn two_addons_that_set_one_setting_are_noted_and_the_game_is_not_counted() {
    let mut game = under("player.speed = 3 camera.fov = 50", "player.speed = 4");
    game.save(format!("{FLOOR}{GAME} camera.fov = 70"))
        .assert_no_error();
    assert_eq!(
        game.playthrough.scripts().notes(),
        ["a and b each set player's speed; the last has its way"]
    );
}

/// Whatever is saved in whatever order, a setting and a thing's field come to what a fresh start gives.
#[test]
fn settings_and_things_follow_one_rule() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let mut game = under("", "");
        for _ in 0..8 {
            let (name, number) = (dice.pick(&["m", "a", "b"]), dice.pick(&[2, 3, 5]));
            let assignment = if name == "m" {
                "="
            } else {
                dice.pick(&["=", "+="])
            };
            let line = |whose| format!(" {whose}.speed {assignment} {number}");
            let mut source = line("player") + &line("world.get('m:guard')");
            if name == "m" {
                source = format!("{FLOOR}{GAME}{source}");
            } else if dice.pick(&[true, false, false]) {
                source.clear();
            }
            game.save_file(&format!("{name}/main.lua"), source).run(2);
            let speeds = "player.speed, world.get('guard').speed";
            let mut fresh = Playthrough::new(game.playthrough.request().clone(), Watch::Never);
            assert_eq!(
                game.ask(speeds),
                fresh.evaluate("m", speeds).unwrap(),
                "seed {seed}"
            );
        }
        game.assert_no_error();
    }
}
