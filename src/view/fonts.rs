//! The fonts. A character is drawn from the first that has it: a mod's, ours, our symbols, then the system's.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::text::FontCx;
use fontique::{Blob, Collection, FontInfoOverride, GenericFamily, SourceCache};
use teacup_mods::Contents;
use teacup_mods::font::Font as FontFile;
use teacup_sim::simulation::Playthrough;
use teacup_world::level::FileRef;

use super::frame::FrameSet;
use super::status::ModStatus;

/// Each with the name of its family.
const WORDS: (&str, &[u8]) = (
    "Teacup Words",
    include_bytes!("../../assets/fonts/Mplus2-SemiBold.otf"),
);
const CODE: (&str, &[u8]) = (
    "Teacup Code",
    include_bytes!("../../assets/fonts/Mplus1Code-Medium.otf"),
);
const SYMBOLS: (&str, &[u8]) = (
    "Teacup Symbols",
    include_bytes!("../../assets/fonts/Symbols.ttf"),
);

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<FontCx>();
    // A shared cache keeps a system font's identity while it is in use. With the default one, each
    // change of a text could load the font as a new one, with new glyph atlases.
    fonts.source_cache = SourceCache::new_shared();
    register(&mut fonts.collection);
    app.init_resource::<ModFonts>()
        .add_systems(Update, follow_mods.in_set(FrameSet::Blend));
}

/// The mods' fonts. It counts as changed in a frame in which one comes, goes or is saved.
#[derive(Resource, Default, PartialEq)]
pub(super) struct ModFonts {
    /// Each file's family, which is named after its content.
    families: HashMap<Box<str>, String>,
    /// The family of `world.font`.
    usual: Option<String>,
}

impl ModFonts {
    pub fn get(&self, file: &FileRef) -> Option<FontSource> {
        Some(FontSource::Family(self.families.get(&*file.name)?.into()))
    }
}

fn follow_mods(
    mut known: ResMut<ModFonts>,
    mut fonts: ResMut<FontCx>,
    mut texts: Query<&mut TextFont>,
    playthrough: NonSend<Playthrough>,
    status: Res<ModStatus>,
) {
    let family_of = |bytes: &Contents| format!("Mod {:016x}", bytes.fingerprint());
    let files = playthrough.scripts().all_media::<FontFile>();
    let families = files
        .iter()
        .map(|(name, file)| (Box::from(&**name), family_of(&file.0)));
    let families: HashMap<_, _> = families.collect();
    let usual = status
        .font
        .as_ref()
        .and_then(|file| families.get(&*file.name).cloned());
    if !known.set_if_neq(ModFonts { families, usual }) {
        return;
    }
    let collection = &mut fonts.collection;
    for (_, file) in files {
        let family = family_of(&file.0);
        if collection.family_id(&family).is_none() {
            add(collection, &family, file.0.clone());
        }
    }
    lead_with(collection, known.usual.as_deref());
    texts.iter_mut().for_each(|mut text| text.set_changed());
}

fn register(collection: &mut Collection) {
    for (family, bytes) in [WORDS, CODE, SYMBOLS] {
        add(collection, family, bytes);
    }
    lead_with(collection, None);
}

/// Puts a mod's font and then ours at the head of the generic families, which the system's fonts then follow.
fn lead_with(collection: &mut Collection, of_mod: Option<&str>) {
    let words = [of_mod, Some(WORDS.0), Some(SYMBOLS.0)];
    let code = [None, Some(CODE.0), Some(SYMBOLS.0)];
    for (generic, names) in [
        (GenericFamily::SansSerif, words),
        (GenericFamily::Monospace, code),
    ] {
        let found = names.map(|name| collection.family_id(name?));
        collection.set_generic_families(generic, found.into_iter().flatten());
    }
}

/// The family's name is our own, so that it does not hide an installed copy of the font.
fn add(collection: &mut Collection, family: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) {
    let renamed = FontInfoOverride {
        family_name: Some(family),
        ..default()
    };
    collection.register_fonts(Blob::new(Arc::new(bytes)), Some(renamed));
}

pub(super) fn words(size: f32, color: Color) -> (TextFont, TextColor) {
    face(FontSource::SansSerif, size, color)
}

pub(super) fn code(size: f32, color: Color) -> (TextFont, TextColor) {
    face(FontSource::Monospace, size, color)
}

fn face(font: FontSource, size: f32, color: Color) -> (TextFont, TextColor) {
    let font = TextFont {
        font,
        font_size: FontSize::Px(size),
        ..default()
    };
    (font, TextColor(color))
}

#[cfg(test)]
mod tests;
