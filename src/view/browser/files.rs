//! The mods' files, which the page hands over. Its editor and the game's follow each other's changes.

use std::cell::{Cell, RefCell};
use std::path::Path;

use bevy::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use super::host;
use crate::view::frame::FrameSet;
use crate::view::status::ModStatus;
use teacup_mods::Origin;
use teacup_sim::log::Entry;
use teacup_sim::simulation::{Command, Playthrough};

thread_local! {
    static MODS: RefCell<Vec<Origin>> = RefCell::default();
    /// Whether the page has handed over a zip since the mods were last read.
    static IS_SAVED: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn plugin(app: &mut App) {
    IS_SAVED.set(false);
    app.add_systems(Update, reload.in_set(FrameSet::Ask))
        .add_systems(Last, (report_edits, report_problems));
}

/// Hands over a mod. During play, that is a save of it.
#[wasm_bindgen]
pub fn put_mod(file_name: &str, zip: &[u8]) -> Result<(), String> {
    let origin = Origin::empty_held(file_name);
    MODS.with_borrow_mut(|mods| {
        if !mods.contains(&origin) {
            mods.push(origin);
        }
    });
    if let Some(held) = named(file_name.as_ref())?.held() {
        let unpacked = held.unpack(zip);
        unpacked.map_err(|cause| format!("{file_name} cannot be read: {cause}"))?;
    }
    IS_SAVED.set(true);
    Ok(())
}

pub(super) fn all() -> Vec<Origin> {
    MODS.with_borrow(Vec::clone)
}

/// The mod that came in the zip at this path.
pub(super) fn named(zip: &Path) -> Result<Origin, String> {
    let is_it = |origin: &Origin| {
        origin
            .held()
            .is_some_and(|it| zip.ends_with(&*it.file_name))
    };
    let found = all().into_iter().find(is_it);
    found.ok_or_else(|| format!("{} is part of this game, and is missing", zip.display()))
}

/// Shows a line of a mod's file in the page's editor.
pub(in crate::view) fn open(zip: &str, path: &str, line: u32) {
    host::with(|host| host.open(zip, path, line));
}

fn reload(mut playthrough: NonSendMut<Playthrough>) {
    if IS_SAVED.take() {
        playthrough.obey(Command::Reload { force: false });
    }
}

fn report_edits() {
    for held in all().iter().filter_map(Origin::held) {
        for path in held.take_written() {
            let bytes = held.file(&path).unwrap_or_default().to_vec();
            host::with(|host| host.edited(&held.file_name, &path, bytes));
        }
    }
}

fn report_problems(status: Res<ModStatus>, mut reported: Local<Vec<Entry>>) {
    if *reported != status.problems {
        reported.clone_from(&status.problems);
        let problems: Value = reported.iter().filter_map(problem).collect();
        host::with(|host| host.problems(&problems.to_string()));
    }
}

/// An error's text begins with its place, as `mod/file.lua:7:`, if it has one.
fn problem(entry: &Entry) -> Option<Value> {
    let Entry::Error { r#mod, text, .. } = entry else {
        return None;
    };
    let mut parts = text.splitn(3, ':');
    let file = parts.next().and_then(|file| file.split_once('/'));
    let line = parts.next().and_then(|line| line.parse::<u32>().ok());
    let (holder, file) = file.filter(|_| line.is_some()).unzip();
    let holder = holder.unwrap_or(r#mod);
    Some(json!({ "mod": holder, "file": file, "line": line, "text": text }))
}
