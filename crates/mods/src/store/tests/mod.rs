mod namesakes;
mod shelves;

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use super::*;

fn data(value: Value) -> Arc<Data> {
    Arc::new(serde_json::from_value(value).unwrap())
}

fn save(store: &Store, owner: &str, value: Value) {
    store.set_saved(owner, || Arc::unwrap_or_clone(data(value)));
    store.flush().unwrap();
}

fn texts_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect()
}

#[test]
fn settings_and_preferences_are_kept_and_overrides_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path());
    store.set_setting("m", "jumps", json!(2));
    store.override_setting("m", "jumps", json!(3));
    store.set_default("m", "mode", json!("easy"));
    store.set_preferences("volume", &0.5);
    assert_eq!(store.setting("m", "jumps"), Some(json!(3)));
    assert_eq!(store.setting("m", "mode"), Some(json!("easy")));
    store.flush().unwrap();

    let store = Store::open(folder.path());
    assert_eq!(store.setting("m", "jumps"), Some(json!(2)));
    assert_eq!(store.setting("m", "mode"), None);
    assert_eq!(store.preferences::<f64>("volume"), 0.5);
    assert_eq!(store.preferences::<String>("volume"), "");
    assert!(store.take_notes()[0].contains("volume"));
}

#[test]
fn no_name_shares_a_file_or_leaves_the_folder() {
    let long = "é".repeat(49);
    let names = [
        "m",
        "M",
        "%4d",
        "m.",
        "m ",
        "..",
        "../m",
        "con",
        "m.json",
        "preferences",
        "é",
        "e\u{301}",
    ];
    let names = names.map(String::from).into_iter();
    let names: Vec<_> = names.chain([long.clone() + "a", long + "A"]).collect();
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("saves");
    let store = Store::open(&folder);
    for name in &names {
        save(&store, name, json!({ "owner": name }));
    }
    let store = Store::open(&folder);
    for name in &names {
        assert_eq!(store.saved(name)["owner"], json!(name));
    }
    let files: BTreeSet<_> = names
        .iter()
        .map(|name| escape(name).to_lowercase())
        .collect();
    assert_eq!(files.len(), names.len());
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
}

#[test]
fn every_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved-m.json");
    let damaged = ["{\"format\": 1, \"da", "[]", "{\"format\": 1, \"data\": 4}"];
    for text in damaged {
        fs::write(&file, text).unwrap();
        let store = Store::open(folder.path());
        assert!(store.saved("m").is_empty());
        assert!(store.take_notes()[0].contains("set aside"));
        save(&store, "m", json!({ "runs": 1 }));
    }
    let kept = texts_in(folder.path());
    assert!(damaged.iter().all(|text| kept.contains(&text.to_string())));

    let newer = "{\"format\": 2}";
    fs::write(&file, newer).unwrap();
    let store = Store::open(folder.path());
    store.set_saved("m", || Arc::unwrap_or_clone(data(json!({ "runs": 1 }))));
    assert!(
        store
            .flush()
            .unwrap_err()
            .to_string()
            .contains("newer Teacup")
    );
    assert_eq!(fs::read_to_string(file).unwrap(), newer);
}

#[test]
fn two_copies_keep_each_others_changes() {
    let folder = tempfile::tempdir().unwrap();
    let start = json!({ "best": { "a": 9 }, "old": true });
    save(&Store::open(folder.path()), "m", start);
    let [first, second] = [(); 2].map(|()| Store::open(folder.path()));
    assert_eq!(first.saved("m"), second.saved("m"));

    save(&first, "m", json!({ "best": { "a": 7 } }));
    save(
        &second,
        "m",
        json!({ "best": { "a": 9, "b": 5 }, "old": true }),
    );
    let both = data(json!({ "best": { "a": 7, "b": 5 } }));
    assert_eq!(Store::open(folder.path()).saved("m"), both);
    assert_eq!(second.take_notes(), [""; 0]);

    save(
        &second,
        "m",
        json!({ "best": { "a": 8, "b": 5 }, "old": true }),
    );
    assert_eq!(Store::open(folder.path()).saved("m")["best"]["a"], 8);
    assert!(second.take_notes()[0].contains("another copy"));
    let kept = texts_in(folder.path());
    assert!(kept.iter().any(|text| text.contains("\"a\":7")));
}

/// Two copies that have both read this data.
fn two_copies(folder: &Path, start: Value) -> [Store; 2] {
    save(&Store::open(folder), "m", start);
    let copies = [(); 2].map(|()| Store::open(folder));
    assert_eq!(copies[0].saved("m"), copies[1].saved("m"));
    copies
}

#[test]
fn what_is_set_aside_outlasts_later_clashes_which_do_not_fill_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = two_copies(folder.path(), json!({ "time": 0 }));
    for step in 1..40 {
        let place =
            |places: [&'static str; 3]| places[usize::from(step >= 20) + usize::from(step >= 25)];
        let theirs = json!({ "time": step, "place": place(["gate", "castle", "tower"]) });
        let ours = json!({ "time": -step, "place": place(["gate", "yard", "well"]) });
        save(&first, "m", theirs);
        save(&second, "m", ours);
    }
    let kept = texts_in(folder.path());
    for place in ["castle", "tower", "yard", "well"] {
        assert!(kept.iter().any(|text| text.contains(place)), "{place}");
    }
    assert!(kept.len() < 25, "{} files", kept.len());
}

