//! Platforms that the host moves by itself, on `base:motion` or `base:sequence`, give exactly what calling
//! their functions does.

use super::*;

/// With `PLAIN`, every function is wrapped, so that the host cannot tell what it is.
const PRELUDE: &str = "local motion = require('base:motion')
    local function it(f) return PLAIN and function(t) return f(t) end or f end
    all = {} ";

/// Reads and changes the platforms from a listener, and from before, among and after them.
const MEDDLER: &str = "local function meddle()
      local p, roll = all[math.random(#all)], math.random(400)
      if p.removed then return end
      state.seen = (state.seen or vector.zero) * 0.5 + p.world_position + p.rotation
      if roll == 1 then p.rate = math.random(-2, 2)
      elseif roll == 2 then p.time = 3
      elseif roll == 3 then p.position = p.position
      elseif roll == 4 then p:teleport()
      elseif roll == 5 then p.update = function() state.updates = (state.updates or 0) + 1 end
      elseif roll == 6 then platform({ parent = p, position = vec3(0, 2, 0) })
      elseif roll == 7 then p.enabled = not p.enabled
      elseif roll == 8 then p:remove()
      elseif roll == 9 then p.size = vec3(3, 1, 2)
      elseif roll == 10 and not p.name:find('#') then all[#all + 1] = p:copy() end
    end
    on('tick', meddle) ";

fn random_function(dice: &mut Dice) -> String {
    let (home, period, phase) = (
        dice.vector(-6.0, 6.0),
        dice.between(0.5, 6.0),
        dice.between(0.0, 1.0),
    );
    let other = dice.vector(-5.0, 5.0);
    match dice.0.usize(..3) {
        0 => format!(
            "motion.wave({{ center = {home}, amplitude = {other}, period = {period}, phase = {phase} }})"
        ),
        1 => format!(
            "motion.circle({{ center = {home}, axis = {other}, radius = 3, period = {period}, phase = {phase} }})"
        ),
        _ => {
            let ease = dice.pick(&["linear", "sine", "in", "out", "bounce"]);
            let (looping, third) = (
                dice.pick(&["pingpong", "loop", "once"]),
                dice.vector(-6.0, 6.0),
            );
            format!(
                "motion.path({{ {home}, {other}, {third}, speed = {period}, wait = {phase}, ease = '{ease}', loop = '{looping}' }})"
            )
        }
    }
}

fn random_level(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let mut level = format!(
        "{PRELUDE}{MEDDLER}{FLOOR} prop({{ position = vec3(1, 7, 1) }}) local pivot = platform({{ shape = 'none', rotation = it(motion.spin(9)) }})\n"
    );
    for number in 0..14 {
        let (position, spin, size) = (
            random_function(&mut dice),
            dice.vector(-200.0, 200.0),
            dice.vector(0.5, 4.0),
        );
        let extra = dice.pick(&[
            "",
            "",
            "parent = pivot,",
            "rate = 0.5,",
            "scale = it(motion.wave({ center = 1, amplitude = 0.4, period = 3 })),",
        ]);
        level += &format!(
            "all[#all + 1] = platform('p{number}', {{ {extra} size = {size}, position = it({position}), rotation = it(motion.spin({spin})) }})\n"
        );
        if number % 5 == 0 {
            level += "platform({ shape = 'none', update = meddle })\n";
        }
    }
    level
}

/// Every pose through the tick, and the player's and the camera's places.
fn picture(game: &Game) -> (Vec<(bool, [teacup_world::level::Pose; 3])>, [DVec3; 3]) {
    let level = game.level();
    let thing = |id| {
        (
            level.is_moving(id),
            [0.0, 0.4, 1.0].map(|share| level.pose_at(id, share)),
        )
    };
    (
        level.ids().map(thing).collect(),
        [game.feet(), game.player().velocity(), game.camera().rig.eye],
    )
}

const WHAT_SCRIPTS_SEE: &str = "tostring(state.seen), state.updates, world.overlap(vector.zero, 5), world.cast(vec3(-9, 2, 0), vec3(9, 3, 1))";

fn count_driven(game: &Game) -> usize {
    game.level()
        .ids()
        .filter(|&id| game.level().drive(id).is_some())
        .count()
}

#[test]
fn random_levels_are_the_same_driven_or_called() {
    for seed in 0..8 {
        let sources =
            ["false", "true"].map(|plain| format!("PLAIN = {plain} {}", random_level(seed)));
        let mut games = sources.each_ref().map(Game::new);
        assert!(
            count_driven(&games[0]) >= 8 && count_driven(&games[1]) == 0,
            "seed {seed}"
        );
        let mut dice = [seed; 2].map(Dice::new);
        for tick in 0..400 {
            let [driven, called] = [0, 1].map(|twin| {
                let game = &mut games[twin];
                dice[twin].fidget(game);
                match tick {
                    150 => game.rewind(40),
                    250 => game.save(format!("{} ", sources[twin])),
                    _ => game.run(1),
                };
                (
                    picture(game),
                    (tick % 20 == 0).then(|| game.ask(WHAT_SCRIPTS_SEE)),
                )
            });
            assert!(driven == called, "seed {seed}, tick {tick}");
        }
        games[0].assert_no_error();
    }
}

#[test]
fn a_mod_that_replaces_the_sine_gets_its_own() {
    let mut game = Game::on_floor(
        "math.sin = function() return 1 end platform('p', { position = motion.wave({ amplitude = vec3(0, 9, 0), period = 2 }) })",
    );
    assert_near(game.run(20).at("p"), [0.0, 9.0, 0.0], 0.0);
}

#[test]
fn a_stopped_mods_platforms_hold_their_poses() {
    let mut game = Game::on_floor(
        "platform('p', { position = motion.circle({ center = vec3(0, 9, 0), radius = 2, period = 2 }) })
         on('tick', function() while world.time > 0.1 do end end)",
    );
    assert_eq!(count_driven(&game), 1);
    let held = game.run(10).at("p");
    assert_near(game.run(20).at("p"), held, 0.0);
}

/// With `PLAIN`, every `update` is wrapped. The listener reads, and now and then changes, all that a
/// sequence depends on.
const SEQUENCE_PRELUDE: &str = "local sequence = require('base:sequence')
    local all, lists = {}, {}
    local function add(name, fields, steps)
      local update = sequence(steps)
      fields.update = PLAIN and function(self, dt) update(self, dt) end or update
      all[#all + 1], lists[#lists + 1] = platform(name, fields), steps
    end
    on('tick', function()
      local seen = {}
      for i, p in ipairs(all) do
        local at = not p.removed and p.state.sequence
        seen[i] = at and ('%s %.17g'):format(at.step, at.waited) or '-'
      end
      print(table.concat(seen, ', '))
      local p, steps, roll = all[math.random(#all)], lists[math.random(#lists)], math.random(150)
      local at = not p.removed and p.state.sequence
      if not at then return end
      if roll == 1 then at.step = math.random(5)
      elseif roll == 2 then at.waited = math.random()
      elseif roll == 3 then p.state.sequence = nil
      elseif roll == 4 then p.state = { sequence = { step = 2, waited = 0 } }
      elseif roll == 5 then p.position += vec3(0, 1, 0)
      elseif roll == 6 then p.position = function(t) return vec3(t, 3, 0) end
      elseif roll == 7 then table.insert(steps, 1, sequence.wait(0.2))
      elseif roll == 8 then steps[1].run = sequence.move_to(vec3(1, 2, 3), 2).run
      elseif roll == 9 then steps.loop = not steps.loop
      elseif roll == 10 then setmetatable(steps, { __len = function() return 1 end })
      elseif roll == 11 then for i = 1, 40 do p.state[i] = i end
      elseif roll == 12 then p:remove()
      elseif roll == 13 and not p.name:find('#') then all[#all + 1] = p:copy() end
    end) ";

fn random_step(dice: &mut Dice) -> String {
    match dice.0.usize(..8) {
        0 => "sequence.call(function(self) self.state.calls = (self.state.calls or 0) + 1 end)"
            .into(),
        1 => "sequence.wait_until(function() return math.random() < 0.1 end)".into(),
        2 => format!("sequence.wait({})", dice.pick(&[0.0, 0.25, 0.5])),
        3 => format!("sequence.wait({})", dice.between(0.0, 0.6)),
        _ => {
            let to = dice.vector(-6.0, 6.0);
            format!("sequence.move_to({to}, {})", dice.between(2.0, 30.0))
        }
    }
}

fn random_sequences(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let mut level = format!(
        "{SEQUENCE_PRELUDE}{FLOOR} local pivot = platform({{ shape = 'none', rotation = vec3(0, 20, 0) }})\n"
    );
    for number in 0..14 {
        let steps: Vec<_> = (0..4).map(|_| random_step(&mut dice)).collect();
        let steps = steps.join(", ");
        let size = dice.vector(0.5, 4.0);
        let extra = dice.pick(&[
            "",
            "",
            "parent = pivot,",
            "state = { name = 'x' },",
            "rotation = function(t) return vec3(0, 40 * t, 0) end,",
        ]);
        level +=
            &format!("add('p{number}', {{ {extra} size = {size} }}, {{ {steps}, loop = true }})\n");
    }
    level
}

fn count_followed(game: &Game) -> usize {
    game.playthrough.scripts().count_followed_sequences()
}

#[test]
fn random_sequences_are_the_same_followed_or_called() {
    for seed in 0..8 {
        let sources =
            ["false", "true"].map(|plain| format!("PLAIN = {plain} {}", random_sequences(seed)));
        let mut games = sources.each_ref().map(Game::new);
        let mut dice = [seed; 2].map(Dice::new);
        for tick in 0..500 {
            let [followed, called] = [0, 1].map(|twin| {
                let game = &mut games[twin];
                dice[twin].fidget(game);
                match tick {
                    150 | 400 => game.rewind(40),
                    250 => game.save(format!("{} ", sources[twin])),
                    _ => game.run(1),
                };
                picture(game)
            });
            assert!(followed == called, "seed {seed}, tick {tick}");
            if tick == 30 {
                assert!(count_followed(&games[0]) >= 7, "seed {seed}");
                assert_eq!(count_followed(&games[1]), 0);
            }
        }
        assert_eq!(games[0].prints(), games[1].prints(), "seed {seed}");
        games[0].assert_no_error();
    }
}

#[test]
fn a_sequence_cannot_change_a_frozen_state() {
    for frozen in ["p.state", "p.state.sequence"] {
        let mut game = Game::on_floor("p = platform({ update = sequence({ sequence.wait(9) }) })");
        game.run(5).ask(&format!("table.freeze({frozen})"));
        game.run(1).assert_error(&["readonly"]);
    }
}

#[test]
fn a_mod_that_replaces_the_magnitude_gets_its_own() {
    let mut game = Game::on_floor(
        "vector.magnitude = function() return 1 end
         platform('p', { solid = false, update = sequence({ sequence.move_to(vec3(0, 8, 0), 30) }) })",
    );
    // Each tick goes half of the way that is left.
    assert_near(game.run(3).at("p"), [0.0, 7.0, 0.0], 1e-5);
}

#[test]
fn a_thing_that_slides_is_always_found_where_it_is() {
    let mut game = Game::new(
        "local p = platform('p', { size = vec3(6, 0.2, 1), scale = vec3(2, 1, 3), position = vec3(0, 0, 50),
           update = function(self) self.position += vec3(0.05, 0.03, -0.04) end })
         on('tick', function()
           local corner = p:to_world(vec3(2.99, 0.09, -0.49))
           if not world.cast(corner + vec3(0, 0.05, 0), corner) then print('lost') end
         end)",
    );
    game.run(600).assert_no_error();
    assert_eq!(game.prints(), [""; 0]);
}
