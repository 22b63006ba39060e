//! The safe functions stay sound whatever their caller does.

use super::*;

#[test]
fn bytes_outlive_their_string() {
    let vm = new_vm();
    run(
        &vm,
        "function churn() for i = 1, 400 do local _ = string.rep('b', 2000) .. i end end",
    );
    let job = |lua: Lua| {
        for length in [5, 2000, 100_000] {
            lua.push_bytes("a".repeat(length));
            let bytes = lua.bytes(-1).unwrap();
            lua.pop(1);
            lua.get_field(Lua::GLOBALS, "churn");
            lua.call(0, 0);
            assert_eq!(*bytes, *"a".repeat(length).as_bytes());
        }
    };
    vm.enter(Allowance::Tick, job).unwrap();
}

#[test]
fn the_kept_values_cannot_be_overwritten() {
    let jobs: [fn(Lua); 3] = [
        |lua| lua.set_item(Lua::HIDDEN, 1),
        |lua| lua.set(Lua::HIDDEN),
        |lua| lua.freeze(Lua::HIDDEN),
    ];
    for job in jobs {
        let outcome = new_vm().enter(Allowance::Host, |lua| {
            lua.push_copy(Lua::HIDDEN);
            assert_eq!(lua.kind(-1), LuaType::Nil);
            lua.push_number(1.0);
            lua.push_nil();
            job(lua);
        });
        assert!(outcome.is_err());
    }
}

#[test]
fn a_native_cannot_return_more_than_it_has() {
    let natives: [Native; 2] = [|_| Ok(5), |_| Ok(-1)];
    for native in natives {
        let outcome = new_vm().enter(Allowance::Host, |lua| {
            lua.push_native(c"liar", native, false);
            lua.call(0, 0);
        });
        assert!(outcome.unwrap_err().cause.contains("more values"));
    }
}

#[test]
fn a_job_cannot_enter_a_state() {
    let vm = new_vm();
    let other = new_vm();
    let job = |_: Lua| [&vm, &other].map(|vm| vm.enter(Allowance::Host, |_| ()).is_err());
    assert_eq!(vm.enter(Allowance::Host, job), Ok([true, true]));
    assert_eq!(run(&other, "return 1"), "1");
}

fn do_anything(lua: Lua, rng: &mut fastrand::Rng) {
    let odd = [
        i32::MIN,
        i32::MAX,
        5000,
        -5000,
        Lua::GLOBALS,
        Lua::GLOBALS - 1,
        Lua::HIDDEN,
    ];
    let mut index = || match rng.usize(..8) {
        0 => odd[rng.usize(..odd.len())],
        _ => rng.i32(-4..6),
    };
    let a = index();
    let b = index();
    match rng.usize(..30) {
        0 => lua.pop(a),
        1 => lua.truncate(a),
        2 => lua.replace(a),
        3 => _ = (lua.truthy(a), lua.number(a), lua.vector(a), lua.handle(a)),
        4 => _ = (lua.text(a), lua.identity(a), lua.string_length(a)),
        5 => _ = lua.string_argument(a),
        6 => _ = lua.number_argument(a),
        7 => _ = lua.push_as_string(a),
        8 => lua.push_copy(a),
        9 => _ = lua.definition(lua.keep(a)),
        10 => _ = lua.get(a),
        11 => _ = lua.get_item(a, b as usize),
        12 => lua.set(a),
        13 => lua.set_item(a, b as usize),
        14 => lua.set_field(a, "x"),
        15 => _ = (lua.length(a), lua.is_frozen(a)),
        16 => lua.call(a, b),
        17 => _ = lua.try_call(a, b),
        18 => lua.push_native(c"echo", |lua| Ok(lua.top()), a > 0),
        19 => lua.with_error_handler(|| do_anything(lua, rng)),
        20 => lua.set_handle_metatable(),
        21 => {
            let mut visits = 0..5;
            let _ = lua.each(a, |_, _| {
                do_anything(lua, rng);
                visits.next().map(drop).ok_or(())
            });
        }
        22..=24 => lua.push_number(a.into()),
        25 => lua.push_bytes("text"),
        _ => _ = lua.push_table(),
    }
}

#[test]
fn arbitrary_calls_with_arbitrary_indices_leave_the_state_working() {
    let vm = new_vm();
    let mut rng = fastrand::Rng::with_seed(4);
    let mut job = |lua: Lua| (0..6).for_each(|_| do_anything(lua, &mut rng));
    let finished = (0..20_000).filter(|_| vm.enter(Allowance::Host, &mut job).is_ok());
    assert!((100..19_000).contains(&finished.count()));
    assert_eq!(run(&vm, "return ('ab'):rep(2)"), "abab");
}

#[test]
fn a_loan_reaches_natives_and_ends_with_its_job() {
    let vm = new_vm();
    let mut count = 1_u32;
    let job = |lua: Lua| {
        let double = |lua: Lua| {
            *lua.lent_mut::<u32>() *= 2;
            Err("raised".into())
        };
        lua.push_native(c"double", double, false);
        lua.call(0, 0);
    };
    assert!(vm.enter_with(Allowance::Tick, &mut count, job).is_err());
    assert_eq!(count, 2);
    let has_loan = |lua: Lua| lua.shared().loan.borrow().0.is_some();
    assert_eq!(vm.enter(Allowance::Tick, has_loan), Ok(false));
}
