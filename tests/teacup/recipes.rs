//! The recipes for plates, portals and wall jumps do what the manual says.

use super::*;

/// Plays the recipe under a heading on a floor, with these inputs and mods after it, and gives the trace.
fn play(heading: &str, ticks: u32, presses: &[(u32, &str, u8)], others: &str) -> Vec<Value> {
    let page = std::fs::read_to_string(checkout().join("docs/recipes.md"))
        .unwrap()
        .replace("\r\n", "\n");
    let section = page.split_once(&format!("## {heading}\n")).unwrap().1;
    let recipe = section
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("lua");
    assert!(recipe.trim().lines().count() < 15, "{heading}");
    let line = |(tick, source, value): &(u32, &str, u8)| {
        format!("{{\"tick\": {tick}, \"source\": \"{source}\", \"value\": {value}}}\n")
    };
    Scratch::new()
        .write("ground.lua", FLOOR)
        .write("wall.lua", "platform({ size = vec3(9, 9, 1), position = vec3(0, 4.5, -2) })")
        .write("probe.lua", "on('tick', function() if not world.cast(vec3(4, 1, -8), vec3(4, 1, -10)) then print('open') end end)")
        .write("m.lua", recipe)
        .write("in.jsonl", presses.iter().map(line).collect::<String>())
        .run(&format!("sim ground.lua m.lua {others} --ticks {ticks} --input in.jsonl"))
        .expect(0, "")
        .trace()
}

fn player(line: &Value, field: &str, axis: usize) -> f64 {
    line["player"][field][axis].as_f64().unwrap()
}

#[test]
fn a_crate_holds_the_gate_open() {
    let presses = [(10, "w", 1), (40, "w", 0), (100, "s", 1), (160, "s", 0)];
    let trace = play("A crate on a pressure plate", 400, &presses, "probe.lua");
    let is_open = |line: &Value| line["events"].to_string().contains("open");
    assert!(!is_open(&trace[20]) && is_open(&trace[400]));
    assert!(
        player(&trace[400], "position", 2) > 0.0,
        "the player has left the plate"
    );
}

#[test]
fn a_portal_turns_the_facing_and_the_velocity() {
    let trace = play("A portal that keeps the facing", 90, &[(1, "w", 1)], "");
    let out = trace
        .iter()
        .find(|line| player(line, "position", 0) > 15.0)
        .unwrap();
    assert!((player(out, "forward", 0) + 1.0).abs() < 1e-3, "{out}");
    assert!((player(out, "velocity", 0) + 6.0).abs() < 1e-3, "{out}");
}

#[test]
fn a_wall_jump_leaves_the_double_jump_for_later() {
    let taps = [30, 45, 70].map(|tick| [(tick, "space", 1), (tick + 1, "space", 0)]);
    let presses = [
        &[(1, "w", 1)],
        &taps[0][..],
        &taps[1],
        &[(46, "w", 0)],
        &taps[2],
    ]
    .concat();
    let trace = play("A wall jump", 80, &presses, "wall.lua double_jump");
    assert!(player(&trace[45], "velocity", 2) > 4.0, "{}", trace[45]);
    assert!(player(&trace[69], "velocity", 1) < 2.0 && player(&trace[70], "velocity", 1) > 4.5);
}
