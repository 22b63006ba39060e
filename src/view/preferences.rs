//! The player's own preferences: read from the store at the start, and written back as they change.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};
use serde::{Deserialize, Serialize};

use super::devices::caps::KeyCaps;
use super::quality::Quality;
use crate::sound::Volumes;
use teacup_mods::store::Store;
use teacup_sim::input::preferences::{Preferences, Sensitivity};

/// The sections of the stored preferences.
const CONTROLS: &str = "controls";
const VOLUMES: &str = "volumes";
const SCREEN: &str = "screen";

/// Adds the stored preferences to the app, as resources.
pub(super) fn load(app: &mut App, store: &Store) {
    app.insert_resource(Controls(Arc::new(store.preferences(CONTROLS))))
        .insert_resource(store.preferences::<Volumes>(VOLUMES))
        .insert_resource(store.preferences::<Screen>(SCREEN))
        .insert_resource(PreferenceStore(store.clone()))
        .init_resource::<KeyCaps>()
        .add_systems(
            PostUpdate,
            fit_window.run_if(resource_changed::<Screen>.and_then(not(resource_added::<Screen>))),
        );
}

/// Bindings and sensitivity.
#[derive(Resource, Default)]
pub(super) struct Controls(pub Arc<Preferences>);

#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Screen {
    full: bool,
    /// The camera never shakes.
    pub steady: bool,
    /// `None` until the player has chosen one.
    pub quality: Option<Quality>,
}

impl Screen {
    pub fn window_mode(self) -> WindowMode {
        if self.full {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        }
    }
}

fn fit_window(screen: Res<Screen>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    window.mode = screen.window_mode();
}

/// Where the preferences are kept.
#[derive(Resource)]
struct PreferenceStore(Store);

/// A preference that is a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dial {
    MouseSensitivity,
    StickSensitivity,
    MasterVolume,
    MusicVolume,
    EffectsVolume,
}

impl Dial {
    /// Each value is a whole number of steps.
    const STEPS_IN_ONE: f64 = 20.0;
    pub const STEP: f64 = 1.0 / Self::STEPS_IN_ONE;

    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::MouseSensitivity | Self::StickSensitivity => Sensitivity::RANGE,
            Self::MasterVolume | Self::MusicVolume | Self::EffectsVolume => 0.0..=1.0,
        }
    }
}

/// A preference that is on or off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Toggle {
    InvertX,
    InvertY,
    FullScreen,
    HighQuality,
    Shake,
}

/// Reads and changes the preferences. A change takes effect and is stored at once.
#[derive(SystemParam)]
pub(super) struct PlayerPreferences<'w> {
    controls: ResMut<'w, Controls>,
    volumes: ResMut<'w, Volumes>,
    screen: ResMut<'w, Screen>,
    quality: ResMut<'w, Quality>,
    store: Res<'w, PreferenceStore>,
    pub key_caps: Res<'w, KeyCaps>,
}

impl PlayerPreferences<'_> {
    pub fn controls(&self) -> &Preferences {
        &self.controls.0
    }

    pub fn change_controls(&mut self, change: impl FnOnce(&mut Preferences)) {
        change(Arc::make_mut(&mut self.controls.0));
        self.store.0.set_preferences(CONTROLS, self.controls());
    }

    fn change_volumes(&mut self, change: impl FnOnce(&mut Volumes)) {
        change(&mut self.volumes);
        self.store.0.set_preferences(VOLUMES, &*self.volumes);
    }

    fn change_screen(&mut self, change: impl FnOnce(&mut Screen)) {
        change(&mut self.screen);
        self.store.0.set_preferences(SCREEN, &*self.screen);
    }

    pub fn dial(&self, dial: Dial) -> f64 {
        match dial {
            Dial::MouseSensitivity => self.controls().mouse_sensitivity.get(),
            Dial::StickSensitivity => self.controls().stick_sensitivity.get(),
            Dial::MasterVolume => self.volumes.master.into(),
            Dial::MusicVolume => self.volumes.music.into(),
            Dial::EffectsVolume => self.volumes.effects.into(),
        }
    }

    /// Sets a dial to the nearest value that it can take.
    pub fn turn(&mut self, dial: Dial, wanted: f64) {
        let (least, most) = dial.range().into_inner();
        let value = ((wanted * Dial::STEPS_IN_ONE).round() / Dial::STEPS_IN_ONE).clamp(least, most);
        let sensitivity = Sensitivity::try_from(value).unwrap_or_default();
        match dial {
            Dial::MouseSensitivity => self.change_controls(|it| it.mouse_sensitivity = sensitivity),
            Dial::StickSensitivity => self.change_controls(|it| it.stick_sensitivity = sensitivity),
            Dial::MasterVolume => self.change_volumes(|it| it.master = value as f32),
            Dial::MusicVolume => self.change_volumes(|it| it.music = value as f32),
            Dial::EffectsVolume => self.change_volumes(|it| it.effects = value as f32),
        }
    }

    pub fn is_on(&self, switch: Toggle) -> bool {
        match switch {
            Toggle::InvertX => self.controls().invert_x,
            Toggle::InvertY => self.controls().invert_y,
            Toggle::FullScreen => self.screen.full,
            Toggle::Shake => !self.screen.steady,
            Toggle::HighQuality => *self.quality == Quality::High,
        }
    }

    pub fn flip(&mut self, switch: Toggle) {
        let is_on = !self.is_on(switch);
        match switch {
            Toggle::InvertX => self.change_controls(|it| it.invert_x = is_on),
            Toggle::InvertY => self.change_controls(|it| it.invert_y = is_on),
            Toggle::FullScreen => self.change_screen(|it| it.full = is_on),
            Toggle::Shake => self.change_screen(|it| it.steady = !is_on),
            Toggle::HighQuality => {
                let quality = if is_on { Quality::High } else { Quality::Low };
                *self.quality = quality;
                self.change_screen(|it| it.quality = Some(quality));
            }
        }
    }
}
