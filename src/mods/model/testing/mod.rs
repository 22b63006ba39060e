//! Small models, images and mods for tests.

mod samples;

pub(crate) use self::samples::{Sample, image_file, png};
use crate::mods::{Extent, Origin, Package};

/// The mod `m`, with these files.
pub(crate) fn package(files: &[(&str, &[u8])]) -> Package {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("m");
    for (path, bytes) in files.iter().chain(&[("main.lua", &b""[..])]) {
        let path = root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Origin::Disk(root).read(Extent::Whole).unwrap()
}
