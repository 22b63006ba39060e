//! `play --test`: one test is played in the window, and again after each save.

use bevy::prelude::*;

use super::corner::Corner;
use crate::view::capture::Ending;
use crate::view::frame::ReadLog;
use crate::view::play;
use teacup_mods::Request;
use teacup_sim::simulation::Playthrough;
use teacup_text::tell;
use teacup_tools::test::{self, Failure};

pub(super) fn plugin(app: &mut App, text: String) {
    let request = app.world().non_send::<Playthrough>().request().clone();
    let follow = || (begin_if_saved, judge).chain();
    app.insert_non_send(ShownTest {
        text,
        request,
        version: None,
        running: None,
    })
    .add_systems(Startup, follow())
    .add_systems(FixedUpdate, follow().after(play::step).before(ReadLog));
}

struct ShownTest {
    /// Part of its name. A save may have moved it, so it is looked for each time.
    text: String,
    /// As it was given, before any test chose its level or saved anything.
    request: Request,
    /// That of the files which it was begun with.
    version: Option<u64>,
    /// Its title, until it ends.
    running: Option<String>,
}

fn begin_if_saved(
    mut shown: NonSendMut<ShownTest>,
    mut playthrough: NonSendMut<Playthrough>,
    mut corner: ResMut<Corner>,
) {
    if shown.version == Some(playthrough.version_of_files()) {
        return;
    }
    shown.running = None;
    *corner = match test::choose_one(&shown.request, &shown.text) {
        Ok(test) => {
            test.begin_in(&mut playthrough, &shown.request);
            Corner::Running(format!("Testing\n{}", shown.running.insert(test.title)))
        }
        Err(cause) => {
            tell(format!("error: {cause}"));
            Corner::Failed(format!("error: {cause}"))
        }
    };
    shown.version = Some(playthrough.version_of_files());
}

fn judge(
    mut shown: NonSendMut<ShownTest>,
    mut playthrough: NonSendMut<Playthrough>,
    mut corner: ResMut<Corner>,
    mut ending: ResMut<Ending>,
) {
    let verdict = test::judge(&mut playthrough);
    let Some((title, verdict)) = verdict.and_then(|verdict| Some((shown.running.take()?, verdict)))
    else {
        return;
    };
    let Err(failure) = verdict else {
        tell(format!("ok    {title}"));
        *corner = Corner::Passed(format!("Passed\n{title}"));
        return;
    };
    playthrough.hold_test();
    // No step is counted while it is held, so a later end would never come.
    ending.ticks = ending.ticks.map(|last| last.min(playthrough.steps()));
    // A mod's error is shown with all others.
    let cause = match failure {
        Failure::Error(_) => String::new(),
        other => format!("\n{other}"),
    };
    tell(format!("FAIL  {title}{cause}"));
    *corner = Corner::Failed(format!("Failed\n{title}{cause}"));
}
