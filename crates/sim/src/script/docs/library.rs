//! The public functions of `base`'s libraries, read from their own annotations.

use teacup_mods::{BASE, Extent, Origin};

/// A public function of a library, or the library's table, with the comment above it.
pub struct Item {
    pub comment: Vec<String>,
    pub stub: String,
}

/// Each library's name and items. A library is a file that ends by checking its members' names.
pub fn libraries() -> Vec<(String, Vec<Item>)> {
    let Ok(base) = Origin::BuiltIn(BASE.into()).read(Extent::Playable) else {
        return Vec::new();
    };
    let mut libraries = Vec::new();
    for (path, bytes) in &base.files {
        let source = String::from_utf8_lossy(bytes);
        if let Some(name) = path
            .strip_suffix(".lua")
            .filter(|_| source.contains("\nreturn check.library("))
        {
            libraries.push((name.into(), items(name, &source)));
        }
    }
    libraries
}

fn items(name: &str, source: &str) -> Vec<Item> {
    let mut items = Vec::new();
    let mut comment = Vec::new();
    for line in source.lines() {
        if line.starts_with("---") {
            comment.push(line.to_owned());
            continue;
        }
        let mut comment = std::mem::take(&mut comment);
        if line.starts_with(&format!("function {name}.")) {
            items.push(Item {
                comment,
                stub: format!("{line} end"),
            });
        } else if line == format!("local {name} = {{}}") {
            comment.insert(comment.len().min(1), format!("---@class base.{name}"));
            items.push(Item {
                comment,
                stub: line.into(),
            });
        }
    }
    items
}
