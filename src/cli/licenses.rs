//! The `licenses` folder of an exported game.

use std::path::Path;

use teacup_mods::disk::{FolderDraft, WriteError};
use teacup_mods::{Extent, Package};

pub(super) const FOLDER: &str = "licenses";
const OWN: [(&str, &str); 4] = [
    ("teacup-MIT.txt", include_str!("../../LICENSE-MIT")),
    ("teacup-APACHE.txt", include_str!("../../LICENSE-APACHE")),
    (
        "third-party.txt",
        include_str!("../../assets/licenses/third-party.txt"),
    ),
    ("fonts.txt", FONTS),
];
/// Bevy brings Fira Mono, and winit's title bar for Wayland brings Cantarell. Neither crate has the
/// font's notice in a file, so these are as the fonts themselves give them.
const FONTS: &str = concat!(
    "Fira Mono: Digitized data copyright © 2012-2015, The Mozilla Foundation and Telefonica S.A.\n\n",
    "Cantarell, on Linux: Copyright (c) 2009-2011, Understanding Limited (dave@understandinglimited.com),\n",
    "Copyright (c) 2010-2011, Jakub Steiner (jimmac@gmail.com).\n\n",
    "Those two and the M+ fonts are under the SIL Open Font License, Version 1.1, which follows.\n\n",
    include_str!("../../assets/fonts/OFL.txt"),
    "\n",
    include_str!("../../assets/fonts/Symbols-LICENSE.txt")
);

/// A mod in the game.
pub(super) struct Bundled {
    pub package: Package,
    /// The name of its zip, less the ending.
    pub stem: String,
    pub is_built_in: bool,
}

pub(super) fn add(folder: &FolderDraft, mods: &[Bundled]) -> Result<(), WriteError> {
    let add = |name: &str, bytes: &[u8]| folder.add(&format!("{FOLDER}/{name}"), bytes);
    for (name, text) in OWN {
        add(name, text.as_bytes())?;
    }
    let mut notices = String::from("The mods in this game.\n");
    for one in mods {
        notices += &makers(one);
        let licenses = one
            .package
            .files
            .iter()
            .filter(|(path, _)| is_license(path));
        for (number, (path, contents)) in (1..).zip(licenses) {
            if let Some(text) = str::from_utf8(contents)
                .ok()
                .filter(|it| !it.contains('\0'))
            {
                notices += &format!("\n-- {path}\n{text}\n");
            } else if let Some(extension) = document_extension(path) {
                let copy = format!("{}-{number}.{extension}", one.stem);
                add(&copy, contents)?;
                notices += &format!("\n-- {path}\nSee {copy}.\n");
            }
        }
    }
    add("mods.txt", notices.as_bytes())
}

/// What a mod's manifest says of its makers.
fn makers(one: &Bundled) -> String {
    let Package { name, manifest, .. } = &one.package;
    let mut notice = format!("\n== {name} {}\n", manifest.version_or_zero());
    if !manifest.authors.is_empty() {
        notice += &format!("Authors: {}\n", manifest.authors.join(", "));
    }
    let teacups = one.is_built_in.then_some(env!("CARGO_PKG_LICENSE"));
    let license = manifest.license.as_deref().or(teacups);
    notice + &format!("License: {}\n", license.unwrap_or("not stated"))
}

/// Whether a word in the path, its folders' included, says that it is a licence or credits.
fn is_license(path: &str) -> bool {
    const BEGINNINGS: [&str; 8] = [
        "license",
        "licence",
        "unlicense",
        "copying",
        "copyright",
        "notice",
        "credits",
        "attribution",
    ];
    const WORDS: [&str; 2] = ["ofl", "authors"];
    let is_telling =
        |word: &str| WORDS.contains(&word) || BEGINNINGS.iter().any(|it| word.starts_with(it));
    let lower_case = path.to_lowercase();
    let mut words = lower_case.split(|letter: char| !letter.is_alphabetic());
    words.any(is_telling) && !Extent::Playable.wants(path)
}

/// The ending for a copy of a file that is to be read, though it is not UTF-8.
fn document_extension(path: &str) -> Option<&'static str> {
    const DOCUMENTS: [&str; 8] = ["txt", "md", "html", "rtf", "pdf", "doc", "docx", "odt"];
    match Path::new(path).extension() {
        Some(own) => DOCUMENTS
            .into_iter()
            .find(|it| own.eq_ignore_ascii_case(it)),
        None => Some("txt"),
    }
}
