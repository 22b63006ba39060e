//! `joint`.

use std::sync::{Arc, LazyLock};

use glam::{DVec3, Vec3};

use super::declare::declare;
use super::{tags, thing};
use crate::script::bridge::types::{OPTIONAL_VECTOR, Type};
use crate::script::bridge::{context, handles, motion};
use crate::script::model::value::Value;
use crate::script::model::{Model, clocks};
use crate::script::schema::{Access, Class, Field, Function, ThingKind};
use teacup_luau::{Lua, LuaType, Mistake, mistake};
use teacup_text::quoted;
use teacup_world::level::joint::{Freedom, Joint};
use teacup_world::level::{Id, Kind, Pose, Shape, Thing};

const KINDS: &[&str] = &["fixed", "ball", "hinge", "slider", "rope"];
/// The fields that only some kinds have, each with those kinds.
const PARTICULAR: [(&str, &[&str]); 3] = [
    ("axis", &["hinge", "slider"]),
    ("limits", &["hinge", "slider"]),
    ("length", &["rope"]),
];
/// No rope or slider is longer, in metres, than the space in which props move.
const LONGEST: f64 = 1e5;
/// Stored with a joint whose `b` could not be posed as at the start of its clock.
const IS_ESTIMATED: &str = "is estimated";

pub static JOINT: LazyLock<ThingKind> = LazyLock::new(|| {
    let maker = Function::new(
        c"joint",
        "(name: string, fields?: JointFields): Joint",
        make,
        "Holds a prop to a prop, a platform or the world.",
    );
    let mut fields = fields();
    fields.push(tags::field());
    // A joint's `kind` is the way in which it holds.
    let shared = thing::identity().into_iter();
    fields.extend(shared.filter(|field| field.name != "kind"));
    let methods = vec![thing::remove("Lets go at once.")];
    let doc = "It holds a prop, is not drawn, and goes when `a` or `b` does.";
    let mut blank = Thing::new(Shape::None, Vec3::ONE);
    blank.kind = Kind::Joint;
    ThingKind {
        finish: check,
        carry_over,
        ..ThingKind::new(maker, Class::new("Joint", doc, fields, methods), blank)
    }
});

fn fields() -> Vec<Field<Id>> {
    let fields = [
        Field::stored(
            "kind",
            &[Type::Choice(KINDS)],
            "How it holds: rigidly, free to turn, turning about `axis`, moving along `axis`, or within `length`.",
        ),
        Field {
            read: Some(|lua, index| read_handle(lua, index, "a must be a prop")),
            ..Field::stored("a", &[Type::Special("Prop")], "The prop that is held.")
        },
        Field {
            read: Some(|lua, index| read_handle(lua, index, "b must be a prop, a platform or nil")),
            ..Field::stored(
                "b",
                &[Type::Special("Prop|Platform"), Type::Nil],
                "What it is held to. With none, that is the world.",
            )
        },
        Field {
            shown_default: Some("`a`'s position"),
            ..Field::stored(
                "at",
                OPTIONAL_VECTOR,
                "Where they are joined: a point of the world, as `a` and `b` are declared. A rope runs from there to `a`'s centre.",
            )
        },
        Field {
            shown_default: Some("`vec3(0, 1, 0)`"),
            ..Field::stored(
                "axis",
                OPTIONAL_VECTOR,
                "Of a hinge or a slider, in the world as they are declared.",
            )
        },
        Field {
            shown_default: Some("as declared"),
            ..Field::stored(
                "length",
                &[Type::Number(0.0, LONGEST), Type::Nil],
                "Of a rope, in metres.",
            )
        },
        Field::stored(
            "limits",
            &[Type::List(2, &[Type::Number(-LONGEST, LONGEST)]), Type::Nil],
            "`{ low, high }`: how far `a` may go from where it is declared, in degrees on a hinge and metres on a slider.",
        ),
    ];
    fields.map(|field| field.with(Access::Fixed)).into()
}

fn read_handle(lua: Lua, index: i32, rule: &str) -> Result<Value, Mistake> {
    match handles::thing_at(lua, index) {
        Some(id) => Ok(id.into()),
        None if lua.kind(index) == LuaType::Nil => Ok(Value::Nil),
        None => Err(mistake!("{rule}, not {}", handles::describe(lua, index))),
    }
}

fn given(model: &Model, id: Id, field: &str) -> Option<Value> {
    model.things.record(id).stored.get(field).given()
}

fn end(model: &Model, id: Id, field: &str) -> Option<Id> {
    match given(model, id, field)? {
        Value::Handle(end) => Some(end),
        _ => None,
    }
}

/// Refuses fields that are each right, but do not make a joint together.
fn check(model: &mut Model, id: Id) -> Result<(), Mistake> {
    if model.game.level.joints().len() > Joint::MOST {
        return Err(mistake!("there may be {} joints at most", Joint::MOST));
    }
    let kind = given(model, id, "kind").and_then(Value::text);
    let kind = kind.ok_or_else(|| {
        let choices: Vec<_> = KINDS.iter().map(|kind| quoted(kind)).collect();
        mistake!("a joint needs a kind, one of {}", choices.join(", "))
    })?;
    for (field, kinds) in PARTICULAR {
        if given(model, id, field).is_some() && !kinds.contains(&&*kind) {
            let kinds = kinds.join(" or a ");
            return Err(mistake!(
                "a {kind} joint has no {field}; only a {kinds} has"
            ));
        }
    }
    if given(model, id, "axis").is_some_and(|axis| axis.wide().try_normalize().is_none()) {
        return Err("axis must have a direction, and cannot be zero".into());
    }
    if let Some(limits) = given(model, id, "limits")
        && !matches!(limits.items(), [low, high] if low.number() <= high.number())
    {
        return Err(mistake!(
            "limits must be {{ low, high }} with the lower first, not {limits}"
        ));
    }
    check_ends(model, id)
}

