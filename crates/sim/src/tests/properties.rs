//! What must hold of the character on any ride and among any solids.

use super::*;

/// Where a level is, and how wide its floor.
const SITES: [(&str, u32); 3] = [
    ("vec3(0, 0, 0)", 40),
    ("vec3(1000, 300, -1000)", 40),
    ("vec3(0, 0, 0)", 20_000),
];

#[test]
fn a_rider_keeps_its_spot_on_random_nested_rides() {
    for seed in 0..45 {
        let (mut dice, (origin, width)) = (Dice::new(seed), SITES[seed as usize % 3]);
        let is_free = seed % 2 == 1;
        let tilt = if is_free { 200 } else { 6 };
        let mut script = format!(
            "local link = platform({{ shape = 'none', position = {origin} }}) local function s(t) return math.max(0, t - 0.5) end\n"
        );
        for _ in 0..dice.0.usize(1..5) {
            let (offset, sway, rate) = (
                dice.vector(-5.0, 5.0),
                dice.vector(-8.0, 8.0),
                dice.between(0.0, 6.0),
            );
            let (rock, spin, growth) = (
                dice.vector(-1.0, 1.0),
                dice.between(-700.0, 700.0),
                dice.vector(-0.3, 0.3),
            );
            script += &format!(
                "link = platform({{ parent = link, shape = 'none', position = function(t) return {offset} + {sway} * math.sin({rate} * s(t)) end,
                   rotation = function(t) return {rock} * {tilt} * math.sin(2 * s(t)) + vec3(0, {spin} * s(t), 0) end,
                   scale = function(t) return vector.one + {growth} * math.sin(1.3 * s(t)) end }})\n"
            );
        }
        let shape = dice.pick(&["box", "cylinder"]);
        script += &format!(
            "player.spawn = platform('deck', {{ parent = link, shape = '{shape}', size = vec3({width}, 1, {width}) }}):to_world(vec3(3, 0.55, -2))
             player.gravity_free = {is_free} world.kill_height = false"
        );
        let mut game = Game::new(script);
        let spot = |game: &Game| {
            game.pose("deck")
                .to_local(game.player().body.centre)
                .with_y(0.0)
        };
        let start = spot(game.run(30));
        game.each(600, |game| {
            assert_eq!(game.ground(), Some("deck"), "seed {seed}");
            assert!(
                ((spot(game) - start) * game.pose("deck").scale).length() < 0.001,
                "seed {seed}"
            );
            assert!((-0.001..0.02).contains(&game.clearance()), "seed {seed}");
        });
    }
}

#[test]
fn the_player_is_never_left_inside_random_moving_solids() {
    for seed in 0..120 {
        let (mut dice, (origin, width)) = (Dice::new(seed), SITES[seed as usize % 3]);
        let speed = dice.pick(&[0.0, 1.0, 4.0, 12.0]);
        let mut game = Game::new(format!(
            "platform('floor', {{ size = vec3({width}, 1, {width}), position = {origin} - vec3(0, 0.5, 0) }})
             player.spawn = {origin} + vec3(0, 14, 0) world.kill_height = {origin}.y - 10 player.gravity_free = {}
             on('tick', function() if vector.magnitude(player.position - {origin}) > 16 then player:teleport({origin}) end end) {}",
            seed % 4 == 3,
            dice.obstacles(12, origin, speed),
        ));
        for tick in 0..600 {
            dice.fidget(&mut game);
            let player = game.run(1).player();
            assert!(
                (player.position() + player.velocity() + player.up() + player.forward())
                    .is_finite(),
                "seed {seed}, tick {tick}"
            );
            assert!(
                game.clearance() > -0.005,
                "seed {seed}, tick {tick}: {} deep",
                game.clearance()
            );
        }
        game.assert_no_error();
    }
}

#[test]
fn still_solids_never_crush_or_speed_the_player() {
    // The last few wedge the head or the feet in a narrowing gap.
    for seed in (0..60).chain([167, 195, 522, 700, 711, 1059]) {
        let mut dice = Dice::new(seed);
        let obstacles = dice
            .obstacles(25, "vec3(0, 1, 0)", 0.0)
            .replace("math.sin(t)", "0")
            .replace(" * t end", &format!(" + {} end", dice.vector(-90.0, 90.0)));
        let mut game = Game::on_floor(format!(
            "player.spawn = vec3(0, 9, 0) player.gravity_free = {} {obstacles}",
            seed % 3 == 0
        ));
        for tick in 0..900 {
            dice.fidget(&mut game);
            let (before, speed) = (game.player().body.centre, game.player().velocity().length());
            let step = game.run(1).player().body.centre.distance(before);
            assert!(
                step < speed / 60.0 + 0.3,
                "seed {seed}, tick {tick}: a step of {step}"
            );
        }
        assert_eq!(game.count(Entry::Crush), 0, "seed {seed}");
    }
}
