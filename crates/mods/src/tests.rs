//! Versions, zips, snapshots and settings, with no game running.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use serde_json::json;

use super::manifest::Manifest;
use super::*;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, inner: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(inner);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// Writes a folder or a zip that holds only a manifest.
    fn add(&self, file: &str, name: &str, version: &str, needs: &str) {
        let manifest = format!("name = '{name}'\nversion = '{version}'\n[dependencies]\n{needs}");
        if file.ends_with(".zip") {
            self.write(file, zip(&[(MANIFEST, &manifest)]));
        } else {
            self.write(&format!("{file}/{MANIFEST}"), manifest);
        }
    }

    fn request(&self, mods: &[&str]) -> Request {
        let paths: Vec<_> = mods.iter().map(|name| self.0.path().join(name)).collect();
        Request::new(SearchPath::default(), &paths).unwrap()
    }

    /// The file that a dependency is loaded from, or the first fault.
    fn chosen(&self, mods: &[&str], name: &str) -> String {
        let mods = self.request(mods).resolve();
        if let Some(fault) = mods.iter().find_map(|one| one.packages.clone().err()) {
            return fault.to_string();
        }
        let one = mods.iter().find(|one| one.name == name).unwrap();
        let file = one.origin.path().unwrap().file_name().unwrap();
        file.to_string_lossy().into()
    }
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(*name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Writes `new` this far from the start of each `mark`.
fn patch(bytes: &mut [u8], mark: &[u8], offset: usize, new: &[u8]) {
    let places: Vec<_> = memchr::memmem::find_iter(bytes, mark).collect();
    for place in places {
        bytes[place + offset..][..new.len()].copy_from_slice(new);
    }
}

fn read_zip(bytes: &[u8]) -> Result<Package, ModError> {
    Origin::Disk(Folder::new().write("m.zip", bytes)).read(Extent::Playable)
}

#[test]
fn the_newest_version_that_suits_everyone_is_taken_in_any_order() {
    let folder = Folder::new();
    for version in ["1.2.0", "1.9.0", "1.10.0", "2.0.0"] {
        folder.add(&format!("kit-{version}.zip"), "kit", version, "");
    }
    for (first, second, wanted) in [
        ("*", "*", "kit-2.0.0.zip"),
        ("1", "1.5", "kit-1.10.0.zip"),
        ("1", "<1.10", "kit-1.9.0.zip"),
        ("*", "=1.2.0", "kit-1.2.0.zip"),
        ("2", "1", "it needs kit 1, but the one found is 2.0.0"),
        ("2", "1", "and a needs 2"),
    ] {
        folder.add("a", "a", "1.0.0", &format!("kit = '{first}'"));
        folder.add("b", "b", "1.0.0", &format!("kit = '{second}'"));
        for order in [["a", "b"], ["b", "a"]] {
            let chosen = folder.chosen(&order, "kit");
            assert!(chosen.contains(wanted), "{order:?}: {chosen}");
        }
    }
}

#[test]
fn an_older_version_is_taken_when_the_newest_needs_what_others_refuse() {
    let folder = Folder::new();
    folder.add("m", "m", "1.0.0", "kit = '1'\nutil = '1'");
    folder.add("kit-old", "kit", "1.0.0", "util = '1'");
    folder.add("kit-new", "kit", "1.1.0", "util = '2'");
    folder.add("util-1", "util", "1.0.0", "");
    folder.add("util-2", "util", "2.0.0", "");
    assert_eq!(folder.chosen(&["m"], "kit"), "kit-old");
}

#[test]
fn a_dependency_of_a_dependency_has_its_say_whatever_the_order_of_their_names() {
    for asker in ["aaa", "zzz"] {
        let folder = Folder::new();
        folder.add("m", "m", "1.0.0", &format!("kit = '1'\n{asker} = '1'"));
        folder.add(asker, asker, "1.0.0", "kit = '<1.1'");
        folder.add("kit-old", "kit", "1.0.0", "");
        folder.add("kit-new", "kit", "1.1.0", "");
        assert_eq!(folder.chosen(&["m"], "kit"), "kit-old");
    }
}

#[test]
fn a_folder_comes_before_its_zip_even_while_its_manifest_is_broken() {
    let folder = Folder::new();
    folder.add("m", "m", "1.0.0", "kit = '1'");
    folder.add("kit.zip", "kit", "1.0.0", "");
    folder.add("work", "kit", "1.0.0", "");
    assert_eq!(folder.chosen(&["m"], "kit"), "work");
    folder.write("kit/mod.toml", "version = ");
    std::fs::remove_dir_all(folder.0.path().join("work")).unwrap();
    assert!(folder.chosen(&["m"], "kit").starts_with("kit/mod.toml:1:"));
}

#[test]
fn two_mods_with_one_id_do_not_load_together() {
    let folder = Folder::new();
    for (name, id) in [("a", "x"), ("b", "y"), ("copy", "x")] {
        folder.write(&format!("{name}/mod.toml"), format!("id = '{id}'"));
    }
    assert_eq!(folder.chosen(&["a", "b"], "b"), "b");
    assert!(
        folder
            .chosen(&["a", "b", "copy"], "copy")
            .starts_with("a and copy have the same id")
    );
}

#[test]
fn names_in_a_zip_are_read_as_their_makers_meant() {
    let mut bytes = zip(&[
        (MAIN, ""),
        ("AAAA.png", "a"),
        ("BBBB.png", "b"),
        ("CCCC.lua", "code page 437"),
        ("cafe\u{301}.lua", "decomposed"),
    ]);
    patch(&mut bytes, b"AAAA", 0, b"\xac\xae\xe1\xe2");
    patch(&mut bytes, b"BBBB", 0, b"\xab\xa8\xe4\xe2");
    patch(&mut bytes, b"CCCC", 0, b"h\x94he");
    let package = read_zip(&bytes).unwrap();
    let text = |path| String::from_utf8(package.file(path).unwrap().1.to_vec()).unwrap();
    assert_eq!(package.files.len(), 5);
    assert_eq!(text("höhe.lua"), "code page 437");
    assert_eq!(text("caf\u{e9}.lua"), "decomposed");
    assert_eq!(text("cafe\u{301}.lua"), "decomposed");
}

#[test]
fn deflate64_is_read_and_any_other_method_is_named() {
    // A Deflate stream with no match of 258 bytes is a Deflate64 stream too.
    let script = "print('one') print('two') print('one')";
    let with_method = |method: u8| {
        let mut bytes = zip(&[(MAIN, script)]);
        patch(&mut bytes, b"PK\x03\x04", 8, &[method]);
        patch(&mut bytes, b"PK\x01\x02", 10, &[method]);
        read_zip(&bytes)
    };
    assert_eq!(&*with_method(9).unwrap().files[MAIN], script.as_bytes());
    for (method, name) in [(12, "Bzip2"), (14, "Lzma"), (93, "Zstd")] {
        let fault = with_method(method).unwrap_err().to_string();
        assert!(fault.contains(name) && fault.contains(MAIN), "{fault}");
    }
}

#[test]
fn a_save_of_a_script_shares_the_media_and_a_save_of_media_is_seen() {
    let folder = Folder::new();
    folder.write("m/main.lua", "");
    folder.write("m/wall.png", "first");
    let origin = folder.request(&["m"]).mods.remove(0);
    let read = || origin.read(Extent::Playable).unwrap();
    let address = |package: &Package| package.files["wall.png"].as_ptr();
    // A file is trusted to be unchanged only once its time of writing is a little past.
    let mut before = read();
    let is_shared = (0..300).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        let earlier = std::mem::replace(&mut before, read());
        address(&earlier) == address(&before)
    });
    assert!(is_shared);

    folder.write("m/notes.txt", "not read");
    assert_eq!(read().fingerprint, before.fingerprint);
    let fault = read().file("notes.txt").unwrap_err();
    assert!(fault.to_string().contains("not read"));
    folder.write("m/main.lua", "print(1)");
    assert_eq!(address(&read()), address(&before));
    for text in ["again", "twice"] {
        folder.write("m/wall.png", text);
        let earlier = std::mem::replace(&mut before, read());
        assert_eq!(&*before.files["wall.png"], text.as_bytes());
        assert_ne!(before.fingerprint, earlier.fingerprint);
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_to_a_part_of_the_mod() {
    let folder = Folder::new();
    for path in [
        "m/main.lua",
        "m/lib/shown.lua",
        "m/.private/key.lua",
        "outside.lua",
    ] {
        folder.write(path, "");
    }
    let root = folder.0.path().join("m");
    for (target, is_followed) in [
        ("lib/shown.lua", true),
        (".private/key.lua", false),
        ("../outside.lua", false),
    ] {
        std::os::unix::fs::symlink(target, root.join("link.lua")).unwrap();
        let package = Origin::Disk(root.clone()).read(Extent::Playable).unwrap();
        let is_refused = matches!(package.file("link.lua"), Err(FileError::LinkOutside { .. }));
        assert_eq!(
            [package.files.contains_key("link.lua"), !is_refused],
            [is_followed; 2],
            "{target}"
        );
        std::fs::remove_file(root.join("link.lua")).unwrap();
    }
}

#[test]
fn a_games_description_is_read_as_it_is_typed_or_its_mistake_is_named() {
    let read = |start: &str| {
        let folder = Folder::new();
        let rest = "\ntitle = 'T'\nid = 'x'\nmods = ['m.zip']";
        folder.write(ExportedGame::DESCRIPTION, format!("{start}{rest}"));
        ExportedGame::read(folder.0.path())
    };
    for start in ["format = 1", "\u{feff}format = 1.0\r"] {
        assert_eq!(read(start).unwrap().title, "T");
    }
    for (start, words) in [
        ("format = '1'", "format = 1, with no quotes"),
        ("format = 2\nformer_ids = 4", "it has format 2"),
        ("```toml\nformat = 1", "Markdown fence"),
        ("format\u{a0}= 1", "invisible character"),
    ] {
        let fault = read(start).unwrap_err().to_string();
        assert!(fault.contains(words), "{fault}");
    }
}

fn setting(lines: &str) -> Result<Setting, mistake::ManifestError> {
    let manifest = Manifest::parse(format!("[settings.x]\n{lines}").as_bytes());
    Ok(manifest?.settings.remove(0))
}

#[test]
fn a_mistake_in_a_setting_names_its_line() {
    for (lines, wanted) in [
        ("label = 'X'", "1: x needs a section"),
        (
            "default = 1\nmaxx = 2",
            "3: a setting has no key \"maxx\"; did",
        ),
        (
            "default = [1]",
            "2: default must be true, false, a number or",
        ),
        ("default = nan", "2: default must be a finite number"),
        (
            "default = 9\nmax = 5",
            "2: bad default: x must be 5 or less",
        ),
        (
            "default = 1\nmin = 2\nmax = 0",
            "3: the min of x, 2, is above",
        ),
        ("default = 'a'\nmin = 0", "3: min is for numbers"),
        (
            "default = 'a'\nchoices = ['b']",
            "2: bad default: x has no choice",
        ),
        (
            "default = 'a'\nchoices = ['a', 1]",
            "3: a choice must be text",
        ),
        ("default = 'a'\nchoices = []", "3: choices must be a list"),
    ] {
        let fault = setting(lines).unwrap_err().to_string();
        assert!(fault.starts_with(wanted), "{fault}");
    }
}

#[test]
fn a_menu_steps_a_setting_by_its_own_last_digit() {
    for (lines, steps, wanted) in [
        ("default = 1\nmin = 0\nmax = 5", 1, "2"),
        ("default = 1\nmin = 0\nmax = 5", 9, "5"),
        ("default = 0.2\nmin = 0\nmax = 1", 1, "0.3"),
        ("default = 50\nmin = 0\nmax = 1_000", -1, "40"),
        ("default = 3\nmin = 3\nmax = 3", 1, "3"),
        ("default = true", -1, "false"),
        ("default = 'a'\nchoices = ['a', 'b', 'c']", -1, "c"),
    ] {
        let stepped = setting(lines).unwrap().stepped(steps);
        assert_eq!(stepped.to_string(), wanted, "{lines}");
    }
}

#[test]
fn a_choice_changes_the_fingerprint_and_one_that_no_longer_fits_falls_back() {
    let folder = Folder::new();
    let manifest = "[settings.z]\ndefault = 1\nmax = 5\n[settings.a]\ndefault = true";
    folder.write("m/mod.toml", manifest);
    let request = folder.request(&["m"]);
    let resolve = || request.resolve().remove(1);
    let before = resolve();
    assert_eq!(before.settings[0].name, "z");

    request.store.set_setting("m", "z", json!(4));
    assert_eq!(resolve().settings[0].value, SettingValue::Number(4.0));
    assert_ne!(resolve().fingerprint(), before.fingerprint());
    request.store.set_setting("m", "z", json!(6));
    assert_eq!(resolve().fingerprint(), before.fingerprint());
    assert!(request.store.take_notes()[0].contains("m.z must be 5 or less"));
}
