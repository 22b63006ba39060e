//! The scripts are built into this crate, so a file that is added to them must rebuild it.

fn main() {
    println!("cargo:rerun-if-changed=../../scripts");
}
