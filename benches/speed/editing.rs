//! How long the steps of editing by hand take, without the drawing.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use bevy::math::DVec3;
use teacup_mods::{Request, SearchPath, levels_of};
use teacup_sim::script::layout::has_own_pose;
use teacup_sim::simulation::{self, Playthrough, Watch};
use teacup_tools::edit::{EXACT, Editor, History, Name, Wish};

use super::run::{median, percentile};

const STEP: DVec3 = DVec3::new(1.5, 0.25, -2.0);
const DRAG_FRAMES: u32 = 5;
/// One thing in this many is dragged and saved.
const STRIDE: usize = 5;

/// A request for each level of a copy of a built-in mod.
fn levels(name: &str, folder: &Path) -> Vec<Request> {
    let copy = folder.join(format!("my_{name}"));
    let mut new = Command::new(env!("CARGO_BIN_EXE_teacup"));
    let made = new.arg("new").arg(&copy).args(["--from", name]).output();
    assert!(made.unwrap().status.success());
    let request = Request::new(SearchPath::default(), &[copy]).unwrap();
    let in_level = |level: &String| {
        let mut request = request.clone();
        request.level = Some(level.clone());
        request
    };
    match levels_of(&request.resolve()).unwrap() {
        [] => vec![request.clone()],
        levels => levels.iter().map(in_level).collect(),
    }
}

fn editor_of(request: &Request) -> Editor {
    Editor::new(request.resolve(), &request.mods, request.level.as_deref())
}

fn is_placed(name: &Name) -> bool {
    has_own_pose(name.kind) && !name.is_player()
}

fn timed<T>(milliseconds: &mut Vec<f64>, job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
    result
}

pub fn editing() {
    let folder = tempfile::tempdir().unwrap();
    let (mut selecting, mut dragging, mut saving) = (Vec::new(), Vec::new(), Vec::new());
    for request in levels("comet", folder.path()) {
        let level = request.level.as_deref();
        let mut game = Playthrough::new(request.clone(), Watch::Never);
        let mut editor = editor_of(&request);
        let mut history = History::default();
        let names: Vec<Name> = editor.names().filter(is_placed).step_by(STRIDE).collect();
        for name in names {
            let selection = timed(&mut selecting, || editor.select(&name).unwrap());
            let drag = |frame| {
                let wish = Wish::position(selection.position + STEP * f64::from(frame));
                timed(&mut dragging, || {
                    editor.propose(&selection, &wish, EXACT).ok()
                })
            };
            let Some(proposal) = (1..=DRAG_FRAMES).filter_map(drag).collect::<Vec<_>>().pop()
            else {
                continue;
            };
            timed(&mut saving, || {
                editor.commit(&proposal, &mut history).unwrap();
                game.obey(simulation::Command::Reload { force: false });
                editor.follow(request.resolve(), level);
            });
            history.undo().unwrap();
            editor.follow(request.resolve(), level);
        }
    }
    let steps = [
        ("selecting", selecting),
        ("a frame of a drag", dragging),
        ("letting go", saving),
    ];
    for (step, times) in steps {
        println!(
            "editing: {step} in comet, of {}: median {:.1} ms, 95th percentile {:.1} ms",
            times.len(),
            median(&times),
            percentile(&times, 0.95)
        );
    }
}
