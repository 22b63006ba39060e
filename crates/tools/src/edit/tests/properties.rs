//! Random levels, written as people write them, and random edits of them.

use fastrand::Rng;
use teacup_sim::simulation::Simulation;
use teacup_world::testing::seeds;

use super::super::names::is_unnamed;
use super::*;

const FILES: [&str; 2] = ["main.lua", "kit.lua"];
const EDITS: usize = 4;

/// In these, `@` is a random vector, `$` a random size, and `N` a fresh name.
const KIT: &str = "local kit = {}
function kit.island(name, at, size)
  local top = platform(name, { size = size, position = at - @, rotation = @ })
  platform({ parent = top, position = @, size = $, rotation = @ })
end
return kit
";
const START: &str = "-- Café: 1, 2, 3
local kit, motion = require('kit'), require('base:motion')
local HOME = @
";
const STATEMENTS: [&str; 10] = [
    "platform(N, { position = @, size = $, rotation = @ })",
    "platform({\n\tposition = HOME + @, -- 1 up\n\tsize = $,\n\trotation = @,\n})",
    "prop(N, {position=@-HOME,size=$,rotation=@})",
    "kit.island(N, @, $)",
    "for i, at in ipairs({ @, @, @ }) do\n  kit.island(N .. i, at, $)\nend",
    "for i = 1, 3 do platform({ position = @ + @ * i, size = $, rotation = @ }) end",
    "platform(N, { position = motion.path({ @, HOME + @, @, speed = 2 }), size = $, rotation = @ })",
    "platform(N, { position = motion.wave({ center = @, amplitude = @, period = 3, phase = 0.3 }), size = $, rotation = @ })",
    "do\n  local arm = platform({ position = @, rotation = @ * 9, size = $, scale = 1.5 })\n  platform(N, { parent = arm, position = @, size = $, rotation = @ })\nend",
    "platform(N, { position = vec3(1500, 0, 0) + @, size = $, rotation = @ })",
];

fn vector(random: &mut Rng, least: i32) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| f64::from(random.i32(least..2000)) / 100.0))
}

fn fill(template: &str, random: &mut Rng) -> String {
    let fill = |character| {
        let spell = |it: DVec3| format!("vec3({}, {}, {})", it.x, it.y, it.z);
        match character {
            '@' => spell(vector(random, -2000)),
            '$' => spell(vector(random, 10)),
            'N' => format!("'t{}_'", random.u32(..)),
            _ => character.to_string(),
        }
    };
    template.chars().map(fill).collect()
}

fn level(random: &mut Rng) -> Workshop {
    let statements: Vec<_> = (0..5)
        .map(|_| *random.choice(&STATEMENTS).unwrap())
        .collect();
    let main = format!("{START}{}", statements.join("\n"));
    let (mark, line_end) = *random.choice(&[("", "\n"), ("\u{feff}", "\r\n")]).unwrap();
    let mut save =
        |template: &str| mark.to_owned() + &fill(template, random).replace('\n', line_end);
    Workshop::with(&[("m/main.lua", save(&main)), ("m/kit.lua", save(KIT))])
}

/// The text with each number, and any sign before it, as one `0`.
fn without_numbers(bytes: &[u8]) -> String {
    let mut text = String::new();
    for character in String::from_utf8_lossy(bytes).chars() {
        let is_in_number = text.ends_with('0') && (character == '.' || character.is_ascii_digit());
        if !is_in_number && character.is_ascii_digit() {
            text.truncate(text.trim_end_matches('-').len());
            text.push('0');
        } else if !is_in_number {
            text.push(character);
        }
    }
    text
}

/// Each thing's position, rotation and size, as a game that is started from the files has them.
fn things(shop: &Workshop) -> Vec<(Name, [DVec3; 3])> {
    let simulation = Simulation::new(shop.request.resolve(), None);
    assert!(!simulation.game().log.had_error, "{}", shop.main());
    let level = &simulation.game().level;
    let thing = |id| {
        let (rotation, size) = (level.wanted(id).rotation, level.thing(id).size);
        let pose = [
            level.wanted_pose(id).position,
            rotation.as_dvec3(),
            size.as_dvec3(),
        ];
        (Name::of(level.thing(id)), pose)
    };
    level.ids().map(thing).collect()
}

