//! A save matches unnamed things by what they declare.

use super::*;

const COIN: &str = "platform({ position = vec3(0, 1, 0), solid = false, on_enter = function(self) self:remove() end })\n";
const DECK: &str = "platform({ size = vec3(9, 1, 9), position = vec3(20, 3, 0) })\n";

fn places(game: &Game) -> Vec<[f32; 3]> {
    let level = game.level();
    let unnamed = level.ids().filter(|&id| level.thing(id).name.contains('#'));
    let mut places: Vec<_> = unnamed
        .map(|id| level.local(id).position.to_array())
        .collect();
    places.sort_by(|a, b| a.partial_cmp(b).unwrap());
    places
}

#[test]
fn a_new_thing_does_not_take_the_fate_of_a_collected_coin() {
    let moved = COIN.replace("0, 1, 0", "7, 1, 0");
    for edit in [[DECK, COIN], [COIN, DECK], [DECK, &moved], [DECK, ""]] {
        let mut game = Game::new(format!("{FLOOR}\n{COIN}"));
        game.run(5)
            .save(format!("{FLOOR} print('loaded')\n{}", edit.concat()))
            .assert_no_error();
        assert_eq!(places(&game), [[20.0, 3.0, 0.0]], "{edit:?}");
        assert_eq!(game.prints(), ["loaded"]);
    }
}

#[test]
fn a_rider_keeps_its_platform_when_one_like_it_is_added_above() {
    let ride = |x: u32| {
        format!(
            "platform({{ size = vec3(4, 1, 4),\n position = function(t) return vec3({x} + t, -0.5, 0) end }})\n"
        )
    };
    let mut game = Game::new(ride(0));
    let feet = game.run(60).feet();
    assert_near(game.save(ride(30) + &ride(0)).feet(), feet, 1e-9);
    assert_eq!(game.ground(), Some("#2"));
}

#[test]
fn collected_coins_stay_collected_through_random_edits() {
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let mut coins: Vec<u32> = (0..12).collect();
        let source = |coins: &[u32]| -> String {
            coins
                .iter()
                .map(|x| {
                    format!("platform({{ position = vec3({x}, 9, 0), tags = {{ 'c{x}' }} }})\n")
                })
                .collect()
        };
        let mut game = Game::new(source(&coins));
        game.ask("for x = 0, 11, 2 do world.find('c' .. x)[1]:remove() end");
        for fresh in 12..18 {
            if dice.0.bool() {
                let moved = coins.remove(dice.0.usize(..coins.len()));
                coins.insert(dice.0.usize(..=coins.len()), moved);
            }
            coins.insert(dice.0.usize(..=coins.len()), fresh);
            game.save(source(&coins)).assert_no_error();
            let left: Vec<_> = (0..=fresh)
                .filter(|x| x % 2 == 1 || *x >= 12)
                .map(|x| [x as f32, 9.0, 0.0])
                .collect();
            assert_eq!(places(&game), left, "seed {seed}");
        }
    }
}
