use super::*;

fn place(file: &str, line: u32) -> Place {
    let file = file.into();
    Place { file, line }
}

#[test]
fn an_error_has_its_place_its_cause_and_its_callers() {
    let source = "local function inner()\n  error('no: good')\nend\ninner()";
    let error = try_run(&new_vm(), "m/a:b.lua", source).unwrap_err();
    assert_eq!(error.place, Some(place("m/a:b.lua", 2)));
    assert_eq!(error.cause, "no: good");
    assert_eq!(error.callers, [2, 4].map(|line| place("m/a:b.lua", line)));
}

#[test]
fn only_a_real_script_is_taken_for_a_place() {
    let error = try_run(&new_vm(), "m/main.lua", "\nerror('day/night:12:30', 0)").unwrap_err();
    assert_eq!(error.to_string(), "m/main.lua:2: day/night:12:30");

    let long = format!("m/{}.lua", "x".repeat(400));
    let error = try_run(&new_vm(), &long, "\nerror('cut')").unwrap_err();
    assert_eq!(error.to_string(), format!("{long}:2: cut"));
}

#[test]
fn a_mistake_that_the_library_finds_belongs_to_its_caller() {
    let vm = new_vm();
    try_run(&vm, "lib/check.lua", "function check() error('bad') end").unwrap();
    let error = try_run(&vm, "m/main.lua", "\n\ncheck()").unwrap_err();
    assert_eq!(error.to_string(), "m/main.lua:3: bad");
}

#[test]
fn a_syntax_error_has_its_line() {
    let error = check_syntax("m/main.lua", b"local a\nlocal = 1").unwrap_err();
    assert_eq!(error.place, Some(place("m/main.lua", 2)));
    assert!(error.cause.starts_with("Expected identifier"), "{error}");
}

#[test]
fn pcall_sees_the_place_and_cause_of_a_native_error() {
    let vm = new_vm();
    let install = |lua: Lua| {
        lua.push_native(c"refuse", |_| Err("refused".into()), false);
        lua.set_field(Lua::GLOBALS, "refuse");
    };
    vm.enter(Allowance::Host, install).unwrap();
    let seen = run(&vm, "\nreturn select(2, pcall(refuse))");
    assert_eq!(seen, "m/main.lua:2: refused");
}

#[test]
fn an_error_value_that_is_no_string_is_put_into_words() {
    for (value, cause) in [
        ("true", "an error was raised with true"),
        (
            "setmetatable({}, { __tostring = function() return 'mine' end })",
            "mine",
        ),
        (
            "setmetatable({}, { __tostring = error })",
            "error in error handling",
        ),
    ] {
        let error = try_run(&new_vm(), "m/main.lua", &format!("error({value})")).unwrap_err();
        assert_eq!(error.cause, cause);
    }
}

/// The locals of a script's error, as `name=value`.
fn locals_of(source: &str) -> (String, Error) {
    let vm = new_vm();
    let describe: Native = |lua| {
        match lua.number(1) {
            Some(number) => lua.push_bytes(number.to_string()),
            None => lua.push_nil(),
        }
        Ok(1)
    };
    vm.enter(Allowance::Host, |lua| lua.describe_locals_with(describe))
        .unwrap();
    let error = try_run(&vm, "m/main.lua", source).unwrap_err();
    let locals = error
        .locals
        .iter()
        .map(|it| format!("{}={}", it.name, it.value));
    (locals.collect::<Vec<_>>().join(" "), error)
}

/// Interrupts and loops' hooks are added all through these, so each scope has moved.
#[test]
fn an_error_has_the_locals_that_are_in_scope_wherever_it_is_raised() {
    let work = "g = t[1] + t[2] * t[1] - t[2] / t[1] + t[2] - t[1] + #t";
    for (failing, expected) in [
        (1, "a=1 b=2"),
        (2, "a=1 b=2 k=1 v=5"),
        (3, "b=2 k=1 v=5 a=7"),
        (4, "a=1 b=2"),
        (5, "a=1 b=2 c=3"),
    ] {
        let at = |step| if step == failing { "g = t.x.y" } else { work };
        let source = format!(
            "local outer = 9
             local function f(a, t) local b = a * 2 {work} {}
               for k, v in t do {} local a = 7 {} end {}
               local c = a + b {} local d = 4 return d
             end f(1, {{ 5, 6 }})",
            at(1),
            at(2),
            at(3),
            at(4),
            at(5)
        );
        assert_eq!(locals_of(&source).0, expected, "at {failing}");
    }
}

#[test]
fn a_coroutines_error_that_is_passed_on_has_its_locals_and_its_callers() {
    let body = "local function hit(hp)\n error('no') end\nlocal function body() hit(3) end\n";
    for passing_on in [
        "local other = 1 coroutine.wrap(body)()",
        "local co = coroutine.create(body) local _, cause = coroutine.resume(co) error(cause, 0)",
    ] {
        let (locals, error) = locals_of(&format!("{body}{passing_on}"));
        assert_eq!(locals, "hp=3", "{passing_on}");
        assert_eq!(error.to_string(), "m/main.lua:2: no");
        assert_eq!(
            error.callers,
            [2, 3, 4].map(|line| place("m/main.lua", line))
        );
    }
}

#[test]
fn a_script_with_more_constants_than_luau_has_names_for_still_runs() {
    let constants: String = (0..300).map(|n| format!("local c{n} = {n} ")).collect();
    assert_eq!(run(&new_vm(), &format!("{constants} return c299")), "299");
}

#[test]
fn runaway_recursion_keeps_its_own_error() {
    let (_, error) = locals_of("local function f(n) return 1 + f(n + 1) end f(1)");
    assert!(error.cause.contains("stack overflow"), "{error}");
}
