//! A bound on what is drawn in a frame. One heavy model placed thousands of times could otherwise
//! stall the GPU until it is reset, or fill the memory with entities.

use teacup_mods::model::Drawing;

const MOST_TRIANGLES: usize = 30_000_000;
const MOST_PARTS: usize = 300_000;

/// What a thing takes of the budget. Primitives are not counted.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct DrawingCost {
    pub triangles: usize,
    pub parts: usize,
}

impl DrawingCost {
    pub fn of(model: &Drawing) -> Self {
        Self {
            triangles: model.triangles,
            parts: model.parts,
        }
    }
}

#[derive(Default)]
pub(super) struct DrawingBudget {
    spent: DrawingCost,
    has_warned: bool,
}

impl DrawingBudget {
    /// Says whether there was room. The first time that there is none, it tells the player.
    pub fn take(&mut self, cost: DrawingCost, name: &str) -> bool {
        let triangles = self.spent.triangles + cost.triangles;
        let parts = self.spent.parts + cost.parts;
        if triangles <= MOST_TRIANGLES && parts <= MOST_PARTS {
            self.spent = DrawingCost { triangles, parts };
            return true;
        }
        if !self.has_warned {
            self.has_warned = true;
            teacup_text::tell(format!(
                "{name} and other meshes are not drawn: \
                 the limit is 30 million triangles and 300,000 parts of models in view"
            ));
        }
        false
    }

    pub fn give_back(&mut self, cost: DrawingCost) {
        self.spent.triangles -= cost.triangles;
        self.spent.parts -= cost.parts;
    }
}
