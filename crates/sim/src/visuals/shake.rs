//! Shaking the view.

use glam::DVec2;

/// Only the strongest shows, so few need to be kept.
const MOST_SHAKES: usize = 8;
/// Radians a second of the two waves on each axis. They share no period, so the motion looks random.
const WAVES: [DVec2; 2] = [DVec2::new(71.0, 83.0), DVec2::new(131.0, 47.0)];

#[derive(Clone, Copy)]
struct Shake {
    metres: f64,
    seconds: f64,
    start: f64,
}

impl Shake {
    fn metres_at(&self, time: f64) -> f64 {
        let left = 1.0 - (time - self.start).max(0.0) / self.seconds;
        self.metres * left.max(0.0)
    }
}

#[derive(Clone, Default)]
pub struct Shakes(Vec<Shake>);

impl Shakes {
    pub fn add(&mut self, metres: f64, seconds: f64, start: f64) {
        self.0.push(Shake {
            metres,
            seconds,
            start,
        });
        let strength = |shake: &Shake| shake.metres_at(start);
        self.0.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        self.0.truncate(MOST_SHAKES);
    }

    /// How far the view is moved to the right and up.
    pub fn offset(&self, time: f64) -> DVec2 {
        let each = self.0.iter().map(|shake| shake.metres_at(time));
        let [slow, fast] = WAVES.map(|wave| (wave * time).map(f64::sin));
        slow.lerp(fast, 0.35) * each.fold(0.0, f64::max)
    }
}
