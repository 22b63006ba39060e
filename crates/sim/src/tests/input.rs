//! Bindings and actions.

use super::*;

const REPORT: &str = "on('tick', function() print((input.pressed('a') and 'P' or '') .. (input.down('a') and 'D' or '') .. (input.released('a') and 'R' or '')) end)";

#[test]
fn edges_last_one_tick_whatever_the_sources_do() {
    let mut game = Game::new(format!("input.bind('a', 'X', 'pad_north') {REPORT}"));
    game.hold("x")
        .run(2)
        .hold("pad_north")
        .run(1)
        .release("x")
        .run(1)
        .release("pad_north")
        .run(2);
    game.tap("x")
        .run(2)
        .hold("x")
        .run(1)
        .release("x")
        .hold("x")
        .run(2);
    assert_eq!(
        game.prints(),
        ["PD", "D", "D", "D", "R", "", "PR", "", "PD", "PDR", "D"]
    );
}

#[test]
fn each_kind_of_source_has_a_value_and_a_vector() {
    let read = |source: &str, control: &str, value: [f64; 2]| {
        Game::new(format!("input.bind('a', {source})"))
            .hold("i")
            .set(control, value)
            .run(1)
            .ask("input.value('a'), input.vector('a')")
    };
    assert_eq!(
        read("{ up = 'i', right = 'l' }", "l", [0.0, 1.0]),
        "1\tvec3(0.7071, 0.7071, 0)"
    );
    assert_eq!(read("'mouse'", "mouse", [3.0, 4.0]), "5\tvec3(3, -4, 0)");
    assert_eq!(read("'wheel'", "wheel", [0.0, -2.0]), "-2\tvec3(0, -2, 0)");
    assert_eq!(
        read("'right_stick'", "right_stick", [0.1, 0.1]),
        "0\tvec3(0, 0, 0)"
    );
    assert_eq!(
        read("'right_stick'", "right_stick", [0.575, 0.0]),
        "0.5\tvec3(0.5, 0, 0)"
    );
    assert_eq!(
        read("'pad_left_trigger'", "pad_left_trigger", [0.0, 0.25]),
        "0.25\tvec3(0, 0.25, 0)"
    );
    assert_eq!(
        read("function() return vec3(0, -1, 0) end", "l", [0.0, 0.0]),
        "1\tvec3(0, -1, 0)"
    );
}

#[test]
fn a_stick_looks_at_a_rate() {
    let mut game = Game::on_floor("");
    assert_near(
        game.set("right_stick", [1.0, 0.0])
            .run(30)
            .camera()
            .heading(),
        DVec3::X,
        1e-6,
    );
}

#[test]
fn a_button_that_a_mod_binds_leaves_bases_actions() {
    let mut game = Game::on_floor("input.bind('reload_gun', 'r') input.bind('duck', 's')");
    game.run(10).hold("r").hold("s").hold("d").run(50);
    assert!(game.level().time() == 1.0 && game.feet().z == 0.0 && game.feet().x > 1.0);
    assert_eq!(game.save(FLOOR).run(10).level().tick, 50);
}
