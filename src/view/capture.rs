//! `--ticks` and `--screenshot`.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::Frame;
use crate::simulation::Playthrough;
use crate::text::tell;

/// Frames for meshes, fonts and pipelines to reach the GPU.
const SETTLING_FRAMES: u32 = 8;

#[derive(Resource, Clone)]
pub(super) struct Ending {
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
    /// A picture of a replay does not wait for real time.
    pub hurries: bool,
    /// The last tick has run, and only the picture is left to take.
    pub is_reached: bool,
}

impl Plugin for Ending {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone());
        let Some(last) = self.ticks else { return };
        // A slow frame holds several ticks, and those past the last must not run.
        app.add_systems(
            FixedLast,
            move |playthrough: NonSend<Playthrough>, mut time: ResMut<Time<Fixed>>| {
                if playthrough.steps() >= last {
                    time.discard_overstep(std::time::Duration::MAX);
                }
            },
        );
        app.add_systems(
            Update,
            (move |playthrough: NonSend<Playthrough>, mut ending: ResMut<Ending>| {
                ending.is_reached = playthrough.steps() >= last
            })
            .before(Frame::Ask),
        );
        if self.hurries {
            app.add_systems(PostStartup, move |world: &mut World| {
                (0..last).for_each(|_| world.run_schedule(FixedUpdate))
            });
        }
        let is_reached = |ending: Res<Ending>| ending.is_reached;
        match self.screenshot.clone() {
            Some(path) => app.add_systems(Last, shoot(path).run_if(is_reached)),
            None => app.add_systems(
                Last,
                (|mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success))
                    .run_if(is_reached),
            ),
        };
    }
}

fn shoot(path: PathBuf) -> impl FnMut(Commands, Local<u32>) {
    move |mut commands, mut frames| {
        *frames += 1;
        if *frames != SETTLING_FRAMES {
            return;
        }
        let path = path.clone();
        commands.spawn(Screenshot::primary_window()).observe(
            move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                let picture = captured
                    .image
                    .clone()
                    .try_into_dynamic()
                    .map_err(|error| error.to_string());
                let saved = picture.and_then(|picture| {
                    picture
                        .to_rgb8()
                        .save_with_format(&path, image::ImageFormat::Png)
                        .map_err(|error| error.to_string())
                });
                let saved = saved.inspect_err(|error| {
                    tell(format!("error: cannot write {}: {error}", path.display()))
                });
                exit.write(if saved.is_ok() {
                    AppExit::Success
                } else {
                    AppExit::error()
                });
            },
        );
    }
}
