//! Pause, rewind and the ghost.

use super::*;

/// Has some of everything that a rewind restores.
const BUSY: &str = "
  platform('deck', { size = vec3(60, 1, 60), position = vec3(0, -0.5, 0), rotation = motion.spin(20) })
  platform('lift', { size = vec3(5, 0.3, 5), rate = 0, position = motion.wave({ center = vec3(0, 0, -5), amplitude = vec3(0, 2, 0), period = 3 }),
    on_enter = function(self) self.rate = 1 end, on_leave = function(self) self.rate = -0.5 end })
  platform('chaser', { size = vec3(1, 0.2, 1), position = function(t, self) return vector.lerp(self.position, player.position * vec3(1, 0, 1), 0.01) end })
  platform('pusher', { size = vec3(3, 3, 1), position = vec3(4, 1, 4), update = sequence({ sequence.move_to(vec3(-4, 1, 0), 5), sequence.wait(0.3), sequence.move_to(vec3(4, 1, 4), 3), loop = true }) })
  option('o', { orbit = orbit.opposite() }) option('tail', { orbit = orbit.trail() })
  for i = 1, 9 do platform({ solid = false, size = vec3(3, 3, 3), position = vec3(i * 2 - 9, 0, 2), on_enter = function(self) self:remove() player.speed += 0.3 end }) end
  on('jump', function()
    state.jumps = (state.jumps or 0) + 1
    platform({ size = vec3(2, 0.2, 2), position = player.position + vec3(math.random(), 0.3, 2), state = { life = 1 },
      update = function(self, dt) self.state.life -= dt if self.state.life < 0 then self:remove() end end })
  end) ";

fn picture(game: &Game) -> Vec<(String, DVec3)> {
    let level = game.level();
    let mut all: Vec<_> = level
        .ids()
        .map(|id| {
            (
                level.thing(id).name.to_string(),
                level.pose_at(id, 1.0).to_world(DVec3::ONE),
            )
        })
        .collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all.extend([
        ("feet".into(), game.feet()),
        ("eye".into(), game.camera().rig.eye),
        ("velocity".into(), game.player().velocity()),
    ]);
    all
}

#[track_caller]
fn assert_alike(got: &[(String, DVec3)], wanted: &[(String, DVec3)], seed: u64) {
    assert!(
        got.len() == wanted.len()
            && got
                .iter()
                .zip(wanted)
                .all(|(a, b)| a.0 == b.0 && a.1.distance(b.1) < 1e-4),
        "seed {seed}:\n{got:?}\n{wanted:?}"
    );
}

/// Plays the input that a seed gives, from a standing stick.
fn play(game: &mut Game, seed: u64, ticks: usize, mut look: impl FnMut(&Game)) {
    let mut dice = Dice::new(seed);
    game.set("left_stick", [0.3, 1.0]);
    for _ in 0..ticks {
        dice.fidget(game);
        look(game.run(1));
    }
}

fn ghost_of(game: &mut Game) -> Vec<DVec3> {
    game.ghost().unwrap()
}

#[test]
fn rewinding_and_playing_the_same_input_comes_to_the_same_place() {
    for seed in 125..150 {
        let (mut game, mut dice) = (Game::new(format!("{LIBRARY}{BUSY}")), Dice::new(seed));
        play(&mut game, seed + 100, dice.0.usize(..200), |_| {});
        let (ticks, mut pictures) = (dice.0.usize(1..300), vec![picture(&game)]);
        play(&mut game, seed, ticks, |game| pictures.push(picture(game)));
        let mut backward = pictures.iter().rev().skip(1);
        game.hold("r")
            .each(ticks, |game| {
                assert_alike(&picture(game), backward.next().unwrap(), seed)
            })
            .release("r");
        let mut forward = pictures.iter().skip(1);
        play(&mut game, seed, ticks, |game| {
            assert_alike(&picture(game), forward.next().unwrap(), seed)
        });
        game.assert_no_error();
    }
}

/// Locals, a coroutine and props: what a ghost could most easily disturb or get wrong.
const RESTLESS: &str = "
  local ticks, gusts = 0, coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(math.sin(i / 9)) end end)
  on('tick', function() ticks += 1 player.velocity += vec3(gusts() * 0.8, 0, 0) if ticks % 40 == 0 then print(ticks, math.random()) end end)
  for i = 1, 4 do prop({ position = vec3(i - 2.5, 0.5 + i / 9, -2) }) end ";

