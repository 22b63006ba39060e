//! `--ticks` and `--screenshot`.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::frame::{FrameSet, StillLoading};
use teacup_mods::disk;
use teacup_sim::simulation::Playthrough;
use teacup_text::tell;

/// Frames for meshes, fonts and pipelines to reach the GPU.
const SETTLING_FRAMES: u32 = 8;

/// How a run that was given `--ticks` ends.
#[derive(Resource)]
pub(super) struct Ending {
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
    /// A picture of a replay does not wait for real time.
    pub hurries: bool,
    /// The last tick has run, and only the picture is left to take.
    pub is_reached: bool,
}

impl Ending {
    fn is_due(&self, playthrough: &Playthrough) -> bool {
        self.ticks.is_some_and(|last| playthrough.steps() >= last)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostStartup, hurry)
        .add_systems(FixedLast, drop_later_ticks)
        .add_systems(Update, notice_the_end.before(FrameSet::Ask))
        .add_systems(Last, finish.run_if(|ending: Res<Ending>| ending.is_reached));
}

fn hurry(world: &mut World) {
    let ending = world.resource::<Ending>();
    for _ in 0..ending.ticks.filter(|_| ending.hurries).unwrap_or(0) {
        world.run_schedule(FixedUpdate);
    }
}

/// A slow frame holds several ticks, and those past the last must not run.
fn drop_later_ticks(
    ending: Res<Ending>,
    playthrough: NonSend<Playthrough>,
    mut time: ResMut<Time<Fixed>>,
) {
    if ending.is_due(&playthrough) {
        time.discard_overstep(Duration::MAX);
    }
}

fn notice_the_end(mut ending: ResMut<Ending>, playthrough: NonSend<Playthrough>) {
    ending.is_reached = ending.is_due(&playthrough);
}

fn finish(
    mut commands: Commands,
    ending: Res<Ending>,
    loading: Res<StillLoading>,
    mut exit: MessageWriter<AppExit>,
    mut settled: Local<u32>,
) {
    let Some(path) = ending.screenshot.clone() else {
        exit.write(AppExit::Success);
        return;
    };
    *settled = if loading.0 { 0 } else { *settled + 1 };
    if *settled != SETTLING_FRAMES {
        return;
    }
    let save_and_exit = move |captured: On<ScreenshotCaptured>,
                              mut exit: MessageWriter<AppExit>| {
        let saved = save(captured.image.clone(), &path)
            .inspect_err(|fault| tell(format!("error: {fault}")));
        exit.write(saved.map_or(AppExit::error(), |()| AppExit::Success));
    };
    commands
        .spawn(Screenshot::primary_window())
        .observe(save_and_exit);
}

fn save(image: Image, path: &Path) -> Result<(), disk::WriteError> {
    let picture = image
        .try_into_dynamic()
        .map_err(|error| disk::cannot_write(path, error))?;
    let mut png = Cursor::new(Vec::new());
    let encoded = picture
        .to_rgb8()
        .write_to(&mut png, image::ImageFormat::Png);
    encoded.map_err(|error| disk::cannot_write(path, error))?;
    disk::write_whole(path, png.get_ref())
}
