use proptest::prelude::*;

use super::*;
use crate::examples::{archive, asking, decision, note, seeded};

fn ids<'a>(selection: &Selection<'a>) -> Vec<&'a str> {
    selection.chosen.iter().map(|choice| &*choice.unit.reference.id).collect()
}

fn shop() -> Archive {
    archive(
        &[
            note("n-2", "Ship on Fridays", None),
            note("n-1", "Append only", Some("migrations/**")),
            note("n-3", "Round prices down", Some("billing/**")),
            note("n-4", "Left alone", Some("vendor/**")),
            note("n-5", "Generated", Some("api/schema.json")),
        ],
        &[
            decision("d-1", "Prices are shown with tax"),
            decision("d-2", "Facturación keeps prices in cents"),
            decision("d-3", "Nobody splits `migrations/V2.sql`."),
            decision("d-4", "The logo is green"),
            decision("d-5", "Nobody splits old/migrations/V2.sql"),
            decision("d-6", "The font is Inter"),
        ],
    )
}

#[test]
fn the_core_comes_first_then_exact_matches_then_words_by_rarity() {
    let (shop, files) = (shop(), ["migrations/V2.sql".to_owned()]);
    let task = "FACTURACION prices, as in (d-4), and ./api/schema.json.";
    let selection = select(&shop, &Request { files: &files, ..asking(task) }, 0);
    assert_eq!(ids(&selection), ["n-1", "n-2", "n-5", "d-3", "d-4", "d-2", "n-3", "d-1"]);
    let best = &selection.chosen[5].likeness;
    assert_eq!(best.words, ["facturacion", "prices"]);
    assert_eq!(best.score, (1.0 + 12_f64.ln()) + (1.0 + (1.0 + 11.0 / 3.0_f64).ln()));
    assert_eq!((selection.other_decisions, selection.not_applicable), (2, 3));
    assert_eq!(Vec::from_iter(selection.other_places), ["vendor/**"]);
}

#[test]
fn an_edit_wakes_only_the_paths_notes_that_were_not_offered_yet() {
    let (shop, files) = (shop(), ["migrations/V2.sql".to_owned(), "billing/a.rs".to_owned()]);
    let edit = Request { road: Road::Edit, files: &files, ..asking("") };
    assert_eq!(ids(&select(&shop, &edit, 0)), ["n-1", "n-3"]);
    let mut offered = [shop.units[1].reference.clone(), shop.units[2].reference.clone()];
    offered[1].revision -= 1;
    assert_eq!(ids(&select(&shop, &Request { offered: &offered, ..edit }, 0)), ["n-3"]);
}

#[test]
fn the_oldest_of_thousands_is_found_and_pages_neither_skip_nor_repeat() {
    let mut decisions = vec![decision("d-9999", "Invoices go by zeppelin")];
    decisions.extend((0..3000).map(|n| decision(&format!("d-{n:04}"), "Invoices are monthly")));
    let (archive, request) = (archive(&[], &decisions), asking("zeppelin invoices"));
    let first = select(&archive, &request, 0);
    assert_eq!((ids(&first)[0], first.chosen.len(), first.candidates), ("d-9999", 100, 3001));
    assert_eq!(first.limits_hit, [SearchLimit::Route]);
    assert_eq!(ids(&select(&archive, &request, 100))[0], "d-0099");
    let last = select(&archive, &request, 3000);
    assert_eq!((ids(&last), last.limits_hit.len()), (vec!["d-2999"], 0));
}

#[test]
fn the_core_is_never_limited_and_counts_towards_the_merged_limit() {
    let notes: Vec<_> = (0..210).map(|n| note(&format!("n-{n}"), "a", None)).collect();
    let archive = archive(&notes, &[decision("d", "Invoices")]);
    let selection = select(&archive, &asking("invoices"), 0);
    assert_eq!((selection.chosen.len(), selection.limits_hit), (210, vec![SearchLimit::Merged]));
}

#[test]
fn a_unit_of_no_known_project_is_served_nowhere() {
    let mut shop = shop();
    shop.units[0].scope = Scope::Unresolved;
    let selection = select(&shop, &asking("n-2 Fridays"), 0);
    assert_eq!((ids(&selection), selection.unresolved), (vec![], 1));
    assert!(recalled(&shop.units[..1], Trigger::Id).chosen.is_empty());
}

#[test]
fn the_sieve_holds_the_telling_words_and_the_paths() {
    let files = ["src/a_b.rs".to_owned(), "+".to_owned()];
    let sieve = Request { files: &files, ..asking("The 'Año'") }.sieve();
    assert_eq!(sieve.unwrap(), "('ano') | ('src' & 'a' & 'b' & 'rs')");
    assert_eq!(asking("the").sieve(), None);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_order_of_the_archive_and_what_the_sieve_drops_change_nothing(
        units in Just(shop().units).prop_shuffle(),
        task in "(prices|logo|splits|cents|only| ){0,8}",
    ) {
        let (shop, request) = (shop(), asking(&task));
        let wanted = likeness::telling_words(&task);
        let (units, dropped): (Vec<Unit>, Vec<Unit>) = units.into_iter().partition(|unit| {
            unit.reach != Reach::WhenMatched
                || unit.words().flat_map(tokens).any(|token| wanted.contains(&token.word))
        });
        let sieved = Archive { units, unmatched: dropped.len(), conflicting: 0, ruled_out: 0 };
        let (whole, sieved) = (select(&shop, &request, 0), select(&sieved, &request, 0));
        prop_assert_eq!(format!("{whole:?}"), format!("{sieved:?}"));
    }
}
