//! The `teacup` command.

fn main() -> std::process::ExitCode {
    teacup::run()
}
