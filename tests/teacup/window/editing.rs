//! Editing by hand, in the real window.

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use super::*;

/// Seen from above at ten pixels a metre. The player starts at the pixel 160, 160, and jumps at the edge.
const GAP: &str = "
camera.free_pointer = true camera.orthographic = 27 camera.pitch = 89 camera.focus = vec3(8, 0, -2.5)
platform('start', { size = vec3(8, 1, 6), position = vec3(0, -0.5, 0), color = 'white' })
platform('ledge', { size = vec3(400, 1, 6), position = vec3(216, -0.5, 0), color = 'white' })
input.bind('jump', function() return player.position.x > 3.5 end)
on('tick', function()
  state.ticks = (state.ticks or 0) + 1
  if state.ticks == 30 then print('ready') end
  if player.position.y < -3 then print('missed') end
end)
";
/// The colours of a ghost's trail that ends in a fall, and of one that does not.
const FALLS: [u8; 3] = [237, 107, 92];
const LANDS: [u8; 3] = [51, 148, 158];

fn run(line: &str) {
    xdotool(&line.split(' ').collect::<Vec<_>>());
}

fn point_at([x, y]: [u32; 2]) {
    run(&format!(
        "search --name ^Teacup$ mousemove --window %1 {x} {y}"
    ));
}

/// Waits until the trail has this colour just before the edge of the start.
#[track_caller]
fn until_trail_is(color: [u8; 3]) {
    let (connection, _) = x11rb::connect(None).unwrap();
    let window = connection.get_input_focus().unwrap().reply().unwrap().focus;
    let deadline = std::time::Instant::now() + PATIENCE;
    let is_color = |pixel: &[u8]| (0..3).all(|part| pixel[2 - part].abs_diff(color[part]) < 12);
    while std::time::Instant::now() < deadline {
        let strip = connection.get_image(ImageFormat::Z_PIXMAP, window, 186, 150, 4, 20, !0);
        if strip.unwrap().reply().unwrap().data.chunks(4).any(is_color) {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("the trail never had the colour {color:?}");
}

#[test]
#[ignore = "needs a display"]
fn the_ghost_of_a_missed_jump_lands_on_the_ledge_as_it_is_dragged() {
    let scratch = Scratch::new();
    let source = || String::from_utf8(scratch.read("m/main.lua")).unwrap();
    let mut game = open(scratch.write("m/main.lua", GAP), "");
    run("keydown d");
    game.until("missed");
    run("key p keyup d keydown r");
    until_trail_is(FALLS);
    run("key Tab keyup r sleep 2");
    click_at([420, 175]);

    run("mousedown 1");
    point_at([320, 175]);
    until_trail_is(LANDS);
    run("key Escape mouseup 1");
    until_trail_is(FALLS);
    assert_eq!(source(), GAP);

    point_at([420, 175]);
    run("mousedown 1");
    point_at([320, 175]);
    until_trail_is(LANDS);
    assert_eq!(source(), GAP);
    run("mouseup 1");
    game.until("reloaded m");
    assert_eq!(source(), GAP.replace("216", "206"));
    until_trail_is(LANDS);

    run("key ctrl+z");
    until_trail_is(FALLS);
    assert_eq!(source(), GAP);
}

#[test]
#[ignore = "needs a display"]
fn tab_opens_no_editor_with_the_tools_off_or_in_a_mod_that_uses_it() {
    let listener = " on('jump', function() print('jumped') end)";
    let cases = [
        ("", "--set base.tools=false"),
        (" input.bind('map', 'tab')", ""),
        (" input.bind('edit', 'tab')", ""),
    ];
    for (binding, flags) in cases {
        let scratch = Scratch::new();
        let mut game = open(
            scratch.write("m/main.lua", level("red") + listener + binding),
            flags,
        );
        press("Tab space");
        game.until("jumped");
    }
}
