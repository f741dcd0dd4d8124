use std::collections::BTreeMap;
use std::fs;

use hangar_api::facts::Fact;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{LONGEST_RECORD, Stop};

/// As the server keeps them: the first of each identity.
#[derive(Debug, Default, PartialEq)]
struct Kept(BTreeMap<(String, u16), Fact>);

impl Kept {
    fn read_on(
        &mut self,
        scene: &Scene,
        cursor: &mut Cursor,
        sizes: &mut impl Iterator<Item = u64>,
    ) {
        for bytes in sizes {
            let (reading, gathered) = scene.read(cursor, bytes);
            for fact in gathered.facts {
                self.0.entry((fact.record.clone(), fact.index)).or_insert(fact);
            }
            *cursor = reading.cursor;
            assert_ne!(reading.stop, Stop::Rewritten);
            if reading.stop != Stop::Limit {
                return;
            }
        }
    }
}

fn record(format: Format, choices: &[usize]) -> Scene {
    let (offer, huge) = (offer(), "é".repeat(LONGEST_RECORD / 2));
    let steps = [
        Step::Prompt("Go"),
        Step::Hook(&offer),
        Step::Create { path: "a.txt", text: "é\n", hook: Some(&offer) },
        shell("cargo test", "test result: ok. 3 passed; 0 failed", 0),
        shell("git commit", "[main 1a2b3c4] Fix", 0),
        shell("make", "No rule", 2),
        Step::Compact(&offer),
        Step::Echo(&offer),
        shell("cat big", &huge, 0),
    ];
    let mut scene = Scene::playing(format, &steps[..1]);
    for &choice in choices {
        // The last is slow to write, and so is drawn less often.
        scene.recorder.play(&[steps[if choice == 0 { 8 } else { choice % 8 }]]);
    }
    scene
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn reading_in_any_chunk_sizes_gives_the_same_facts(
        format in select(&Format::ALL[..]),
        choices in vec(0..40_usize, 0..16),
        sizes in vec(prop_oneof![0..40_u64, 40..4000_u64], 1..8),
        cuts in vec(any::<prop::sample::Index>(), 0..6),
    ) {
        let (scene, mut sizes) = (record(format, &choices), sizes.into_iter().cycle());
        let mut whole = Kept::default();
        whole.read_on(&scene, &mut Cursor::default(), &mut [u64::MAX].into_iter());

        let (mut chunked, mut cursor) = (Kept::default(), Cursor::default());
        if format != Format::Opencode {
            // The file also grows meanwhile, and is caught in the middle of its lines.
            let bytes = fs::read(&scene.recorder.file).unwrap();
            let head = memchr::memchr(b'\n', &bytes).unwrap() + 1;
            let mut ends: Vec<_> = cuts.iter().map(|cut| cut.index(bytes.len()).max(head)).collect();
            ends.sort_unstable();
            for end in ends {
                fs::write(&scene.recorder.file, &bytes[..end]).unwrap();
                chunked.read_on(&scene, &mut cursor, &mut sizes);
            }
            fs::write(&scene.recorder.file, &bytes).unwrap();
        }
        chunked.read_on(&scene, &mut cursor, &mut sizes);
        prop_assert_eq!(chunked, whole);
    }
}

#[test]
fn a_row_that_changes_after_it_was_read_is_read_again() {
    let mut scene = Scene::new(Format::Opencode);
    scene.recorder.clock = Some(Timestamp::now());
    scene.recorder.play(&[shell("make", "", 0), Step::Reply("Done")]);
    let database = rusqlite::Connection::open(&scene.recorder.file).unwrap();
    let swap =
        |from, to| database.execute("UPDATE part SET data = replace(data, ?1, ?2)", [from, to]);
    swap("completed", "running").unwrap();
    let (reading, gathered) = scene.read(&Cursor::default(), u64::MAX);
    assert_eq!(gathered.facts.len(), 1);
    swap("running", "completed").unwrap();
    assert!(matches!(
        happenings(scene.read(&reading.cursor, u64::MAX).1)[..],
        [Happening::Command { .. }]
    ));
}
