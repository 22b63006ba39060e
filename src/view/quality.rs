//! How much work goes into the picture.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The menu changes it while the game runs.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quality {
    Low,
    High,
}
