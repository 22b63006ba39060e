//! Which of a model's clips a body plays by itself, told by their names.
//!
//! Exporters add to a clip's name: `Armature|Walk`, `walk_root.001`, `Walking_A`. So a name is read
//! as words, and those that say nothing of the motion are passed over.

use std::collections::{HashMap, HashSet};

use super::clips::Clip;

/// Exporters and their users add these to any clip's name.
const FILLER: [&str; 3] = ["action", "cycle", "loop"];

/// Positions among a model's clips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Repertoire {
    pub idle: Option<usize>,
    pub walk: Option<usize>,
    pub run: Option<usize>,
    pub jump: Option<usize>,
    pub fall: Option<usize>,
}

impl Repertoire {
    pub(super) fn of(clips: &[Clip]) -> Self {
        let common = common_words(clips);
        let is_filler = |word: &String| {
            word.chars().count() == 1 || FILLER.contains(&word.as_str()) || common.contains(word)
        };
        let playing = |role: [&str; 2]| {
            let is_role = |word: &String| role.contains(&word.as_str());
            let names_it = |part: &str| {
                let words = words(part);
                words.iter().any(is_role) && words.iter().all(|it| is_role(it) || is_filler(it))
            };
            let all = clips.iter().map(|clip| &clip.name).enumerate();
            let named = all.filter(|(_, name)| name.split('|').any(names_it));
            // The shortest name is the plainest: `Idle` before `Idle.001`.
            Some(named.min_by_key(|(_, name)| name.len())?.0)
        };
        Self {
            idle: playing(["idle", "idling"]),
            walk: playing(["walk", "walking"]),
            run: playing(["run", "running"]),
            jump: playing(["jump", "jumping"]),
            fall: playing(["fall", "falling"]),
        }
    }

    pub(super) fn count(&self) -> usize {
        let all = [self.idle, self.walk, self.run, self.jump, self.fall];
        all.iter().flatten().count()
    }
}

/// A word that most clips have names the model or its skeleton.
fn common_words(clips: &[Clip]) -> HashSet<String> {
    let mut counts = HashMap::<_, usize>::new();
    for clip in clips {
        for word in HashSet::<_>::from_iter(words(&clip.name)) {
            *counts.entry(word).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count * 2 > clips.len());
    counts.into_keys().collect()
}

/// The runs of letters in a name, in lower case. A capital after a small letter starts a new one.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    let runs = spaced.split(|character: char| !character.is_alphabetic());
    let runs = runs.filter(|run| !run.is_empty());
    runs.map(str::to_lowercase).collect()
}
