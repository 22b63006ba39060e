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
