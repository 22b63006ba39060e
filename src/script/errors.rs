//! Turning what went wrong into a place, a cause, a suggestion and the source line.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::api::FUNCTIONS;
use super::inspect::render;
use super::vm::source::{Token, check_syntax, tokens};
use super::vm::{Kind, Lua, Place};
use crate::log::Entry;
use crate::mods::Package;
use crate::text::{self, clip, nearest};

pub(super) type Packages = BTreeMap<String, Arc<Package>>;

const LONGEST_MESSAGE: usize = 4096;
const ABSENT: [&str; 11] = [
    "io",
    "os",
    "debug",
    "package",
    "dofile",
    "loadfile",
    "load",
    "loadstring",
    "getfenv",
    "setfenv",
    "module",
];
const GLOBALS: [&str; 19] = [
    "player",
    "camera",
    "world",
    "input",
    "state",
    "math",
    "string",
    "table",
    "vector",
    "coroutine",
    "pairs",
    "ipairs",
    "tostring",
    "tonumber",
    "assert",
    "error",
    "setmetatable",
    "pcall",
    "select",
];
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

pub(super) fn clipped(bytes: &[u8]) -> String {
    clip(
        &String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_MESSAGE + 1)]),
        LONGEST_MESSAGE,
    )
    .into()
}

/// The `mod/file:line:` that a message begins with, and the rest.
pub(super) fn split_place(message: &str) -> Option<(Place<'_>, &str)> {
    let (file, rest) = message
        .split_once(':')
        .filter(|(file, _)| (file.contains('/') || *file == "console") && !file.contains('\n'))?;
    let (line, cause) = rest.split_once(':')?;
    Some((
        Place {
            file,
            line: line.parse().ok()?,
        },
        cause.trim_start(),
    ))
}

/// The message for the error that is being raised, while its stack is still there to be read.
pub(super) fn describe(lua: Lua) -> String {
    let described = || {
        (lua.kind(1) == Kind::Table)
            .then(|| lua.push_as_string(1))
            .filter(|text| !text.starts_with(b"table: "))
    };
    let message = lua.bytes(1).or_else(described).map_or_else(
        || format!("an error was raised with {}", render(lua, 1)),
        clipped,
    );
    // A mistake that the base library finds belongs to the line that called it.
    let (place, cause) = match split_place(&message) {
        Some((place, cause))
            if place.is_in_base() && lua.here().is_some_and(|here| !here.is_in_base()) =>
        {
            (lua.here(), cause)
        }
        Some((place, cause)) => (Some(place), cause),
        None => (lua.here(), message.as_str()),
    };
    let Some(place) = place else { return message };
    let mut callers: Vec<_> = lua
        .callers()
        .filter(|caller| !caller.is_in_base() && *caller != place)
        .collect();
    callers.dedup();
    callers
        .iter()
        .take(3)
        .fold(format!("{place}: {cause}"), |text, caller| {
            format!("{text}\n  called from {caller}")
        })
}

/// The syntax errors in all of a mod's scripts, required or not.
pub(crate) fn syntax_errors(package: &Package) -> Vec<Entry> {
    let scripts = package
        .files
        .iter()
        .filter(|(path, _)| path.ends_with(".lua"));
    let error = |(path, bytes): (&String, &Vec<u8>)| {
        let (text, excerpt) = explain_in(
            &check_syntax(&format!("{}/{path}", package.name), bytes).err()?,
            |_| Some(bytes),
        );
        Some(Entry::Error {
            r#mod: package.name.clone(),
            text,
            excerpt,
        })
    };
    scripts.filter_map(error).collect()
}

/// Adds a suggestion to a message, and gives its source line with a mark under the culprit.
pub(super) fn explain(message: &str, packages: Option<&Packages>) -> (String, Option<String>) {
    explain_in(message, |file| {
        file.split_once('/')
            .and_then(|(name, path)| packages?.get(name)?.files.get(path))
    })
}

