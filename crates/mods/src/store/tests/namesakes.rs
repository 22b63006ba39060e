//! Which mods share saved data, and which do not.

use std::path::PathBuf;

use super::*;
use crate::{Request, SearchPath};

const CASTLE: &str = "floor()\ncastle()\nmoat()\ntower()";
const BIGGER_CASTLE: &str = "floor()\ncastle()\nmoat()\ntower()\ndragon()";
const RACER: &str = "floor()\ntrack()\ncar()";
const ANN: &str = "authors = ['Ann']";

/// A mod's folder, its manifest and its script. It is called `m` unless the manifest says otherwise.
type Mod<'a> = (&'a str, &'a str, &'a str);

struct Machine(tempfile::TempDir);

impl Machine {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn saves(&self) -> PathBuf {
        self.0.path().join("saves")
    }

    fn request(&self, (place, manifest, script): Mod, store: &Store) -> Request {
        let folder = self.0.path().join(place).join("m");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("mod.toml"), manifest).unwrap();
        fs::write(folder.join("main.lua"), script).unwrap();
        let mut request = Request::new(SearchPath::default(), &[folder]).unwrap();
        request.store = store.clone();
        request
    }

    /// Counts one more run of the mod, and gives the count.
    fn play(&self, one: Mod) -> u64 {
        let store = Store::open(&self.saves());
        let resolved = self.request(one, &store).resolve().remove(1);
        let runs = resolved
            .saved
            .get("runs")
            .map_or(0, |it| it.as_u64().unwrap())
            + 1;
        save(&store, &resolved.store_key, json!({ "runs": runs }));
        assert_eq!(store.take_notes(), [""; 0]);
        runs
    }
}

/// The counts of playing the first twice, the second twice, and the first again.
fn counts(first: Mod, second: Mod) -> [u64; 5] {
    let machine = Machine::new();
    [first, first, second, second, first].map(|one| machine.play(one))
}

#[test]
fn one_mod_keeps_its_data_through_moves_and_new_versions() {
    for (first, second) in [
        (
            ("a", "id = 'x'", CASTLE),
            ("b", "id = 'x'\nauthors = 'Bob'", RACER),
        ),
        (("a", "", CASTLE), ("a", "", RACER)),
        (("a", "", CASTLE), ("a", "id = 'x'", RACER)),
        (("a", "", CASTLE), ("a", ANN, RACER)),
        (
            ("a", ANN, CASTLE),
            ("a", "authors = 'Ann Lee'", BIGGER_CASTLE),
        ),
        (
            ("a", ANN, CASTLE),
            ("b", "authors = ['Abe', 'ann <a@example.com>']", RACER),
        ),
        (("a", "", CASTLE), ("b", "", &*CASTLE.replace('\n', "\r\n"))),
    ] {
        assert_eq!(counts(first, second), [1, 2, 3, 4, 5], "{second:?}");
    }
}

#[test]
fn namesakes_keep_apart() {
    for (first, second) in [
        (("a", "id = 'x'", CASTLE), ("a", "id = 'y'", CASTLE)),
        (("a", ANN, CASTLE), ("b", "authors = 'Bob'", CASTLE)),
        (("a", ANN, CASTLE), ("a", "authors = 'Bob'", RACER)),
        (("a", "", CASTLE), ("b", "", RACER)),
        (("a", "id = 'x'", CASTLE), ("b", "", RACER)),
    ] {
        assert_eq!(counts(first, second), [1, 2, 1, 2, 3], "{second:?}");
    }
}

#[test]
fn a_mod_that_may_be_either_starts_from_a_copy() {
    for (first, second) in [
        (("a", "", CASTLE), ("b", "", BIGGER_CASTLE)),
        (
            ("a", "version = '1'", CASTLE),
            ("b", "version = '2'", RACER),
        ),
        (
            ("a", ANN, CASTLE),
            ("b", "id = 'x'\nauthors = 'Ann'", RACER),
        ),
        (
            ("a", "id = 'x'", CASTLE),
            ("a", "id = 'x'\nname = 'new'", RACER),
        ),
    ] {
        assert_eq!(counts(first, second), [1, 2, 3, 4, 3], "{second:?}");
    }
}

#[test]
fn a_duplicate_that_is_edited_leaves_the_original_its_data() {
    let machine = Machine::new();
    let plays = [
        ("a", CASTLE),
        ("b", CASTLE),
        ("b", RACER),
        ("a", BIGGER_CASTLE),
    ];
    let counts = plays.map(|(place, script)| machine.play((place, "", script)));
    assert_eq!(counts, [1, 2, 1, 3]);
}

#[test]
fn a_file_with_no_owner_is_found_by_its_mod_even_after_a_namesake_has_played() {
    let machine = Machine::new();
    fs::create_dir(machine.saves()).unwrap();
    let released = "{\"format\": 1, \"data\": {\"runs\":5}}\n";
    fs::write(machine.saves().join("saved-m.json"), released).unwrap();
    let [racer, castle] = [("a", "", RACER), ("b", ANN, CASTLE)];
    let counts = [racer, racer, castle, castle, racer].map(|one| machine.play(one));
    assert_eq!(counts, [6, 7, 6, 7, 8]);
}

#[test]
fn a_setting_that_is_never_chosen_again_follows_a_mod_that_changes_bit_by_bit() {
    let machine = Machine::new();
    for version in 0..8 {
        let script: String = (version..version + 6)
            .map(|line| format!("part({line})\n"))
            .collect();
        let store = Store::open(&machine.saves());
        machine
            .request((&version.to_string(), "", &script), &store)
            .resolve();
        if version == 0 {
            store.set_setting("m", "jumps", json!(3));
        }
        assert_eq!(store.setting("m", "jumps"), Some(json!(3)), "{version}");
    }
}

#[test]
fn namesakes_keep_apart_in_one_run_and_in_two_that_start_together() {
    for is_one_run in [true, false] {
        let machine = Machine::new();
        let [first, other] = [(); 2].map(|()| Store::open(&machine.saves()));
        let second = if is_one_run { &first } else { &other };
        let plays = [
            (("a", "", CASTLE), &first, 10),
            (("b", "", RACER), second, 20),
        ];
        let keys =
            plays.map(|(one, store, _)| machine.request(one, store).resolve().remove(1).store_key);
        for ((_, store, runs), key) in plays.iter().zip(keys) {
            save(store, &key, json!({ "runs": runs }));
        }
        assert_eq!(plays.map(|(one, ..)| machine.play(one)), [11, 21]);
    }
}
