//! The real window, with real key presses. It needs an X display, a Vulkan driver and xdotool:
//! `xvfb-run cargo test --test teacup window -- --ignored --test-threads 1`.

mod asking;
#[cfg(target_os = "linux")]
mod editing;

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
    assert_eq!(game.exit_code(), Some(1));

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
        // On X11 an Alt that is let go under Shift comes up as Meta.
        "keydown",
        "Alt_L",
        "keydown",
        "Shift_L",
        "keyup",
        "Alt_L",
        "keyup",
        "Shift_L",
        "type",
        "--delay",
        "60",
        "print('wasd', player.position.x, player.position.z)",
    ]);
    xdotool(&["key", "Return"]);
    assert!(game.until("wasd").ends_with("wasd\t0\t0"));
    xdotool(&[
        "key", "--delay", "2000", "Escape", "Escape", "Right", "Right", "Return",
    ]);
    assert_eq!(game.exit_code(), Some(0));
}

/// Moves the pointer to a pixel of the window, and clicks there.
fn click_at([x, y]: [u32; 2]) {
    let line = format!("search --name ^Teacup$ mousemove --window %1 {x} {y} sleep 0.5 click 1");
    xdotool(&line.split(' ').collect::<Vec<_>>());
}

fn press(keys: &str) {
    let line = format!("key --delay 150 {keys}");
    xdotool(&line.split(' ').collect::<Vec<_>>());
}

/// What a recording prints when it is played with no window, from a user's folder that holds nothing.
fn replayed_prints(scratch: &Scratch, ticks: u32) -> Vec<String> {
    let replay = scratch.run(&format!(
        "sim m --input keys.jsonl --ticks {ticks} --brief --every 600"
    ));
    let prints = replay
        .events()
        .into_iter()
        .filter(|event| event["kind"] == "print");
    prints
        .map(|event| format!("[m] {}", event["text"].as_str().unwrap()))
        .collect()
}

#[test]
#[ignore = "needs a display"]
fn a_setting_and_a_binding_from_the_menu_outlast_a_restart_and_replay_anywhere() {
    let scratch = Scratch::new();
    let report = "
        print('lives', world.settings.lives)
        on('jump', function() print('jumped at', world.time) end)";
    scratch
        .write(
            "m/mod.toml",
            "[settings.lives]\ndefault = 3\nmin = 1\nmax = 9\n",
        )
        .write("m/main.lua", level("red") + report);
    let mut game = open(&scratch, "");
    press("Escape Tab Down Right");
    game.until("lives\t4");
    // Four rows of sensitivity and five of `move` come before `jump`.
    press(&format!("Up Tab {}Return k", "Down ".repeat(10)));
    press(&format!("{}Return", "Up ".repeat(11)));
    assert_eq!(game.exit_code(), Some(0));

    let mut game = open(&scratch, "--record keys.jsonl");
    assert!(
        game.seen.contains(&"[m] lives\t4".into()),
        "{:?}",
        game.seen
    );
    press("k");
    let jump = game.until("jumped at");
    press("Escape Down Down Return");
    assert_eq!(game.exit_code(), Some(0));

    std::fs::remove_dir_all(scratch.path("data")).unwrap();
    let prints = replayed_prints(&scratch, 6000);
    assert!(
        prints.contains(&"[m] lives\t4".into()) && prints.contains(&jump),
        "{prints:?}"
    );
}

#[test]
#[ignore = "needs a display"]
fn a_click_walks_the_player_there_unless_it_is_on_the_menu_or_the_timeline() {
    let pointed = "
        camera.free_pointer = true camera.orthographic = 27 camera.pitch = 89 camera.focus = vector.zero
        player.control = require('base:controls').tap()
        input.bind('click', function()
          if input.pressed('press') then print('clicked', input.vector('point')) end
        end)
        input.bind('press', 'mouse_left')
        on('tick', function()
          if player.route == 'arrived' and not state.arrived then
            state.arrived = true
            print('arrived', math.round(player.position.x), math.round(player.position.z), world.time)
          end
        end)";
    let scratch = Scratch::new();
    let mut game = open(
        scratch.write("m/main.lua", level("red") + pointed),
        "--record keys.jsonl",
    );
    for (opens, spot, closes) in [("Escape", [240, 20], "Escape"), ("p", [240, 205], "p")] {
        press(opens);
        xdotool(&["sleep", "2"]);
        click_at(spot);
        press(closes);
    }
    xdotool(&["sleep", "2"]);
    // The view is 27 m high in 270 pixels, so this is 6 m right of the middle and 4 m up.
    click_at([300, 95]);
    let arrival = game.until("arrived");
    assert!(arrival.starts_with("[m] arrived\t6\t-4\t"), "{arrival}");
    assert_eq!(
        game.seen
            .iter()
            .filter(|line| line.contains("clicked"))
            .count(),
        1
    );
    press("Escape Down Down Return");
    assert_eq!(game.exit_code(), Some(0));
    assert!(replayed_prints(&scratch, 6000).contains(&arrival));
}

#[test]
#[ignore = "needs a display"]
fn buttons_are_chosen_by_keys_and_by_the_pointer_and_replay_without_a_window() {
    let buttons = "local function button(name, fields)
          fields.text, fields.on_click = name, function() print('chose', name) end
          panel(name, fields)
        end
        local column = panel({ anchor = 'top_left' })
        button('first', { parent = column }) button('second', { parent = column })
        button('middle', { anchor = 'center', width = 200, height = 100 })
        panel({ anchor = 'bottom_right', text = 'quit', on_click = world.quit })";
    let scratch = Scratch::new();
    let mut game = open(
        scratch.write("m/main.lua", level("red") + buttons),
        "--record keys.jsonl",
    );
    press("Down Return");
    game.until("chose\tsecond");
    click_at([240, 135]);
    game.until("chose\tmiddle");
    // Outside an exported game, `world.quit` opens the menu, whose last button ends the program.
    xdotool(&[
        "key", "--delay", "2000", "Right", "Return", "Right", "Right", "Return",
    ]);
    assert_eq!(game.exit_code(), Some(0));
    assert_eq!(
        replayed_prints(&scratch, 3600),
        ["[m] ready", "[m] chose\tsecond", "[m] chose\tmiddle"]
    );
}
