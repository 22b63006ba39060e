//! What to write instead, guessed from Luau's own message and the line that it names.

use teacup_luau::{Token, tokens};
use teacup_text::{self as text, nearest};

/// Only the start of a very long line is looked at.
const LONGEST_LINE: usize = 2000;
const SYNTAX_CAUSES: [&str; 5] = [
    "Expected",
    "Incomplete",
    "Unexpected",
    "Malformed",
    "Assigned",
];
const ABSENT: &str = "io os debug package dofile loadfile load loadstring getfenv setfenv module";
const LUA_GLOBALS: &str = "state math string table vector coroutine pairs ipairs tostring tonumber assert error setmetatable pcall select";
/// Keywords and built-in functions that a bracket may follow.
const LUA_WORDS: &str = "and or not if elseif then else while until do in return function type typeof next unpack xpcall rawget rawset rawequal getmetatable";
const MOST_NAMES: usize = 3;
const BASE_LIBRARIES: &str = "motion orbit controls sequence story test plate patrol sounds";
const MEMBERS: [(&str, &str); 4] = [
    (
        "math",
        "abs acos asin atan ceil clamp cos deg exp floor fmod lerp log max min modf noise rad random randomseed round sign sin sqrt tan tointeger",
    ),
    (
        "string",
        "byte char find format gmatch gsub len lower match rep reverse split sub upper",
    ),
    (
        "table",
        "clear clone concat create find freeze insert move pack remove sort unpack",
    ),
    (
        "vector",
        "abs angle ceil clamp create cross dot floor lerp magnitude max min normalize sign",
    ),
];

pub struct Hint {
    /// The word on the line that is likely at fault.
    pub word: String,
    pub advice: String,
}

/// `globals` are those that the host gives.
pub fn find(cause: &str, line: &[u8], globals: &[&str]) -> Option<Hint> {
    let words = words(&line[..line.len().min(LONGEST_LINE)]);
    let word = |at: usize| words.get(at).map_or("", String::as_str);
    let hint = |at: usize, advice: String| Hint {
        word: word(at).into(),
        advice,
    };
    if SYNTAX_CAUSES.iter().any(|start| cause.starts_with(start)) {
        if let Some(stray) = text::stray(&words.concat()) {
            return Some(Hint {
                word: String::new(),
                advice: stray.into(),
            });
        }
        return (0..words.len())
            .find_map(|at| Some(hint(at, syntax_advice(word(at), word(at + 1))?)));
    }
    if !cause.starts_with("attempt to call a nil") && !cause.starts_with("attempt to index nil") {
        return None;
    }
    let is_used = |&at: &usize| matches!(word(at + 1), "(" | "." | "{" | "\"\"" | ":");
    let guessed = (0..words.len()).filter(is_used).find_map(|at| {
        let advice = match word(at.wrapping_sub(1)) {
            "." => member_advice(word(at.wrapping_sub(2)), word(at)),
            ":" | "function" | "local" => None,
            _ => global_advice(word(at), word(at + 1), globals),
        };
        Some(hint(at, advice?))
    });
    guessed.or_else(|| called(cause, &words, globals))
}

/// The first word in quotes. Luau and scripts give their errors as text alone, and quote what is at fault.
pub fn quoted_word(cause: &str) -> &str {
    cause.split(['"', '\'']).nth(1).unwrap_or_default()
}

/// Luau does not say which function was nil, so the ones that it may have been are named.
fn called(cause: &str, words: &[String], globals: &[&str]) -> Option<Hint> {
    if !cause.starts_with("attempt to call") {
        return None;
    }
    let is_known = |word: &str| {
        globals.contains(&word) || is_among(LUA_GLOBALS, word) || is_among(LUA_WORDS, word)
    };
    let mut names = Vec::new();
    for (at, pair) in words.windows(2).enumerate() {
        let start = at
            - words[..at]
                .rchunks_exact(2)
                .take_while(|link| link[1] == ".")
                .count()
                * 2;
        let is_call = matches!(pair[1].as_str(), "(" | "{" | "\"\"");
        let is_name = pair[0].starts_with(|first: char| first.is_alphabetic() || first == '_');
        let is_defined_here = start > 0 && matches!(words[start - 1].as_str(), "function" | ":");
        if is_call && is_name && !is_defined_here && !is_known(&words[start]) {
            names.push((&pair[0], words[start..=at].concat()));
        }
    }
    let word = names.first()?.0.clone();
    let names: Vec<_> = names
        .into_iter()
        .map(|(_, name)| name)
        .take(MOST_NAMES)
        .collect();
    Some(Hint {
        word,
        advice: format!("{} is not defined here", names.join(" or ")),
    })
}

/// The code on a line, with every string emptied.
fn words(line: &[u8]) -> Vec<String> {
    let word = |(token, _, bytes): (Token, usize, &[u8])| match token {
        Token::Comment => None,
        Token::Text => Some("\"\"".into()),
        _ => Some(String::from_utf8_lossy(bytes).into()),
    };
    tokens(line).filter_map(word).collect()
}

fn syntax_advice(word: &str, after: &str) -> Option<String> {
    let bitwise = |function: &str| {
        Some(format!(
            "Luau has no {word} operator: write bit32.{function}"
        ))
    };
    match (word, after) {
        ("goto" | "::", _) => Some("Luau has no goto or labels: write continue or break".into()),
        ("<", "const" | "close") => Some(format!("Luau has no <{after}>: write a plain local")),
        ("!", _) => Some("write ~= for \"not equal\", and not for \"not\"".into()),
        ("&", "&") | ("|", "|") => {
            Some("write and / or (or, for bits, bit32.band / bit32.bor)".into())
        }
        ("&", _) => bitwise("band(a, b)"),
        ("|", _) => bitwise("bor(a, b)"),
        ("~", _) => bitwise("bxor(a, b) or bit32.bnot(a)"),
        ("<<", _) => bitwise("lshift(a, n)"),
        (">>", _) => bitwise("rshift(a, n)"),
        _ => None,
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn misspelling<'a>(word: &str, choices: impl Iterator<Item = &'a str>) -> Option<String> {
    const MOST_EDITS: usize = 2;
    let choice = nearest(word, choices)?;
    let is_near = choice != word && strsim::osa_distance(choice, word) <= MOST_EDITS;
    is_near.then(|| format!("did you mean {choice}?"))
}

fn member_advice(owner: &str, word: &str) -> Option<String> {
    let (_, members) = MEMBERS.iter().find(|(library, _)| *library == owner)?;
    misspelling(word, members.split(' '))
}

fn global_advice(word: &str, after: &str, globals: &[&str]) -> Option<String> {
    if is_among(ABSENT, word) {
        Some(format!(
            "mods have no {word}: they cannot reach outside the game"
        ))
    } else if after == "." && is_among(BASE_LIBRARIES, word) {
        Some(format!(
            "is local {word} = require(\"base:{word}\") missing?"
        ))
    } else if word.len() > 2 {
        misspelling(word, globals.iter().copied().chain(LUA_GLOBALS.split(' ')))
    } else {
        None
    }
}
