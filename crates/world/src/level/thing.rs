//! The things that a level holds.

use std::sync::Arc;

use bevy_color::Srgba;
use glam::Vec3;

use super::joint::Joint;
use super::looks::Looks;
use super::shape::Shape;

/// What moves a thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Goes where it is put, whatever is in the way.
    #[default]
    Platform,
    /// A dynamic rigid body.
    Prop,
    /// Goes with the player, at an offset from its middle, and is only drawn.
    Option,
    /// A walker like the player. Its controller moves it, and it has no surface of its own.
    Character,
    /// A link between a prop and a prop, a platform or the world. It has no surface.
    Joint,
    /// A box on the screen. It has no place in the world.
    Panel,
}

/// A platform, prop or option, apart from its pose. Start from [`Thing::new`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thing {
    /// What the trace and the inspector call it.
    pub name: Arc<str>,
    /// What moves it.
    pub kind: Kind,
    /// What is both solid and drawn.
    pub shape: Shape,
    /// Full extents in metres. Children do not inherit it.
    pub size: Vec3,
    /// `false` makes a zone, which notices the player and blocks nothing.
    pub solid: bool,
    /// `false` takes it and its children out of the world.
    pub enabled: bool,
    /// `false` is never ground.
    pub walkable: bool,
    /// `false` hides it, and leaves it solid.
    pub visible: bool,
    /// `false` lets the camera see through it.
    pub blocks_camera: bool,
    /// Its colour, which may be translucent.
    pub color: Srgba,
    /// Text shown above it.
    pub label: Option<Arc<str>>,
    /// Surface velocity in its own axes.
    pub conveyor: Vec3,
    /// A prop's mass in kilograms.
    pub mass: f32,
    /// Grip, as a multiple of the usual. 0 is ice.
    pub friction: f32,
    /// The share of the speed of an impact that it gives back.
    pub bounce: f32,
    /// `true` notices props and characters as well as the player.
    pub senses_all: bool,
    pub motion: PropMotion,
    /// The colour that it had before [`Thing::choose_color`] was first called.
    pub(crate) default_color: Option<Srgba>,
    /// Most things have none of their own, and stay small.
    pub looks: Option<Arc<Looks>>,
    /// What it holds, if it is a joint.
    pub joint: Option<Arc<Joint>>,
}

/// A prop's motion, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PropMotion {
    pub velocity: Vec3,
    /// Radians a second.
    pub spin: Vec3,
    /// The gravity where it is, if that varies by place.
    pub gravity: Option<Vec3>,
}

impl Thing {
    /// A solid, walkable platform.
    pub fn new(shape: Shape, size: Vec3) -> Self {
        Self {
            name: Arc::default(),
            kind: Kind::Platform,
            shape,
            size,
            solid: true,
            enabled: true,
            walkable: true,
            visible: true,
            blocks_camera: true,
            color: Srgba::rgb_u8(0xb8, 0xd8, 0xd0),
            label: None,
            conveyor: Vec3::ZERO,
            mass: 10.0,
            friction: 1.0,
            bounce: 0.0,
            senses_all: false,
            motion: PropMotion::default(),
            default_color: None,
            looks: None,
            joint: None,
        }
    }

    pub fn choose_color(&mut self, color: Srgba) {
        self.default_color.get_or_insert(self.color);
        self.color = color;
    }

    /// Only a chosen colour tints a texture, or covers the materials of a shape's model.
    pub fn has_chosen_color(&self) -> bool {
        self.default_color
            .is_some_and(|default| default != self.color)
    }

    pub fn looks(&self) -> &Looks {
        static PLAIN: Looks = Looks::PLAIN;
        self.looks.as_deref().unwrap_or(&PLAIN)
    }

    pub fn change_looks(&mut self, change: impl FnOnce(&mut Looks)) {
        let mut looks = self.looks().clone();
        change(&mut looks);
        if looks != *self.looks() {
            self.looks = (looks != Looks::PLAIN).then(|| Arc::new(looks));
        }
    }

    /// Whether something of it shows that the box around its shape does not hold.
    pub(crate) fn is_drawn_beyond_shape(&self) -> bool {
        let looks = self.looks();
        looks.model.is_some()
            || looks.stretch.max_element() > 1.0
            || looks.lamp.is_some()
            || self.label.is_some() && !self.has_surface()
    }

    pub fn has_surface(&self) -> bool {
        matches!(self.kind, Kind::Platform | Kind::Prop) && !matches!(self.shape, Shape::None)
    }
}