#[test]
fn the_ghost_is_what_then_happens() {
    for seed in 0..8 {
        let script = format!("{LIBRARY}{BUSY}{RESTLESS}");
        let mut game = Game::new(&script);
        play(game.run(20), seed, 200, |_| {});
        let first = ghost_of(game.tap("p").run(1).rewind(200).run(1));
        let shown = if seed % 2 == 0 {
            first.clone()
        } else {
            ghost_of(game.save(script + "player.speed = 4 player.jump_speed = 7"))
        };
        assert_eq!((shown.len(), shown == first), (200, seed % 2 == 0));
        // Looking at the trail does not steer it.
        game.set("mouse", [200.0, 50.0]).run(2);
        let mut real = Vec::new();
        play(game.tap("p"), seed, 200, |game| real.push(game.feet()));
        assert_eq!(shown, real, "seed {seed}");
    }
}

#[test]
fn a_run_with_ghosts_is_the_run_without() {
    let run = |with_ghosts: bool| {
        let mut game = Game::new(format!("{LIBRARY}{BUSY}{RESTLESS}"));
        play(&mut game, 1, 150, |_| {});
        game.tap("p").run(1);
        for round in 0..6 {
            if round % 2 == 0 {
                game.rewind(20)
            } else {
                game.tap("period")
            }
            .run(1);
            if with_ghosts {
                ghost_of(&mut game);
                let ids: Vec<_> = game.level().ids().collect();
                game.playthrough.preview(&ids, 3, 20);
            }
        }
        let mut pictures = Vec::new();
        play(game.tap("p"), 2, 200, |game| pictures.push(picture(game)));
        (pictures, game.log)
    };
    assert!(run(true) == run(false));
}

#[test]
fn a_rewind_across_a_reload_keeps_the_edit() {
    let script = |size: u32, more: &str| {
        format!("{FLOOR} p = platform('p', {{ size = vec3({size}, 1, 1), position = vec3(9, 0, 0), update = function(self) self.size += vec3(1, 0, 0) end }})
                 state.a = state.a or 0 on('tick', function() state.a += 1 end) {more}")
    };
    let mut game = Game::new(script(1, ""));
    game.run(40)
        .save(script(100, "state.b = state.b or 0 on('tick', function() state.b += 1 end) camera.pitch = 5 platform('new', {})"))
        .run(10);
    game.rewind(30).run(5).assert_no_error();
    assert_eq!(
        game.ask("state, p.size.x, camera.pitch, world.time * 60"),
        "{ a = 25, b = 5 }\t105\t5\t25"
    );
    assert!(game.find("new").is_some());
}

#[test]
fn the_bar_goes_back_and_forward() {
    let mut game = Game::new(format!("{LIBRARY}{BUSY}"));
    let mut pictures = Vec::new();
    play(&mut game, 3, 200, |game| pictures.push(picture(game)));
    assert_alike(
        &picture(game.tap("p").run(1).send(Change::Scrub(-150)).run(1)),
        &pictures[49],
        3,
    );
    assert_alike(
        &picture(game.send(Change::Scrub(100)).run(1)),
        &pictures[149],
        3,
    );
    assert_eq!(game.playthrough.timeline().span(), (150, 50));
}

#[test]
fn history_reaches_thirty_seconds_whatever_the_state_and_lets_removed_things_go() {
    for script in [
        "on('tick', function() platform({}):remove() end)",
        "state.big = table.create(3e5, 1) on('tick', function() for i = 1, 3e5, 100 do state.big[i] += 1 end end)",
    ] {
        let mut game = Game::on_floor(script);
        assert_eq!(game.run(2500).playthrough.timeline().span().0, 1800);
        assert!(game.level().count() < 100);
        game.send(Change::Scrub(-5000)).run(1).rewind(3);
        assert_eq!(game.level().tick, 700);
    }
}

#[test]
fn what_is_made_and_removed_while_paused_does_not_pile_up() {
    let mut game = Game::new(
        "input.bind('busy', function() for i = 1, 2000 do platform({ shape = 'none' }):remove() end end)",
    );
    assert!(game.tap("p").run(200).level().count() < 200_000);
}

#[test]
fn a_restart_forgets_everything_and_outlasts_a_broken_save() {
    let mut game = Game::on_floor(
        "state.n = (state.n or 0) + 1 p = platform('p', { position = vec3(9, 0, 0) })",
    );
    game.hold("w")
        .run(60)
        .release("w")
        .ask("p:remove() player.speed = 1");
    game.save("syntax error").ask("world.restart()");
    assert_eq!(
        game.run(1)
            .ask("state.n, p.removed, player.speed, world.time, player.position"),
        "1\tfalse\t6\t0\tvec3(0, 0, 0)"
    );
}
