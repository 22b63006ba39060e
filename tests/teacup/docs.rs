//! Every Lua example in the README and docs/ runs, and every link leads somewhere.

use super::samples::{Sample, png};
use super::*;

fn pages() -> impl Iterator<Item = PathBuf> {
    ["docs", "docs/contributing"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(checkout().join(folder)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([checkout().join("README.md")])
}

fn text_of(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().replace("\r\n", "\n")
}

fn examples(page: &Path) -> Vec<String> {
    text_of(page)
        .split("```lua\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

/// Puts a model or an image in the mod for each one that an example names.
fn write_art(scratch: &Scratch, example: &str) {
    for text in example.split(['"', '#']).filter(|text| !text.contains(':')) {
        let path = format!("m/{text}");
        if text.ends_with(".glb") {
            let mut model = Sample::square().with_clip("wave", 1.0);
            model.json["nodes"][0]["name"] = "Lift".into();
            for name in ["Hub", "Spawn"] {
                model.push("nodes", serde_json::json!({ "name": name }));
            }
            model.json["scenes"][0]["nodes"] = serde_json::json!([0, 1, 2]);
            scratch.write(&path, model.glb());
        } else if text.ends_with(".png") {
            scratch.write(&path, png([200; 3]));
        }
    }
}

#[test]
fn every_example_runs() {
    // Walking and jumping about makes the callbacks run too.
    let press = |(tick, source): (u32, &str)| {
        format!("{{\"tick\": {tick}, \"source\": \"{source}\", \"value\": 1}}\n")
    };
    let input: String = [(30, "w"), (90, "space"), (100, "shift"), (110, "e")]
        .map(press)
        .concat();
    let mut count = 0;
    for page in pages() {
        for example in examples(&page) {
            let scratch = Scratch::new();
            write_art(&scratch, &example);
            let (manifest, level) = if example.contains("comet:") {
                ("[dependencies]\ncomet = '*'", "harbour")
            } else {
                ("levels = ['meadow', 'cave']", "meadow")
            };
            let outcome = scratch
                .write("ground.lua", FLOOR)
                .write("m/mod.toml", manifest)
                .write("m/levels/meadow.lua", "")
                .write("m/main.lua", &example)
                .write("in.jsonl", &input)
                .run(&format!(
                    "sim ground.lua m --level {level} --brief --every 600 --input in.jsonl"
                ));
            assert_eq!(
                outcome.status,
                0,
                "{}:\n{example}\n{}",
                page.display(),
                outcome.said
            );
            count += 1;
        }
    }
    assert!(count > 20);
}

#[test]
fn the_tutorials_jump_misses_and_then_lands_on_the_dragged_ledge() {
    const MEADOW: &str = "my_game/levels/meadow.lua";
    let scratch = Scratch::new();
    scratch.run("new my_game").expect(0, "");
    scratch.write(
        "jump.jsonl",
        "{\"tick\": 1, \"source\": \"d\", \"value\": 1}\n{\"tick\": 52, \"source\": \"space\", \"value\": 1}",
    );
    let jump = || {
        let arguments = "sim my_game --level meadow --ticks 150 --input jump.jsonl";
        scratch.run(arguments).expect(0, "").trace()
    };
    let lands = |trace: &[Value]| {
        let mut grounds = trace.iter().map(|line| &line["player"]["ground"]);
        grounds.any(|ground| ground == "my_game:ledge")
    };
    assert!(!lands(&jump()));

    let meadow = text_of(&scratch.path(MEADOW))
        .replace("motion.spin(30)", "motion.spin(90)")
        .replace("vec3(15, -0.5, 4)", "vec3(12, -0.5, 4)");
    let additions = examples(&checkout().join("docs/tutorial.md")).concat();
    scratch.write(MEADOW, meadow + &additions);
    let trace = jump();
    assert!(lands(&trace));
    assert_eq!(trace[150]["panels"]["my_game:coins"]["text"], "Coins: 1");
    scratch.run("test my_game").expect(0, "");
}

/// What a link calls each heading of a page.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let mut words = heading.trim_start_matches('#').trim().to_lowercase();
        words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        words.replace(' ', "-")
    };
    let text = text_of(page);
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut count = 0;
    for page in pages() {
        let text = text_of(&page);
        let links = text
            .split("](")
            .skip(1)
            .flat_map(|rest| rest.split_once(')'));
        for (link, _) in links.filter(|(link, _)| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                file => page.with_file_name(file),
            };
            let place = format!("{}: {link}", page.display());
            assert!(target.exists(), "{place}");
            assert!(
                anchor.is_empty() || anchors(&target).contains(&anchor.into()),
                "{place}"
            );
            count += 1;
        }
    }
    assert!(count > 50);
}
