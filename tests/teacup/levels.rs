//! Each shipped mod passes `teacup check` and its own tests, from outside the checkout.

use super::*;

fn passes(name: &str) {
    let scratch = Scratch::new();
    for command in ["check", "test"] {
        let outcome = scratch.run(&format!("{command} {name}"));
        assert_eq!(outcome.status, 0, "{}{}", outcome.out, outcome.said);
    }
}

/// Makes a test of each, so that they run side by side.
macro_rules! shipped {
    ($($name:ident),*) => {
        const SHIPPED: &[&str] = &[$(stringify!($name)),*];
        $(#[test] fn $name() { passes(stringify!($name)) })*
    };
}

shipped!(
    comet,
    comet_remix,
    double_jump,
    monument,
    obby,
    planets,
    playground,
    squadron,
    stress,
    valley
);

#[test]
fn no_shipped_mod_is_left_out() {
    for entry in std::fs::read_dir(checkout().join("scripts")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name == "base" || SHIPPED.contains(&&*name), "{name}");
    }
}

/// comet 1.0 was a single level, and stored a best time for each difficulty.
#[test]
fn a_best_time_from_comet_1_0_shows_and_opens_every_place() {
    let saved = r#"{"format": 1, "data": {"gentle":290.5,"normal":331.88}}"#;
    let input = r#"{"tick": 2, "source": "choose", "value": "comet:places"}
                   {"tick": 4, "source": "choose", "value": "comet:tail"}"#;
    let scratch = Scratch::new();
    let trace = scratch
        .write("saves/saved-comet.json", saved)
        .write("in.jsonl", input)
        .run("sim comet --saves saves --input in.jsonl --ticks 6")
        .expect(0, "")
        .trace();
    assert_eq!(trace[0]["panels"]["comet:best"]["text"], "Best time 5:31");
    assert_eq!(trace[6]["level"], "tail");
    assert_eq!(scratch.read("saves/saved-comet.json"), saved.as_bytes());
}
