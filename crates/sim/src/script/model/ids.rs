//! How mods and fields are referred to.

/// A mod's place among all that have been loaded since the level started.
pub type ModId = usize;

/// A field's class, and its place there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldId {
    /// It comes first so that most comparisons end before they come to the text.
    pub index: usize,
    pub class: &'static str,
}

/// `player`, `camera`, `world` and `input`: the handles that are no thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Player,
    Camera,
    World,
    Input,
}

impl Object {
    pub const ALL: [Self; 4] = [Self::Player, Self::Camera, Self::World, Self::Input];

    pub fn name(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Camera => "camera",
            Self::World => "world",
            Self::Input => "input",
        }
    }
}
