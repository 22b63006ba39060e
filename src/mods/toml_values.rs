//! Taking typed values out of a manifest, with the place of each fault.

use toml::Spanned;
use toml::de::DeValue;

use crate::text;

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// What is wrong, and the offset of the byte where it is.
pub(super) struct Fault {
    pub offset: usize,
    pub cause: String,
}

impl Fault {
    pub fn at<T>(place: &Spanned<T>, cause: impl Into<String>) -> Self {
        Self {
            offset: place.span().start,
            cause: cause.into(),
        }
    }
}

pub(super) fn string<'a>(key: &str, value: &'a Value) -> Result<&'a str, Fault> {
    match value.get_ref().as_str() {
        Some(string) if string.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Fault::at(value, text::NOT_UTF8))
        }
        Some(string) => Ok(string),
        None => Err(wrong_type(key, value, "text in quotes")),
    }
}

pub(super) fn integer(value: &Value) -> Option<i64> {
    let integer = value.get_ref().as_integer()?;
    i64::from_str_radix(integer.as_str(), integer.radix()).ok()
}

pub(super) fn number(key: &str, value: &Value) -> Result<f64, Fault> {
    let number = match value.get_ref() {
        DeValue::Integer(_) => integer(value).map(|integer| integer as f64),
        DeValue::Float(float) => float.as_str().parse::<f64>().ok(),
        _ => return Err(wrong_type(key, value, "a number without quotes")),
    };
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| Fault::at(value, format!("{key} must be a finite number")))
}

pub(super) fn wrong_type(key: &str, value: &Value, wanted: &str) -> Fault {
    let found = value.get_ref().type_str();
    Fault::at(value, format!("{key} must be {wanted}, not {found}"))
}
