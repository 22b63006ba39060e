//! Rapier's sets and pipeline as one value that can be cloned.

use bevy::math::Vec3;
use bevy_rapier3d::rapier::prelude::*;

use crate::tick::DT;

#[derive(Clone, Default)]
pub(super) struct Engine {
    pub bodies: RigidBodySet,
    pub colliders: ColliderSet,
    islands: IslandManager,
    broad_phase: DefaultBroadPhase,
    narrow_phase: NarrowPhase,
    joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    ccd: CCDSolver,
    workspace: Workspace,
}

/// The pipeline holds only buffers, so a clone starts with new ones.
#[derive(Default)]
struct Workspace(PhysicsPipeline);

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Engine {
    pub fn step(&mut self, gravity: Vec3) {
        let parameters = IntegrationParameters {
            dt: DT as f32,
            ..super::parameters()
        };
        self.workspace.0.step(
            gravity,
            &parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.joints,
            &mut self.multibody_joints,
            &mut self.ccd,
            &(),
            &(),
        );
    }

    pub fn remove(&mut self, handles: &[(RigidBodyHandle, ColliderHandle)]) {
        for &(body, _) in handles {
            self.bodies.remove(
                body,
                &mut self.islands,
                &mut self.colliders,
                &mut self.joints,
                &mut self.multibody_joints,
                false,
            );
        }
        for &(_, collider) in handles {
            self.colliders
                .remove(collider, &mut self.islands, &mut self.bodies, true);
        }
    }
}
