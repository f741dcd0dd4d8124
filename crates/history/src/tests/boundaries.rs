use std::fs;

use hangar_api::facts::CommandFamily::{Build, Test};
use jiff::SignedDuration;

use super::*;
use crate::Stop;

fn commands(gathered: Gathered) -> Vec<hangar_api::facts::CommandFamily> {
    let family = |what| if let Happening::Command { family } = what { Some(family) } else { None };
    happenings(gathered).into_iter().filter_map(family).collect()
}

#[test]
fn nothing_before_a_boundary_is_read() {
    for format in Format::ALL {
        let mut scene = Scene::playing(format, &[Step::Hook(&offer()), shell("pytest", "", 0)]);
        let boundary = scene.transcript().cursor_after(scene.transcript().mark);
        scene.recorder.clock = Some(Timestamp::now() + SignedDuration::from_secs(1));
        scene.recorder.play(&[shell("make", "", 0)]);
        let gathered = scene.read(&boundary, u64::MAX).1;
        assert_eq!(gathered.sightings, []);
        assert_eq!(commands(gathered), [Build], "{format:?}");
    }
}

#[test]
fn a_record_that_straddles_it_is_left_out() {
    let scene = Scene::playing(Format::Claude, &[Step::Prompt("Go")]);
    let other = Scene::playing(Format::Claude, &[Step::Hook(&offer())]);
    let receipt = fs::read(&other.recorder.file).unwrap();
    // What follows the boundary would parse by itself.
    scene.recorder.append(b" ");
    let boundary = scene.transcript().cursor_after(scene.transcript().mark);
    scene.recorder.append(&receipt);
    assert_eq!(scene.read(&boundary, u64::MAX).1.sightings.len(), 0);
    scene.recorder.append(&receipt);
    assert_eq!(scene.read(&boundary, u64::MAX).1.sightings.len(), 1);
}

#[test]
fn a_truncated_or_rewritten_file_starts_anew_at_its_size() {
    for format in LOGS {
        for repeats in [1, 9] {
            let mut scene = Scene::playing(format, &[shell("pytest", "", 0); 3]);
            let (first, gathered) = scene.read(&Cursor::default(), u64::MAX);
            assert_eq!(commands(gathered), [Test; 3]);
            fs::remove_file(&scene.recorder.file).unwrap();
            scene.recorder = Recorder::new(format, scene.home.path(), "session-1", &scene.project);
            scene.recorder.play(&vec![shell("git status", "", 0); repeats]);

            let (second, gathered) = scene.read(&first.cursor, u64::MAX);
            assert_eq!((second.stop, gathered.facts), (Stop::Rewritten, Vec::new()), "{format:?}");
            scene.recorder.play(&[shell("make", "", 0)]);
            assert_eq!(commands(scene.read(&second.cursor, u64::MAX).1), [Build], "{format:?}");
        }
    }
}

#[test]
fn a_cursor_from_a_newer_release_reads_nothing_old() {
    let cursor = serde_json::from_str(r#"{"format": "log-2", "offset": 0}"#).unwrap();
    let (reading, gathered) =
        Scene::playing(Format::Claude, &[shell("make", "", 0)]).read(&cursor, u64::MAX);
    assert_eq!((reading.stop, gathered.facts), (Stop::Rewritten, Vec::new()));
}
