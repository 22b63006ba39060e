//! The command line. Each command has a file.

mod check;
mod copy;
mod edit;
mod executable;
mod export;
mod licenses;
mod list;
mod new;
mod outcome;
mod outputs;
mod pack;
mod play;
mod sim;
mod solve;
mod store_options;
mod test;
mod trace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::outcome::{Outcome, show};
use crate::interrupt;
use teacup_mods::{ExportedGame, SearchPath};
use teacup_text::tell;

const EXAMPLES: &str = "\
Examples:
  teacup                             Play the playground
  teacup obby double_jump            Play a level with another mod on top
  teacup new my_level                Start a mod of your own
  teacup my_level                    Play it; save a script and it reloads
  teacup check my_level              Look for mistakes, with no window
  teacup test my_level               Run its tests
  teacup pack my_level               Write my_level.zip, for a friend who has Teacup
  teacup export my_level -o my_game  Write a game that runs on its own
  teacup sim obby --every 60 --brief Print where the player is each second

Exit status: 0; 1 if a mod had an error; 2 for a wrong call or a file that cannot be written.";

/// A 3D gameplay sandbox: ride anything, script it in Lua, and save while you play.
#[derive(Parser)]
#[command(name = "teacup", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    play: play::Play,
    /// Also look for mods by name in this folder
    #[arg(long = "mods", value_name = "DIR", global = true)]
    folders: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Open the window, and reload the mods as they are saved (the default)
    Play(play::Play),
    /// Run with no window, and print the trace as JSON Lines
    Sim(sim::Sim),
    /// Load each mod, run it for 10 s or through its walkthrough, and report
    Check(check::Check),
    /// Run the tests in each mod's tests/ folder
    Test(test::Test),
    /// Search for input that finishes a level, and so prove that it can be finished
    Solve(solve::Solve),
    /// Move, turn, size, duplicate or remove a thing by rewriting the mod's Lua, and print the diff
    Edit(edit::Edit),
    /// Write a small working mod, or a copy of another, with editor completion set up
    New(new::New),
    /// Check a mod and write it as a zip
    Pack(pack::Pack),
    /// Check mods and write a folder that is a game, for someone who has no Teacup
    Export(export::Export),
    /// Show the mods that can be found
    List,
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, thiserror::Error)]
enum WrongCall {
    #[error("--mods {}: there is no such folder", .0.display())]
    NoModsFolder(PathBuf),
    #[error("a command comes before its options, as in: teacup sim MOD --ticks 60")]
    OptionsFirst,
}

/// Runs the `teacup` command with this process's arguments.
pub fn run() -> ExitCode {
    interrupt::install_handler();
    match dispatch(Cli::parse()) {
        Ok(_) if interrupt::is_requested() => ExitCode::from(interrupt::EXIT_STATUS),
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(failure) => {
            tell(format!("error: {failure}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> Outcome {
    if let Some(missing) = cli.folders.iter().find(|folder| !folder.is_dir()) {
        return Err(WrongCall::NoModsFolder(missing.clone()).into());
    }
    let has_play_options = cli.play != play::Play::default();
    if cli.command.is_some() && has_play_options {
        return Err(WrongCall::OptionsFirst.into());
    }
    let search = SearchPath::new(&cli.folders, ExportedGame::beside_executable()?);
    match cli.command {
        None => cli.play.run(search, !has_play_options),
        Some(CliCommand::Play(play)) => play.run(search, false),
        Some(CliCommand::Sim(sim)) => sim.run(search),
        Some(CliCommand::Check(check)) => check.run(search),
        Some(CliCommand::Test(test)) => test.run(search),
        Some(CliCommand::Solve(solve)) => solve.run(search, &cli.folders),
        Some(CliCommand::Edit(edit)) => edit.run(search),
        Some(CliCommand::New(new)) => new.run(&search),
        Some(CliCommand::Pack(pack)) => pack.run(search),
        Some(CliCommand::Export(export)) => export.run(search),
        Some(CliCommand::List) => Ok(list::run(&search)),
        Some(CliCommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "teacup", &mut script);
            show(String::from_utf8_lossy(&script).trim_end());
            Ok(true)
        }
    }
}
