use hangar_api::taste::{Replaced, TasteOrders};
use proptest::prelude::*;

use super::*;
use crate::examples::seeded;

fn criterion(topic: &str, project: Option<&str>, text: &str, id: &str) -> TasteLine {
    let (topic, project) = (Some(topic.into()), project.map(Into::into));
    TasteLine { topic, project, text: text.into(), id: Some(format!("r-{id:0>10}")) }
}

fn two() -> Vec<TasteLine> {
    vec![
        criterion("copy", Some("shop"), "Say less", "a"),
        criterion("design", None, "No gradients on buttons", "b"),
    ]
}

fn adding(added: Vec<TasteLine>) -> TasteOrders {
    TasteOrders { edition: 7, added, ..TasteOrders::default() }
}

#[test]
fn it_reads_the_same_however_an_editor_saved_it() {
    let written = TasteDocument::default().edited(&adding(two())).unwrap();
    for saved in [
        written.clone(),
        format!("\u{feff}{}", written.replace('\n', "\r\n")),
        written.replace("\n- ", "\n*   "),
        written.replace("\n- ", "\n1. "),
        written.replace("gradients on", "gradients\n  on").replace(" <!-- r", "\n<!-- r"),
        written.replace("<!-- r", "<!--\n    r").replace("only in", "Only in"),
        written.replace("## design", "### Design ###").trim_end().to_owned(),
        written.replace("## copy", "```\n## copy"),
        format!("{written}\n- \n\n* * *\n\n```\n- an example\n```\n<!--\n- not yet\n-->\n"),
    ] {
        let document = TasteDocument::read(&saved);
        assert_eq!((document.edition, &document.lines), (Some(7), &two()), "{saved}");
    }
    assert!(TasteDocument::read(&written.replace("taste 1", "taste 2")).is_too_new);
    assert!(same_words(r"Use _one_ snake\_case name", "Use *one* snake_case name"));
}

#[test]
fn a_change_leaves_the_owners_other_text_and_line_ends_alone() {
    let file = "My notes.\r\n\r\n## design\r\nWhy I care.\r\n\r\n## cli\r\n* Gone\r\n* Stays,\r\n  wrapped\r\n";
    let orders = TasteOrders { replaced: vec![Replaced { index: 0, by: None }], ..adding(two()) };
    let wanted = "<!-- hangar-taste 1 edition 7 -->\nMy notes.\n\n## design\n\n- No gradients on buttons <!-- r-000000000b -->\n\n\
                  Why I care.\n\n## cli\n* Stays,\n  wrapped\n\n## copy\n\n- only in shop: Say less <!-- r-000000000a -->\n";
    assert_eq!(TasteDocument::read(file).edited(&orders).unwrap(), wanted.replace('\n', "\r\n"));
    assert_eq!(TasteDocument::read(file).edited(&adding(Vec::new())), None);
}

#[test]
fn the_room_is_that_of_all_projects_and_the_largest() {
    assert_eq!(
        taken([(None, "añ"), (Some(1), "abc"), (Some(2), "abc"), (Some(2), "d"), (None, "e")]),
        7
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_added_to_any_text_reads_back(
        parts in prop::collection::vec(prop::sample::select(vec![
            "- a\n", "## design\n", "## copy\n", "# T\n", "text\n", "\n", "  more\n", "```\n", "- é", "\r\n", "<!-- x -->\n",
        ]), 0..12),
    ) {
        let before = TasteDocument::read(&parts.concat());
        let after = TasteDocument::read(&before.edited(&adding(two())).unwrap());
        let (marked, own): (Vec<_>, Vec<_>) = after.lines.into_iter().partition(|it| it.id.is_some());
        prop_assert!(marked.len() == 2 && two().iter().all(|it| marked.contains(it)));
        prop_assert_eq!(own, before.lines);
    }
}

#[test]
fn what_follows_a_bullet_at_the_margin_is_no_part_of_it() {
    for next in ["Note to self: private", "<!-- - Log in JSON <!-- r-1111111111 --> -->"] {
        let read =
            TasteDocument::read(&format!("- Keep handlers short <!-- r-0000000000 -->\n{next}\n"));
        assert_eq!(Vec::from_iter(read.lines.iter().map(|it| &*it.text)), ["Keep handlers short"]);
    }
}
