use super::*;

/// Each tick makes garbage, and gives a sum of all that could depend on the heap's layout.
const WANDER: &str = "
  local tick, kept, weak = 0, {}, setmetatable({}, { __mode = 'v' })
  local counter = coroutine.wrap(function() for i = 1, math.huge do coroutine.yield(i) end end)
  function step()
    tick += 1
    for i = 1, 200 do weak[i] = { tostring(tick * i) } end
    kept[tick % 7] = table.create(tick * 37 % 500, tick)
    local alive = 0
    for _ in pairs(weak) do alive += 1 end
    return `{tick} {counter()} {alive} {tostring({})} {math.random(1000)} {collectgarbage()}`
  end";

fn wanderer() -> Vm {
    let vm = new_vm();
    run(&vm, WANDER);
    vm
}

#[test]
fn any_order_of_roll_backs_gives_the_run_that_never_left() {
    let straight = wanderer();
    let expected: Vec<_> = (0..200).map(|_| call(&straight, "step")).collect();
    let vm = wanderer();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut checkpoints = vec![(0, vm.checkpoint())];
    for _ in 0..60 {
        let (start, checkpoint) = checkpoints[rng.usize(..checkpoints.len())].clone();
        vm.roll_back(&checkpoint).unwrap();
        let end = expected.len().min(start + rng.usize(..25));
        for wanted in &expected[start..end] {
            assert_eq!(&call(&vm, "step"), wanted);
        }
        checkpoints.push((end, vm.checkpoint()));
        if rng.bool() {
            checkpoints.swap_remove(rng.usize(..checkpoints.len()));
        }
    }
}

#[test]
fn pauses_do_not_change_when_garbage_is_collected() {
    let hurried = wanderer();
    let slow = wanderer();
    for tick in 0..200 {
        if tick % 10 == 0 {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert_eq!(call(&hurried, "step"), call(&slow, "step"));
    }
    assert!(slow.memory() < 2 << 20, "{} bytes", slow.memory());
}

fn keep_number(vm: &Vm, number: f64) -> Key {
    let job = |lua: Lua| {
        lua.push_number(number);
        lua.keep(-1)
    };
    vm.enter(Allowance::Host, job).unwrap()
}

fn kept_number(vm: &Vm, key: Key) -> Option<f64> {
    let job = |lua: Lua| {
        lua.push_key(key);
        lua.number(-1)
    };
    vm.enter(Allowance::Host, job).unwrap()
}

#[test]
fn references_keep_their_values_while_snapshots_come_and_go() {
    let vm = new_vm();
    let mut rng = fastrand::Rng::with_seed(2);
    let mut held: Vec<(Key, f64)> = Vec::new();
    let mut snapshots = vec![(vm.checkpoint(), held.clone())];
    for round in 0..2000 {
        match rng.usize(..7) {
            0 | 1 => held.push((keep_number(&vm, round.into()), round.into())),
            2 if !held.is_empty() => {
                held.swap_remove(rng.usize(..held.len()));
                vm.keep_only(held.iter().map(|&(key, _)| key));
            }
            3 => snapshots.push((vm.checkpoint(), held.clone())),
            4 if snapshots.len() > 1 => drop(snapshots.swap_remove(rng.usize(..snapshots.len()))),
            5 => {
                let (checkpoint, references) = &snapshots[rng.usize(..snapshots.len())];
                vm.roll_back(checkpoint).unwrap();
                held.clone_from(references);
            }
            _ => {}
        }
        for (reference, number) in &held {
            assert_eq!(kept_number(&vm, *reference), Some(*number));
        }
    }
}

#[test]
fn a_key_that_the_state_does_not_hold_reads_as_nil() {
    let vm = new_vm();
    let before = vm.checkpoint();
    let abandoned = keep_number(&vm, 1.0);
    vm.roll_back(&before).unwrap();
    let successor = keep_number(&vm, 2.0);
    assert_eq!(kept_number(&vm, abandoned), None);
    assert_eq!(kept_number(&vm, successor), Some(2.0));

    let other = new_vm();
    let _own = keep_number(&other, 3.0);
    assert_eq!(kept_number(&other, successor), None);
    vm.keep_only([abandoned]);
    assert_eq!(kept_number(&vm, successor), None);
}

#[test]
fn a_checkpoint_of_another_state_or_of_a_running_one_is_refused() {
    let vm = new_vm();
    let own = vm.checkpoint();
    let refusal = vm.roll_back(&new_vm().checkpoint()).unwrap_err();
    assert!(refusal.cause.contains("another"));
    let job = |_: Lua| (vm.roll_back(&own), vm.checkpoint());
    let (rolled_back, taken_in_a_job) = vm.enter(Allowance::Host, job).unwrap();
    assert!(rolled_back.unwrap_err().cause.contains("running"));
    assert!(vm.roll_back(&taken_in_a_job).is_err());
    vm.roll_back(&own).unwrap();
}
