//! Settings and saved data, from one run to the next.

use super::*;

const SETTINGS: &str = "[settings.jumps]\ndefault = 1\nmin = 0\nmax = 5\n\
                        [settings.mode]\ndefault = 'easy'\nchoices = ['easy', 'hard']";
const COUNTER: &str = "world.saved.runs = (world.saved.runs or 0) + 1
                       print(world.saved.runs .. ' ' .. world.settings.mode)";

fn with_counter() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("m/mod.toml", SETTINGS);
    scratch.write("m/main.lua", COUNTER);
    scratch
}

fn printed(scratch: &Scratch, flags: &str) -> String {
    let outcome = scratch.run(&format!("sim m --ticks 1 {flags}"));
    outcome.expect(0, "").prints().concat()
}

#[test]
fn set_lasts_one_run_and_a_wrong_one_is_refused() {
    let scratch = with_counter();
    assert_eq!(printed(&scratch, "--saves s --set m.mode=hard"), "1 hard");
    assert_eq!(printed(&scratch, "--saves s"), "2 easy");
    for (wrong, words) in [
        ("m.jumps=9", "from 0 to 5"),
        ("m.jumps=nan", "must be a number"),
        ("m.jmups=2", "did you mean \"jumps\""),
        ("m.mode=herd", "did you mean \"hard\""),
        ("n.jumps=2", "no mod called \"n\""),
        ("jumps=2", "MOD.NAME=VALUE"),
    ] {
        scratch
            .run(&format!("sim m --set {wrong}"))
            .expect(2, words);
    }
}

#[test]
fn nothing_is_stored_unless_a_folder_is_given() {
    let scratch = with_counter();
    assert_eq!([(); 2].map(|()| printed(&scratch, "")), ["1 easy"; 2]);
    scratch.run("check m").expect(0, "1 easy");
    assert_eq!(scratch.names_in("."), ["m"]);
    scratch.run("check m --saves s").expect(0, "1 easy");
    assert_eq!(printed(&scratch, "--saves s"), "2 easy");
}

#[test]
fn data_follows_a_mod_into_its_zip_and_two_lone_scripts_keep_their_own() {
    let scratch = with_counter();
    let run = |path: &str| {
        let outcome = scratch.run(&format!("sim {path} --ticks 1 --saves s"));
        outcome.expect(0, "").prints().concat()
    };
    scratch.run("pack m").expect(0, "");
    assert_eq!(["m", "m.zip", "m"].map(run), ["1 easy", "2 easy", "3 easy"]);

    scratch
        .write(
            "castle/main.lua",
            "print(world.saved.level) world.saved = { level = 9 }",
        )
        .write(
            "racer/main.lua",
            "print(world.saved.level) world.saved = { lap = 2 }",
        );
    let order = ["castle/main.lua", "racer/main.lua", "castle/main.lua"];
    assert_eq!(order.map(run), ["nil", "nil", "9"]);
}

#[test]
fn a_recording_replays_with_what_it_began_with_and_stores_nothing() {
    let scratch = with_counter();
    printed(&scratch, "--saves s");
    let record = "--saves s --set m.mode=hard --record m/walkthrough.jsonl";
    assert_eq!(printed(&scratch, record), "2 hard");
    let stored = scratch.read("s/saved-m.json");
    for saves in ["", "--saves s", "--saves other"] {
        let replay = format!("--input m/walkthrough.jsonl {saves}");
        assert_eq!(printed(&scratch, &replay), "2 hard");
        scratch.run(&format!("check m {saves}")).expect(0, "2 hard");
    }
    assert_eq!(scratch.read("s/saved-m.json"), stored);
    assert!(!scratch.path("other").exists());
}

#[test]
#[cfg(unix)]
fn a_full_disk_keeps_the_old_data_and_says_so() {
    let scratch = with_counter();
    printed(&scratch, "--saves s");
    let grows = format!("{COUNTER} world.saved.text = string.rep('x', 9000)");
    scratch.write("m/main.lua", grows);
    let full = scratch.run_on_full_disk("sim m --ticks 1 --saves s");
    full.expect(2, "not saved");
    assert_eq!(scratch.names_in("s"), [".lock", "saved-m.json"]);
    assert_eq!(printed(&scratch, "--saves s"), "2 easy");
}

#[test]
fn a_kill_at_any_moment_of_a_save_leaves_the_old_data_or_the_new() {
    const SAVER: &str = "
        local function text(count) return string.rep(count % 10, 900000) end
        local saved = world.saved
        assert(saved.count == nil or saved.text == text(saved.count), 'the data is torn')
        print(saved.count or 0)
        on('tick', function()
          saved.count = (saved.count or 0) + 1
          saved.text = text(saved.count)
        end)";
    let scratch = Scratch::new();
    scratch.write("m/main.lua", SAVER);
    let count = || printed(&scratch, "--saves s").parse::<u64>().unwrap();
    let mut rng = fastrand::Rng::with_seed(19);
    let mut before = count();
    for _ in 0..12 {
        let listing = || {
            let file = scratch.path("s/saved-m.json").metadata();
            (
                scratch.names_in("s"),
                file.and_then(|it| it.modified()).ok(),
            )
        };
        let resting = listing();
        let arguments = ["sim", "m", "--watch", "--brief", "--saves", "s"];
        let mut game = Running::start(scratch.command(arguments), false);
        // The kill comes a random moment after a write has begun.
        while listing() == resting {
            assert!(game.child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_micros(1 << rng.u32(..15)));
        drop(game);
        let now = count();
        assert!(now > before, "{now} was found after {before}");
        before = now;
    }
    assert_eq!(scratch.names_in("s"), [".lock", "saved-m.json"]);
}

#[test]
fn obby_keeps_its_best_time_and_double_jump_obeys_its_setting() {
    let scratch = Scratch::new();
    let best = || {
        let file: Value = serde_json::from_slice(&scratch.read("s/saved-obby.json")).unwrap();
        file["data"]["best"].as_f64().unwrap()
    };
    for (earlier, range) in [(99, 15.0..25.0), (5, 5.0..5.1)] {
        let file = format!("{{\"format\": 1, \"data\": {{\"best\": {earlier}}}}}");
        scratch.write("s/saved-obby.json", file);
        scratch.run("check obby --saves s").expect(0, "Finished in");
        assert!(range.contains(&best()), "{}", best());
    }

    let press = |tick| {
        let line =
            |value| format!("{{\"tick\": {tick}, \"source\": \"space\", \"value\": {value}}}\n");
        line(1) + &line(0)
    };
    scratch.write("flat.lua", FLOOR);
    scratch.write("in.jsonl", [10, 40, 70, 100].map(press).concat());
    for jumps in 0..3 {
        let arguments = "sim flat.lua double_jump --input in.jsonl --ticks 99 --brief";
        let trace = scratch
            .run(&format!("{arguments} --set double_jump.jumps={jumps}"))
            .trace();
        let heights = trace
            .iter()
            .map(|line| line["player"]["position"][1].as_f64().unwrap());
        let one_jump = 5.0 * 5.0 / (2.0 * 9.81);
        let wanted = one_jump * f64::from(jumps + 1);
        assert!(
            (heights.fold(0.0, f64::max) - wanted).abs() < 0.15,
            "{jumps}"
        );
    }
}
