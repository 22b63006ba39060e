//! Platforms that the host moves by itself, on `base:motion` or `base:sequence`, give exactly what calling
//! their functions does.

use teacup_mods::{Extent, Origin};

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

#[test]
fn an_edited_library_is_obeyed_though_it_differs_only_now_and_then() {
    let base = Origin::BuiltIn("base".into()).read(Extent::Whole).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in &base.files {
        let path = folder.path().join("base").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, &**bytes).unwrap();
    }
    let level = folder.path().join("m.lua");
    std::fs::write(
        &level,
        "platform('p', { rotation = require('base:motion').spin(10) })",
    )
    .unwrap();
    let request = Request::new(SearchPath::new(&[folder.path().into()], None), &[level]).unwrap();
    let turn_after_two_seconds = || {
        let mut playthrough = Playthrough::new(request.clone(), Watch::Never);
        (0..120).for_each(|_| playthrough.step(Vec::new()));
        let level = &playthrough.game().level;
        let id = level.ids().next().unwrap();
        (level.wanted(id).rotation.y, level.drive(id).is_some())
    };
    assert_eq!(turn_after_two_seconds(), (20.0, true));
    let library = folder.path().join("base/motion.lua");
    let text = std::fs::read_to_string(&library).unwrap();
    let pause = "if t > 1 and t < 3 then t = 1 end return vec3(math.fmod(rate.x";
    std::fs::write(
        &library,
        text.replace("return vec3(math.fmod(rate.x", pause),
    )
    .unwrap();
    assert_eq!(turn_after_two_seconds(), (10.0, false));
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
