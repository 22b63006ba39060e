//! How far an idle rider strays from its spot in a minute, on each of eight rides.

use bevy::math::{DQuat, DVec3};
use serde_json::Value;

use crate::run::Run;

/// The hub's fields and the deck's, in terms of `s`: the seconds since the rider settled.
const RIDES: [(&str, &str, &str); 8] = [
    (
        "shuttle",
        "",
        "position = at(function(s) return vec3(5 * math.sin(2 * s), 0, 0) end)",
    ),
    (
        "turntable",
        "",
        "rotation = at(function(s) return vec3(0, 90 * s, 0) end)",
    ),
    (
        "whirl",
        "",
        "rotation = at(function(s) return vec3(0, 720 * s, 0) end)",
    ),
    (
        "rocking deck",
        "",
        "rotation = at(function(s) return vec3(0, 0, 20 * math.sin(1.5 * s)) end)",
    ),
    ("growing floor", "", "scale = breathe"),
    (
        "teacups",
        "rotation = at(function(s) return vec3(0, 40 * s, 0) end)",
        "position = vec3(4, 0, 0), rotation = whirl",
    ),
    (
        "piston",
        "",
        "position = at(function(s) return vec3(0, 10 * math.sin(5 * s), 0) end)",
    ),
    (
        "combined ride",
        "position = at(function(s) return vec3(5 * math.sin(2 * s), 2 * math.sin(s), 0) end),
         rotation = at(function(s) return vec3(0, 40 * s, 10 * math.sin(1.5 * s)) end)",
        "position = vec3(4, 0, 0), rotation = whirl, scale = breathe",
    ),
];

fn numbers<const N: usize>(value: &Value) -> [f64; N] {
    std::array::from_fn(|index| value[index].as_f64().unwrap())
}

/// The lower sphere's centre across the deck, in metres, and the deck's scale.
fn spot(line: &Value) -> (DVec3, DVec3) {
    let deck = &line["platforms"]["m:deck"];
    assert_eq!(line["player"]["ground"], "m:deck");
    let centre = DVec3::from(numbers(&line["player"]["position"]))
        + DVec3::from(numbers(&line["player"]["up"])) * 0.4;
    let local = DQuat::from_array(numbers(&deck["rotation"])).inverse()
        * (centre - DVec3::from(numbers(&deck["position"])));
    (local.with_y(0.0), numbers(&deck["scale"]).into())
}

pub fn all() {
    for (name, hub, deck) in RIDES {
        let script = format!(
            "local function at(f) return function(t) return f(math.max(0, t - 1)) end end
             local breathe = at(function(s) return vec3(1 + 0.5 * math.sin(s), 1, 1 + 0.5 * math.sin(s)) end)
             local whirl = at(function(s) return vec3(0, -150 * s, 0) end)
             local hub = platform('hub', {{ shape = 'none', {hub} }})
             player.spawn = platform('deck', {{ parent = hub, size = vec3(12, 0.5, 12), {deck} }}):to_world(vec3(3, 0.3, 0))"
        );
        let run = Run::of(&script, 3660, &["--whole"]);
        let (start, _) = spot(&run.lines[60]);
        let drift = run.lines[60..]
            .iter()
            .map(spot)
            .map(|(now, scale)| now.distance(start * scale))
            .fold(0.0, f64::max);
        println!("drift on the {name}: {:.6} mm", drift * 1e3);
    }
}