fn explain_in<'a>(
    message: &str,
    read: impl Fn(&str) -> Option<&'a Vec<u8>>,
) -> (String, Option<String>) {
    let source = split_place(message).and_then(|(place, cause)| {
        Some((
            text::normalize(read(place.file)?).ok()?,
            place.line as usize,
            cause,
        ))
    });
    let Some((source, number, cause)) = source else {
        return (message.into(), None);
    };
    let lines = || {
        source
            .split(|&byte| byte == b'\n')
            .zip(1..)
            .skip(number.saturating_sub(1))
    };
    let line = lines().next().map(|(line, _)| line).unwrap_or_default();
    let (headline, rest) = message.split_at(message.find('\n').unwrap_or(message.len()));
    let hint = hint(cause, &line[..line.len().min(2000)]);

    let named = || {
        cause
            .lines()
            .next()?
            .split(['"', '\''])
            .nth(1)
            .filter(|word| !word.is_empty())
            .map(String::from)
    };
    let culprit = hint
        .as_ref()
        .map(|(word, _)| word.clone())
        .or_else(named)
        .unwrap_or_default();
    // A bad field may be some lines into the call that is blamed.
    let reach = if cause.starts_with("attempt") || hint.is_some() {
        1
    } else {
        30
    };
    let is_culprit = |word: &[u8]| {
        word == culprit.as_bytes()
            || word
                .get(1..word.len() - 1)
                .is_some_and(|inner| !inner.is_empty() && inner == culprit.as_bytes())
    };
    let marked = lines().take(reach).find_map(|(line, number)| {
        tokens(line)
            .find(|(.., word)| is_culprit(word))
            .map(|(_, at, word)| (line, number, at, word.len()))
    });
    let (line, number, at, length) = marked.unwrap_or((
        line,
        number,
        line.len() - line.trim_ascii_start().len(),
        line.trim_ascii().len(),
    ));
    let message = hint.map_or(message.into(), |(_, hint)| {
        format!("{headline}; {hint}{rest}")
    });
    (
        message,
        (length > 0).then(|| excerpt(line, number, at, length)),
    )
}

fn excerpt(line: &[u8], number: usize, at: usize, length: usize) -> String {
    const WIDTH: usize = 110;
    let start = at.saturating_sub(WIDTH / 2);
    let end = line.len().min(start + WIDTH);
    let show = |from: usize, to: usize| {
        text::printable(&String::from_utf8_lossy(&line[from..to.min(end)])).replace('\t', "  ")
    };
    let (lead, mark) = (
        show(start, at).chars().count(),
        show(at, at + length).chars().count(),
    );
    format!(
        "{number:>5} | {}\n      | {}{}",
        show(start, end),
        " ".repeat(lead),
        "^".repeat(mark)
    )
}

/// The word on the line that is likely at fault, and what to write.
fn hint(cause: &str, line: &[u8]) -> Option<(String, String)> {
    let code = tokens(line).filter(|&(token, ..)| token != Token::Comment);
    let words: Vec<_> = code
        .map(|(token, _, word)| {
            if token == Token::Text {
                "\"\"".into()
            } else {
                String::from_utf8_lossy(word)
            }
        })
        .collect();
    let word = |at: usize| words.get(at).map_or("", |word| word);
    let is_syntax = [
        "Expected",
        "Incomplete",
        "Unexpected",
        "Malformed",
        "Assigned",
    ]
    .iter()
    .any(|start| cause.starts_with(start));
    let is_nil =
        cause.starts_with("attempt to call a nil") || cause.starts_with("attempt to index nil");
    if let Some(stray) = text::stray(&words.concat()).filter(|_| is_syntax) {
        return Some((String::new(), stray.into()));
    }
    (0..words.len()).find_map(|at| {
        let (before, this, after) = (word(at.wrapping_sub(1)), word(at), word(at + 1));
        let advice = if is_syntax {
            syntax_advice(this, after)
        } else {
            is_nil
                .then(|| nil_advice(word(at.wrapping_sub(2)), before, this, after))
                .flatten()
        };
        Some((this.into(), advice?))
    })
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

fn nil_advice(owner: &str, before: &str, word: &str, after: &str) -> Option<String> {
    let near = |choices: Vec<&str>| {
        nearest(word, choices)
            .filter(|choice| *choice != word && strsim::osa_distance(choice, word) <= 2)
            .map(|choice| format!("did you mean {choice}?"))
    };
    let is_used = matches!(after, "(" | "." | "{" | "\"\"" | ":");
    match before {
        "." if is_used => near(
            MEMBERS
                .iter()
                .find(|(library, _)| *library == owner)?
                .1
                .split(' ')
                .collect(),
        ),
        "." | ":" | "function" | "local" => None,
        _ if is_used && ABSENT.contains(&word) => Some(format!(
            "mods have no {word}: they cannot reach outside the game"
        )),
        _ if after == "." && matches!(word, "motion" | "orbit" | "controls" | "sequence") => Some(
            format!("is local {word} = require(\"base:{word}\") missing?"),
        ),
        _ if is_used && word.len() > 2 => near(
            FUNCTIONS
                .iter()
                .map(|function| function.name())
                .filter(|name| !name.contains(['.', ':']))
                .chain(GLOBALS)
                .collect(),
        ),
        _ => None,
    }
}
