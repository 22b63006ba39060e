use std::fs;

use serde_json::json;

use super::*;

fn data(value: Value) -> Arc<Data> {
    Arc::new(serde_json::from_value(value).unwrap())
}

fn save(store: &Store, owner: &str, value: Value) {
    store.set_saved(owner, data(value));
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
    store.set_saved("m", data(json!({ "runs": 1 })));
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

#[test]
fn a_write_that_fails_is_reported_and_tried_again() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("saves");
    fs::write(&folder, "a file is in the way").unwrap();
    let store = Store::open(&folder);
    store.set_saved("m", data(json!({ "runs": 1 })));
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
