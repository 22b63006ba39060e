//! The kinds of file that are read, and what to do with those that are not.

use std::path::Path;

/// Models with their buffers and materials, images, sounds and fonts.
pub(crate) const MEDIA_EXTENSIONS: [&str; 16] = [
    "glb", "gltf", "bin", "obj", "mtl", "png", "jpg", "jpeg", "webp", "ogg", "oga", "wav", "mp3",
    "flac", "ttf", "otf",
];

/// Other programs' extensions, with what to make of such a file.
#[rustfmt::skip]
const FOREIGN: [(&[&str], &str); 6] = [
    (&["woff", "woff2", "ttc"], "use the font's .ttf or .otf file"),
    (&["blend", "blend1"], "in Blender, choose File > Export > glTF 2.0, and name the .glb"),
    (
        &["fbx", "dae", "3ds", "stl", "ply", "abc", "usd", "usda", "usdc", "usdz", "x3d", "wrl"],
        "export it as glTF (.glb); Blender can import it and do that",
    ),
    (
        &["max", "ma", "mb", "c4d", "skp", "vox", "bbmodel", "ztl", "step", "stp"],
        "export it as glTF (.glb) or OBJ from the program that made it",
    ),
    (
        &[
            "psd", "xcf", "kra", "ase", "aseprite", "svg", "gif", "bmp", "tga", "tif", "tiff", "dds", "ktx", "ktx2",
            "exr", "hdr", "avif", "heic", "jxl",
        ],
        "export it as PNG, JPEG or WebP",
    ),
    (
        &["m4a", "mp4", "aac", "opus", "wma", "aif", "aiff", "caf", "mid", "midi", "mod", "xm", "it", "s3m", "aup3"],
        "export it as Ogg Vorbis, WAV, MP3 or FLAC",
    ),
];

/// What to say of a file whose kind is not read.
pub(crate) fn advice_for(path: &str) -> String {
    let extension = Path::new(path).extension().unwrap_or_default();
    let is_it = |known: &&str| extension.eq_ignore_ascii_case(known);
    match FOREIGN.iter().find(|(known, _)| known.iter().any(is_it)) {
        Some(&(_, advice)) => advice.into(),
        None => format!("the kinds are: {}", MEDIA_EXTENSIONS.join(", ")),
    }
}
