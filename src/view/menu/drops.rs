//! Mods dropped on the window.

use std::path::Path;

use bevy::prelude::*;

use super::model::Choice;
use super::operate::operate;
use super::session::Session;
use crate::view::frame::FrameSet;
use crate::view::hud::Messages;
use teacup_mods::{Extent, Origin, Request};
use teacup_text::tell;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, take.in_set(FrameSet::Ask).before(operate));
}

#[derive(Debug, thiserror::Error)]
#[error("{0}: it is a library, with no main.lua to play")]
struct OnlyALibrary(Origin);

/// What is dropped by mistake must not cost the player their place, so it has to be a mod first.
fn dropped(path: &Path, request: &Request) -> Result<Option<Choice>, Box<dyn std::error::Error>> {
    let origin = request.search.locate(path)?;
    let package = origin.read(Extent::Manifest)?;
    if package.manifest.addon {
        let is_on = request.mods.contains(&origin);
        Ok((!is_on).then_some(Choice::Addon(origin)))
    } else if package.main.is_some() {
        Ok(Some(Choice::Game(origin)))
    } else {
        Err(OnlyALibrary(origin).into())
    }
}

fn take(
    mut drops: MessageReader<FileDragAndDrop>,
    mut session: Session,
    mut messages: ResMut<Messages>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf, .. } = drop else {
            continue;
        };
        match dropped(path_buf, session.playthrough.request()) {
            Ok(Some(choice)) => session.choose(&choice),
            Ok(None) => {}
            Err(cause) => {
                let words = format!("error: {cause}");
                messages.show_fault(&words);
                tell(words);
            }
        }
    }
}

#[cfg(test)]
mod tests;
