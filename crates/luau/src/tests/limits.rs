use std::time::Duration;

use cpu_time::ThreadTime;

use super::*;

#[test]
fn a_runaway_is_stopped_at_its_line_and_a_roll_back_revives_it() {
    let vm = new_vm();
    let before = vm.checkpoint();
    let runaway = "\nwhile true do pcall(function() while true do end end) end";
    try_run(&vm, "m/main.lua", runaway).unwrap_err();
    let overrun = vm.overrun().unwrap().to_string();
    assert!(overrun.starts_with("m/main.lua:2: the mod ran for more than 250 ms"));
    try_run(&vm, "m/main.lua", "return tostring(1)").unwrap_err();
    vm.roll_back(&before).unwrap();
    assert_eq!(run(&vm, "return tostring(1)"), "1");
}

fn work_for(time: Duration) {
    let start = ThreadTime::now();
    while start.elapsed() < time {}
}

#[test]
fn time_asleep_or_in_the_hosts_untimed_work_is_not_counted() {
    let vm = new_vm();
    let job = |lua: Lua| {
        for _ in 0..3 {
            std::thread::sleep(Duration::from_millis(100));
            lua.check_budget();
        }
        lua.untimed(|| {
            work_for(Duration::from_millis(300));
            lua.check_budget();
        });
        lua.check_budget();
    };
    assert_eq!(vm.enter(Allowance::Tick, job), Ok(()));
}

#[test]
fn short_jobs_add_up_within_a_tick() {
    let vm = new_vm();
    let job = |lua: Lua| {
        lua.check_budget();
        work_for(Duration::from_millis(1));
    };
    let finished = (0..1000).take_while(|_| vm.enter(Allowance::Tick, job).is_ok());
    assert!((1..270).contains(&finished.count()));
}

#[test]
fn memory_that_is_kept_is_limited() {
    let vm = new_vm();
    let job = |lua: Lua| {
        let source = b"t = {} for i = 1, 99 do pcall(function() t[i] = table.create(1e6) end) end";
        lua.push_script("m/main.lua", source).unwrap();
        lua.call(0, 0);
    };
    vm.enter(Allowance::Load, job).unwrap_err();
    assert!(vm.overrun().unwrap().cause.contains("256 MB"));
}

/// A program's main thread has 1 MB of stack on Windows, and the game needs some of it.
#[test]
fn the_deepest_recursion_fits_in_half_a_megabyte_of_stack() {
    let recurse = || {
        for body in [
            "return 1 + f()",
            "string.gsub('a', '.', f)",
            "table.sort({ 1, 2, 3 }, f)",
            "table.foreach({ 1 }, f)",
            "coroutine.wrap(f)()",
            "assert(pcall(f))",
            "string.format('%s', setmetatable({}, { __tostring = f }))",
            "return setmetatable({}, { __index = f }).x",
            "for _ in f do end",
        ] {
            let source = format!("local function f() {body} end f()");
            let error = try_run(&new_vm(), "m/main.lua", &source).unwrap_err();
            let is_too_deep = ["stack overflow", "error in error handling"]
                .iter()
                .any(|words| error.cause.contains(words));
            assert!(
                is_too_deep || error.cause.starts_with("m/main.lua:1: m/"),
                "{body}: {error}"
            );
        }
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    thread.spawn(recurse).unwrap().join().unwrap();
}
