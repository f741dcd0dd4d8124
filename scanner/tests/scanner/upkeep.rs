//! The signals behind health and origin.

use hangar_api::health::Upkeep;

use crate::sandbox::{Sandbox, project_of, ways_to_save};

#[test]
fn upkeep_names_its_files() {
    let project = project_of(&[
        (".github/workflows/automerge.yml .github/workflows/ci.yml LICENCE.md licensed.py", ""),
        ("README.md", "# Año\n"),
        ("tests/conftest.py tests/data.json tests/test_tides.py src/latest.py", ""),
        ("src/lib.rs", "#[test]\nfn tides() {}"),
    ]);
    let expected = Upkeep {
        ci_file: Some(".github/workflows/ci.yml".to_owned()),
        test_files: 2,
        readme_chars: Some(5),
        licence_file: Some("LICENCE.md".to_owned()),
    };
    assert_eq!(project.upkeep, Some(expected));
    assert_eq!(project_of(&[]).upkeep, Some(Upkeep { readme_chars: Some(0), ..Upkeep::default() }));
}

#[cfg(unix)]
#[test]
fn a_readme_that_cannot_be_read_has_no_length() {
    let sandbox = Sandbox::new();
    let project = sandbox.repository("kestrel").link("README.md", "../gone.md").project();
    assert_eq!(project.upkeep.unwrap().readme_chars, None);
}

#[test]
fn provenance_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    let licence = "MIT\n\nCopyright © 2020 Marea Año\nCopyright (c) 2024 Tide Works\n";
    let readme = "# Tides\n\nIn this\n**tutorial** we build an app.";
    for (licence, readme) in ways_to_save(licence).into_iter().zip(ways_to_save(readme)) {
        let found = repository.write("LICENSE", licence).write("README.md", readme).project();
        assert_eq!(found.provenance.licence_holders, ["Marea Año", "Tide Works"]);
        assert_eq!(found.provenance.tutorial_wording.as_deref(), Some("this tutorial"));
    }
    repository.write("README.md", format!("{}{readme}", "Tides. ".repeat(200)));
    assert_eq!(repository.project().provenance.tutorial_wording, None);
}
