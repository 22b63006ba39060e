//! Copies, and what a save and a rewind do to them.

use super::*;

const DRONE: &str = "drone = platform('drone', { enabled = false, solid = false, color = 'red', label = 'one', tags = { 'drone' }, state = { hits = 0, speed = 1 },
      update = function(self, dt) self.position += vec3(self.state.speed, 0, 0) * dt end })
    platform('eye', { parent = drone, position = vec3(0, 1, 0), tags = { 'eye' } }) ";

#[test]
fn a_copy_starts_from_the_declaration_with_its_own_children_and_state() {
    let mut game = Game::new(DRONE);
    game.run(60).ask("drone.state.hits = 5 c = drone:copy({ state = { speed = 2 } }) d = drone:copy({ position = vec3(0, 5, 0) })");
    assert_eq!(
        game.ask("c.name, c.enabled, c.position, c.state"),
        "\"#1\"\ttrue\tvec3(0, 0, 0)\t{ hits = 0, speed = 2 }"
    );
    game.ask("c.state.hits = 1");
    assert_eq!(
        game.run(30)
            .ask("d.state.hits, world.find('eye')[2].world_position"),
        "0\tvec3(0.5, 6, 0)"
    );
    assert!(game.ask("c:copy()").contains("made in play"));
    assert!(
        game.ask("drone:copy({ update = print })")
            .contains("plain value")
    );
    assert!(
        game.ask("drone:copy({ colour = 'red' })")
            .contains("did you mean \"color\"")
    );
}

#[test]
fn a_save_gives_a_copy_new_code_and_the_fields_that_it_has_not_set() {
    let mut game = Game::new(DRONE);
    game.ask("drone:copy({ label = 'mine' })");
    let edited = DRONE
        .replace("'red'", "'blue'")
        .replace("'one'", "'two'")
        .replace("vec3(self.state.speed, 0, 0)", "vec3(0, 2, 0)")
        .replace("hits = 0", "hits = 0, age = 3");
    // The new unnamed platform takes the copy's number.
    let edited = format!(
        "platform({{}}) {edited} platform('tail', {{ parent = drone, tags = {{ 'tail' }} }})"
    );
    game.run(60).save(&edited).run(30).assert_no_error();
    game.ask("c = world.find('drone')[1]");
    assert_eq!(
        game.ask("c.position, c.color, c.label, c.state.age"),
        "vec3(1, 1, 0)\t\"blue\"\t\"mine\"\t3"
    );
    assert_eq!(
        game.ask("#world.find('eye'), world.find('tail')[1].parent == c, c.name ~= '#1'"),
        "1\ttrue\ttrue"
    );
    assert_eq!(
        game.rewind(60)
            .ask("local c = world.find('drone')[1] return c.position, c.color"),
        "vec3(0.5, 0, 0)\t\"blue\""
    );
    assert_eq!(
        game.save("").level().ids().count(),
        0,
        "copies go with their original"
    );
}

/// A scene with every kind of thing, each of them copied, sensed or told something.
fn fair(speed: u32) -> String {
    format!(
        "{FLOOR} local motion = require('base:motion')
         local deck = platform('deck', {{ size = vec3(9, 0.2, 9), position = vec3(9, 0.1, 0), rotation = motion.spin({speed}0), senses = 'all',
           on_enter = function(self, who) world.emit('came', who.kind) end }})
         local crate = prop('crate', {{ enabled = false, position = vec3(8, 2, 1), update = function(self, dt) self.state.age = (self.state.age or 0) + dt end }})
         local bob = prop('bob', {{ shape = 'sphere', position = vec3(12, 5, 0) }})
         joint('rope', {{ kind = 'rope', a = bob, b = deck, at = vec3(9, 6, 0) }})
         local walker = character('walker', {{ enabled = false, spawn = vec3(9, 1, -2), speed = {speed},
           control = function(_, self) return self.forward end, on_touch = function(self) self:jump() end }})
         local moon = option('moon', {{ enabled = false, orbit = function(t) return vec3(t, {speed}, 0) end }})
         on('m:came', function(kind) state[kind] = (state[kind] or 0) + 1 end)
         on('tick', function() if math.round(world.time * 60) % 40 == 0 then crate:copy() walker:copy() moon:copy() end end)"
    )
}

fn picture(game: &mut Game) -> String {
    let level = game.level();
    let mut poses: Vec<_> = level
        .ids()
        .map(|id| format!("{} {:.5?}", level.thing(id).name, level.pose(id)))
        .collect();
    poses.sort();
    poses.join("\n") + &game.ask("state")
}

#[test]
fn a_scene_of_every_kind_is_edited_rewound_and_played_again_the_same() {
    let mut game = Game::new(fair(2));
    game.run(100).save(fair(3));
    let at_the_save = picture(game.run(1));
    let ahead = picture(game.run(150));
    assert_ne!(ahead, at_the_save);
    assert_eq!(picture(game.rewind(150)), at_the_save);
    assert_eq!(picture(game.run(150)), ahead);
    game.assert_no_error();
    assert_eq!(
        game.ask("state.prop > 0, state.character > 0"),
        "true\ttrue"
    );
}
