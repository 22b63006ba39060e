//! `--ticks` and `--screenshot`.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::input::Beats;
use crate::text::tell;

/// Frames for meshes, fonts and pipelines to reach the GPU.
const SETTLING_FRAMES: u32 = 8;

#[derive(Resource, Clone)]
pub(super) struct Ending {
    pub ticks: Option<u64>,
    pub screenshot: Option<PathBuf>,
}

impl Plugin for Ending {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone());
        let Some(last) = self.ticks else { return };
        let is_unfinished = move |beats: Res<Beats>| beats.0 < last;
        // A slow frame holds several ticks, and those past the last must not run.
        app.add_systems(FixedFirst, move |beats: Res<Beats>, mut time: ResMut<Time<Fixed>>| {
            if beats.0 + 1 >= last {
                time.discard_overstep(std::time::Duration::MAX);
            }
        });
        match self.screenshot.clone() {
            Some(path) => {
                app.add_systems(PostStartup, move |world: &mut World| run_ticks(world, last)).add_systems(Update, shoot(path))
            }
            None => app.add_systems(
                Last,
                (|mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success)).run_if(not(is_unfinished)),
            ),
        };
    }
}

fn run_ticks(world: &mut World, ticks: u64) {
    world.resource_mut::<Time<Virtual>>().pause();
    for _ in 0..ticks {
        world.run_schedule(FixedUpdate);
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
                let picture = captured.image.clone().try_into_dynamic().map_err(|error| error.to_string());
                let saved = picture.and_then(|picture| {
                    picture.to_rgb8().save_with_format(&path, image::ImageFormat::Png).map_err(|error| error.to_string())
                });
                let saved = saved.inspect_err(|error| tell(format!("error: cannot write {}: {error}", path.display())));
                exit.write(if saved.is_ok() { AppExit::Success } else { AppExit::error() });
            },
        );
    }
}
