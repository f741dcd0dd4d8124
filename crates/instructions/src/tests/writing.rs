//! What `fix`, `init` and `sync` write, and all that they leave alone.

use hangar_api::instructions::BlockState;
use hangar_api::instructions::InstructionAction::{Fix, Init, Sync};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Shop;
use crate::Error;
use crate::block::{BEGIN, END};
use crate::document::Document;

/// `text` in each encoding, with and without a mark, and with each line end.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for line_end in ["\n", "\r\n", "\r"] {
        let text = text.replace('\n', line_end);
        let marked = format!("\u{feff}{text}");
        forms.push(text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect());
        forms.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        forms.extend([text.into_bytes(), marked.into_bytes()]);
    }
    forms
}

#[test]
fn init_makes_both_files_and_a_second_run_nothing() {
    let shop = Shop::new();
    shop.write(".nvmrc", "22\n");
    assert!(shop.apply(Sync).unwrap().changes.is_empty());
    assert_eq!(shop.apply(Init).unwrap().changes.len(), 2);
    let text = shop.text("AGENTS.md");
    for part in
        ["Next.js 15", "- Runtimes: Node.js `22`\n", "- Start: `npm run dev`\n", "`hangar_context`"]
    {
        assert!(text.contains(part), "{text}");
    }
    assert_eq!(shop.text("CLAUDE.md"), "@AGENTS.md\n");
    let found = shop.check();
    assert_eq!(found.files[0].block, Some(BlockState::Current));
    assert_eq!((found.plans, found.findings), (Vec::new(), Vec::new()));
}

#[test]
fn init_prefers_the_file_with_a_block_and_then_one_that_exists() {
    let shop = Shop::new();
    shop.write("CLAUDE.md", "Mine").apply(Init).unwrap();
    assert!(shop.text("CLAUDE.md").starts_with(&format!("Mine\n\n{BEGIN}\n")));
    assert!(!shop.folder.join("AGENTS.md").exists());
    assert!(shop.write("AGENTS.md", "Also mine").apply(Init).unwrap().changes.is_empty());
}

#[test]
fn every_way_to_save_a_file_keeps_its_other_bytes() {
    let shop = Shop::new();
    let page = |version, inside| {
        format!("# Año 😀\n\nReact {version} \n```\n{BEGIN}\n```\n{BEGIN}{inside}{END}\n\nfin é\t")
    };
    shop.write("AGENTS.md", format!("{BEGIN}{END}")).apply(Sync).unwrap();
    let summary = shop.text("AGENTS.md").replace(BEGIN, "").replace(END, "");
    for (before, after) in as_saved(&page(18, "\nold\n")).iter().zip(as_saved(&page(19, &summary)))
    {
        assert_eq!(
            shop.write("AGENTS.md", before).findings(),
            ["3 wrong_version React 18 > React 19"]
        );
        shop.apply(Fix).and(shop.apply(Sync)).unwrap();
        assert_eq!(shop.bytes("AGENTS.md"), after);
    }
}

#[test]
fn a_file_that_cannot_be_trusted_is_not_written() {
    let shop = Shop::new();
    let file = || "AGENTS.md".to_owned();
    for (text, error) in [
        (format!("React 18\n{BEGIN}\nmine"), Error::BrokenBlock { file: file(), line: 2 }),
        (format!("{END}\n{BEGIN}\n{END}"), Error::BrokenBlock { file: file(), line: 1 }),
        ("```sh\nnever closed\n".to_owned(), Error::OpenCode { file: file() }),
        (
            "\u{1}\0\0\u{2}text".to_owned(),
            Error::Unreadable { file: file(), cause: "it is not text".into() },
        ),
    ] {
        assert_eq!(shop.write("AGENTS.md", &text).apply(Init), Err(error));
        shop.apply(Fix).and(shop.apply(Sync)).ok();
        assert_eq!(shop.text("AGENTS.md"), text);
        assert!(!shop.folder.join("CLAUDE.md").exists());
    }
}

#[test]
fn a_broken_manifest_does_not_empty_the_block() {
    let shop = Shop::new();
    shop.apply(Init).unwrap();
    let error = Error::UnknownFacts { file: "package.json".to_owned() };
    assert_eq!(shop.write("package.json", "{ \"scripts\": ").apply(Sync), Err(error));
    assert_eq!(shop.check().files[0].block, Some(BlockState::Unknown));
}

#[test]
fn neither_a_formatter_nor_an_ignored_file_makes_the_block_stale() {
    let shop = Shop::new();
    shop.write("pyproject.toml", "[project]\nname = \"shop\"\nrequires-python = \">=3.11\"\n");
    shop.apply(Init).unwrap();
    let text = shop.text("AGENTS.md");
    assert!(text.contains("Python `≥3.11`"), "{text}");
    shop.write("AGENTS.md", text.replace("\n- ", "\n\n* ")).write(".python-version", "3.13\n");
    assert_eq!(shop.check().files[0].block, Some(BlockState::Current));
}