fn check_ends(model: &Model, id: Id) -> Result<(), Mistake> {
    let level = &model.game.level;
    let a = end(model, id, "a").ok_or("a joint needs a, the prop that it holds")?;
    let b = end(model, id, "b");
    if b == Some(a) {
        return Err("a and b are the same, and a prop cannot be joined to itself".into());
    }
    let ends = [
        ("a", Some(a), &[Kind::Prop][..], "a prop"),
        (
            "b",
            b,
            &[Kind::Prop, Kind::Platform],
            "a prop or a platform",
        ),
    ];
    for (field, end, kinds, in_words) in ends {
        let Some(end) = end else {
            continue;
        };
        let Some(thing) = level.get(end).filter(|_| model.is_scripted(end)) else {
            return Err(mistake!("{field} has been removed"));
        };
        if !kinds.contains(&thing.kind) {
            return Err(mistake!(
                "{field} must be {in_words}, and {} is not one",
                thing.name
            ));
        }
        let is_own = model.things.record(end).owner == model.things.record(id).owner;
        if model.loading.is_some() && !(is_own && model.is_declared(end)) {
            return Err(mistake!(
                "at the top level, {field} must be something that the same top level made"
            ));
        }
        // A joint moves a prop at either end, and no mod may move another's.
        if thing.kind == Kind::Prop && !is_own {
            return Err(mistake!(
                "{} is another mod's prop, so it cannot be joined",
                thing.name
            ));
        }
    }
    Ok(())
}

fn make(lua: Lua) -> Result<i32, Mistake> {
    let results = declare(lua, &JOINT)?;
    if let Some(id) = handles::thing_at(lua, lua.top()) {
        let b = end(&context::model(lua), id, "b");
        let b = b.map(|b| (b, declared_pose(lua, b, id)));
        fasten(&mut context::model(lua), id, b);
    }
    Ok(results)
}

/// Where a joint's `b` is as declared. At a reload its clock has run on, and `a` is declared where it
/// was at the start, so the pose functions are asked about the start too.
fn declared_pose(lua: Lua, b: Id, joint: Id) -> Pose {
    motion::pose_if_new(lua, b);
    let model = context::model(lua);
    if model.loading.is_none() {
        return model.game.level.pose_at(b, 1.0);
    }
    let start = |link| model.things.record(link).declared_time.unwrap_or(0.0);
    let has_run_on = |&link: &Id| {
        model.game.level.thing(link).kind == Kind::Platform
            && clocks::time(&model, link) != start(link)
    };
    let links = model.game.level.lineage(b).filter(has_run_on);
    let links: Vec<_> = links
        .map(|link| (link, start(link), *model.game.level.local(link)))
        .collect();
    drop(model);

    let mut is_estimated = false;
    for &(link, start, _) in links.iter().rev() {
        lua.with_error_handler(|| motion::pose(lua, link, Some(start)));
        is_estimated |= context::model(lua).effects.is_impure;
    }
    let model = &mut *context::model(lua);
    let pose = model.game.level.wanted_pose(b);
    for (link, _, now) in links {
        *model.game.level.place(link) = now;
    }
    let stored = &mut model.things.record_mut(joint).stored;
    stored.set(IS_ESTIMATED, is_estimated.into());
    pose
}

/// Gives the level the joint that the checked fields describe.
fn fasten(model: &mut Model, id: Id, b: Option<(Id, Pose)>) {
    let Some(a) = end(model, id, "a") else {
        return;
    };
    let pose = model.game.level.wanted_pose(a);
    let field = |name| given(model, id, name);
    let at = field("at").map_or(pose.position, |at| at.wide());
    let axis = field("axis").map_or(DVec3::Y, |axis| axis.wide());
    let length = field("length").map_or(at.distance(pose.position), |length| length.number());
    let limits =
        field("limits").map(|limits| [0, 1].map(|end| limits.items()[end].number() as f32));
    let freedom = match field("kind").and_then(Value::text).as_deref() {
        Some("ball") => Freedom::Ball,
        Some("hinge") => Freedom::Hinge(limits),
        Some("slider") => Freedom::Slider(limits),
        Some("rope") => Freedom::Rope(length as f32),
        _ => Freedom::Fixed,
    };
    let joint = Joint::new(freedom, (a, pose), b, at, axis);
    model.game.level.edit(id).joint = Some(Arc::new(joint));

    let stored = &mut model.things.record_mut(id).stored;
    stored.set("at", at.into());
    match freedom {
        Freedom::Hinge(_) | Freedom::Slider(_) => stored.set("axis", axis.into()),
        Freedom::Rope(length) => stored.set("length", length.into()),
        Freedom::Fixed | Freedom::Ball => {}
    }
}

/// A pose function that reads more than its clock cannot tell where `b` started. The joint then stays
/// on the spot of `b` that it had, unless it has been edited itself.
fn carry_over(model: &mut Model, old: Option<&Model>, id: Id) {
    let Some(old) = old.filter(|_| given(model, id, IS_ESTIMATED).is_some_and(|is| is.flag()))
    else {
        return;
    };
    let is_same = |field| given(model, id, field) == given(old, id, field);
    if ["b", "at", "axis"].into_iter().all(is_same)
        && let Some(former) = &old.game.level.thing(id).joint
        && let Some(joint) = &mut model.game.level.edit(id).joint
    {
        Arc::make_mut(joint).on_b = former.on_b;
    }
}
