//! The settings that a mod declares under `[settings]`, for players to change.

use toml::de::DeValue;

use super::manifest::LONGEST_NAME;
use super::mistake::{Mistake, SettingError, TomlFault};
use super::toml_values::{self, TomlValue, wrong_type};
use teacup_text::{self as text, suggest};

const KEYS: [&str; 5] = ["label", "default", "min", "max", "choices"];
pub(super) const MOST_SETTINGS: usize = 256;
pub(super) const MOST_CHOICES: usize = 256;
pub(super) const LONGEST_TEXT: usize = 1000;
/// A range is crossed in at most this many steps of the menu.
const MOST_STEPS: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub enum SettingValue {
    Boolean(bool),
    Number(f64),
    Text(String),
}

impl SettingValue {
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Boolean(boolean) => (*boolean).into(),
            Self::Number(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
        }
    }

    fn from_json(value: &serde_json::Value) -> Option<Self> {
        let boolean = value.as_bool().map(Self::Boolean);
        let number = value.as_f64().map(Self::Number);
        let text = value.as_str().map(|text| Self::Text(text.into()));
        boolean.or(number).or(text)
    }

    fn from_toml(key: &str, value: &TomlValue) -> Result<Self, TomlFault> {
        Ok(match value.get_ref() {
            DeValue::Boolean(boolean) => Self::Boolean(*boolean),
            DeValue::Integer(_) | DeValue::Float(_) => {
                Self::Number(toml_values::number(key, value)?)
            }
            DeValue::String(_) => Self::Text(toml_values::string(key, value)?.into()),
            _ => return Err(wrong_type(key, value, "true, false, a number or text")),
        })
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Boolean(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
        }
    }
}

impl std::fmt::Display for SettingValue {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Boolean(boolean) => boolean.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: String,
    /// What the menu calls it.
    pub label: String,
    pub default: SettingValue,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Empty if any value of the type will do.
    pub choices: Vec<SettingValue>,
    /// In a manifest, the default. In a resolved mod, the player's choice.
    pub value: SettingValue,
}

impl Setting {
    /// The value that was typed, if it fits.
    pub fn parse(&self, typed: &str) -> Result<SettingValue, SettingError> {
        let parsed = match self.default {
            SettingValue::Boolean(_) => typed.trim().parse().ok().map(SettingValue::Boolean),
            SettingValue::Number(_) => {
                let number = typed.trim().parse::<f64>().ok();
                number.filter(|it| it.is_finite()).map(SettingValue::Number)
            }
            SettingValue::Text(_) => None,
        };
        self.check(parsed.unwrap_or_else(|| SettingValue::Text(typed.into())))
    }

    /// The value that was stored, if it still fits.
    pub(super) fn restore(&self, stored: &serde_json::Value) -> Result<SettingValue, SettingError> {
        let value = SettingValue::from_json(stored);
        self.check(value.ok_or(SettingError::NoValue(self.default.type_name()))?)
    }

    fn check(&self, value: SettingValue) -> Result<SettingValue, SettingError> {
        let found = value.to_string();
        let wanted = self.default.type_name();
        if value.type_name() != wanted {
            return Err(SettingError::WrongType { wanted, found });
        }
        if !self.choices.is_empty() && !self.choices.contains(&value) {
            let choices: Vec<_> = self.choices.iter().map(ToString::to_string).collect();
            let hint = suggest(&found, choices.iter().map(String::as_str));
            return Err(SettingError::NoChoice { found, hint });
        }
        match &value {
            SettingValue::Number(number) => self.check_range(*number)?,
            SettingValue::Text(text) if text.len() > LONGEST_TEXT => {
                return Err(SettingError::TooLong);
            }
            _ => {}
        }
        Ok(value)
    }

    fn check_range(&self, found: f64) -> Result<(), SettingError> {
        match (self.min, self.max) {
            (Some(min), Some(max)) if found < min || found > max => {
                Err(SettingError::Outside { min, max, found })
            }
            (Some(min), None) if found < min => Err(SettingError::Below { min, found }),
            (None, Some(max)) if found > max => Err(SettingError::Above { max, found }),
            _ => Ok(()),
        }
    }

