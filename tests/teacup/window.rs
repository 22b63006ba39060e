//! The real window, with real key presses. It needs an X display, a Vulkan driver and xdotool:
//! `xvfb-run cargo test --test teacup window -- --ignored --test-threads 1`.

use super::*;

fn level(color: &str) -> String {
    format!(
        "platform('floor', {{ size = vec3(400, 1, 400), position = vec3(0, -0.5, 0), color = '{color}' }})
         on('tick', function()
           state.ticks = (state.ticks or 0) + 1
           if state.ticks == 30 then print('ready') end
           if player.position.z < -3 and not state.walked then state.walked = true print('walked') end
           if input.released('move') then print('let go at', player.position) end
         end)"
    )
}

fn xdotool(arguments: &[&str]) {
    assert!(
        Command::new("xdotool")
            .args(arguments)
            .status()
            .expect("xdotool must be installed")
            .success()
    );
}

fn open(scratch: &Scratch, flags: &str) -> Running {
    let mut command = scratch.command(format!("play m --size 480x270 {flags}").split_whitespace());
    command.env_remove("WAYLAND_DISPLAY");
    let mut game = Running::start(command, true);
    game.until("ready");
    xdotool(&[
        "search",
        "--sync",
        "--name",
        "^Teacup$",
        "windowfocus",
        "--sync",
    ]);
    game
}

#[test]
#[ignore = "needs a display"]
fn a_key_moves_the_player_and_a_save_changes_the_picture() {
    let scratch = Scratch::new();
    let mut game = open(
        scratch.write("m/main.lua", level("red")),
        "--record keys.jsonl --ticks 1200 --screenshot end.png",
    );
    xdotool(&["keydown", "w"]);
    game.until("walked");
    xdotool(&["keyup", "w"]);
    let stop = game.until("let go at");
    scratch.write("m/main.lua", level("blue"));
    game.until("reloaded m");
    scratch.write("m/main.lua", level("red") + "\nlocal = 1");
    game.until("m/main.lua:8:");
    assert_eq!(game.child.wait().unwrap().code(), Some(1));

    let picture = image::open(scratch.path("end.png")).unwrap().to_rgb8();
    let [red, green, blue] = picture.get_pixel(80, 180).0;
    assert!(
        blue > 180 && red < 90 && green < 90,
        "the floor is not the last good save's blue: {red} {green} {blue}"
    );
    let is_error_red = |&(_, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
        y < 70 && (90..130).contains(&pixel[0]) && pixel[1] < 70 && pixel[2] < 90
    };
    assert!(
        picture.enumerate_pixels().filter(is_error_red).count() > 3000,
        "the error is not on the screen"
    );

    let replay = scratch
        .write("m/main.lua", level("red"))
        .run("sim m --input keys.jsonl --ticks 1200 --brief --every 600");
    assert!(
        replay.events().iter().any(|event| event["text"]
            .as_str()
            .is_some_and(|text| stop.ends_with(text) && text.contains("let go"))),
        "{stop}"
    );
}

#[test]
#[ignore = "needs a display"]
fn typing_in_the_console_does_not_move_the_player_and_the_menu_quits() {
    let scratch = Scratch::new();
    let mut game = open(scratch.write("m/main.lua", level("red")), "");
    xdotool(&[
        "key",
        "grave",
        "sleep",
        "2",
        "type",
        "--delay",
        "60",
        "print('wasd', player.position.x, player.position.z)",
    ]);
    xdotool(&["key", "Return"]);
    assert!(game.until("wasd").ends_with("wasd\t0\t0"));
    xdotool(&[
        "key", "--delay", "2000", "Escape", "Escape", "Down", "Down", "Return",
    ]);
    assert_eq!(game.child.wait().unwrap().code(), Some(0));
}
