//! The search's own controller, and the sources of the game that it works.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec2;

use super::error::{ActionError, QuestionError};
use teacup_sim::input::control::{Axis, Button, Control, Source};
use teacup_sim::input::devices::Change;
use teacup_sim::script::Scripts;
use teacup_text::suggest;

/// The actions that work on the timeline or the window, and so prove nothing about a level.
const HOST_ACTIONS: [&str; 9] = [
    "pause", "step", "rewind", "restart", "reload", "inspect", "console", "menu", "cursor",
];
/// A stick's tilt is in hundredths, which keeps the answer's lines short.
const FULL_TILT: f64 = 100.0;
/// A key counts from 22.5 degrees off its axis, which gives eight equal directions.
const KEY_THRESHOLD: f64 = 0.383;
/// Up, down, left and right, in the order of [`Source::Direction`].
const DIRECTIONS: [DVec2; 4] = [DVec2::Y, DVec2::NEG_Y, DVec2::NEG_X, DVec2::X];

/// What is held during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pad {
    pub stick: Stick,
    pub jump: bool,
    /// A bit for each of the extra switches.
    pub extras: u32,
    /// A button on the screen to choose, by its number in the [`Wiring`].
    pub choice: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stick([i8; 2]);

impl Stick {
    /// Fully tilted that way, or at rest for no direction.
    pub fn toward(direction: DVec2) -> Self {
        let tilt = (direction.normalize_or_zero() * FULL_TILT).round();
        Self([tilt.x as i8, tilt.y as i8])
    }

    pub fn tilt(self) -> DVec2 {
        DVec2::new(self.0[0].into(), self.0[1].into()) / FULL_TILT
    }
}

/// Something that is either held or not.
#[derive(Clone, Copy)]
enum Holdable {
    Button(Button),
    Tilt(Axis, DVec2),
}

impl Holdable {
    fn all_of(source: &Source<()>) -> Vec<Self> {
        match *source {
            Source::Control(Control::Axis(axis @ (Axis::LeftStick | Axis::RightStick))) => {
                DIRECTIONS.map(|way| Self::Tilt(axis, way)).into()
            }
            _ => source.buttons().map(Self::Button).collect(),
        }
    }

    fn change(self, is_held: bool) -> Change {
        match self {
            Self::Button(button) => Change::Button(button, is_held.into()),
            Self::Tilt(axis, way) if is_held => Change::Axis(axis, way),
            Self::Tilt(axis, _) => Change::Axis(axis, DVec2::ZERO),
        }
    }
}

enum Movement {
    Stick(Axis),
    Keys([Option<Button>; 4]),
}

/// Turns a [`Pad`] into the sources that the mods have bound.
pub(super) struct Wiring {
    movement: Movement,
    jump: Option<Holdable>,
    extras: Vec<Holdable>,
    /// The ids of the buttons on the screen that any attempt has chosen.
    choices: Mutex<Vec<Arc<str>>>,
}

impl Wiring {
    pub fn new(scripts: Scripts, actions: &[String]) -> Result<Self, QuestionError> {
        let bindings = scripts.bindings();
        let sources = |action: &str| {
            let binding = bindings.iter().find(|(name, _)| **name == *action);
            binding.map(|(_, sources)| sources.as_slice())
        };
        let switches = |sources: &[Source<()>]| {
            let mut each = sources.iter().map(Holdable::all_of);
            each.find(|switches| !switches.is_empty())
        };

        let mut extras = Vec::new();
        for action in actions {
            let fault = |cause| QuestionError::Action(action.clone(), cause);
            if HOST_ACTIONS.contains(&action.as_str()) {
                return Err(fault(ActionError::ForTools));
            }
            let Some(sources) = sources(action) else {
                let hint = suggest(action, bindings.iter().map(|(name, _)| &**name));
                return Err(fault(ActionError::Unbound { hint }));
            };
            let found = switches(sources).ok_or_else(|| fault(ActionError::NoControl))?;
            if !matches!(action.as_str(), "move" | "jump") {
                extras.extend(found);
            }
        }
        if extras.len() > u32::BITS as usize {
            return Err(QuestionError::TooManyActions);
        }
        let jump = sources("jump").and_then(switches);
        Ok(Self {
            movement: Movement::of(sources("move").unwrap_or_default()),
            jump: jump.map(|switches| switches[0]),
            extras,
            choices: Mutex::default(),
        })
    }

    pub fn extra_count(&self) -> usize {
        self.extras.len()
    }

    fn choices(&self) -> MutexGuard<'_, Vec<Arc<str>>> {
        self.choices.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What a [`Pad`] calls a button on the screen.
    pub fn number_of(&self, button: &Arc<str>) -> u32 {
        let mut choices = self.choices();
        let known = choices.iter().position(|choice| choice == button);
        let number = known.unwrap_or(choices.len());
        choices.extend(known.is_none().then(|| button.clone()));
        number as u32
    }

    /// The lines of an input file that lead from one pad to the next.
    pub fn changes(&self, before: Pad, now: Pad) -> Vec<Change> {
        let mut changes = Vec::new();
        if before.stick != now.stick {
            self.movement.tilt(before.stick, now.stick, &mut changes);
        }
        if let Some(number) = now.choice {
            changes.push(Change::Choose(self.choices()[number as usize].clone()));
        }
        if before.jump != now.jump {
            changes.extend(self.jump.map(|jump| jump.change(now.jump)));
        }
        for (bit, switch) in self.extras.iter().enumerate() {
            if (before.extras ^ now.extras) >> bit & 1 == 1 {
                changes.push(switch.change(now.extras >> bit & 1 == 1));
            }
        }
        changes
    }

    /// The last lines of a file. There is always one, so that the file tells how long it lasts.
    pub fn release(&self, held: Pad) -> Vec<Change> {
        let changes = self.changes(held, Pad::default());
        if !changes.is_empty() {
            return changes;
        }
        let pushed = Pad {
            stick: Stick::toward(DVec2::ONE),
            jump: true,
            extras: u32::MAX,
            choice: None,
        };
        let mut changes = self.changes(pushed, Pad::default());
        changes.truncate(1);
        changes
    }
}

impl Movement {
    /// A stick is preferred, since it can point anywhere.
    fn of(sources: &[Source<()>]) -> Self {
        let stick = sources.iter().find_map(|source| match *source {
            Source::Control(Control::Axis(axis @ (Axis::LeftStick | Axis::RightStick))) => {
                Some(Self::Stick(axis))
            }
            _ => None,
        });
        let keys = sources.iter().find_map(|source| match *source {
            Source::Direction(keys) => Some(keys),
            Source::Control(Control::Button(key)) => Some([Some(key), None, None, None]),
            _ => None,
        });
        stick.unwrap_or(Self::Keys(keys.unwrap_or_default()))
    }

    fn tilt(&self, before: Stick, now: Stick, changes: &mut Vec<Change>) {
        match *self {
            Self::Stick(axis) => changes.push(Change::Axis(axis, now.tilt())),
            Self::Keys(keys) => {
                for (key, way) in keys.into_iter().zip(DIRECTIONS) {
                    let is_held = |stick: Stick| stick.tilt().dot(way) > KEY_THRESHOLD;
                    if is_held(before) != is_held(now) {
                        changes.extend(key.map(|key| Change::Button(key, is_held(now).into())));
                    }
                }
            }
        }
    }
}
