//! Rewritten bytecode does what the compiler's own does.

use super::*;
use fastrand::Rng;

fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return [
            "a",
            "b",
            "g",
            "3",
            "0.5",
            "t.x",
            "t[1]",
            "#t",
            "(...)",
            "select('#', ...)",
        ][rng.usize(..10)]
        .into();
    }
    let [x, y] = [(); 2].map(|()| expression(rng, depth - 1));
    match rng.usize(..11) {
        0 => format!("({x} + {y})"),
        1 => format!("(1 - {x} // 7 % 5)"),
        2 => format!("({x} < {y} and a or b)"),
        3 => format!("#tostring({x} >= {y})"),
        4 => format!("math.max({x}, {y}, ...)"),
        5 => format!("math.clamp({x}, -9, 9) * math.min({y}, 2)"),
        6 => format!("(function(...) return {x} - {y} end)(...)"),
        7 => format!("#{{ {x}, y = {y}, unpack(t) }}"),
        8 => format!("({{ k = 1, v = vector.one, w = {x} }}).w"),
        9 => format!("({x} .. ''):len()"),
        _ => format!("(if {x} == 3 or {y} ~= nil then -a else select(1, ...))"),
    }
}

fn block(rng: &mut Rng, depth: u32, statements: usize) -> String {
    let statement = |_| {
        let x = expression(rng, 2);
        if depth == 0 {
            return format!(
                "{} = {x} % 97 sum = (sum * 31 + a + b + g) % 1000003\n",
                ["a", "b", "g", "t.x"][rng.usize(..4)]
            );
        }
        let body = block(rng, depth - 1, 2);
        match rng.usize(..5) {
            0 => format!("if {x} > 20 then\n{body} else a += 1 end\n"),
            1 => format!("for i = 1, 3 do if {x} < i then continue end\n{body} end\n"),
            2 => format!(
                "for _, v in {} do b += v\n{body} end\n",
                ["t", "pairs(t)", "ipairs(t)"][rng.usize(..3)]
            ),
            3 => format!(
                "do local n = 0 while n < 2 do n += 1\n{body} if {x} > 50 then break end end end\n"
            ),
            _ => format!("do local n = 0 repeat n += 1\n{body} until n > 1 or {x} > 9 end\n"),
        }
    };
    (0..statements).map(statement).collect()
}

/// The longer programs need long jumps: first only ours, and then the compiler's too.
#[test]
fn random_programs_give_the_same_result_on_the_same_line() {
    for (seed, statements) in (0..).zip([3; 100].into_iter().chain([60, 120, 160, 400])) {
        let body = block(&mut Rng::with_seed(seed), 2, statements);
        let source = format!(
            "local a, b, t, sum = 1, 2, {{ 4, 5, x = 6 }}, 0 g = 7
                 for round = 1, 2 do if round > 0 then\n{body} end end error('sum ' .. sum)"
        );
        let expected = super::run_in_plain_luau(&source).unwrap_err();
        let job = |lua: Lua| {
            lua.push_script("m/main.lua", source.as_bytes())?;
            lua.push_number(8.0);
            lua.push_number(9.0);
            lua.try_call(2, 0)
        };
        let error = new_vm().enter(Allowance::Load, job).unwrap().unwrap_err();
        assert!(error.cause.starts_with("sum "), "seed {seed}: {error}");
        assert_eq!(
            Some(&*error.to_string()),
            expected.lines().next(),
            "seed {seed}"
        );
    }
}
