use hangar_api::capture::Site;
use hangar_api::facts::Lifecycle;

use super::*;

#[test]
fn an_offer_is_sighted_where_the_agent_records_its_hooks() {
    let offer = offer();
    for (format, sites) in [
        (Format::Claude, &[Site::Start, Site::Edit][..]),
        (Format::Codex, &[Site::AnyHook; 2]),
        (Format::OlderCodex, &[Site::AnyHook; 2]),
        (Format::Gemini, &[]),
        (Format::Opencode, &[Site::Start, Site::Edit]),
    ] {
        let steps = [Step::Hook(&offer), Step::Create { path: "a", text: "", hook: Some(&offer) }];
        let sightings = Scene::playing(format, &steps).all().sightings;
        assert_eq!(sightings.iter().map(|it| it.site).collect::<Vec<_>>(), sites, "{format:?}");
        for sighting in sightings {
            assert_eq!(
                (&*sighting.contract, sighting.whole),
                (OFFER, Some(marker::sha256(&offer)))
            );
        }
    }
}

#[test]
fn the_same_bytes_anywhere_else_are_not() {
    let offer = offer();
    for format in Format::ALL {
        let receipt = Scene::playing(format, &[Step::Hook(&offer)]);
        let record =
            String::from_utf8_lossy(&std::fs::read(&receipt.recorder.file).unwrap()).into_owned();
        for text in [&offer, &record] {
            let steps = [
                Step::Prompt(text),
                Step::Reply(text),
                Step::Echo(text),
                Step::Compact(text),
                Step::Create { path: "a", text, hook: None },
                shell(text, text, 0),
            ];
            assert_eq!(Scene::playing(format, &steps).all().sightings, [], "{format:?}");
        }
    }
}

#[test]
fn a_subagent_has_facts_in_its_parents_session_and_no_receipts() {
    for format in Format::ALL {
        let mut scene = Scene::new(format);
        scene.recorder = scene.recorder.under("parent");
        scene.recorder.play(&[Step::Hook(&offer()), shell("make", "", 0)]);
        assert_eq!(scene.transcript().head().unwrap().unwrap().session, "parent", "{format:?}");
        let gathered = scene.all();
        assert_eq!((gathered.sightings.len(), gathered.facts.len()), (0, 2), "{format:?}");
        assert_eq!(
            gathered.facts[0].what,
            Happening::Lifecycle { stage: Lifecycle::SubagentStart }
        );
    }
}

#[test]
fn the_turns_that_a_handoff_carried_are_no_evidence() {
    let offer = offer();
    for (format, own) in [(Format::Claude, "2.1.0"), (Format::OlderCodex, "codex_cli")] {
        let mut scene = Scene::new(format);
        scene.recorder.clock = Some(Timestamp::UNIX_EPOCH);
        scene.recorder.play(&[Step::Hook(&offer), shell("make", "", 0)]).clock = None;
        let text = std::fs::read_to_string(&scene.recorder.file).unwrap();
        std::fs::write(&scene.recorder.file, text.replace(own, "hangar")).unwrap();
        assert_eq!((scene.all().sightings.len(), scene.all().facts.len()), (0, 1), "{format:?}");
        scene.recorder.play(&[Step::Hook(&offer)]);
        assert_eq!(scene.all().sightings.len(), 1, "{format:?}");
    }
}