#[test]
fn two_equal_additions_are_a_clash_and_two_equal_flags_are_not() {
    for (after, notes) in [
        (json!({ "coins": 6, "list": [1] }), 1),
        (json!({ "coins": 5, "list": [1, 2] }), 1),
        (json!({ "coins": 5, "list": [1], "won": true }), 0),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = two_copies(folder.path(), json!({ "coins": 5, "list": [1] }));
        save(&first, "m", after.clone());
        save(&second, "m", after.clone());
        assert_eq!(second.take_notes().len(), notes, "{after}");
    }
}

#[test]
fn a_file_is_read_as_an_editor_or_another_program_rewrites_it() {
    let folder = tempfile::tempdir().unwrap();
    for text in [
        "{\"format\": 1.0, \"data\": {\"runs\": 5}}",
        "{\"data\": {\"runs\": 5}, \"format\": 1e0, \"owner\": null}",
        "\u{feff}{\r\n\"format\": 1,\r\n\"data\": {\"runs\": 5}\r\n}\r\n\x1a",
    ] {
        fs::write(folder.path().join("saved-m.json"), text).unwrap();
        assert_eq!(Store::open(folder.path()).saved("m")["runs"], 5, "{text}");
    }
}

#[test]
fn what_pasting_left_in_a_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("saved-m.json"), "{\n“format”: 1}").unwrap();
    let store = Store::open(folder.path());
    assert!(store.saved("m").is_empty());
    assert!(store.take_notes()[0].contains("straight quotes"));
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_reached_is_neither_set_aside_nor_written_over() {
    let root = tempfile::tempdir().unwrap();
    let [saves, drive, away] = ["saves", "drive", "away"].map(|name| root.path().join(name));
    save(&Store::open(&drive), "m", json!({ "runs": 5 }));
    fs::create_dir(&saves).unwrap();
    std::os::unix::fs::symlink(drive.join("saved-m.json"), saves.join("saved-m.json")).unwrap();

    fs::rename(&drive, &away).unwrap();
    let unlucky = Store::open(&saves);
    assert!(unlucky.saved("m").is_empty());
    assert!(unlucky.take_notes()[0].contains("left as it is"));
    fs::rename(&away, &drive).unwrap();
    save(&unlucky, "m", json!({ "runs": 1 }));
    assert!(texts_in(&saves).iter().any(|it| it.contains("\"runs\":1")));

    let store = Store::open(&saves);
    assert_eq!(store.saved("m")["runs"], 5);
    fs::rename(&drive, &away).unwrap();
    store.set_saved("m", || Arc::unwrap_or_clone(data(json!({ "runs": 6 }))));
    assert!(store.flush().is_err());
    fs::rename(&away, &drive).unwrap();
    store.flush().unwrap();
    assert_eq!(Store::open(&drive).saved("m")["runs"], 6);
}

#[test]
fn a_read_that_fails_for_a_moment_is_tried_again() {
    let tries = std::cell::Cell::new(0);
    let read = || match tries.replace(tries.get() + 1) {
        0 | 1 => Err(std::io::Error::other("it is in use")),
        _ => Ok("read"),
    };
    assert_eq!(file::patiently(Path::new("file"), read).unwrap(), "read");
}

#[test]
fn dropping_one_handle_writes_while_another_lives() {
    let folder = tempfile::tempdir().unwrap();
    let outside_the_window = Store::open(folder.path());
    let in_the_window = outside_the_window.clone();
    in_the_window.set_saved("m", || Arc::unwrap_or_clone(data(json!({ "runs": 1 }))));
    drop(in_the_window);
    assert_eq!(Store::open(folder.path()).saved("m")["runs"], 1);
}

#[test]
fn a_write_that_fails_is_reported_and_tried_again() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("saves");
    fs::write(&folder, "a file is in the way").unwrap();
    let store = Store::open(&folder);
    store.set_saved("m", || Arc::unwrap_or_clone(data(json!({ "runs": 1 }))));
    assert!(store.flush().unwrap_err().to_string().contains("not saved"));
    fs::remove_file(&folder).unwrap();
    store.flush().unwrap();
    assert_eq!(Store::open(&folder).saved("m")["runs"], 1);
}

#[test]
fn a_replay_has_the_players_preferences_but_not_their_saves_and_stores_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let own = Store::open(folder.path());
    own.set_preferences("volume", &0.5);
    save(&own, "m", json!({ "runs": 4 }));
    let before = texts_in(folder.path());

    let replay = own.replaying(&Beginning::default());
    assert_eq!(replay.preferences::<f64>("volume"), 0.5);
    assert!(replay.saved("m").is_empty());
    save(&replay, "m", json!({ "runs": 1 }));
    assert_eq!(texts_in(folder.path()), before);
}
