//! Searches on one thread with a budget of ticks, so each gives the same on every run. Every answer
//! is replayed here, apart from the search's own check.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{InputFile, Limits, Objective, Problem, Strategy, Verdict, solve};
use teacup_mods::{Request, SearchPath};
use teacup_sim::input::recording::Playback;
use teacup_sim::log::Entry;
use teacup_sim::simulation::{Playthrough, Watch};

const START: &str = r#"
    world.kill_height = -8
    platform("start", { size = vec3(6, 1, 6), position = vec3(0, -0.5, 0) })
    function goal(x, y, z)
      platform("goal", { size = vec3(3, 1, 3), position = vec3(x, y - 0.5, z), on_enter = function() print("won") end })
    end
"#;
const PLENTY: u64 = 600_000;

struct Level {
    problem: Problem,
    bytes: usize,
    _folder: tempfile::TempDir,
}

impl Level {
    fn new(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("m.lua");
        std::fs::write(&path, format!("{START}{script}")).unwrap();
        let problem = Problem {
            request: Request::new(SearchPath::default(), &[path]).unwrap(),
            goal: Objective::Reach("goal".into()),
            actions: Vec::new(),
            opening: InputFile::default(),
        };
        Self {
            problem,
            bytes: 256 << 20,
            _folder: folder,
        }
    }

    fn search(&self, ticks: u64) -> Result<Verdict, String> {
        let limits = Limits {
            deadline: Instant::now() + Duration::from_secs(3600),
            ticks,
            threads: 1,
            bytes: self.bytes,
            seed: 0,
            progress: Arc::default(),
        };
        solve(&self.problem, &limits, Strategy::Archive).map_err(|error| error.to_string())
    }

    /// What happens in the input's ticks and so many more.
    fn replay(&self, input: &InputFile, more_ticks: u64) -> Vec<Entry> {
        let mut playthrough = Playthrough::new(self.problem.request.clone(), Watch::Never);
        playthrough.playback = Playback::parse("answer", input.text.as_bytes()).unwrap();
        for _ in 0..input.ticks + more_ticks {
            playthrough.step(Vec::new());
        }
        playthrough.take_log()
    }

    #[track_caller]
    fn answer(&self) -> InputFile {
        let verdict = self.search(PLENTY).unwrap();
        let Verdict::Solved { input, .. } = verdict else {
            panic!("{verdict:?}");
        };
        let log = self.replay(&input, 120);
        let has_won = |entry: &Entry| matches!(entry, Entry::Print { text, .. } if text == "won");
        assert!(
            log.iter().any(has_won) && !log.contains(&Entry::Respawn),
            "{log:?}"
        );
        input
    }
}

/// Stones that lead away along -Z, some of them swaying, with gaps of 3.5 m at most and rises of
/// 0.7 m. A jump carries 6 m and rises 1.27 m. The gap before stone `wide` is 16 m.
fn course(seed: u64, wide: Option<usize>) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut between = |least: f64, most: f64| least + (most - least) * rng.f64();
    let mut script = String::new();
    let mut height = 0.0;
    let mut edge = -3.0;
    for stone in 0..6 {
        let size = between(1.5, 4.0);
        let gap = between(1.0, 3.5);
        let z = edge - if wide == Some(stone) { 16.0 } else { gap } - size / 2.0;
        let x = between(-1.5, 1.5);
        let sway = between(-3.0, 2.0).max(0.0);
        height += between(-0.5, 0.7);
        edge = z - size / 2.0;
        script += &format!(
            "platform('stone {stone}', {{ size = vec3({size}, 1, {size}),
               position = function(t) return vec3({x} + {sway} * math.sin(t), {height} - 0.5, {z}) end }})\n"
        );
    }
    script + &format!("goal(0, {height}, {edge} - 3)")
}

#[test]
fn passable_courses_are_solved_briskly() {
    for seed in 0..8 {
        let answer = Level::new(&course(seed, None)).answer();
        // The longest course is 51 m, which is 510 ticks of running.
        assert!(
            answer.ticks < 800,
            "seed {seed} takes {} ticks",
            answer.ticks
        );
    }
}

#[test]
fn a_gap_that_is_too_wide_is_reported_and_nothing_is_claimed() {
    for seed in 0..8 {
        let wide = seed as usize % 6;
        let level = Level::new(&course(seed, Some(wide)));
        let Ok(Verdict::NotFound(miss)) = level.search(40_000) else {
            panic!("seed {seed} is claimed");
        };
        let mut beyond: Vec<_> = (wide..6).map(|stone| format!("m:stone {stone}")).collect();
        beyond.push("m:goal".into());
        assert_eq!(
            Vec::from_iter(miss.never_stood_on.iter().map(|name| name.to_string())),
            beyond,
            "seed {seed}"
        );
        assert!(miss.distance.is_some_and(|metres| metres > 5.0));
        assert!(!level.replay(&miss.input, 0).contains(&Entry::Respawn));
    }
}

#[test]
fn keys_are_found_wherever_they_are_kept() {
    for key in [
        "state.key",
        "key",
        "a_global",
        "bag.items.key",
        "holder.state.key",
    ] {
        // Nothing shows that the key is held until the player is back at the start, and a timer runs.
        let script = format!(
            "local key, bag, ticks = false, {{ items = {{}} }}, 0
             local holder = platform({{ size = vec3(40, 1, 2), position = vec3(23, -0.5, 0) }})
             local bridge = platform({{ size = vec3(2, 1, 20), position = vec3(0, -0.5, -13), enabled = false }})
             on('tick', function()
               ticks = ticks + 1
               if player.position.x > 41 then {key} = true end
               if {key} and player.position.x < 0 then bridge.enabled = true end
             end)
             goal(0, 0, -24)"
        );
        Level::new(&script).answer();
    }
}