#[test]
fn a_preview_holds_only_while_the_file_is_unchanged() {
    let shop = Shop::new();
    let id = shop.write("AGENTS.md", "React 18").check().plan(Fix).unwrap().id.clone();
    let apply = || crate::apply(&shop.folder, Fix, Some(&id), &shop.options);
    shop.write("AGENTS.md", "React 18, edited");
    assert_eq!(apply(), Err(Error::Outdated));
    shop.write("AGENTS.md", "React 18");
    assert!(apply().is_ok() && shop.text("AGENTS.md") == "React 19");
}

#[test]
fn a_link_that_git_wrote_as_text_is_not_appended_to() {
    let shop = Shop::new();
    shop.write("AGENTS.md", "CLAUDE.md").write("CLAUDE.md", "Mine\n").apply(Init).unwrap();
    assert!(shop.text("AGENTS.md") == "CLAUDE.md" && shop.text("CLAUDE.md").contains(BEGIN));
}

#[cfg(unix)]
#[test]
fn links_and_modes_stay_and_nothing_outside_is_written() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let shop = Shop::new();
    let [agents, claude] = ["AGENTS.md", "CLAUDE.md"].map(|file| shop.folder.join(file));
    shop.write("CLAUDE.md", "React 18\n");
    symlink("CLAUDE.md", &agents).unwrap();
    fs::set_permissions(&claude, Permissions::from_mode(0o440)).unwrap();
    assert_eq!(shop.findings().len(), 1);
    assert_eq!(shop.apply(Fix), Err(Error::ReadOnly { file: "CLAUDE.md".into() }));
    fs::set_permissions(&claude, Permissions::from_mode(0o640)).unwrap();
    shop.apply(Fix).and(shop.apply(Init)).unwrap();
    assert!(agents.is_symlink() && shop.text("AGENTS.md").starts_with("React 19\n\n<!--"));
    assert_eq!(claude.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::remove_file(&agents).unwrap();
    shop.write("CLAUDE.md", "React 18\n");
    fs::hard_link(&claude, &agents).unwrap();
    shop.apply(Fix).and(shop.apply(Init)).unwrap();
    assert_eq!(shop.text("AGENTS.md"), shop.text("CLAUDE.md"));

    fs::remove_file(&agents).and(fs::remove_file(&claude)).unwrap();
    shop.write("../common.md", "React 18\n");
    symlink("../common.md", &agents).unwrap();
    assert_eq!(shop.apply(Init), Err(Error::LinkedOutside { file: "AGENTS.md".into() }));
    assert_eq!((shop.findings().len(), shop.check().inherited[0].tokens), (0, Some(3)));
}

#[test]
fn any_text_is_checked_and_gets_a_block_or_a_refusal() {
    let shop = Shop::new();
    let part = "(`|```|\n|\r|\n\n|> |- |\\| |\\[|\\]\\(|\\)|~~|\\*\\*| |ñ|@|\\.|src/|prices.ts|React 18|npm run |biuld|A_B|<!-- hangar:(begin|end) -->)";
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 96,
        ..Default::default()
    };
    proptest!(config, |(text in proptest::string::string_regex(&format!("{part}{{0,30}}")).unwrap())| {
        shop.write("AGENTS.md", &text);
        match shop.apply(Init) {
            Ok(_) => prop_assert_eq!(shop.check().files[0].block, Some(BlockState::Current)),
            Err(_) => prop_assert_eq!(shop.text("AGENTS.md"), text),
        }
        shop.apply(Fix).ok();
    });
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn an_edit_of_nothing_keeps_any_bytes(mark in 0..3_usize, body in any::<Vec<u8>>(), at in 0..50_usize) {
        let bytes = [[&b""[..], b"\xff\xfe", b"\xef\xbb\xbf"][mark], &body].concat();
        if let Some(document) = Document::decode(bytes.clone()) {
            let at = document.text.floor_char_boundary(at);
            prop_assert_eq!(document.edited(&[(at..at, String::new())]), bytes);
        }
    }
}

#[test]
fn markers_inside_a_sentence_are_no_block() {
    let (shop, sentence) = (Shop::new(), format!("Leave all between {BEGIN} and {END} alone.\n"));
    shop.write("AGENTS.md", &sentence).apply(Init).unwrap();
    assert!(shop.text("AGENTS.md").starts_with(&format!("{sentence}\n{BEGIN}\n")));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_manifest_gets_no_block() {
    let shop = Shop::new();
    std::os::unix::fs::symlink("package.json", shop.folder.join("CLAUDE.md")).unwrap();
    assert_eq!(shop.apply(Init).unwrap_err(), Error::NotProse { file: "CLAUDE.md".into() });
    assert_eq!(shop.text("package.json"), super::MANIFEST);
}
