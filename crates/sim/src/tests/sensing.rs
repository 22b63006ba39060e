//! Occupants, tags and messages.

mod zones;

use super::*;

const PLATE: &str = "plate = platform('plate', { size = vec3(6, 0.2, 3), position = vec3(8, 0.1, 0), senses = 'all',
    on_enter = function(self, who) print('enter', who.kind, #self.occupants) end,
    on_leave = function(self, who) print('leave', who.kind, #self.occupants, who ~= player and who.removed) end })
    crate = prop('crate', { position = vec3(6, 1.5, 0) })
    guard = character('guard', { spawn = vec3(8, 0.21, 0) }) ";

#[test]
fn occupants_are_listed_in_order_and_one_that_is_removed_leaves_first() {
    let mut game = Game::on_floor(PLATE);
    game.run(400).ask("player:teleport(vec3(10, 0.21, 0))");
    assert_eq!(
        game.run(5).ask("plate.occupants"),
        "{ character m:guard, prop m:crate, player }"
    );
    game.ask("crate:remove() guard.enabled = false");
    game.run(2).assert_no_error();
    let story = [
        "enter\tcharacter\t1",
        "enter\tprop\t2",
        "enter\tplayer\t3",
        "leave\tprop\t2\tfalse",
        "leave\tcharacter\t1\tfalse",
    ];
    assert_eq!(game.prints(), story);
    assert_eq!(
        game.rewind(3).ask("plate.occupants"),
        "{ character m:guard, prop m:crate, player }"
    );
    assert_eq!(
        game.run(30).prints().len(),
        story.len(),
        "nobody enters twice"
    );
}

#[test]
fn a_platform_that_starts_to_sense_all_finds_who_is_on_it_already() {
    let level = |senses: &str| format!("{FLOOR}{}", PLATE.replace("'all'", senses));
    let mut game = Game::new(level("'player'"));
    assert_eq!(
        game.run(200).ask("plate.occupied, #plate.occupants"),
        "false\t0"
    );
    assert_eq!(
        game.save(level("'all'"))
            .run(2)
            .ask("plate.occupied, #plate.occupants"),
        "true\t2"
    );
}

#[test]
fn another_mods_platform_is_told_who_was_removed() {
    let plate = format!(
        "{FLOOR} platform({{ solid = false, senses = 'all', size = vec3(4, 4, 4), position = vec3(8, 0, 0), on_leave = function(_, who) print(who.id) end }})"
    );
    let visitor = b"guard = character('guard', { spawn = vec3(8, 0, 0) })";
    let mut game = Game::of(
        &["level", "m"],
        &[
            ("level/main.lua", plate.as_bytes()),
            ("m/main.lua", visitor),
        ],
    );
    game.run(5).ask("guard:remove()");
    game.run(1).assert_no_error();
    assert_eq!(game.prints(), ["m:guard"]);
}

#[test]
fn find_lists_the_enabled_things_with_a_tag_oldest_first() {
    let mut game = Game::new(
        "a = platform('a', { tags = { 'coin' } }) b = prop('b', { tags = { 'gem', 'coin' } }) c = option('c', { tags = { 'coin' }, enabled = false })",
    );
    assert_eq!(
        game.ask("world.find('coin'), b.tags, world.find('none')"),
        "{ platform m:a, prop m:b }\t{ \"gem\", \"coin\" }\t{}"
    );
    game.run(1).ask("a.tags = {} c.enabled = true");
    assert_eq!(game.ask("world.find('coin')"), "{ prop m:b, option m:c }");
    assert_eq!(
        game.rewind(1).ask("world.find('coin')"),
        "{ platform m:a, prop m:b }"
    );
    assert!(game.ask("a.tags = 'coin'").contains("tags must be a list"));
}

#[test]
fn each_listener_gets_its_own_copy_of_a_message() {
    let hear = b"for _ = 1, 2 do on('m:won', function(data) print(type(data) == 'table' and data.score[1] or data) if type(data) == 'table' then data.score[1] = 0 end end) end
                 on('absent:won', print)";
    let mut game = Game::of(
        &["m", "fan"],
        &[("m/main.lua", b""), ("fan/main.lua", hear)],
    );
    game.ask("local data = { score = { 7 } } world.emit('won', data) data.score[1] = 8 world.emit('won', 'text')");
    game.run(1).assert_no_error();
    assert_eq!(game.prints(), ["7", "7", "text", "text"]);
    let refusal = game.ask("world.emit('won', { go = print })");
    assert!(
        refusal.contains("data.go") && refusal.contains("not plain data"),
        "{refusal}"
    );
}

#[test]
fn a_storm_of_messages_is_an_error_at_the_call_and_the_rest_plays_on() {
    let mut game = Game::new(
        "on('m:ping', function()\nworld.emit('ping') world.emit('ping') end)\nworld.emit('ping') on('tick', function() state.ticks = (state.ticks or 0) + 1 end)",
    );
    game.run(30)
        .assert_error(&["m/main.lua:2:", "10,000 messages"]);
    assert_eq!(game.ask("state.ticks"), "30");
}

#[test]
fn velocity_at_follows_a_turning_platform() {
    let mut game = Game::on_floor(
        "p = platform({ position = function(t) return vec3(0, 9 + 2 * t, 0) end, rotation = motion.spin(math.deg(1)) })",
    );
    let near =
        "vector.magnitude(p:velocity_at(p.position + vec3(3, 0, 0)) - vec3(0, 2, -3)) < 0.05";
    assert_eq!(game.run(10).ask(near), "true");
}
