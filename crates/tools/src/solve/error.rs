//! What can be wrong with the question that the solver is asked.

use teacup_text::quoted;

#[derive(Debug, thiserror::Error)]
pub enum QuestionError {
    #[error("--input: the game is paused at the end of it")]
    Paused,
    #[error("--prints needs some text")]
    NoText,
    #[error("--reach {}: {}", quoted(.0), .1)]
    Platform(String, PlatformError),
    #[error("--action {}: {}", quoted(.0), .1)]
    Action(String, ActionError),
    #[error("--action: the search can work 32 buttons at most")]
    TooManyActions,
}

#[derive(Debug, thiserror::Error)]
pub enum PlatformError {
    #[error("it has no shape, so nobody can be on it or in it")]
    Shapeless,
    #[error("there is no such platform{hint}")]
    Unknown { hint: String },
    #[error("several mods have one; write {} or {}", quoted(.0), quoted(.1))]
    Ambiguous(String, String),
}

#[derive(Debug, thiserror::Error)]
pub enum ActionError {
    #[error("that is no part of playing a level")]
    ForTools,
    #[error("no mod binds that action{hint}")]
    Unbound { hint: String },
    #[error("it has no button or stick")]
    NoControl,
}
