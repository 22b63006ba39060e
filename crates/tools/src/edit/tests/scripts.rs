use super::super::syntax::Script;
use super::*;

/// A main thread has 8 MB on every system, and the editor's callers use some of that.
const STACK_BYTES: usize = 7 << 20;

fn parse(text: String) -> Result<(), Reason> {
    let parse = || Script::parse("m/main.lua".into(), text.into_bytes().into()).map(drop);
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let parsed = thread.spawn(parse).unwrap().join().unwrap();
    parsed.map_err(|(_, reason)| reason)
}

#[test]
fn no_depth_overflows_the_parsers_stack() {
    let shapes = [
        ["x = ", "(", "1", ")"],
        ["x = ", "{ a = ", "1", "}"],
        ["x = ", "f(", "1", ")"],
        ["x = ", "a:b{", "1", "}"],
        ["x = ", "a[", "1", "]"],
        ["x = ", "- ", "1", ""],
        ["x = ", "a .. ", "a", ""],
        ["x = ", "a + ", "a", ""],
        ["x = ", "a < ", "a", ""],
        ["x = ", "f(1, 2) ^ ", "a", ""],
        ["x = ", "`{", "1", "}`"],
        ["x = ", "if a then b else ", "c", ""],
        ["x = ", "if a then ", "b", " else c"],
        ["x = ", "a :: T .. ", "a", ""],
        ["x = ", "a :: T<U> .. ", "a", ""],
        ["x = ", "function() return ", "1", " end"],
        ["", "do ", "", " end"],
        ["", "while a do ", "", " end"],
        ["", "for a in b do ", "", " end"],
        ["", "repeat ", "", " until a"],
        ["", "local function f() ", "", " end"],
        ["", "if a then x = if a then b else c else ", "", " end"],
        ["", "local a: T<U> if a then ", "", " end"],
        ["", "local b = a < ... if a then ", "", " end"],
        ["x = ", "if a then b else c < d > e + ", "f", ""],
        ["", "x = function() ", "", " end"],
        ["", "type T = { a: U? } if a then ", "", " end"],
        ["type T = ", "A<B, ", "C", ">"],
        ["type T = ", "(A) -> ", "B", ""],
        ["type T = ", "{ a: ", "B", "}"],
        ["type T = ", "{ read a: ", "B", "}"],
        ["type T = ", "typeof(a :: ", "B", ")"],
        ["type T = ", "() -> ...", "B", ""],
    ];
    for [start, open, middle, close] in shapes {
        println!("{open}");
        let nested =
            |depth| parse([start, &open.repeat(depth), middle, &close.repeat(depth)].concat());
        let first_refused = (1..200).find(|&depth| matches!(nested(depth), Err(Reason::TooDeep)));
        assert!(
            first_refused.is_some_and(|depth| depth > 6),
            "{open}: {first_refused:?}"
        );
        assert!(matches!(nested(20_000), Err(Reason::TooDeep)), "{open}");
    }
}

#[test]
fn a_long_script_is_not_taken_for_a_deep_one() {
    let statements = [
        "x = -a + b * c\n",
        "local x = if a < b then 1 elseif c then 2 else 3\n",
        "if a < b then f() elseif b then g() else h() end\n",
        "repeat f() until a > b\n",
        "x += f(`{a}{b}`)\n",
        "local function f<T>(a: T?, ...: { T }): T return a end\n",
    ];
    for statement in statements {
        parse(statement.repeat(500)).unwrap();
    }
    parse(format!("x = {{ {} }}", "vec3(-1, 2 + a, 3), ".repeat(500))).unwrap();
    assert!(matches!(parse(" ".repeat(3 << 20)), Err(Reason::TooLarge)));
}

#[test]
fn a_script_that_is_too_deep_is_refused_at_its_line() {
    let deep = format!(
        "platform('a')\nlocal x = {}1{}",
        "(".repeat(100),
        ")".repeat(100)
    );
    let shop = Workshop::new(deep);
    let refusal = shop.editor.select(&shop.editor.find("a").unwrap()).err();
    let said = "m/main.lua:2: this is nested too deeply to be edited";
    assert_eq!(refusal.unwrap().to_string(), said);
}

#[test]
fn a_level_that_does_not_load_says_why() {
    let shop = Workshop::new("platform('a')\nplatfrom('b')");
    let said = shop.editor.find("a").unwrap_err().to_string();
    assert!(
        said.starts_with("the level does not load: m/main.lua:2:"),
        "{said}"
    );
}

#[test]
fn one_item_is_found_among_many() {
    let items: Vec<_> = (0..300).map(|x| format!("vec3({x}, 0, 0)")).collect();
    let script = format!(
        "for _, at in {{ {} }} do platform({{ position = at }}) end",
        items.join(", ")
    );
    let mut shop = Workshop::new(&script);
    assert_eq!(shop.put("#201", [0.5, 1.0, 2.0]), Ok(String::new()));
    assert_eq!(
        shop.main(),
        script.replace("vec3(200, 0, 0)", "vec3(0.5, 1, 2)")
    );
}