#[test]
fn a_lift_is_waited_for_and_a_leap_takes_its_speed_from_a_ride() {
    let lift = "platform({ size = vec3(3, 0.4, 3), position = function(t) return vec3(0, 10 + 10 * math.cos(0.3 * t), -5) end })
        goal(0, 20, -9)";
    Level::new(lift).answer();
    let sling = "platform({ size = vec3(3, 0.4, 3), position = function(t) return vec3(0, -0.2, -10 + 5 * math.cos(2 * t)) end })
        goal(0, 0, -29)";
    Level::new(sling).answer();
}

#[test]
fn enemies_are_beaten_and_a_planet_is_walked_round() {
    let guarded = "platform({ size = vec3(10, 1, 20), position = vec3(0, -0.5, -13) })
        local bridge = platform({ size = vec3(2, 1, 20), position = vec3(0, -0.5, -33), enabled = false })
        local guard = character({ enabled = false, height = 0.9, speed = 2, tags = { 'guard' },
          control = function(_, self) return vec3(math.cos(world.time + self.spawn.z), 0, 0) end,
          on_touch = function(self, normal, who)
            if who ~= player then return end
            if normal.y > 0.7 then self:remove() else player:respawn() end
          end })
        on('tick', function()
          for i = 1, started and 0 or 3 do guard:copy({ spawn = vec3(0, 0, -2 - 6 * i) }) end
          started = true
          bridge.enabled = #world.find('guard') == 0
        end)
        goal(0, 0, -44)";
    Level::new(guarded).answer();
    let planet = "player.gravity_free, world.kill_height = true, false
        platform({ shape = 'sphere', size = vec3(20, 20, 20), position = vec3(0, 13, 0) })
        platform({ size = vec3(1, 4, 1), position = vec3(2, 2, 0) })
        platform('goal', { solid = false, position = vec3(0, 24, 0), on_enter = function() print('won') end })";
    Level::new(planet).answer();
}

#[test]
fn any_controls_and_bindings_will_do() {
    let schemes = [
        "player.control = require('base:controls').tank()",
        "player.control = require('base:controls').world() player.spawn_yaw = 130",
        "player.control = function() return vec3(0, 0, -input.vector('move').x) end",
    ];
    for scheme in schemes {
        Level::new(&format!("{scheme} goal(0, 0, -8)")).answer();
    }
    let rebound = "input.bind('move', { up = 'i', down = 'k', left = 'j', right = 'l' })
        input.bind('jump', 'x') goal(2, 0, -8)";
    let answer = Level::new(rebound).answer();
    assert!(answer.text.contains("\"x\"") && !answer.text.contains("stick"));
}

#[test]
fn an_action_is_used_only_when_it_is_named() {
    let mut level = Level::new(
        "input.bind('leap', 'q')
         on('tick', function() if input.pressed('leap') and player.grounded then player:launch(vec3(0, 12, 0)) end end)
         goal(0, 6, -6)",
    );
    assert!(matches!(level.search(10_000), Ok(Verdict::NotFound(_))));
    level.problem.actions = vec!["leap".into()];
    level.answer();
    level.problem.actions = vec!["laep".into()];
    assert!(level.search(1).unwrap_err().contains("\"leap\""));
}

#[test]
fn a_search_goes_on_from_an_opening_and_within_little_memory() {
    let mut level = Level::new(&course(1, None));
    level.bytes = 200_000;
    level.problem.goal = Objective::Reach("stone 2".into());
    let Ok(Verdict::Solved { input: opening, .. }) = level.search(PLENTY) else {
        panic!("the first stage is not solved");
    };
    level.problem.goal = Objective::Prints("won".into());
    level.problem.opening = opening.clone();
    level.problem.opening.ticks += 1;
    assert!(level.answer().text.starts_with(&opening.text));
}

#[test]
fn an_error_or_a_hang_comes_with_the_input_that_brings_it_about() {
    for fault in ["error('trapped')", "while true do end"] {
        let level = Level::new(&format!(
            "platform({{ size = vec3(3, 1, 3), position = vec3(0, -0.5, -7), on_enter = function() {fault} end }})
             goal(0, 0, -40)"
        ));
        let Ok(Verdict::ScriptError { input, report }) = level.search(PLENTY) else {
            panic!("{fault} is not met");
        };
        assert!(report.contains("m/m.lua:7"), "{report}");
        let log = level.replay(&input, 0);
        assert!(log.iter().any(|entry| matches!(entry, Entry::Error { .. })));
    }
}

#[test]
fn a_goal_may_be_made_in_play_or_vanish_as_it_is_reached() {
    let late = "on('jump', function() if not made then made = true goal(0, 0, -7) end end)";
    Level::new(late).answer();
    let gem = "platform('goal', { solid = false, position = vec3(2, 2.6, 0),
        on_enter = function(self) print('won') self:remove() end })";
    Level::new(gem).answer();
    let mut wrong = Level::new("platform('gate', {})");
    wrong.problem.goal = Objective::Reach("gaet".into());
    assert!(wrong.search(1).unwrap_err().contains("\"gate\""));
}
