//! Finding the line that put a value in a `state`.
//!
//! Luau does not tell of writes to a table, so a bad value is met only after its tick. Its keys are
//! then looked for in the mod's own scripts.

use super::fault::Sources;
use teacup_luau::{Place, Token, tokens};
use teacup_text::line_at;

/// What follows a key is read this far, which is past any brackets that a person writes.
const MOST_TOKENS_AHEAD: usize = 30;

/// The likeliest line to have assigned to `state.a.b`, given the names `a` and `b`.
pub fn find(sources: &Sources, mod_name: &str, names: &[String]) -> Option<Place> {
    let names: Vec<_> = std::iter::once("state")
        .chain(names.iter().map(String::as_str))
        .collect();
    let paths = sources.packages.get(mod_name)?.files.keys();
    let candidates = paths
        .filter(|path| path.ends_with(".lua"))
        .filter_map(|path| {
            let file = format!("{mod_name}/{path}");
            let source = sources.text(&file)?;
            let (score, offset) = best_in(&source, &names)?;
            let line = line_at(&source, offset) as u32;
            Some((
                score,
                Place {
                    file: file.into(),
                    line,
                },
            ))
        });
    candidates
        .max_by_key(|(score, _)| *score)
        .map(|(_, place)| place)
}

/// Whether it is a write, how far along the path its name is, and how many names before it match.
type Score = (bool, usize, usize);

/// The best mention of any of the names, and its offset. Of equals, it is the first.
fn best_in(source: &[u8], names: &[&str]) -> Option<(Score, usize)> {
    let code = tokens(source).filter(|&(token, ..)| token != Token::Comment);
    let (offsets, words): (Vec<_>, Vec<_>) = code.map(|(_, offset, word)| (offset, word)).unzip();
    let mentions = (0..words.len()).rev().filter_map(|at| {
        let depth = names.iter().rposition(|name| is_name(words[at], name))?;
        let outer = words[..at]
            .iter()
            .rev()
            .filter(|word| !matches!(**word, b"." | b"["));
        let pairs = outer.zip(names[..depth].iter().rev());
        let matched = pairs.take_while(|(word, name)| is_name(word, name)).count();
        let before = |count: usize| words.get(at.wrapping_sub(2 * matched + count)).copied();
        let is_write = before(1) == Some(b"function")
            || before(2) == Some(b"insert")
            || is_assigned(&words[at + 1..], words[at]);
        Some(((is_write, depth, matched), offsets[at]))
    });
    mentions.max_by_key(|(score, _)| *score)
}

/// Whether a token is the name, bare or in quotes.
fn is_name(word: &[u8], name: &str) -> bool {
    match word {
        [b'"' | b'\'', inner @ .., _] => inner == name.as_bytes(),
        _ => word == name.as_bytes(),
    }
}

/// Whether the tokens after a name assign to it, or to an item of it, what may not be plain data.
fn is_assigned(after: &[&[u8]], name: &[u8]) -> bool {
    let after = &after[..after.len().min(MOST_TOKENS_AHEAD)];
    let mut depth = 0;
    let target = after.iter().take_while(|word| {
        depth += i32::from(**word == b"[");
        let is_inside = depth > 0 || **word == b"]";
        depth -= i32::from(depth > 0 && **word == b"]");
        is_inside
    });
    let [b"=", value @ ..] = &after[target.count()..] else {
        return false;
    };
    // In `state.list = state.list or {}`, what counts is the default.
    let default = value.iter().position(|word| *word == b"or");
    let default = default.filter(|&at| at > 0 && value[at - 1] == name);
    let value = default.map_or(value, |at| &value[at + 1..]);
    let is_plain = matches!(
        value,
        [
            b"nil" | b"true" | b"false" | b"vec3" | [b'0'..=b'9' | b'"' | b'\'' | b'-', ..],
            ..
        ] | [b"{", b"}", ..]
    );
    !is_plain
}

#[cfg(test)]
mod tests;
