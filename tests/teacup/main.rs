//! The binary, used from outside as players and modders use it.

mod commands;
mod docs;
mod exporting;
mod games;
mod levels;
mod pictures;
mod recipes;
mod released;
mod released_api;
mod saving;
mod solve;
mod sound;
mod testing;
mod watching;
mod window;
mod writing;

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use teacup_mods::model::testing as samples;

use serde_json::Value;

const FLOOR: &str = "platform('floor', { size = vec3(400, 1, 400), position = vec3(0, -0.5, 0) }) ";
/// Only there so that a broken build fails and does not hang. Nothing is timed.
const PATIENCE: Duration = Duration::from_secs(120);

/// A scratch folder to run in, far from the checkout and from the user's own mods.
struct Scratch(tempfile::TempDir);

struct Outcome {
    status: i32,
    out: String,
    said: String,
}

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, inner: &str) -> PathBuf {
        self.0.path().join(inner)
    }

    fn write(&self, inner: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(inner).parent().unwrap()).unwrap();
        std::fs::write(self.path(inner), content).unwrap();
        self
    }

    fn read(&self, inner: &str) -> Vec<u8> {
        std::fs::read(self.path(inner)).unwrap()
    }

    /// The names in a folder, hidden ones too, in order.
    fn names_in(&self, inner: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(inner)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env_remove("CARGO_PKG_NAME")
            .env("XDG_DATA_HOME", self.path("data"));
        command
    }

    fn command<S: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = S>) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_teacup"));
        command.args(arguments);
        command
    }

    /// Runs where no file can grow past a kilobyte or two, as when the disk fills up.
    #[cfg(unix)]
    fn run_on_full_disk(&self, arguments: &str) -> Outcome {
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {arguments}");
        let teacup = env!("CARGO_BIN_EXE_teacup");
        Outcome::of(self.program("sh").args(["-c", &script, teacup]))
    }

    fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments.split_whitespace()))
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, said] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!said.contains("panicked"), "{said}");
        Self {
            status: output.status.code().unwrap(),
            out,
            said,
        }
    }

    #[track_caller]
    fn expect(self, status: i32, words: &str) -> Self {
        assert!(
            self.status == status && self.said.contains(words),
            "exit {}, wanted {status} and {words:?} in:\n{}",
            self.status,
            self.said
        );
        self
    }

    fn trace(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn prints(&self) -> Vec<String> {
        let events = self.events();
        let prints = events.iter().filter(|event| event["kind"] == "print");
        prints
            .map(|event| event["text"].as_str().unwrap().into())
            .collect()
    }

    fn events(&self) -> Vec<Value> {
        self.trace()
            .iter()
            .flat_map(|line| line["events"].as_array().unwrap().clone())
            .collect()
    }
}

/// A process that goes on while a test reads one of its streams.
struct Running {
    child: Child,
    lines: Receiver<String>,
    seen: Vec<String>,
}

impl Running {
    fn start(mut command: Command, reads_stderr: bool) -> Self {
        let stream = |is_read: bool| {
            if is_read {
                Stdio::piped()
            } else {
                Stdio::null()
            }
        };
        let mut child = command
            .stdout(stream(!reads_stderr))
            .stderr(stream(reads_stderr))
            .spawn()
            .unwrap();
        let stream: Box<dyn Read + Send> = if reads_stderr {
            Box::new(child.stderr.take().unwrap())
        } else {
            Box::new(child.stdout.take().unwrap())
        };
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(stream)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            child,
            lines,
            seen: Vec::new(),
        }
    }

    /// Lets this many lines of the trace go by.
    fn wait(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.until("\"tick\"");
        }
    }

    /// Presses Ctrl-C, and gives the exit status.
    #[cfg(unix)]
    fn interrupt(&mut self) -> Option<i32> {
        let kill = format!("kill -INT {}", self.child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        self.exit_code()
    }

    /// Waits for the program to end. One that never does fails the test instead of hanging it.
    fn exit_code(&mut self) -> Option<i32> {
        let deadline = std::time::Instant::now() + 3 * PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(std::time::Instant::now() < deadline, "it never ended");
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        self.child.wait().unwrap().code()
    }

    /// Reads on to the next line that holds these words.
    #[track_caller]
    fn until(&mut self, words: &str) -> String {
        let deadline = std::time::Instant::now() + PATIENCE;
        while let Some(line) = self
            .lines
            .recv_timeout(PATIENCE)
            .ok()
            .filter(|_| std::time::Instant::now() < deadline)
        {
            self.seen.push(line.clone());
            if line.contains(words) {
                return line;
            }
        }
        panic!(
            "never saw {words:?}; the last lines were {:#?}",
            self.seen.iter().rev().take(5).collect::<Vec<_>>()
        );
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Cargo runs tests in it.
fn checkout() -> &'static Path {
    Path::new(".")
}
