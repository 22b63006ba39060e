//! Asking why, of a row of the inspector and in the console.

use super::*;

#[test]
#[ignore = "needs a display"]
fn a_row_and_the_console_name_the_line_that_last_changed_a_value() {
    let script = "on('tick', function() state.ticks = (state.ticks or 0) + 1
          if state.ticks == 5 then state.hp = 3 end
          if state.ticks == 9 then state.hp -= 1 end
          if state.ticks == 30 then print('ready') end
        end)";
    let scratch = Scratch::new();
    let mut game = open(scratch.write("m/main.lua", format!("{FLOOR}{script}")), "");
    press("p F3");
    // With the pointer on the sky, the rows are those of the mod's own state.
    click_at([20, 5]);
    xdotool(&["sleep", "2"]);
    click_at([400, 127]);
    game.until("m/main.lua:3: state.hp went from 3 to 2");
    xdotool(&[
        "sleep",
        "2",
        "key",
        "grave",
        "sleep",
        "2",
        "type",
        "--delay",
        "60",
        "why state.hp == nil",
    ]);
    press("Return");
    game.until("m/main.lua:2: state.hp == nil went from true to false");
}
