//! What release 0.1.0 stored opens whole, and plays as it did. The files are in tests/released/.

use super::*;

/// Mended faults may move things by a hair, and no further.
const TOLERANCE: f64 = 0.02;

/// Every field that the release gave must be there, with its value. New fields may join them.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => {
            for (key, value) in fields {
                assert_holds(&now[key], value, &format!("{path}.{key}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (index, item) in items.iter().enumerate() {
                assert_holds(&now[index], item, &format!("{path}[{index}]"));
            }
        }
        Value::Number(number) => {
            let error = now.as_f64().unwrap_or(f64::NAN) - number.as_f64().unwrap();
            assert!(error.abs() <= TOLERANCE, "{path} is {now}, and was {then}");
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

fn run_among_released_files(arguments: &str) -> Outcome {
    let scratch = Scratch::new();
    let mut command = scratch.command(arguments.split(' '));
    Outcome::of(command.current_dir(checkout().join("tests/released"))).expect(0, "")
}

#[test]
fn released_mods_and_recordings_give_their_traces() {
    for (name, arguments) in [
        ("starter", "sim starter --ticks 120 --every 60"),
        (
            "fair",
            "sim fair.zip dash.lua --input fair.jsonl --ticks 420 --every 60",
        ),
    ] {
        let path = checkout().join(format!("tests/released/{name}.trace.jsonl"));
        let then = std::fs::read_to_string(path).unwrap();
        let then = then.lines().map(|line| line.parse::<Value>().unwrap());
        let now = run_among_released_files(arguments).trace();
        assert_holds(&now.into(), &then.collect(), name);
    }
}

#[test]
fn released_mods_pass_check() {
    run_among_released_files("check starter fair.zip ride_kit dash.lua");
}
