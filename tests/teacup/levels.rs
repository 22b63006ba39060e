//! Each shipped level's walkthrough reaches its goal.

use super::*;

fn play(scratch: &Scratch, mods: &str, level: &str) -> Outcome {
    let walkthrough =
        std::fs::read_to_string(checkout().join(format!("scripts/{level}/walkthrough.jsonl")))
            .unwrap();
    let last: Value = serde_json::from_str(walkthrough.lines().last().unwrap()).unwrap();
    let ticks = last["tick"].as_u64().unwrap() + 120;
    scratch
        .write("in.jsonl", walkthrough)
        .run(&format!(
            "sim {mods} --input in.jsonl --brief --every 60 --ticks {ticks}"
        ))
        .expect(0, "")
}

/// Another machine's maths library moves things by about a micrometre. These nudges are two thousand times that.
fn reaches(level: &str, goal: &str) {
    for nudge in [
        "vector.zero",
        "vec3(0.002, 0, 0.002)",
        "vec3(-0.002, 0, -0.002)",
    ] {
        let scratch = Scratch::new();
        scratch.write("nudge.lua", format!("player.spawn += {nudge}"));
        let events = play(&scratch, &format!("{level} nudge.lua"), level).events();
        assert!(
            events.iter().any(|event| event["text"]
                .as_str()
                .is_some_and(|text| text.contains(goal))),
            "{level} {nudge}"
        );
        assert!(
            events.iter().all(|event| event["kind"] != "respawn"),
            "{level} {nudge}"
        );
    }
}

#[test]
fn playground() {
    reaches("playground", "Every ride ridden");
}

#[test]
fn obby() {
    reaches("obby", "with 6 coins");
}

#[test]
fn monument() {
    reaches("monument", "solved");
}

#[test]
fn valley() {
    reaches("valley", "The star is yours");
}

#[test]
fn planets() {
    reaches("planets", "Every world visited");
}

#[test]
fn squadron() {
    reaches("squadron", "The sky is clear");
}

#[test]
fn stress() {
    reaches("stress", "Reached the post");
}

/// The solver found this input, and it leaves no margin for a nudge.
#[test]
fn comet() {
    let events = play(&Scratch::new(), "comet", "comet").events();
    let says = |text: &str| events.iter().any(|event| event["text"] == text);
    assert!(says("Stomp 3 of 3") && says("The comet shines again"));
    assert!(events.iter().all(|event| event["kind"] != "respawn"));
}

#[test]
fn double_jump() {
    let scratch = Scratch::new();
    scratch.write("flat.lua", FLOOR);
    let farthest = |mods: &str, axis: usize| {
        let trace = play(&scratch, mods, "double_jump").trace();
        trace
            .iter()
            .map(|line| line["player"]["position"][axis].as_f64().unwrap().abs())
            .fold(0.0, f64::max)
    };
    assert!(
        farthest("flat.lua", 1) < 1.3 && farthest("flat.lua double_jump", 1) > 2.2,
        "the second jump"
    );
    assert!(
        farthest("flat.lua", 2) == 0.0 && farthest("flat.lua double_jump", 2) > 1.5,
        "the dash"
    );
}
