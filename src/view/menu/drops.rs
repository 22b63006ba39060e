//! Mods dropped on the window.

use std::path::Path;

use bevy::prelude::*;

use super::model::Choice;
use super::operate::operate;
use super::session::Session;
use crate::mods::{Extent, Request};
use crate::text::tell;
use crate::view::frame::FrameSet;
use crate::view::hud::Messages;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, take.in_set(FrameSet::Ask).before(operate));
}

/// What is dropped by mistake must not cost the player their place, so it has to be a mod first.
fn dropped(path: &Path, request: &Request) -> Result<Option<Choice>, String> {
    let origin = request.search.locate(path)?;
    let package = origin.read(Extent::Manifest)?;
    if package.manifest.addon {
        let is_on = request.mods.contains(&origin);
        Ok((!is_on).then_some(Choice::Addon(origin)))
    } else if package.main.is_some() {
        Ok(Some(Choice::Level(origin)))
    } else {
        Err(format!(
            "{origin}: it is a library, with no main.lua to play"
        ))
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
mod tests {
    use super::*;
    use crate::mods::SearchPath;

    #[test]
    fn only_a_mod_that_is_dropped_changes_what_is_played() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("cat.png", ""),
            ("torn.zip", "PK"),
            ("ride.lua", ""),
            ("kit/mod.toml", ""),
            ("dash/mod.toml", "addon = true"),
        ];
        for (path, content) in files.map(|(path, content)| (folder.path().join(path), content)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        let request = Request::new(SearchPath::default(), &[]).unwrap();
        let drop = |path: &str| dropped(&folder.path().join(path), &request);
        assert!(matches!(
            (drop("ride.lua"), drop("dash")),
            (Ok(Some(Choice::Level(_))), Ok(Some(Choice::Addon(_))))
        ));
        for (path, cause) in [
            ("cat.png", "a mod is a folder"),
            ("torn.zip", "zip"),
            ("kit", "library"),
            ("", "no main.lua"),
        ] {
            assert!(
                drop(path).err().is_some_and(|error| error.contains(cause)),
                "{path}"
            );
        }
    }
}
