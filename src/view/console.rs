//! The console: Lua, evaluated among a mod's globals.

use std::collections::VecDeque;

use bevy::ecs::system::NonSendMarker;
use bevy::input_focus::{FocusCause, InputFocus};
use bevy::prelude::*;
use bevy::text::{EditableText, EditableTextFilter};
use bevy::window::PrimaryWindow;
use bevy::winit::WINIT_WINDOWS;

use super::frame::FrameSet;
use super::inspector::why::Asking;
use super::mode::Mode;
use super::style::{self, CHALK, CORAL, Layer, MARGIN, SLATE, card};
use super::{fonts, typing};
use teacup_sim::log::Entry;
use teacup_sim::simulation::{Playthrough, Question};
use teacup_text::clip;

const LINES_SHOWN: usize = 16;
const LONGEST_LINE: usize = 400;
const HELP: &str = "Enter runs Lua among the mod's globals. Tab changes the mod. Up and Down bring back earlier lines.\n\
    \"why state.score\" goes back to the line that last changed that.";

pub(super) fn plugin(app: &mut App) {
    let is_open = || in_state(Mode::Console);
    app.init_resource::<Console>()
        .add_systems(Startup, spawn)
        .add_systems(OnEnter(Mode::Console), (open, forget_dead_key))
        .add_systems(OnExit(Mode::Console), close)
        .add_systems(Update, evaluate.in_set(FrameSet::Ask).run_if(is_open()))
        .add_systems(Update, draw.in_set(FrameSet::Draw).run_if(is_open()))
        .add_systems(Last, read_keys.run_if(is_open()));
}

#[derive(Resource, Default)]
struct Console {
    transcript: VecDeque<String>,
    history: Vec<String>,
    /// How far back in the history the line being edited is from.
    recalled: usize,
    /// The mod that is spoken to, counted back from the last one loaded.
    chosen: usize,
    mod_name: String,
    submitted: Option<String>,
}

impl Console {
    fn say(&mut self, text: &str) {
        self.transcript.extend(
            text.lines()
                .map(|line| clip(line, LONGEST_LINE).into_owned()),
        );
        let excess = self.transcript.len().saturating_sub(LINES_SHOWN);
        self.transcript.drain(..excess);
    }

    fn recall(&mut self, older_by: isize) -> &str {
        let count = self.history.len();
        self.recalled = self.recalled.saturating_add_signed(older_by).min(count);
        self.history
            .get(count - self.recalled)
            .map_or("", String::as_str)
    }
}

#[derive(Component)]
struct ConsolePanel;

#[derive(Component)]
struct InputLine;

#[derive(Component)]
enum ConsoleCaption {
    Transcript,
    Prompt,
}

fn spawn(mut commands: Commands) {
    let line = (
        InputLine,
        typing::line(default(), fonts::code(16.0, CHALK)),
        // The key that opens the console is not typed into it, however long it is held.
        EditableTextFilter::new(|character| character != '`'),
    );
    let prompt = (
        ConsoleCaption::Prompt,
        Text::default(),
        fonts::code(16.0, CORAL),
    );
    let transcript = (
        ConsoleCaption::Transcript,
        Text::default(),
        fonts::code(15.0, CHALK.with_alpha(0.8)),
    );
    let node = Node {
        position_type: PositionType::Absolute,
        left: MARGIN,
        right: MARGIN,
        bottom: MARGIN,
        display: Display::None,
        ..style::column(6.0)
    };
    commands.spawn((
        ConsolePanel,
        card(SLATE, node),
        Layer::Console.index(),
        children![transcript, (style::row(8.0), children![prompt, line])],
    ));
}

fn open(
    mut panel: Single<&mut Node, With<ConsolePanel>>,
    line: Single<Entity, With<InputLine>>,
    mut focus: ResMut<InputFocus>,
) {
    style::show(&mut panel, true);
    focus.set(*line, FocusCause::Navigated);
}

/// On some layouts, such as the German one, the key that opens the console is an accent that would
/// swallow the first letter.
fn forget_dead_key(window: Single<Entity, With<PrimaryWindow>>, _main_thread: NonSendMarker) {
    WINIT_WINDOWS.with_borrow(|windows| {
        if let Some(window) = windows.get_window(*window) {
            window.reset_dead_keys();
        }
    });
}

fn close(
    mut panel: Single<&mut Node, With<ConsolePanel>>,
    mut line: Single<&mut EditableText, With<InputLine>>,
    mut focus: ResMut<InputFocus>,
) {
    style::show(&mut panel, false);
    // On many layouts the key that closes the console is a letter, which has just been typed.
    line.pending_edits.clear();
    focus.clear();
}

/// This runs after the frame's typing has been applied, so a fast typist's last letters are in.
fn read_keys(
    mut console: ResMut<Console>,
    keys: Res<ButtonInput<KeyCode>>,
    mut line: Single<&mut EditableText, With<InputLine>>,
) {
    if keys.just_pressed(KeyCode::Tab) {
        console.chosen += 1;
    }
    for (key, older_by) in [(KeyCode::ArrowUp, 1), (KeyCode::ArrowDown, -1)] {
        if keys.just_pressed(key) {
            typing::replace(&mut line, console.recall(older_by));
        }
    }
    if keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter]) {
        console.submitted = Some(line.value().to_string()).filter(|code| !code.trim().is_empty());
        console.recalled = 0;
        typing::replace(&mut line, "");
    }
}

/// The expression of a line such as `why state.score`. A line that may be Lua, as `why = 1` is, has none.
fn asked_about(code: &str) -> Option<&str> {
    let rest = code.trim().strip_prefix("why ")?.trim_start();
    rest.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | '#'))
        .then_some(rest)
}

fn evaluate(
    mut console: ResMut<Console>,
    mut playthrough: NonSendMut<Playthrough>,
    mut asking: ResMut<Asking>,
) {
    let mods = playthrough.scripts().usage();
    let chosen = mods.iter().rev().cycle().nth(console.chosen);
    let name = chosen.map(|used| used.name.clone()).unwrap_or_default();
    console.mod_name.clone_from(&name);
    let Some(code) = console.submitted.take() else {
        return;
    };

    console.say(&format!("{name}> {code}"));
    console.history.retain(|earlier| *earlier != code);
    console.history.push(code.clone());
    if let Some(expression) = asked_about(&code) {
        match Question::new(&name, expression) {
            Ok(question) => asking.subject = Some(question.subject),
            Err(error) => console.say(&format!("error: {error}")),
        }
        return;
    }

    let known = playthrough.game().log.entries.len();
    let result = playthrough.evaluate(&name, &code);
    for entry in &playthrough.game().log.entries[known..] {
        if let Entry::Print { text, .. } = entry {
            console.say(text);
        }
    }
    match result {
        Ok(answer) => console.say(&answer),
        Err(error) => console.say(&format!("error: {error}")),
    }
}

fn draw(console: Res<Console>, mut captions: Query<(&ConsoleCaption, &mut Text)>) {
    for (caption, mut text) in &mut captions {
        let words = match caption {
            ConsoleCaption::Transcript if console.transcript.is_empty() => HELP.into(),
            ConsoleCaption::Transcript => Vec::from(console.transcript.clone()).join("\n"),
            ConsoleCaption::Prompt => format!("{}>", console.mod_name),
        };
        style::write(&mut text, &words);
    }
}
