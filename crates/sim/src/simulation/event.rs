//! All that reaches a simulation from outside. Its history is snapshots, and these in between.

use std::rc::Rc;

use teacup_mods::Resolved;
use teacup_world::camera::{OrbitCamera, Rig};

use super::tick::Simulation;
use crate::input::actions::Actions;
use crate::script::{self, Code, ConsoleError, SavedData, TestRun, phases, saved, testing};

pub(super) enum Event {
    /// The devices of this tick are read. With them are the actions as they were before.
    Input(Actions),
    /// The player has looked around in a pause.
    View(Box<View>),
    /// The mods' files are these. With `force`, those that have not changed reload too.
    Reload {
        mods: Vec<Resolved>,
        force: bool,
    },
    /// Time has gone back past a save, whose code is loaded now.
    CatchUp(Rc<Code>),
    /// Time has gone back, and `world.saved` has not.
    Saved(SavedData),
    Test(TestRun),
    Console {
        mod_name: String,
        code: String,
    },
}

/// What led from the end of one tick to the end of the next: these events, and then the tick.
pub(super) type Step = Vec<Event>;

impl Event {
    /// Gives the console's answer.
    pub fn apply(&self, simulation: &mut Simulation) -> Option<Result<String, ConsoleError>> {
        let Simulation { model, loader, .. } = simulation;
        let mut answer = None;
        match self {
            Self::Input(actions) => {
                model.game.actions.clone_from(actions);
                phases::read_input(model);
                return None;
            }
            Self::View(view) => view.put(&mut model.game.camera),
            Self::Reload { mods, force } => {
                phases::renew_budgets(model);
                loader.update(model, mods.clone(), *force);
            }
            Self::CatchUp(code) => loader.catch_up(model, code),
            Self::Saved(data) => saved::overwrite(model, data),
            Self::Test(run) => testing::begin(model, run),
            Self::Console { mod_name, code } => {
                phases::renew_budgets(model);
                answer = Some(script::evaluate(model, mod_name, code));
            }
        }
        phases::tidy(model);
        answer
    }

    pub fn is_change_of_code(&self) -> bool {
        matches!(self, Self::Reload { .. } | Self::CatchUp(_))
    }

    pub fn is_input(&self) -> bool {
        matches!(self, Self::Input(_) | Self::View(_))
    }
}

/// The part of the camera that looking around changes.
#[derive(Clone, Copy)]
pub(super) struct View {
    rig: Rig,
    yaw: f64,
    pitch: f64,
    distance: f64,
}

impl View {
    pub fn of(camera: &OrbitCamera) -> Self {
        Self {
            rig: camera.rig,
            yaw: camera.settings.yaw,
            pitch: camera.settings.pitch,
            distance: camera.settings.distance,
        }
    }

    pub fn put(self, camera: &mut OrbitCamera) {
        camera.rig = self.rig;
        camera.settings.yaw = self.yaw;
        camera.settings.pitch = self.pitch;
        camera.settings.distance = self.distance;
    }
}
