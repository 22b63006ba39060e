//! `state` comes back whole, and no script can tell how the game got to where it is.

use std::collections::BTreeMap;

use super::*;

/// Prints one line a tick, which sums up all that a script can see of its states.
const WITNESS: &str = "
local function sum_up(value)
  if type(value) ~= 'table' then
    return type(value) == 'number' and value % 1000 or #tostring(value) + tostring(value):byte(-1)
  end
  local sum = 7
  for key, inner in pairs(value) do sum = (sum * 31 + sum_up(key) * 3 + sum_up(inner)) % 1000003 end
  return sum
end
local function any_key() return ({ math.random(30), 'k' .. math.random(30), math.random(9) / 4, true })[math.random(4)] end
local function any_value()
  return ({ math.random(99), 'v' .. math.random(99), vec3(math.random(9), 0, 0), false, { id = math.random(1e9) } })[math.random(5)]
end
state.set = state.set or { zebra = 1, ant = 2, moth = 3 }
state.queue = state.queue or {}
state.shared = state.shared or { n = 0 }
if not state.records then
  state.records, state.numbers = {}, table.create(SIZE, 0)
  for i = 1, SIZE do state.records[i] = { id = i, hp = 5, kind = i % 50 == 0 and state.shared or nil } end
end
local things = {}
for i = 1, 12 do things[i] = platform('p' .. i, { position = vec3(i, 9, 0), state = { n = 0, inner = { n = 0 } } }) end
local function record() return state.records[math.random(SIZE)] end
local function thing() return things[math.random(12)] end
on('tick', function()
  local seen = 0
  STATEMENTS
  for _, one in ipairs(things) do seen = (seen * 31 + sum_up(one.state) + one.position.x) % 1000003 end
  print(math.round(world.time * 60), seen, sum_up(state), state.records[50].kind == state.shared)
end)";

const STATEMENTS: [&str; 20] = [
    "state.set[any_key()] = any_value()",
    "state.set[any_key()] = nil",
    "for key in state.set do if math.random() < 0.1 then state.set[key] = nil end end",
    "seen += sum_up((next(state.set)) or 0)",
    "state.cursor = next(state.set, state.cursor)",
    "seen += sum_up(table.clone(state.set))",
    "table.insert(state.queue, { id = math.random(1e9) })",
    "if #state.queue > 20 then table.remove(state.queue, 1) end",
    "record().hp += 1",
    "record()['k' .. math.random(5)] = any_value()",
    "record().kind = state.shared",
    "state.shared.n += 1",
    "state.numbers[math.random(SIZE)] = math.random()",
    "table.sort(state.numbers)",
    "thing().state.inner.n += 0.25",
    "thing().state[any_key()] = any_value()",
    "for _, one in ipairs(things) do one.state.n += 1 one.position += vec3(0.5, 0, 0) end",
    "for i = 1, 300 do local _ = { tostring(i * world.time) } end",
    "local set = {} for i = 1, 9 do set[record()] = true end for one in pairs(set) do seen = (seen * 31 + one.id) % 1000003 end",
    "local set = {} for i = 1, 9 do set[{ id = i }] = true end for one in set do seen = (seen * 31 + one.id) % 1000003 end",
];

/// What each tick printed. A tick that was played twice must have printed the same both times.
fn lines_by_tick(game: &Game, script: &str) -> BTreeMap<u32, String> {
    assert_eq!(game.errors(), [""; 0], "{script}");
    let mut lines = BTreeMap::new();
    for line in game.prints() {
        let tick = line.split('\t').next().unwrap().parse().unwrap();
        let first = lines.entry(tick).or_insert_with(|| line.to_owned());
        assert_eq!(first, line, "{script}");
    }
    lines
}

#[test]
fn random_scripts_give_one_trace_through_garbage_rewinds_and_reloads() {
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let mut statement = |_| {
            let chance = dice.pick(&[0.05, 0.4, 1.0]);
            format!(
                "if math.random() < {chance} then {} end\n",
                dice.pick(&STATEMENTS)
            )
        };
        let statements: String = (0..10).map(&mut statement).collect();
        let size = if seed % 3 == 0 { "700" } else { "50" };
        let script = WITNESS
            .replace("STATEMENTS", &statements)
            .replace("SIZE", size);
        let straight = lines_by_tick(Game::new(&script).run(70), &script);

        let mut game = Game::new(&script);
        let mut saves = 0;
        while game.level().tick < 70 {
            let tick = game.level().tick as usize;
            match dice.0.usize(..6) {
                0 | 1 if tick > 8 => game.rewind(dice.0.usize(1..8)),
                2 => {
                    saves += 1;
                    game.save(format!("{script} -- {saves}"))
                }
                _ => game.run(dice.0.usize(1..12).min(70 - tick)),
            };
        }
        assert_eq!(straight.len(), 70);
        assert_eq!(lines_by_tick(&game, &script), straight, "seed {seed}");
    }
}

#[test]
fn a_top_level_loops_over_a_new_state_as_over_one_that_was_carried_over() {
    let script = "state.e = state.e or { zebra = 1, ant = 2, moth = 3, bee = 4 }
                  local names = '' for name in pairs(state.e) do names ..= name .. ' ' end print(names)";
    let mut game = Game::new(script);
    game.run(2).save(format!("{script} "));
    assert_eq!(game.prints(), ["ant bee moth zebra "; 2]);
}

#[test]
fn one_write_a_tick_to_a_large_state_can_be_rewound_far() {
    let mut game = Game::new(
        "state.cells = state.cells or table.create(100000, 0)
         on('tick', function() local n = math.round(world.time * 60) state.cells[n * 97] = n end)",
    );
    game.run(400).rewind(390);
    assert_eq!(game.level().tick, 10);
    assert_eq!(game.ask("state.cells[970], state.cells[11 * 97]"), "10\t0");
}

#[test]
fn an_edit_of_a_field_outlasts_a_rewind_through_many_assignments() {
    let script = |height: u32| {
        format!(
            "for i = 1, 20 do platform('p' .. i, {{ position = vec3(0, i == 3 and {height} or 0, 0),
               update = function(self) self.position += vec3(1, 0, 0) end }}) end"
        )
    };
    let mut game = Game::new(script(0));
    game.run(10).save(script(5)).rewind(6);
    assert_near(game.at("p2"), [4.0, 0.0, 0.0], 0.0);
    assert_eq!(game.at("p3").y, 5.0);
}

#[test]
fn what_is_not_plain_data_is_blamed_on_the_line_that_put_it_there() {
    Game::new("state.door = nil\nlocal door = platform({})\nstate.door = door")
        .run(3)
        .assert_error(&["m/main.lua:3: state.door is ", "not plain data"]);
    Game::new("platform('p', {\n update = function(self)\n self.state.friend = self end })")
        .run(3)
        .assert_error(&["m/main.lua:3: m:p's state.friend is "]);
}
