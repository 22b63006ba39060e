//! What the menu's choices do: they send commands to the game, and change the player's preferences.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::model::{Choice, SettingName};
use super::offers::is_addon;
use crate::view::mode::Mode;
use crate::view::preferences::{Dial, PlayerPreferences};
use teacup_mods::{Origin, Setting, SettingValue};
use teacup_sim::input::control::{Button, Control, Source};
use teacup_sim::input::preferences::Slot;
use teacup_sim::simulation::{Command, Playthrough};

/// What the session knows between frames.
#[derive(Resource, Default)]
pub(super) struct SessionState {
    /// The settings of each mod that is on, by the mod's name.
    settings: Vec<(String, Vec<Setting>)>,
    notice: Option<String>,
}

#[derive(SystemParam)]
pub(super) struct Session<'w> {
    pub playthrough: NonSendMut<'w, Playthrough>,
    pub preferences: PlayerPreferences<'w>,
    state: ResMut<'w, SessionState>,
    next_mode: ResMut<'w, NextState<Mode>>,
    exit: MessageWriter<'w, AppExit>,
}

impl Session<'_> {
    /// Whether the menu has been told to close.
    pub fn is_leaving(&self) -> bool {
        !matches!(*self.next_mode, NextState::Unchanged)
    }

    pub fn take_notice(&mut self) -> Option<String> {
        self.state.notice.take()
    }

    pub fn choose(&mut self, choice: &Choice) {
        match choice {
            Choice::Game(game) => self.play(game),
            Choice::Level(level) => self.playthrough.obey(Command::Enter(level.clone())),
            Choice::Restart => self.playthrough.obey(Command::Restart),
            Choice::Quit => _ = self.exit.write(AppExit::Success),
            Choice::Addon(addon) => self.switch(addon),
            Choice::Setting(_) | Choice::Switch(_) => self.step(choice, 1),
            Choice::ResetBindings => self
                .preferences
                .change_controls(|controls| controls.bindings.clear()),
            Choice::Resume | Choice::Page(_) | Choice::Dial(_) | Choice::Binding(..) => {}
        }
        if matches!(
            choice,
            Choice::Game(_) | Choice::Level(_) | Choice::Restart | Choice::Resume
        ) {
            NextState::set_if_neq(&mut self.next_mode, Mode::Playing);
        }
    }

    /// Changes a value by one step, up or down.
    pub fn step(&mut self, choice: &Choice, by: isize) {
        match *choice {
            Choice::Setting(ref name) => {
                if let Some(setting) = self.setting(name) {
                    self.set(name, setting.stepped(by as i32));
                }
            }
            Choice::Dial(dial) => {
                let value = self.preferences.dial(dial) + by as f64 * Dial::STEP;
                self.preferences.turn(dial, value);
            }
            Choice::Switch(switch) => self.preferences.flip(switch),
            _ => {}
        }
    }

    pub fn slide(&mut self, choice: &Choice, share: f32) {
        if let Choice::Dial(dial) = *choice {
            let (least, most) = dial.range().into_inner();
            self.preferences.turn(dial, least.lerp(most, share.into()));
        }
    }

    /// The add-ons that are on stay on.
    fn play(&mut self, game: &Origin) {
        let mut mods = vec![game.clone()];
        let before = &self.playthrough.request().mods;
        mods.extend(before.iter().filter(|origin| is_addon(origin)).cloned());
        self.playthrough.obey(Command::Play(mods));
    }

    fn switch(&mut self, addon: &Origin) {
        let mut mods = self.playthrough.request().mods.clone();
        if mods.contains(addon) {
            mods.retain(|origin| origin != addon);
        } else {
            mods.push(addon.clone());
        }
        self.playthrough.obey(Command::Switch(mods));
        self.read_settings();
    }

    /// This reads the mods' files.
    pub fn read_settings(&mut self) {
        let mods = self.playthrough.request().resolve().into_iter();
        self.state.settings = mods.map(|one| (one.name, one.settings)).collect();
    }

    pub fn settings(&self) -> &[(String, Vec<Setting>)] {
        &self.state.settings
    }

    fn setting(&self, wanted: &SettingName) -> Option<&Setting> {
        let (_, settings) = self
            .settings()
            .iter()
            .find(|(name, _)| *name == wanted.mod_name)?;
        settings.iter().find(|setting| setting.name == wanted.name)
    }

    /// Whether a setting can take values that there is no list of.
    pub fn is_typed(&self, name: &SettingName) -> bool {
        self.setting(name).is_some_and(|setting| {
            setting.choices.is_empty() && !matches!(setting.value, SettingValue::Boolean(_))
        })
    }

    pub fn set_from_text(&mut self, name: &SettingName, text: &str) {
        let Some(setting) = self.setting(name) else {
            return;
        };
        match setting.parse(text) {
            Ok(value) => self.set(name, value),
            Err(cause) => self.state.notice = Some(format!("{} {cause}", setting.name)),
        }
    }

    fn set(&mut self, name: &SettingName, value: SettingValue) {
        if self
            .setting(name)
            .is_some_and(|setting| setting.value == value)
        {
            return;
        }
        self.playthrough.obey(Command::Set {
            mod_name: name.mod_name.clone(),
            name: name.name.clone(),
            value: value.to_json(),
        });
        self.read_settings();
    }

    /// What works an action now, with the player's own bindings.
    pub fn sources(&self, action: &str) -> Vec<Source<()>> {
        let declared = self.playthrough.scripts().status().bindings;
        let mut live = self.preferences.controls().lay_over(&declared).into_iter();
        let found = live.find(|(name, _)| **name == *action);
        found.map(|(_, sources)| sources).unwrap_or_default()
    }

    pub fn opens_menu(&self, button: Button) -> bool {
        self.sources("menu")
            .contains(&Source::Control(Control::Button(button)))
    }

    pub fn bind(&mut self, action: &Arc<str>, slot: Slot, control: Option<Control>) {
        if control.is_none() && **action == *"menu" {
            self.state.notice =
                Some("The menu needs a button, or it could not be opened again".into());
            return;
        }
        self.preferences
            .change_controls(|controls| controls.bind(action, slot, control));
    }
}
