use super::*;

/// Gives one variable these values in turn, where 0 is its first, and judges the last.
fn judge(values: impl IntoIterator<Item = u64>, is_idle: bool) -> (bool, bool) {
    let mut variables = Variables::default();
    let mut before = Vec::new();
    let fact = |value| Fact {
        variable: 7,
        value,
        is_count: true,
    };
    for value in values {
        let mut after = Vec::from_iter((value != 0).then(|| fact(value)));
        variables.learn(&before, &mut after, is_idle);
        before = after;
    }
    (variables.matters(&fact(1)), variables.is_progress(&fact(1)))
}

#[test]
fn keys_switches_and_timers_are_told_apart() {
    assert_eq!(judge([0, 1, 1, 2, 3], false), (true, true), "keys");
    assert_eq!(judge([1, 0, 1, 0, 1], false), (true, false), "a switch");
    assert_eq!(judge([0, 0, 1, 1, 1], true), (true, true), "a late gate");
    assert_eq!(judge([1, 0, 1, 0, 1], true), (false, false), "a blinker");
    assert_eq!(judge(1..100, false), (false, false), "a timer");
}
