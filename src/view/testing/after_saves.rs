//! Running the tests and walkthroughs in the background after each save.

use bevy::prelude::*;

use super::corner::Corner;
use crate::view::frame::FrameSet;
use teacup_sim::simulation::Playthrough;
use teacup_text::tell;
use teacup_tools::test::{Background, Standing};

pub(super) fn plugin(app: &mut App) {
    // Where no thread can start, the game is played without this.
    if let Ok(background) = Background::start() {
        app.insert_non_send(Rounds {
            background,
            version: None,
            told: 0,
        })
        .add_systems(Update, (notice_saves, report).chain().in_set(FrameSet::Ask));
    }
}

struct Rounds {
    background: Background,
    /// That of the files which were last seen.
    version: Option<u64>,
    /// How many of this round's failures are in the terminal.
    told: usize,
}

fn notice_saves(
    mut rounds: NonSendMut<Rounds>,
    playthrough: NonSend<Playthrough>,
    mut corner: ResMut<Corner>,
) {
    let version = playthrough.version_of_files();
    let is_saved = rounds
        .version
        .replace(version)
        .is_some_and(|last| last != version);
    if is_saved && playthrough.request().has_tools() {
        rounds.background.run(playthrough.request().clone());
        rounds.told = 0;
        // What it said was of the old files.
        if *corner != Corner::Empty {
            *corner = Corner::Running("Testing".into());
        }
    }
}

fn report(mut rounds: NonSendMut<Rounds>, mut corner: ResMut<Corner>) {
    let Some(standing) = rounds.background.latest() else {
        return;
    };
    for (title, cause) in &standing.failures[rounds.told..] {
        tell(format!("FAIL  {title}\n{cause}"));
    }
    rounds.told = standing.failures.len();
    if standing.is_final() && standing.total > 0 {
        tell(format!(
            "{} passed, {} failed",
            standing.passed, rounds.told
        ));
    }
    *corner = summary(&standing);
}

fn summary(standing: &Standing) -> Corner {
    let Standing {
        total,
        passed,
        failures,
    } = standing;
    match failures.first() {
        Some((title, cause)) => Corner::Failed(format!(
            "Tests: {} of {total} failed\n{title}\n{cause}",
            failures.len()
        )),
        None if *total == 0 => Corner::Empty,
        None if standing.is_final() => Corner::Passed(format!("Tests: {total} of {total} passed")),
        None => Corner::Running(format!("Testing: {passed} of {total} passed")),
    }
}
