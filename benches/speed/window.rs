//! What a frame of the real window costs the CPU. It needs a display, and Linux for the workers' times.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::run::{median, program};

/// Frames at the start that are left out, while shaders compile.
const WARM_UP: usize = 20;
const FRAMES: usize = 30;
/// A square of platforms 4 m apart, seen from its middle.
const LEVEL: &str = "local motion = require('base:motion')
local side = math.ceil(math.sqrt(COUNT))
for i = 0, COUNT - 1 do
  local at = vec3((i % side - side // 2) * 4, -0.5, (i // side - side // 2) * 4)
  local bobbing = motion.wave({ center = at, amplitude = vec3(0, 0.3, 0), period = 3, phase = i / 7 })
  platform({ size = vec3(3, 1, 3), position = MOVING and bobbing or at })
end
world.fog = FOG";

struct Frames {
    main_ms: f64,
    /// Of the threads that run Bevy's own systems, for the main world and the render world alike.
    workers_ms: f64,
    meshes: f64,
}

pub fn window() {
    for (what, is_moving) in [("still", false), ("moving", true)] {
        let mut first = None;
        // The last has more in view, and is the control.
        for (count, fog) in [(1_000, 60), (10_000, 60), (100_000, 60), (10_000, 180)] {
            let script = format!("local COUNT, MOVING, FOG = {count}, {is_moving}, {fog}\n{LEVEL}");
            let Some(frames) = measure(&script) else {
                return println!("window: skipped, since none can open");
            };
            println!(
                "window: {count} {what}, fog at {fog} m: {} meshes; main thread {:.2} ms a frame ({:.2}x), workers {:.2} ms",
                frames.meshes,
                frames.main_ms,
                frames.main_ms / *first.get_or_insert(frames.main_ms),
                frames.workers_ms,
            );
        }
    }
}

/// What 20,000 particles add to a frame, and what 200 panels add to a tick and to a frame.
pub fn staging() {
    const FLOOR: &str = "platform({ size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) })";
    const PARTICLES: &str = "on('tick', function() world.burst(vec3(0, 1, -9), { count = 2000, life = 5, size = 0.02 }) end)";
    const PANELS: &str = "for i = 0, 199 do
      panel({ anchor = 'top_left', offset = vec3(i % 20 * 60, i // 20 * 50, 0), opacity = function(t) return 1 end,
        text = function(t) return i + math.floor(t + i / 200) end })
    end";
    let scripts = ["", PARTICLES, PANELS].map(|more| format!("{FLOOR} {more}"));
    let [bare, particles, panels] = super::compare(scripts.clone(), 300);
    println!(
        "staging: a tick {bare:.3} ms bare, {particles:.3} ms with 20,000 particles, {panels:.3} ms with 200 panels"
    );
    for (what, script) in ["bare", "20,000 particles", "200 panels"]
        .into_iter()
        .zip(scripts)
    {
        let Some(frames) = measure(&script) else {
            return println!("staging: frames skipped, since no window can open");
        };
        let Frames {
            main_ms,
            workers_ms,
            ..
        } = frames;
        println!(
            "staging, {what}: main thread {main_ms:.2} ms a frame, workers {workers_ms:.2} ms"
        );
    }
}

fn measure(script: &str) -> Option<Frames> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.lua"), script).unwrap();
    let mut game = Command::new(program())
        .args("play m.lua --stats --quality low --size 320x180 --saves saves".split(' '))
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let lines = BufReader::new(game.stdout.take().unwrap()).lines();
    let mut lines = lines.map_while(Result::ok).skip(WARM_UP).peekable();
    lines.peek();
    let workers_before = workers_ms(game.id());
    let frames: Vec<Value> = (lines.by_ref().take(FRAMES))
        .map(|line| serde_json::from_str(&line).unwrap())
        .collect();
    let workers = workers_ms(game.id()) - workers_before;
    let _ = game.kill();
    let _ = game.wait();
    let typical = |field: &str| {
        let values = frames.iter().filter_map(|frame| frame[field].as_f64());
        median(&values.collect::<Vec<_>>())
    };
    (frames.len() == FRAMES).then(|| Frames {
        main_ms: typical("frame_ms"),
        workers_ms: workers / FRAMES as f64,
        meshes: typical("meshes"),
    })
}

/// The CPU time so far of a process's pool of workers.
fn workers_ms(process: u32) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{process}/task"));
    let nanoseconds = |thread: std::fs::DirEntry| {
        let read = |file| std::fs::read_to_string(thread.path().join(file)).ok();
        read("comm").filter(|name| name.starts_with("Compute Task"))?;
        read("schedstat")?.split(' ').next()?.parse::<f64>().ok()
    };
    let threads = threads.into_iter().flatten().flatten();
    threads.filter_map(nanoseconds).sum::<f64>() / 1e6
}
