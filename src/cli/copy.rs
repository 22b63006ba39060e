//! A copy of a mod under another name, for `teacup new --from`.
//!
//! A mod names itself in `on("name:event")`, `require("name:file")` and its recordings. Those must
//! follow the new name, or the copy would listen to the original.

use std::collections::BTreeMap;

use memchr::memmem;
use serde_json::Value;

use teacup_mods::{self as mods, Contents, MANIFEST, Package};
use teacup_text::line_at;

/// The ways that a Lua string opens and closes.
const QUOTES: [(&str, &str); 4] = [("\"", "\""), ("'", "'"), ("`", "`"), ("[[", "]]")];

pub(super) struct Copy {
    pub files: BTreeMap<String, Contents>,
    /// What was changed in the scripts, and what the author must judge.
    pub notes: Vec<String>,
}

impl Copy {
    pub fn of(source: &Package, name: &str) -> Self {
        let mut files = source.portable_files(name);
        let manifest = files.entry(MANIFEST.into()).or_default();
        *manifest = mods::with_key(manifest, "id", &mods::new_id()).into();
        let mut renaming = Renaming {
            old: &source.name,
            new: name,
            notes: Vec::new(),
        };
        for (path, contents) in files.iter_mut().filter(|_| source.name != name) {
            if path.ends_with(".lua") {
                *contents = renaming.in_script(path, contents).into();
            } else if path.ends_with(".jsonl") {
                *contents = renaming.in_recording(contents).into();
            }
        }
        Self {
            files,
            notes: renaming.notes,
        }
    }
}

struct Renaming<'a> {
    old: &'a str,
    new: &'a str,
    notes: Vec<String>,
}

impl Renaming<'_> {
    /// Changes each string that begins `old:`. One that goes on with a space is a sentence, and stays.
    fn in_script(&mut self, path: &str, script: &[u8]) -> Vec<u8> {
        let Self { old, new, notes } = self;
        let mut script = script.to_vec();
        for (open, close) in QUOTES {
            let [old_start, new_start] =
                [*old, *new].map(|name| format!("{open}{}", escaped(name, open)));
            let mut renamed = Vec::new();
            let mut copied = 0;
            for start in memmem::find_iter(&script, &old_start) {
                let end = start + old_start.len();
                let rest = &script[end..];
                let place = || format!("{path}:{}", line_at(&script, start));
                if rest.starts_with(b":") && !rest.starts_with(b": ") {
                    let what = rest
                        .split(|&byte| close.as_bytes()[0] == byte || byte == b'\n')
                        .next();
                    let what = String::from_utf8_lossy(what.unwrap_or_default());
                    notes.push(format!("{}: {old}{what} is now {new}{what}", place()));
                    renamed.extend([&script[copied..start], new_start.as_bytes()].concat());
                    copied = end;
                } else if rest.starts_with(close.as_bytes()) {
                    notes.push(format!(
                        "{}: if \"{old}\" here means the mod, change it to \"{new}\"",
                        place()
                    ));
                }
            }
            renamed.extend(&script[copied..]);
            script = renamed;
        }
        script
    }

    /// A recording's `start` line holds settings and saved data by the mod's name.
    fn in_recording(&self, recording: &[u8]) -> Vec<u8> {
        let lines = recording.split_inclusive(|&byte| byte == b'\n');
        lines
            .flat_map(|line| self.in_start_line(line).unwrap_or_else(|| line.into()))
            .collect()
    }

    fn in_start_line(&self, line: &[u8]) -> Option<Vec<u8>> {
        let mut start: Value = serde_json::from_slice(&teacup_text::normalize(line).ok()?).ok()?;
        if start["source"] != "start" {
            return None;
        }
        let mut has_changed = false;
        for by_mod in start["value"]
            .as_object_mut()?
            .values_mut()
            .filter_map(Value::as_object_mut)
        {
            if let Some(data) = by_mod.remove(self.old) {
                by_mod.insert(self.new.into(), data);
                has_changed = true;
            }
        }
        has_changed.then(|| format!("{start}\n").into_bytes())
    }
}

/// A name as it is written in a string that opens this way. A name has no backslash.
fn escaped(name: &str, open: &str) -> String {
    match open {
        "[[" => name.into(),
        "`" => name.replace('`', "\\`").replace('{', "\\{"),
        quote => name.replace(quote, &format!("\\{quote}")),
    }
}
