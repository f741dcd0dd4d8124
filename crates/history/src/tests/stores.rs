use std::fs;

use hangar_api::programs::AgentProgram;

use super::*;

#[test]
fn variables_move_the_stores() {
    for (format, name, value) in [
        (Format::Claude, "CLAUDE_CONFIG_DIR", ".claude"),
        (Format::Codex, "CODEX_HOME", ".codex"),
        (Format::Gemini, "GEMINI_CLI_HOME", ""),
        (Format::Opencode, "XDG_DATA_HOME", ".local/share"),
        (Format::Opencode, "OPENCODE_DB", ".local/share/opencode/opencode.db"),
    ] {
        let (scene, agent) =
            (Scene::playing(format, &[Step::Prompt("Go")]), format.agent().parse().unwrap());
        let stores = |set: &str| {
            let variable =
                |asked: &str| (asked == set).then(|| scene.home.path().join(value).into());
            Stores::new(&scene.project, variable)
        };
        assert_eq!(stores("OTHER").size(agent).files, 0);
        assert_eq!(stores(name).transcripts(agent).unwrap().len(), 1, "{name}");
        assert!(
            stores(name).size(agent).bytes >= fs::metadata(&scene.recorder.file).unwrap().len()
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_a_store() {
    let scene = Scene::playing(Format::Claude, &[Step::Prompt("Go")]);
    let other = Scene::playing(Format::Claude, &[Step::Prompt("Private")]);
    for (target, name) in [(other.home.path(), "folder"), (&other.recorder.file, "file.jsonl")] {
        std::os::unix::fs::symlink(target, scene.recorder.file.with_file_name(name)).unwrap();
    }
    let stores = Stores::new(scene.home.path(), |_| None);
    assert_eq!(stores.transcripts(AgentProgram::ClaudeCode).unwrap().len(), 1);
}

#[test]
fn a_database_that_is_none_is_an_error_that_names_it() {
    let scene = Scene::new(Format::Opencode);
    fs::create_dir_all(scene.recorder.file.parent().unwrap()).unwrap();
    scene.recorder.append(&[7; 5000]);
    let error = Stores::new(scene.home.path(), |_| None).transcripts(AgentProgram::Opencode);
    assert!(error.unwrap_err().to_string().contains("opencode.db"));
}

#[test]
fn gemini_finds_its_folder_in_the_registry_too() {
    let scene = Scene::playing(Format::Gemini, &[Step::Prompt("Go")]);
    let store = scene.home.path().join(".gemini");
    fs::remove_file(store.join("tmp/shop/.project_root")).unwrap();
    assert_eq!(scene.transcript().head().unwrap(), None);
    let registry = serde_json::json!({ "projects": { scene.project.to_str().unwrap(): "shop" } });
    fs::write(store.join("projects.json"), registry.to_string()).unwrap();
    assert_eq!(scene.transcript().head().unwrap().unwrap().folder, scene.project);
}
