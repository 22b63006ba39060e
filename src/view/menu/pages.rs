//! The rows of each page.

use super::bindings;
use super::model::{Choice, MenuCell, Page, Row, SettingName, Widget};
use super::offers::Offer;
use super::session::Session;
use crate::view::CAN_QUIT;
use crate::view::preferences::{Dial, PlayerPreferences, Toggle};
use teacup_mods::{BASE, SettingValue};

/// The tabs, the page's own rows, and the buttons at the foot.
pub(super) fn rows(page: Page, session: &Session, offers: &[Offer]) -> Vec<Row> {
    let tab =
        |tab: Page| MenuCell::new(Choice::Page(tab), Widget::Button, tab.title()).lit(tab == page);
    let button = |(choice, text)| MenuCell::new(choice, Widget::Button, text);
    let footer = [
        (Choice::Resume, "Resume"),
        (Choice::Restart, "Restart"),
        (Choice::Quit, "Quit"),
    ];

    let mut rows = vec![Row::new("", "", Page::ALL.map(tab))];
    rows.extend(match page {
        Page::Play => play(session, offers),
        Page::Settings => settings(session),
        Page::Controls => controls(session),
        Page::Options => options(&session.preferences),
    });
    let is_offered = |(choice, _): &(Choice, _)| CAN_QUIT || *choice != Choice::Quit;
    let footer: Vec<_> = footer.into_iter().filter(is_offered).map(button).collect();
    rows.push(Row::new("", "", footer));
    rows
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

pub(super) fn play(session: &Session, offers: &[Offer]) -> Vec<Row> {
    let row = |offer: &Offer| {
        let origin = offer.origin.clone();
        let is_on = session.playthrough.request().mods.contains(&origin);
        let (section, choice, state) = if offer.is_addon {
            ("Mods", Choice::Addon(origin), on_or_off(is_on))
        } else {
            (
                "Games",
                Choice::Game(origin),
                if is_on { "playing" } else { "" },
            )
        };
        let cell = MenuCell::new(choice, Widget::Row, state).lit(is_on);
        Row {
            note: offer.description.clone(),
            ..Row::new(section, &offer.name, [cell])
        }
    };
    let is_exported = session.playthrough.request().search.game.is_some();
    // An exported game with nothing beside it has no choice to offer.
    let offers = if is_exported && offers.len() == 1 {
        &[]
    } else {
        offers
    };
    levels(session)
        .into_iter()
        .chain(offers.iter().map(row))
        .collect()
}

/// Going straight to a level is one of the tools.
fn levels(session: &Session) -> Vec<Row> {
    let scripts = session.playthrough.scripts();
    let row = |level: &String| {
        let is_on = scripts.level().as_deref() == Some(level);
        let state = if is_on { "playing" } else { "" };
        let cell = MenuCell::new(Choice::Level(level.clone()), Widget::Row, state);
        Row::new("Levels", level, [cell.lit(is_on)])
    };
    let has_tools = session.playthrough.request().has_tools();
    scripts
        .levels()
        .iter()
        .filter(|_| has_tools)
        .map(row)
        .collect()
}

fn settings(session: &Session) -> Vec<Row> {
    let mut rows = Vec::new();
    // The setting of `base` switches the editing tools, which an exported game keeps out of sight.
    for (mod_name, settings) in session.settings().iter().filter(|(name, _)| name != BASE) {
        for setting in settings {
            let name = SettingName {
                mod_name: mod_name.clone(),
                name: setting.name.clone(),
            };
            let text = match &setting.value {
                SettingValue::Boolean(is_on) => on_or_off(*is_on).into(),
                value => value.to_string(),
            };
            let cell = MenuCell::new(Choice::Setting(name), Widget::Stepper, text);
            rows.push(Row::new(mod_name, &setting.label, [cell]));
        }
    }
    rows
}

fn controls(session: &Session) -> Vec<Row> {
    const LOOKING: &str = "Looking";
    let preferences = &session.preferences;
    let mut rows = vec![
        dial(
            preferences,
            LOOKING,
            "Mouse sensitivity",
            Dial::MouseSensitivity,
        ),
        dial(
            preferences,
            LOOKING,
            "Stick sensitivity",
            Dial::StickSensitivity,
        ),
        switch(
            preferences,
            LOOKING,
            "Invert left and right",
            Toggle::InvertX,
        ),
        switch(preferences, LOOKING, "Invert up and down", Toggle::InvertY),
    ];
    let declared = session.playthrough.scripts().status().bindings;
    rows.extend(bindings::rows(&declared, preferences));
    let reset = MenuCell::new(Choice::ResetBindings, Widget::Row, "");
    let note = "Go back to what the mods have bound".into();
    rows.push(Row {
        note,
        ..Row::new(bindings::SECTION, "Reset", [reset])
    });
    rows
}

fn options(preferences: &PlayerPreferences) -> Vec<Row> {
    vec![
        dial(preferences, "Sound", "Volume", Dial::MasterVolume),
        dial(preferences, "Sound", "Music", Dial::MusicVolume),
        dial(preferences, "Sound", "Effects", Dial::EffectsVolume),
        switch(preferences, "Picture", "Full screen", Toggle::FullScreen),
        switch(preferences, "Picture", "Quality", Toggle::HighQuality),
        switch(preferences, "Picture", "Camera shake", Toggle::Shake),
    ]
}

fn dial(preferences: &PlayerPreferences, section: &str, label: &str, dial: Dial) -> Row {
    let value = preferences.dial(dial);
    let (least, most) = dial.range().into_inner();
    let mut cell = MenuCell::new(
        Choice::Dial(dial),
        Widget::Slider,
        format!("{:.0}%", value * 100.0),
    );
    cell.share = ((value - least) / (most - least)) as f32;
    Row::new(section, label, [cell])
}

fn switch(preferences: &PlayerPreferences, section: &str, label: &str, switch: Toggle) -> Row {
    let text = match (switch, preferences.is_on(switch)) {
        (Toggle::HighQuality, true) => "high",
        (Toggle::HighQuality, false) => "low",
        (_, is_on) => on_or_off(is_on),
    };
    Row::new(
        section,
        label,
        [MenuCell::new(Choice::Switch(switch), Widget::Stepper, text)],
    )
}
