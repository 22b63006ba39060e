//! OBJ and MTL text as exporters write it, put in the plain form that `tobj` reads.
//!
//! Each line keeps its number, so that an error can name it.

use teacup_world::level::TriangleMesh;

use crate::model::error::{Damage, Excess, ModelError};

/// After `v`: a position, and then a colour.
const NUMBERS_WITH_COLOR: usize = 6;

/// Names in other encodings than UTF-8 are spoilt alike in both files, so they still match.
fn decode(bytes: &[u8]) -> Result<String, Damage> {
    let bytes = teacup_text::normalize(bytes).map_err(Damage::Encoding)?;
    Ok(String::from_utf8_lossy(&bytes).replace('\t', " "))
}

/// Each statement's keyword and the rest of it. One that goes on after a `\` stands at its last line.
fn statements(text: &str, mut take: impl FnMut(&str, &str, &mut String)) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut begun = String::new();
    for line in text.lines().map(str::trim) {
        match line.strip_suffix('\\').filter(|_| !line.starts_with('#')) {
            Some(start) => begun.extend([start, " "]),
            None => {
                begun.push_str(line);
                let (keyword, rest) = begun.split_once(' ').unwrap_or((&begun, ""));
                take(keyword, rest.trim(), &mut plain);
                begun.clear();
            }
        }
        plain.push('\n');
    }
    plain
}

/// The words before a comment. Only lists of numbers are cut so, since names often have a `#`.
fn numbers(text: &str) -> impl Iterator<Item = &str> + Clone {
    let uncommented = text.split('#').next().unwrap_or_default();
    uncommented.split_ascii_whitespace()
}

fn write<'a>(keyword: &str, words: impl IntoIterator<Item = &'a str>, plain: &mut String) {
    plain.push_str(keyword);
    plain.extend(words.into_iter().flat_map(|word| [" ", word]));
}

pub(super) fn plain_obj(bytes: &[u8]) -> Result<String, ModelError> {
    let text = decode(bytes)?;
    // If any vertex has a colour, `tobj` needs one for each.
    let mut vertices = text.lines().filter_map(|line| line.strip_prefix("v "));
    let has_colors = vertices.any(|rest| numbers(rest).count() >= NUMBERS_WITH_COLOR);
    let width = if has_colors { NUMBERS_WITH_COLOR } else { 3 };
    let mut triangles = 0;
    let mut is_finite = true;
    let plain = statements(&text, |keyword, rest, plain| match keyword {
        "v" if numbers(rest).count() >= 3 => {
            let is_number = |word: &str| word.parse().ok().is_none_or(f32::is_finite);
            is_finite &= numbers(rest).take(3).all(is_number);
            write(keyword, numbers(rest).chain(["1"; 3]).take(width), plain);
        }
        "vt" => write(keyword, numbers(rest).chain(["0"]).take(2), plain),
        "v" | "vn" => write(keyword, numbers(rest), plain),
        "f" => {
            triangles += numbers(rest).count().max(3) - 2;
            write(keyword, numbers(rest), plain);
        }
        "o" | "g" => plain.push('o'),
        "mtllib" => write(keyword, [rest], plain),
        // With no name, it goes back to having no material.
        "usemtl" => write(keyword, [if rest.is_empty() { "-" } else { rest }], plain),
        // Lines, curves and smoothing groups are not read.
        _ => {}
    });
    if triangles > TriangleMesh::MOST_TRIANGLES {
        return Err(Excess::Triangles.into());
    }
    if !is_finite {
        return Err(Damage::NotFinite.into());
    }
    Ok(plain)
}

pub(super) fn plain_mtl(bytes: &[u8]) -> Result<String, Damage> {
    Ok(statements(&decode(bytes)?, |keyword, rest, plain| {
        match keyword {
            // One number is a grey.
            "Kd" | "Ke" | "Ks" => write(keyword, numbers(rest).cycle().take(3), plain),
            "Ka" | "Ni" | "illum" => {}
            _ if rest.is_empty() || keyword.starts_with('#') => {}
            _ => write(keyword, [rest], plain),
        }
    }))
}
