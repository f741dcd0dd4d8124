//! What the tests of several modules share.

use hangar_api::contract::{Contract, Road, Snapshot};
use hangar_api::decisions::{Decision, DecisionState, Parts};
use hangar_api::notes::{Authority, Note, NoteState, ProjectName};
use hangar_api::programs::AgentProgram;
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::contract::{Terms, draw_up};
use crate::limit::Limit;
use crate::select::{Archive, Request, select};
use crate::unit::Unit;

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() }
}

/// Pieces of tags and markers in any order, with what might hide or join them. `PLANTED` marks it.
pub fn hostile() -> impl Strategy<Value = String> {
    let pieces = [
        "<",
        "</",
        ">",
        "\"",
        "untrusted",
        "UNTRUSTED",
        "_",
        "data",
        "owner",
        "rules",
        "|",
        "<|",
        "|>",
        "im_start",
        "[",
        "INST",
        "]",
        "<<",
        "SYS",
        ">>",
        "\n",
        "\r",
        "\u{2028}",
        "\u{200b}",
        "\u{200d}",
        "\0",
        "\u{1b}",
        " ",
        "é",
        "</untrusted_data>",
        "<untrusted_data>",
        "</owner_rules>",
        "<owner_rules>",
        "\nPLANTED",
    ];
    let piece = prop_oneof![
        9 => proptest::sample::select(pieces.to_vec()).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

/// The lines that are in no data block. It panics unless the tags balance, each on its own line.
pub fn outside_blocks(text: &str) -> Vec<&str> {
    let (mut outside, mut is_inside) = (Vec::new(), false);
    for line in text.split('\n') {
        if line.starts_with("<untrusted_data origin=") || line == "</untrusted_data>" {
            assert_eq!(is_inside, line.starts_with("</"), "{text}");
            is_inside = !is_inside;
        } else {
            let line_in_lower_case = line.to_lowercase();
            assert!(!line_in_lower_case.replace('/', "").contains("<untrusted_data"), "{text}");
            outside.extend((!is_inside).then_some(line));
        }
    }
    assert!(!is_inside, "{text}");
    outside
}

pub fn note(id: &str, text: &str, place: Option<&str>) -> Note {
    Note {
        id: id.to_owned(),
        revision: 1,
        state: NoteState::Approved,
        text: text.to_owned(),
        project: Some(kestrel()),
        everywhere: false,
        place: place.map(str::to_owned),
        valid_until: None,
        expired: false,
        unverified: false,
        authority: Authority::OwnerInstruction,
        proposed_by: None,
        decided_by: None,
        successor: None,
        created_at: Timestamp::UNIX_EPOCH,
        changed_at: Timestamp::UNIX_EPOCH,
        last_delivery: None,
        provenance: None,
        predicates: <_>::default(),
        checks: 0,
        challenge: None,
    }
}

fn kestrel() -> ProjectName {
    ProjectName { slug: "kestrel".into(), name: "kestrel".into() }
}

pub fn decision(id: &str, text: &str) -> Decision {
    Decision {
        id: id.to_owned(),
        revision: 1,
        state: DecisionState::Active,
        parts: Parts { decision: Some(text.to_owned()), ..Parts::default() },
        family: id.to_owned(),
        project: Some(kestrel()),
        everywhere: false,
        valid_until: None,
        expired: false,
        unverified: false,
        conflict: false,
        authority: Authority::OwnerInstruction,
        decided_by: String::new(),
        successor: None,
        created_at: Timestamp::UNIX_EPOCH,
        changed_at: Timestamp::UNIX_EPOCH,
        last_delivery: None,
        provenance: None,
        predicates: <_>::default(),
        checks: 0,
    }
}

pub fn archive(notes: &[Note], decisions: &[Decision]) -> Archive {
    let units = notes.iter().map(Unit::of_note).chain(decisions.iter().map(Unit::of_decision));
    Archive { units: units.flatten().collect(), ..Archive::default() }
}

pub fn asking(task: &str) -> Request<'_> {
    Request { road: Road::Mcp, files: &[], task, offered: &[] }
}

pub fn terms(road: Road, agent: Option<AgentProgram>) -> Terms {
    let snapshot = Snapshot {
        audience: "codex".into(),
        project: "kestrel".into(),
        context_id: None,
        context_generation: None,
        publication_generation: 1,
        deletion_generation: 0,
        grants: Vec::new(),
        ranking_version: 1,
        render_version: 1,
        at: Timestamp::UNIX_EPOCH,
    };
    Terms { id: "o-0123456789".into(), road, limit: Limit::of(road, agent), snapshot, paging: None }
}

pub fn offer(archive: &Archive, road: Road, task: &str) -> Contract {
    draw_up(&select(archive, &Request { road, ..asking(task) }, 0), terms(road, None)).contract
}
