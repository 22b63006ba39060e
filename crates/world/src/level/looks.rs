//! How things look beyond their shape and colour, and the light that they stand in.
//!
//! Nothing here changes what is solid.

use std::sync::Arc;

use bevy_color::Srgba;
use glam::Vec3;

use super::file_ref::FileRef;

/// What a thing, or the player, is drawn with.
#[derive(Clone, Debug, PartialEq)]
pub struct Looks {
    /// Drawn in place of the shape.
    pub model: Option<FileRef>,
    /// How far the model reaches from its origin, unscaled.
    pub model_radius: f32,
    /// The model that the shape was read from, for its materials.
    pub shape_model: Option<FileRef>,
    /// The name of the clip to loop.
    pub animation: Option<Arc<str>>,
    pub finish: Finish,
    pub glow: f32,
    pub lamp: Option<Lamp>,
    /// Multiplies every colour that is drawn.
    pub tint: Srgba,
    /// Scales what is drawn, about the thing's origin.
    pub stretch: Vec3,
    /// Seconds of a clip that play in a second.
    pub animation_rate: f32,
    pub particles: Option<Arc<Particles>>,
}

impl Looks {
    pub const PLAIN: Self = Self {
        model: None,
        model_radius: 0.0,
        shape_model: None,
        animation: None,
        finish: Finish::Chequer,
        glow: 0.0,
        lamp: None,
        tint: Srgba::WHITE,
        stretch: Vec3::ONE,
        animation_rate: 1.0,
        particles: None,
    };
}

impl Default for Looks {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// What covers a shape.
#[derive(Clone, Debug, PartialEq)]
pub enum Finish {
    Chequer,
    Plain,
    Texture(FileRef),
}

/// A light that a thing carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub color: Srgba,
    pub intensity: f32,
    /// Metres, beyond which it lights nothing.
    pub range: f32,
    /// Metres from the thing's position, along its own axes.
    pub offset: Vec3,
}

impl Lamp {
    /// How far from the thing's position its light goes.
    pub fn reach(&self) -> f64 {
        f64::from(self.range) + self.offset.as_dvec3().length()
    }
}

impl Default for Lamp {
    fn default() -> Self {
        Self {
            color: Srgba::rgb_u8(0xff, 0xf0, 0xd8),
            intensity: 1.0,
            range: 10.0,
            offset: Vec3::ZERO,
        }
    }
}

/// How particles look and fly. Each differs a little from these figures.
#[derive(Clone, Debug, PartialEq)]
pub struct Particles {
    /// How many are in the air at once.
    pub count: f32,
    pub color: Srgba,
    /// Metres across.
    pub size: f32,
    pub speed: f32,
    /// It is never zero.
    pub direction: Vec3,
    /// Degrees from `direction` within which they leave.
    pub spread: f32,
    /// Their acceleration, in the world.
    pub gravity: Vec3,
    /// Seconds. It is never zero.
    pub life: f32,
    pub glow: f32,
    pub image: Option<FileRef>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// The way that its light travels. It is never zero.
    pub direction: Vec3,
    pub color: Srgba,
    pub intensity: f32,
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            direction: Vec3::new(0.75, -1.0, -0.5),
            color: Srgba::rgb_u8(0xff, 0xf6, 0xe4),
            intensity: 1.0,
        }
    }
}

/// What is drawn and belongs to no thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Presentation {
    pub sun: Sun,
    /// The distance from the camera's target at which things have faded away.
    pub fog: Option<f32>,
    pub player: Looks,
    pub player_is_visible: bool,
}

impl Default for Presentation {
    fn default() -> Self {
        Self {
            sun: Sun::default(),
            fog: Some(1000.0),
            player: Looks::PLAIN,
            player_is_visible: true,
        }
    }
}
