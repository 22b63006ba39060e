//! The command line. Each command has a file.

mod check;
mod list;
mod new;
mod pack;
mod play;
mod sim;
mod trace;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::mods::{Request, Search};
use crate::text::{printable, tell};

const EXAMPLES: &str = "\
Examples:
  teacup                             Play the playground
  teacup obby double_jump            Play a level with another mod on top
  teacup new my_level                Start a mod of your own
  teacup my_level                    Play it; save a script and it reloads
  teacup check my_level              Look for mistakes, with no window
  teacup pack my_level               Write my_level.zip, to send to a friend
  teacup sim obby --every 60 --brief Print where the player is each second

Exit status: 0; 1 if a mod had an error; 2 for a wrong call.";

/// A 3D gameplay sandbox: ride anything, script it in Lua, and save while you play.
#[derive(Parser)]
#[command(name = "teacup", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
    /// Also look for mods by name in this folder
    #[arg(long = "mods", value_name = "DIR", global = true)]
    folders: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Open the window, and reload the mods as they are saved (the default)
    Play(play::Play),
    /// Run with no window, and print the trace as JSON Lines
    Sim(sim::Sim),
    /// Load each mod, run it for 10 s or through its walkthrough, and report
    Check(Mods),
    /// Write a small working mod, or a copy of another, with editor completion set up
    New(new::New),
    /// Check a mod and write it as a zip
    Pack(pack::Pack),
    /// Show the mods that can be found
    List,
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct Mods {
    /// A folder, a .zip, a .lua file or a name
    #[arg(value_name = "MOD", required = true)]
    mods: Vec<PathBuf>,
}

/// Whether the mods were free of errors, or what was wrong with the call.
type Outcome = Result<bool, String>;

/// Runs the `teacup` command with this process's arguments.
pub fn run() -> ExitCode {
    match dispatch(Cli::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(message) => {
            tell(format!("error: {message}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> Outcome {
    if let Some(missing) = cli.folders.iter().find(|folder| !folder.is_dir()) {
        return Err(format!(
            "--mods {}: there is no such folder",
            missing.display()
        ));
    }
    if cli.command.is_some() && cli.play != play::Play::default() {
        return Err("a command comes before its options, as in: teacup sim MOD --ticks 60".into());
    }
    let search = Search::new(&cli.folders);
    match cli.command {
        None => {
            let is_bare = cli.play == play::Play::default();
            cli.play.run(search, is_bare)
        }
        Some(Command::Play(play)) => play.run(search, false),
        Some(Command::Sim(sim)) => sim.run(search),
        Some(Command::Check(Mods { mods })) => check::run(&Request::new(search, &mods)?),
        Some(Command::New(new)) => new.run(&search),
        Some(Command::Pack(pack)) => pack.run(search),
        Some(Command::List) => Ok(list::run(&search)),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "teacup", &mut script);
            show(String::from_utf8_lossy(&script).trim_end());
            Ok(true)
        }
    }
}

/// Writes a command's result on standard output. A reader that has gone is no error.
fn show(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", printable(text));
}
