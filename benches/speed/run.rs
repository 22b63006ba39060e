//! Running `teacup sim --stats` and reading its trace.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

/// Ticks at the start that are left out, while the index and the caches settle.
const WARM_UP: usize = 30;

/// This build, or the one that `TEACUP` names, so that two can be compared.
pub fn program() -> OsString {
    std::env::var_os("TEACUP").unwrap_or(env!("CARGO_BIN_EXE_teacup").into())
}

pub struct Run {
    pub lines: Vec<Value>,
    /// When each line was read.
    pub arrivals: Vec<Instant>,
    started: Instant,
    peaks: Vec<f64>,
}

impl Run {
    pub fn of(script: &str, ticks: u64, flags: &[&str]) -> Self {
        Self::with_input(script, ticks, &[], flags)
    }

    pub fn with_input(script: &str, ticks: u64, input: &[Value], flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("m.lua"), script).unwrap();
        Self::of_mod(folder.path().join("m.lua"), ticks, input, flags)
    }

    pub fn of_mod(path: impl AsRef<OsStr>, ticks: u64, input: &[Value], flags: &[&str]) -> Self {
        Self::watching(path, ticks, input, flags, |_| {})
    }

    /// In real time, with the script saved anew every half second.
    pub fn saving(script: &str, saves: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("m.lua");
        std::fs::write(&path, script).unwrap();
        Self::watching(&path, 30 * (saves as u64 + 2), &[], &["--watch"], |tick| {
            if tick % 30 == 29 && tick / 30 < saves {
                std::fs::write(&path, format!("{script}\n-- {tick}")).unwrap();
            }
        })
    }

    fn watching(
        path: impl AsRef<OsStr>,
        ticks: u64,
        input: &[Value],
        flags: &[&str],
        on_line: impl Fn(usize),
    ) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(
            &file,
            input
                .iter()
                .map(|line| format!("{line}\n"))
                .collect::<String>(),
        )
        .unwrap();
        let mut command = Command::new(program());
        command
            .arg("sim")
            .arg(path)
            .args(["--stats", "--ticks", &ticks.to_string(), "--input"])
            .arg(file.path());
        command
            .args(flags.iter().filter(|flag| **flag != "--whole"))
            .args((!flags.contains(&"--whole")).then_some("--brief"));
        let mut run = Self {
            lines: Vec::new(),
            arrivals: Vec::new(),
            started: Instant::now(),
            peaks: Vec::new(),
        };
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        for (tick, line) in BufReader::new(child.stdout.take().unwrap())
            .lines()
            .enumerate()
        {
            run.arrivals.push(Instant::now());
            run.lines
                .push(serde_json::from_str(&line.unwrap()).unwrap());
            let fresh = if tick % 20 == 0 {
                peak_megabytes(child.id())
            } else {
                None
            };
            run.peaks.extend(fresh.or(run.peaks.last().copied()));
            on_line(tick);
        }
        let lines = run.lines.iter();
        let mut events = lines.map(|line| line["events"].to_string());
        assert!(
            child.wait().unwrap().success(),
            "the mod had an error: {:?}",
            events.find(|events| events.contains("error"))
        );
        run
    }

    pub fn tick_costs(&self) -> Vec<f64> {
        self.lines[WARM_UP..].iter().map(tick_cost).collect()
    }

    /// From the program's start to its first line, which follows the load.
    pub fn seconds_to_start(&self) -> f64 {
        (self.arrivals[0] - self.started).as_secs_f64()
    }

    /// The peak resident megabytes of the whole run.
    pub fn peak(&self) -> f64 {
        self.peaks.last().copied().unwrap_or(f64::NAN)
    }

    /// The peak resident megabytes by each line. Only Linux tells.
    pub fn memory(&self) -> &[f64] {
        &self.peaks
    }
}

pub fn tick_cost(line: &Value) -> f64 {
    line["stats"]["tick_ms"].as_f64().unwrap()
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 = status
        .split_once("VmHWM:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kilobytes / 1024.0)
}

pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn median(values: &[f64]) -> f64 {
    percentile(values, 0.5)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
