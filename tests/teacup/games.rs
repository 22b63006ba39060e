//! A game of several levels, with the recipes for its screens, from the command line.

use super::*;

fn recipe(heading: &str) -> String {
    let page = std::fs::read_to_string(checkout().join("docs/recipes.md")).unwrap();
    let section = page.split_once(&format!("## {heading}")).unwrap().1;
    let recipe = section
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("lua");
    assert!(recipe.trim().lines().count() < 10, "{heading}");
    recipe.into()
}

fn game(cave: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write(
            "m/mod.toml",
            "levels = ['title', 'select', 'meadow', 'cave']",
        )
        .write("m/main.lua", format!("{FLOOR} require(world.level)"))
        .write("m/title.lua", recipe("A title screen"))
        .write("m/select.lua", recipe("A level select"))
        .write(
            "m/meadow.lua",
            recipe("A health bar") + &recipe("A fade into the next level"),
        )
        .write("m/cave.lua", recipe("A landing that is felt") + cave);
    scratch
}

#[test]
fn the_recipes_lead_from_the_title_to_the_cave() {
    let input = r#"{"tick": 5, "source": "choose", "value": "m:start"}
                   {"tick": 6, "source": "w", "value": 1}"#;
    let scratch = game("");
    let trace = scratch
        .write("in.jsonl", input)
        .run("sim m --ticks 120 --input in.jsonl")
        .expect(0, "")
        .trace();
    assert_eq!(trace[0]["panels"]["m:start"]["text"], "Start");
    assert_eq!(
        [4, 5, 120].map(|tick| &trace[tick]["level"]),
        ["title", "meadow", "cave"]
    );
}

#[test]
fn a_recording_knows_the_level_that_it_began_in() {
    let scratch = game("");
    scratch.write(
        "in.jsonl",
        r#"{"tick": 5, "source": "choose", "value": "m:cave"}"#,
    );
    scratch
        .run("sim m --level select --ticks 9 --input in.jsonl --record out.jsonl")
        .expect(0, "");
    let trace = scratch
        .run("sim m --ticks 9 --input out.jsonl")
        .expect(0, "")
        .trace();
    assert_eq!([0, 9].map(|tick| &trace[tick]["level"]), ["select", "cave"]);
    scratch
        .run("sim m --level cvae")
        .expect(2, "did you mean \"cave\"");
    scratch.write(
        "in.jsonl",
        r#"{"tick": 5, "source": "level", "value": "cvae"}"#,
    );
    scratch
        .run("sim m --ticks 9 --input in.jsonl")
        .expect(1, "did you mean \"cave\"");
}

#[test]
fn check_plays_every_level_through_its_own_walkthrough() {
    game("").run("check m").expect(0, "level cave: ok");
    game("platform({ colour = 'red' })")
        .run("check m")
        .expect(1, "m/cave.lua:");
    let elsewhere =
        r#"{"tick": 9, "source": "finish", "value": {"position": [9, 0, 0], "respawns": 0}}"#;
    game("")
        .write("m/walkthroughs/cave.jsonl", elsewhere)
        .run("check m")
        .expect(1, "--level cave --record");
}

#[test]
fn the_solver_chooses_buttons_and_goes_through_levels() {
    let scratch = game(
        "platform('gem', { position = vec3(3, 0.5, 0), solid = false, on_enter = function() player:respawn() end })",
    );
    scratch
        .run("solve m --reach gem --threads 1 --seconds 600 -o m/walkthrough.jsonl")
        .expect(0, "");
    scratch.run("check m").expect(0, "through its walkthrough");
}

#[test]
fn a_new_mods_test_passes_until_its_level_is_spoilt() {
    let scratch = Scratch::new();
    scratch.run("new m").expect(0, "");
    assert!(
        scratch
            .run("test m")
            .expect(0, "")
            .out
            .ends_with("1 passed, 0 failed\n")
    );
    scratch.run("test m --only ferry").expect(2, "ferry");
    let said = scratch
        .write("m/main.lua", FLOOR)
        .run("test m")
        .expect(1, "")
        .out;
    assert!(
        said.contains("m/tests/meadow.lua:8:") && said.ends_with("0 passed, 1 failed\n"),
        "{said}"
    );
}

#[test]
fn a_new_game_can_be_played_from_its_title_to_its_end() {
    let scratch = Scratch::new();
    scratch.run("new m").expect(0, "meadow.lua");
    scratch
        .run("solve m --reach top --threads 1 --seconds 600 -o m/walkthrough.jsonl")
        .expect(0, "");
    scratch.run("check m").expect(0, "through its walkthrough");
}