fn is_near(a: [DVec3; 3], b: [DVec3; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff_eq(b, 0.002))
}

fn change_pose(shop: &mut Workshop, selection: &Selection, random: &mut Rng) {
    let (before, old) = (
        things(shop),
        FILES.map(|file| without_numbers(&shop.bytes(file))),
    );
    let mut wanted = [selection.position, selection.rotation, selection.size];
    let part = random.usize(..3);
    wanted[part] = vector(random, if part == 2 { 10 } else { -2000 });
    let wish = [Wish::position, Wish::rotation, Wish::size][part](wanted[part]);
    let proposal = shop.editor.propose(selection, &wish, EXACT);
    let proposal =
        proposal.unwrap_or_else(|refusal| panic!("{refusal}\n{wish:?}\n{}", shop.main()));
    let others = proposal.others.clone();
    shop.commit(Ok(proposal)).unwrap();

    assert_eq!(FILES.map(|file| without_numbers(&shop.bytes(file))), old);
    let after = things(shop);
    assert_eq!(after.len(), before.len());
    for ((name, old), (_, new)) in before.into_iter().zip(after) {
        if name == selection.name {
            assert!(is_near(new, wanted), "{name} is at {new:?}, not {wanted:?}");
        } else if !is_near(old, new) {
            assert!(
                others.iter().any(|it| it.name == name),
                "{name} moved unannounced"
            );
        }
    }
}

fn duplicate(shop: &mut Workshop, selection: &Selection, random: &mut Rng) {
    let (before, to) = (things(shop), vector(random, -2000));
    let proposal = shop.editor.duplicate(selection, Some(to));
    let proposal = proposal.unwrap_or_else(|refusal| panic!("{refusal}\n{}", shop.main()));
    let made = proposal.made.clone();
    shop.commit(Ok(proposal)).unwrap();
    let after = things(shop);
    let (_, copy) = after
        .iter()
        .find(|(name, _)| Some(name) == made.as_ref())
        .unwrap();
    assert!(
        copy[0].abs_diff_eq(to, 0.002),
        "the copy is at {}, not {to}",
        copy[0]
    );
    for (name, old) in before {
        let stays = |(new_name, new): &(Name, _)| {
            is_near(old, *new) && (is_unnamed(&name.id) || *new_name == name)
        };
        assert!(
            after.iter().any(stays),
            "{name} did not stay\n{}",
            shop.main()
        );
    }
}

fn remove(shop: &mut Workshop, selection: &Selection) {
    let count = things(shop).len();
    match shop.editor.remove(selection) {
        Ok(proposal) => {
            let others = proposal
                .others
                .iter()
                .filter(|it| it.fate == Fate::Removed)
                .count();
            shop.commit(Ok(proposal)).unwrap();
            assert_eq!(things(shop).len(), count - 1 - others);
        }
        Err(refusal) => assert!(
            refusal.to_string().ends_with("still refers to it"),
            "{refusal}"
        ),
    }
}

#[test]
fn any_edit_loads_is_where_it_was_put_and_can_be_undone() {
    for seed in seeds(12) {
        println!("seed {seed}");
        let random = &mut Rng::with_seed(seed);
        let mut shop = level(random);
        let files = |shop: &Workshop| FILES.map(|file| shop.bytes(file));
        let mut versions = vec![files(&shop)];
        for _ in 0..EDITS {
            let names = things(&shop);
            let selection = shop
                .editor
                .select(&random.choice(names).unwrap().0)
                .unwrap();
            match random.usize(..6) {
                0 => duplicate(&mut shop, &selection, random),
                1 => remove(&mut shop, &selection),
                _ => change_pose(&mut shop, &selection, random),
            }
            versions.push(files(&shop));
        }
        versions.dedup();
        for version in versions.iter().rev().skip(1) {
            assert!(shop.history.undo().unwrap());
            assert_eq!(files(&shop), *version);
        }
        for version in &versions[1..] {
            assert!(shop.history.redo().unwrap());
            assert_eq!(files(&shop), *version);
        }
    }
}
