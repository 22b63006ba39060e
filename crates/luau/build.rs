//! Compiles Luau. mlua-sys would do that with Luau's assertions on in every profile.

fn main() {
    if std::env::var_os("CARGO_FEATURE_ASSERTIONS").is_none() {
        let given = std::env::var("LUAU_CXXFLAGS").unwrap_or_default();
        // SAFETY: no other thread has been started. The builder takes flags in no other way.
        unsafe { std::env::set_var("LUAU_CXXFLAGS", format!("{given} -DNDEBUG")) };
    }
    luau0_src::Build::new().build().print_cargo_metadata();
}
