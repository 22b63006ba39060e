//! Small models, images and mods for tests.

mod samples;
pub mod variants;

pub use self::samples::image_file;
pub use self::samples::{Sample, png};
use crate::{Extent, Origin, Package};

/// The mod `m`, with these files.
pub fn package(files: &[(&str, &[u8])]) -> Package {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("m");
    for (path, bytes) in files.iter().chain(&[("main.lua", &b""[..])]) {
        let path = root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Origin::Disk(root).read(Extent::Whole).unwrap()
}
