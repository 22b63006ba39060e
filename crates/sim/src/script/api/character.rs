//! `character`.

use std::sync::LazyLock;

use bevy_color::Srgba;
use glam::Vec3;

use super::declare::declare;
use super::movement::{self, CONTROL, HasBody};
use super::thing::{self, flag};
use super::{copy, looks, pointing, route, tags};
use crate::script::bridge::types::Type;
use crate::script::bridge::{context, handles};
use crate::script::model::loading::Act;
use crate::script::model::records::Channel;
use crate::script::model::{Model, layers, naming};
use crate::script::schema::{Class, Declaration, Field, Function, ThingKind};
use teacup_luau::{Lua, Mistake, mistake};
use teacup_world::character::{Character, Crowd};
use teacup_world::level::{Id, Kind, Shape, Thing};

pub const ON_RESPAWN: &str = "on_respawn";

pub static CHARACTER: LazyLock<ThingKind> = LazyLock::new(|| {
    let maker = Function::new(
        c"character",
        "(name: string, fields?: CharacterFields): Character",
        |lua| declare(lua, &CHARACTER),
        "Makes a body that moves as the player does.",
    );
    let mut fields = movement::fields();
    fields.push(route::field());
    fields.extend(callbacks());
    fields.extend([
        flag!(
            enabled,
            "`false` takes it out of the world, where it waits. Its `update` goes on."
        ),
        flag!(visible, "`false` hides it, and leaves it solid."),
        thing::color(),
        thing::label(),
        tags::field(),
        thing::state(),
    ]);
    fields.extend(looks::fields());
    fields.push(super::sound::thing_field());
    fields.extend(thing::identity());
    let mut methods = movement::methods::<Id>();
    methods.push(route::method::<Id>());
    methods.push(copy::method(
        "(fields?: CharacterFields): Character",
        |lua| copy::copy(lua, &CHARACTER),
    ));
    methods.push(thing::remove("Removes it at once."));
    let class = Class::new(
        "Character",
        "A body that moves by the player's own code.",
        fields,
        methods,
    );
    let mut blank = Thing::new(Shape::None, Vec3::ONE);
    blank.kind = Kind::Character;
    blank.color = Srgba::rgb_u8(0x8f, 0x7a, 0xe5);
    ThingKind {
        validate,
        add,
        finish,
        carry_over,
        ..ThingKind::new(maker, class, blank)
    }
});

fn callbacks() -> Vec<Field<Id>> {
    const STEER: &[Type] = &[
        Type::Function("fun(dt: number, self: Character): vector?, vector?"),
        Type::Nil,
    ];
    const UPDATE: &[Type] = &[
        Type::Function("fun(self: Character, dt: number)"),
        Type::Nil,
    ];
    const TOUCH: &[Type] = &[
        Type::Function("fun(self: Character, normal: vector, who: Who)"),
        Type::Nil,
    ];
    const RESPAWN: &[Type] = &[Type::Function("fun(self: Character)"), Type::Nil];
    vec![
        Field::stored(
            CONTROL,
            STEER,
            "Returns the wished move and, optionally, a direction to face. With none it stands still.",
        ),
        thing::channel(
            "update",
            Channel::Update,
            UPDATE,
            "Runs each tick, after the platforms'.",
        ),
        thing::on_touch(TOUCH),
        pointing::on_click(&[Type::Function("fun(self: Character, hit: Hit)"), Type::Nil]),
        Field::stored(
            ON_RESPAWN,
            RESPAWN,
            "It was crushed or fell out of the world, and is back at its `spawn`. It may remove itself.",
        ),
    ]
}

impl HasBody for Id {
    fn called_on(lua: Lua, _: &str) -> Result<Self, Mistake> {
        handles::own_thing_of(lua, &context::model(lua), CHARACTER.name())
    }

    fn id(self) -> Id {
        self
    }

    fn character(self, model: &Model) -> &Character {
        model
            .game
            .crowd
            .get(self)
            .expect("a character has its body until it is discarded")
    }

    fn character_mut(self, model: &mut Model) -> &mut Character {
        model
            .game
            .crowd
            .get_mut(self)
            .expect("a character has its body until it is discarded")
    }

    /// What a top level asks is lost if the character outlives the reload, so a save never moves it.
    fn act(self, model: &mut Model, act: Act) {
        if layers::laying_on(model, self).is_some() && model.game.level.tick > 0 {
            return;
        }
        if let Some(character) = model.game.crowd.get_mut(self) {
            act.apply(character, &model.game.level);
        }
        if !matches!(act, Act::Jump | Act::SetVelocity(_) | Act::Launch(_)) {
            model.things.motor_mut(self).unposed = false;
        }
    }
}

fn validate(model: &Model, _: &Declaration) -> Result<(), Mistake> {
    if naming::has_room_for(model, Kind::Character, Crowd::MOST) {
        return Ok(());
    }
    Err(mistake!(
        "a level may have {} characters at most",
        Crowd::MOST
    ))
}

fn add(model: &mut Model, id: Id) {
    model.game.crowd.insert(id, Character::default());
}

/// It stands at its spawn at once, so that its position can be read. It stands there again, against
/// the gravity of that place, when it is first put in the world.
fn finish(model: &mut Model, id: Id) -> Result<(), Mistake> {
    let gravity = model.game.level.gravity;
    let character = id.character_mut(model);
    let velocity = character.velocity();
    character.stand_at_spawn(gravity);
    character.launch(velocity);
    Ok(())
}

fn carry_over(model: &mut Model, old: Option<&Model>, id: Id) {
    if let Some(before) = old.and_then(|old| old.game.crowd.get(id)) {
        let character = id.character_mut(model);
        let settings = character.settings;
        character.clone_from(before);
        character.settings = settings;
        model.things.motor_mut(id).unposed = false;
    }
}