    /// The value that many steps on in a menu. Choices go round, and numbers stop at their limits.
    pub fn stepped(&self, steps: i32) -> SettingValue {
        if let Some(place) = self.choices.iter().position(|it| *it == self.value) {
            let next = (place as i32 + steps).rem_euclid(self.choices.len() as i32);
            return self.choices[next as usize].clone();
        }
        match self.value {
            SettingValue::Boolean(boolean) => SettingValue::Boolean(boolean ^ (steps % 2 != 0)),
            SettingValue::Number(number) => {
                let exponent = self.step_exponent();
                let next = number + f64::from(steps) * 10f64.powi(exponent);
                // Going through text drops the error of the sum, so 0.1 and 0.2 make 0.3.
                let decimals = (-exponent).max(decimals_of(number)) as usize;
                let next = format!("{next:.decimals$}").parse().unwrap_or(next);
                let next = next.max(self.min.unwrap_or(f64::MIN));
                SettingValue::Number(next.min(self.max.unwrap_or(f64::MAX)))
            }
            SettingValue::Text(_) => self.value.clone(),
        }
    }

    /// A step is the power of ten of the last digit that the manifest wrote, or larger in a wide range.
    fn step_exponent(&self) -> i32 {
        let default = match self.default {
            SettingValue::Number(default) => Some(default),
            _ => None,
        };
        let written = [default, self.min, self.max].into_iter().flatten();
        let finest = -written.map(decimals_of).max().unwrap_or(0);
        match self.min.zip(self.max) {
            Some((min, max)) => finest.max(((max - min) / MOST_STEPS).log10().ceil() as i32),
            None => finest,
        }
    }
}

fn decimals_of(number: f64) -> i32 {
    let shown = number.to_string();
    shown
        .split_once('.')
        .map_or(0, |(_, rest)| rest.len() as i32)
}

/// The `[settings]` section, in the order that it was written in.
pub(super) fn parse_section(section: &TomlValue) -> Result<Vec<Setting>, TomlFault> {
    let table = section.get_ref().as_table();
    let table = table.ok_or_else(|| wrong_type("settings", section, "a section"))?;
    if table.len() > MOST_SETTINGS {
        return Err(Mistake::TooManySettings.at(section));
    }
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    let mut settings = Vec::new();
    for (written, fields) in entries {
        let name: &str = written.get_ref();
        let is_allowed = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        if name.is_empty() || name.len() > LONGEST_NAME || !name.chars().all(is_allowed) {
            return Err(Mistake::SettingName(name.into()).at(written));
        }
        settings.push(parse_setting(name, fields)?);
    }
    Ok(settings)
}

fn parse_setting(name: &str, fields: &TomlValue) -> Result<Setting, TomlFault> {
    let no_default = || Mistake::NoDefault(name.into()).at(fields);
    let table = fields.get_ref().as_table().ok_or_else(no_default)?;
    if let Some(written) = table.keys().find(|key| !KEYS.contains(&&**key.get_ref())) {
        let key = written.get_ref().to_string();
        let hint = suggest(&key, KEYS);
        return Err(Mistake::UnknownSettingKey { key, hint }.at(written));
    }
    let written_default = table.get("default").ok_or_else(no_default)?;
    let default = SettingValue::from_toml("default", written_default)?;
    let limit = |key: &'static str| match (table.get(key), &default) {
        (None, _) => Ok(None),
        (Some(value), SettingValue::Number(_)) => toml_values::number(key, value).map(Some),
        (Some(value), _) => {
            let name = name.into();
            Err(Mistake::LimitOnOtherType { key, name }.at(value))
        }
    };
    let label = match table.get("label") {
        Some(label) => text::clip(toml_values::string("label", label)?, LONGEST_TEXT),
        None => name.into(),
    };
    let mut setting = Setting {
        name: name.into(),
        label: label.into(),
        min: limit("min")?,
        max: limit("max")?,
        choices: Vec::new(),
        value: default.clone(),
        default,
    };
    if let Some((min, max)) = setting.min.zip(setting.max).filter(|(min, max)| min > max) {
        let name = name.into();
        return Err(Mistake::MinAboveMax { name, min, max }.at(&table["min"]));
    }
    if let Some(choices) = table.get("choices") {
        setting.choices = parse_choices(&setting, choices)?;
    }
    setting.check(setting.default.clone()).map_err(|cause| {
        let name = name.into();
        Mistake::Default { name, cause }.at(written_default)
    })?;
    Ok(setting)
}

fn parse_choices(setting: &Setting, list: &TomlValue) -> Result<Vec<SettingValue>, TomlFault> {
    let choices = list.get_ref().as_array();
    let choices = choices.filter(|choices| (1..=MOST_CHOICES).contains(&choices.len()));
    let choices = choices.ok_or_else(|| Mistake::Choices.at(list))?;
    let mut parsed = Vec::new();
    for choice in choices {
        let value = setting.check(SettingValue::from_toml("a choice", choice)?);
        let value = value.map_err(|cause| Mistake::Choice(cause).at(choice))?;
        if !parsed.contains(&value) {
            parsed.push(value);
        }
    }
    Ok(parsed)
}
