//! The scripts' part in each step of a tick.

use bevy::math::{DVec3, Vec3Swizzles};

use super::Scripts;
use super::fields::CAMERA;
use super::host::{Event, ModId, Turn};
use super::things::Handler;
use super::value::{ANY_NUMBER, Type, Value};
use crate::character::{PlayerEvent, SensorEvent};
use crate::input::actions::Reading;
use crate::log::Entry;
use crate::tick::DT;

/// A respawn may cause another. Past this many in a tick, the listeners are not told.
const MOST_ROUNDS: usize = 4;
const DIRECTION: &[Type] = &[Type::Vector, Type::Nil];

impl Scripts {
    pub(super) fn renew_budgets(&mut self) {
        self.spent = self
            .vms
            .iter()
            .map(|vm| vm.as_ref().map(|vm| vm.renew_budget()).unwrap_or_default())
            .collect();
    }

    /// Actions with function sources come last, so that those functions see this tick's other actions.
    pub fn read_input(&mut self) {
        self.renew_budgets();
        let bindings = self.host.borrow_mut().bindings();
        for computed in [false, true] {
            for binding in bindings
                .iter()
                .filter(|binding| binding.functions().next().is_some() == computed)
            {
                let types = &[Type::Boolean, ANY_NUMBER, Type::Vector, Type::Nil];
                let results = binding
                    .functions()
                    .filter_map(|function| self.call(function, "an input source", &[], [types]));
                let reading = |[result]: [Value; 1]| match result {
                    Value::Vector(vector) => Reading::vector(vector.as_dvec3().xy()),
                    Value::Boolean(down) => Reading::number(down.into()),
                    other => Reading::number(other.number()),
                };
                let readings: Vec<_> = results.map(reading).collect();
                self.host.borrow_mut().game.actions.update(
                    &binding.action,
                    &binding.sources,
                    &readings,
                );
            }
        }
        self.place_newborn();
    }

    pub(super) fn announce(&self, event: Event, only: Option<ModId>, arguments: &[Value]) {
        let host = self.host.borrow();
        let listeners = host
            .order
            .iter()
            .filter(|&&module| only.is_none_or(|only| only == module))
            .flat_map(|&module| &host.mods[module].listeners);
        let listeners: Vec<_> = listeners
            .filter(|(heard, _)| *heard == event)
            .map(|(_, function)| function.clone())
            .collect();
        drop(host);
        for function in listeners {
            self.call(&function, "an on(...) listener", arguments, []);
        }
        self.place_newborn();
    }

    /// None where gravity is the same everywhere.
    pub(super) fn gravity_at(&self, position: DVec3) -> Option<DVec3> {
        let function = self.host.borrow().gravity.clone()?;
        self.call(
            &function,
            "world.gravity",
            &[position.into()],
            [&[Type::Vector]],
        )
        .map(|[gravity]| gravity.wide())
    }

    pub fn before_physics(&self) {
        {
            let host = &mut *self.host.borrow_mut();
            host.turn = Turn::NoneYet;
        }
        self.announce(Event::Tick, None, &[DT.into()]);
        self.move_platforms();
        let host = self.host.borrow();
        let props: Vec<_> = host
            .game
            .level
            .props()
            .filter(|&id| {
                host.gravity.is_some() || host.game.level.thing(id).motion.gravity.is_some()
            })
            .collect();
        drop(host);
        for prop in props {
            let position = self.host.borrow().game.level.local(prop).position;
            let gravity = self
                .gravity_at(position.as_dvec3())
                .map(|gravity| gravity.as_vec3());
            self.host.borrow_mut().game.level.motion_mut(prop).gravity = gravity;
        }
    }

    pub fn control(&self) {
        let (function, centre) = {
            let host = self.host.borrow();
            (host.control.clone(), host.game.player.body.centre)
        };
        let [movement, face] = function
            .and_then(|function| {
                self.call(&function, "player.control", &[DT.into()], [DIRECTION; 2])
            })
            .unwrap_or_default();
        let gravity = self.gravity_at(centre);
        self.place_newborn();
        let player = &mut self.host.borrow_mut().game.player;
        (player.intent.movement, player.intent.face, player.gravity) = (
            movement.wide(),
            (face != Value::Nil).then(|| face.wide()),
            gravity,
        );
    }

    pub fn after_walking(&self) {
        self.finish_spawn();
        let sensor_events = std::mem::take(&mut self.host.borrow_mut().game.player.sensor_events);
        for meeting in sensor_events {
            let (id, handler, what, normal) = match meeting {
                SensorEvent::Leave(id) => (id, Handler::Leave, "on_leave", None),
                SensorEvent::Enter(id) => (id, Handler::Enter, "on_enter", None),
                SensorEvent::Touch(id, normal) => (id, Handler::Touch, "on_touch", Some(normal)),
            };
            let host = self.host.borrow();
            let Some(function) = (host.is_scripted(id) && host.game.level.is_enabled(id))
                .then(|| host.record(id).handler(handler))
                .flatten()
            else {
                continue;
            };
            drop(host);
            self.call(
                &function,
                what,
                &[id.into(), normal.into()][..1 + usize::from(normal.is_some())],
                [],
            );
        }
        self.place_newborn();
        self.announce_events();
        self.move_satellites(false);
        self.place_newborn();
    }

    fn announce_events(&self) {
        for round in 0..=MOST_ROUNDS {
            self.finish_spawn();
            let events = std::mem::take(&mut self.host.borrow_mut().game.player.events);
            for event in events {
                let (entry, event) = match event {
                    PlayerEvent::Jump => (Entry::Jump, Event::Jump),
                    PlayerEvent::Land => (Entry::Land, Event::Land),
                    PlayerEvent::Crush => (Entry::Crush, Event::Crush),
                    PlayerEvent::Respawn => (Entry::Respawn, Event::Respawn),
                };
                self.host.borrow_mut().game.log.entries.push(entry);
                if round < MOST_ROUNDS {
                    self.announce(event, None, &[]);
                }
            }
        }
    }

    /// After a spawn, stands the player against the gravity there and puts the camera behind.
    pub(super) fn finish_spawn(&self) {
        let spawn = {
            let host = &mut *self.host.borrow_mut();
            if !host.game.camera.catch_up(&host.game.player) {
                return;
            }
            host.game.player.settings.spawn
        };
        let gravity = self.gravity_at(spawn);
        let host = &mut *self.host.borrow_mut();
        if let Some(gravity) =
            gravity.filter(|_| host.game.player.position().distance(spawn) < 1e-6)
        {
            host.game.player.gravity = Some(gravity);
            host.game.player.stand_at_spawn(gravity);
            host.game.camera.catch_up(&host.game.player);
        }
        if let Some(yaw) = CAMERA
            .field(b"yaw")
            .and_then(|yaw| host.declared_setting(yaw, host.order.iter().copied()))
        {
            host.game.camera.settings.yaw = yaw.number();
        }
    }
}
