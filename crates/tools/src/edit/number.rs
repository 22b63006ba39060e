//! A number in a script: its value with its sign, and how another is written in its place.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::splice::Splice;
use super::syntax::{Form, Node, Operator};

const MOST_DECIMALS: i32 = 9;

#[derive(Clone, Debug)]
pub struct Literal {
    pub file: Arc<str>,
    pub digits: Range<usize>,
    /// Below zero after a minus sign, so `a - 3` holds -3.
    pub value: f64,
    sign: Sign,
}

#[derive(Clone, Debug)]
enum Sign {
    /// It has none, and may be given one.
    Absent,
    /// It has none, and one would need brackets, as in `(-2) ^ n`.
    Bracketed,
    /// The minus of `-3`, and what takes its place when it goes.
    Minus(Range<usize>, &'static str),
    /// Where the `+` or `-` is that adds or subtracts it.
    Operator(usize),
}

impl Literal {
    pub fn read(node: Node) -> Option<Self> {
        let size = parse(node.bytes()).filter(|_| node.form() == Form::Number)?;
        let sign = sign_of(node)?;
        let is_negative = match sign {
            Sign::Minus(..) => true,
            Sign::Operator(at) => node.script.bytes[at] == b'-',
            Sign::Absent | Sign::Bracketed => false,
        };
        Some(Self {
            file: node.script.file.clone(),
            digits: node.span(),
            value: if is_negative { -size } else { size },
            sign,
        })
    }

    /// Nothing, if it has that value already.
    pub fn write(&self, value: f64) -> Vec<Splice> {
        if value == self.value {
            return Vec::new();
        }
        let splice = |range: Range<usize>, text: String| Splice {
            file: self.file.clone(),
            range,
            text: text.into(),
        };
        let digits = |text| splice(self.digits.clone(), text);
        let size = digits(spell(value.abs()));
        match self.sign.clone() {
            Sign::Bracketed if value < 0.0 => vec![digits(format!("({})", spell(value)))],
            Sign::Absent | Sign::Bracketed => vec![digits(spell(value))],
            Sign::Minus(range, gap) if value >= 0.0 => vec![splice(range, gap.into()), size],
            Sign::Operator(at) if value != 0.0 => {
                let operator = if value < 0.0 { "-" } else { "+" };
                vec![splice(at..at + 1, operator.into()), size]
            }
            Sign::Minus(..) | Sign::Operator(_) => vec![size],
        }
    }
}

fn sign_of(number: Node) -> Option<Sign> {
    let parent = number.parent()?;
    let bytes = &number.script.bytes;
    if parent.form() == Form::Negation {
        let at = parent.span().start;
        // Without its minus, `return-3` would be one word.
        let follows_word = at > 0 && bytes[at - 1].is_ascii_alphanumeric();
        return Some(Sign::Minus(at..at + 1, if follows_word { " " } else { "" }));
    }
    // The sign of `a - 3 * i` is that of the whole product, which the number begins.
    let is_first_factor = |node: &Node| {
        let is_product = |it: Node| matches!(it.form(), Form::Binary(Operator::Scale, _));
        node.position() == 0 && node.parent().is_some_and(is_product)
    };
    let term = number.ancestors().find(|node| !is_first_factor(node))?;
    let follows_minus = bytes[..number.span().start].ends_with(b"-");
    Some(match (term.parent()?.form(), term.position()) {
        (Form::Binary(Operator::Add | Operator::Subtract, at), 1) => Sign::Operator(at),
        (Form::Binary(Operator::Power, _), 0) => Sign::Bracketed,
        // Two minus signs would begin a comment.
        _ if follows_minus => Sign::Bracketed,
        _ => Sign::Absent,
    })
}

fn parse(bytes: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(bytes).ok()?;
    let text = text.replace('_', "").to_ascii_lowercase();
    let whole = |digits, radix| Some(u64::from_str_radix(digits, radix).ok()? as f64);
    let value = match text.split_at_checked(2) {
        Some(("0x", digits)) => whole(digits, 16),
        Some(("0b", digits)) => whole(digits, 2),
        _ => text.parse().ok(),
    };
    value.filter(|value| value.is_finite())
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value * scale).round() / scale
}

/// The number with the fewest decimals that is within `slack` of the value.
pub fn shortest(value: f64, slack: f64) -> f64 {
    let mut choices = (0..=MOST_DECIMALS).map(|decimals| rounded(value, decimals));
    let near = choices.find(|choice| (choice - value).abs() <= slack);
    near.unwrap_or(value)
}

pub fn spell(value: f64) -> String {
    // Adding zero turns -0 into 0.
    (rounded(value, MOST_DECIMALS) + 0.0).to_string()
}

pub fn spell_vector(vector: DVec3) -> String {
    let [x, y, z] = vector.to_array().map(spell);
    format!("vec3({x}, {y}, {z})")
}
