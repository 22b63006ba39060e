//! The fonts. A character is drawn from the first that has it: ours, our symbols, then the system's.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::text::FontCx;
use fontique::{Blob, Collection, FamilyId, FontInfoOverride, GenericFamily, SourceCache};

const WORDS: &[u8] = include_bytes!("../../assets/fonts/Mplus2-SemiBold.otf");
const CODE: &[u8] = include_bytes!("../../assets/fonts/Mplus1Code-Medium.otf");
const SYMBOLS: &[u8] = include_bytes!("../../assets/fonts/Symbols.ttf");

pub(super) fn plugin(app: &mut App) {
    let mut fonts = app.world_mut().resource_mut::<FontCx>();
    // A shared cache keeps a system font's identity while it is in use. With the default one, each
    // change of a text could load the font as a new one, with new glyph atlases.
    fonts.source_cache = SourceCache::new_shared();
    register(&mut fonts.collection);
}

/// Puts our fonts at the head of two generic families, which the system's own fonts then follow.
fn register(collection: &mut Collection) {
    let symbols = add(collection, "Teacup Symbols", SYMBOLS);
    let words = add(collection, "Teacup Words", WORDS);
    let code = add(collection, "Teacup Code", CODE);
    collection.set_generic_families(GenericFamily::SansSerif, [words, symbols].into_iter());
    collection.set_generic_families(GenericFamily::Monospace, [code, symbols].into_iter());
}

/// The name is our own, so that it does not hide an installed copy of the font.
fn add(collection: &mut Collection, name: &str, bytes: &'static [u8]) -> FamilyId {
    let renamed = FontInfoOverride {
        family_name: Some(name),
        ..default()
    };
    let families = collection.register_fonts(Blob::new(Arc::new(bytes)), Some(renamed));
    families[0].0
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
