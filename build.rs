//! What Cargo.toml cannot say.

fn main() {
    println!("cargo:rerun-if-changed=build.rs");

    // Windows gives the main thread 1 MB of stack, where Linux gives 8, and Luau recurses deeply.
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-gnu") {
        println!("cargo:rustc-link-arg-bins=-Wl,--stack,8388608");
    } else if target.ends_with("windows-msvc") {
        println!("cargo:rustc-link-arg-bins=/STACK:8388608");
    }
}
