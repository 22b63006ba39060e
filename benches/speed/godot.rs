//! The same scenes in Teacup and in Godot 3.

use std::process::Command;

use super::run::{Run, median};
use super::{ROUNDS, field, medians, on_motion};

/// Godot 3's median tick on a scene of field.gd, if Debian's `godot3-server` is installed.
fn godot_tick(scene: &str, count: usize) -> Option<f64> {
    let project = tempfile::tempdir().ok()?;
    std::fs::write(project.path().join("project.godot"), "config_version=4\n").ok()?;
    std::fs::write(project.path().join("field.gd"), include_str!("field.gd")).ok()?;
    let output = Command::new("godot3-server")
        .args(["--fixed-fps", "60", "-s", "field.gd"])
        .current_dir(&project)
        .env("SCENE", scene)
        .env("COUNT", count.to_string())
        .output()
        .ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let costs: Vec<f64> = text.lines().flat_map(str::parse).collect();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(!costs.is_empty(), "Godot gave no ticks: {errors}");
    Some(median(&costs))
}

pub fn all() {
    let scenes = [
        ("functions", 1_000, field(1_000, true, "")),
        ("functions", 10_000, field(10_000, true, "")),
        ("library", 10_000, on_motion(10_000, false)),
        ("walkers", 1_000, on_motion(1_000, true)),
    ];
    for (scene, count, script) in scenes {
        let pair = |_| {
            let theirs = godot_tick(scene, count)?;
            Some([theirs, median(&Run::of(&script, 120, &[]).tick_costs())])
        };
        let Some(rounds) = (0..ROUNDS).map(pair).collect::<Option<Vec<_>>>() else {
            return println!("godot: skipped, since godot3-server is not installed");
        };
        let [theirs, ours] = medians(&rounds, |&cost| cost);
        println!(
            "godot: {count} {scene} {ours:.3} ms, against {theirs:.2} ms in Godot 3 ({:.1}x less)",
            theirs / ours
        );
    }
}
