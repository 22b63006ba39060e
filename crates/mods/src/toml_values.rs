//! Taking typed values out of a manifest, with the place of each fault.

use toml::Spanned;
use toml::de::DeValue;

use teacup_text as text;

pub(super) type TomlValue<'a> = Spanned<DeValue<'a>>;

/// What is wrong, and the offset of the byte where it is.
pub(super) struct TomlFault {
    pub offset: usize,
    pub cause: String,
}

impl TomlFault {
    pub fn at<T>(place: &Spanned<T>, cause: impl Into<String>) -> Self {
        Self {
            offset: place.span().start,
            cause: cause.into(),
        }
    }
}

pub(super) fn string<'a>(key: &str, value: &'a TomlValue) -> Result<&'a str, TomlFault> {
    match value.get_ref().as_str() {
        Some(string) if string.contains(char::REPLACEMENT_CHARACTER) => {
            Err(TomlFault::at(value, text::NOT_UTF8))
        }
        Some(string) => Ok(string),
        None => Err(wrong_type(key, value, "text in quotes")),
    }
}

pub(super) fn integer(value: &TomlValue) -> Option<i64> {
    let integer = value.get_ref().as_integer()?;
    i64::from_str_radix(integer.as_str(), integer.radix()).ok()
}

pub(super) fn number(key: &str, value: &TomlValue) -> Result<f64, TomlFault> {
    let number = match value.get_ref() {
        DeValue::Integer(_) => integer(value).map(|integer| integer as f64),
        DeValue::Float(float) => float.as_str().parse::<f64>().ok(),
        _ => return Err(wrong_type(key, value, "a number without quotes")),
    };
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| TomlFault::at(value, format!("{key} must be a finite number")))
}

pub(super) fn wrong_type(key: &str, value: &TomlValue, wanted: &str) -> TomlFault {
    let found = value.get_ref().type_str();
    TomlFault::at(value, format!("{key} must be {wanted}, not {found}"))
}
