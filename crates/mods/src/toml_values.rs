//! Taking typed values out of a manifest, with the place of each fault.

use toml::Spanned;
use toml::de::DeValue;

use super::mistake::{Mistake, TomlFault};

pub(super) type TomlValue<'a> = Spanned<DeValue<'a>>;

pub(super) fn string<'a>(key: &str, value: &'a TomlValue) -> Result<&'a str, TomlFault> {
    match value.get_ref().as_str() {
        Some(string) if string.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Mistake::NotUtf8.at(value))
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
        .ok_or_else(|| Mistake::NotFinite(key.into()).at(value))
}

pub(super) fn wrong_type(key: &str, value: &TomlValue, wanted: &'static str) -> TomlFault {
    let found = value.get_ref().type_str();
    let key = key.into();
    Mistake::WrongType { key, wanted, found }.at(value)
}
