//! The last guards: those that hold when the disk changes after the folder has been judged.

use std::fs;
use std::path::PathBuf;

use super::*;

fn scratch(files: &[&str]) -> (tempfile::TempDir, PathBuf) {
    let scratch = tempfile::tempdir().unwrap();
    let top = dunce::canonicalize(scratch.path()).unwrap();
    for file in files.iter().map(|file| top.join(file)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "x").unwrap();
    }
    (scratch, top)
}

#[test]
fn a_repository_that_appears_late_stays_whole() {
    let (_scratch, top) = scratch(&["dist/a/.git/HEAD", "dist/a/work.txt", "dist/b/made.js"]);
    let stop = delete::folder(&top, Path::new("dist"));
    assert!(matches!(stop, Err(Stop::Refused(Obstacle::Repository))), "{stop:?}");
    assert!(top.join("dist/a/work.txt").exists() && !top.join("dist/b").exists());
}

#[cfg(unix)]
#[test]
fn a_link_that_appears_late_is_not_followed() {
    let (_scratch, top) = scratch(&["photos/dist/one.jpg", "app/index.js"]);
    std::os::unix::fs::symlink(top.join("photos"), top.join("app/web")).unwrap();
    for (project, inner) in [("app", "web"), ("app", "web/dist"), ("app/web", "dist")] {
        assert!(delete::folder(&top.join(project), Path::new(inner)).is_err(), "{inner}");
        assert!(top.join("photos/dist/one.jpg").exists());
    }
}

#[cfg(windows)]
#[test]
fn an_environment_in_use_can_be_cleaned_later() {
    use std::os::windows::fs::OpenOptionsExt;

    let (_scratch, top) = scratch(&["venv/pyvenv.cfg", "venv/Scripts/python.exe"]);
    let python = top.join("venv/Scripts/python.exe");
    let _running = fs::File::options().read(true).share_mode(0).open(python).unwrap();
    assert!(delete::folder(&top, Path::new("venv")).is_err());
    assert!(top.join("venv/pyvenv.cfg").exists());
}

#[test]
fn only_the_ids_asked_for_are_deleted() {
    let (_scratch, top) = scratch(&["node_modules/a.js", ".turbo/log"]);
    let options = Options { home: Some(top.join("home")), ..Options::default() };
    let mut candidates = disk::candidates(&top, &options).into_iter();
    let id = candidates.find(|it| it.folder.ends_with("node_modules")).unwrap().id;
    let cleaned = remove(&top, &[id, "../.turbo".to_owned()], &options);
    assert_eq!((cleaned.freed_bytes, cleaned.removed.len(), cleaned.kept.len()), (1, 1, 1));
    assert!(!top.join("node_modules").exists() && top.join(".turbo/log").exists());
}

/// Previews a repository's one folder, lets `change` happen, cleans, and gives the cause of its stay.
fn kept_after(change: impl FnOnce(&Path)) -> String {
    let (_scratch, top) = scratch(&["app/web/node_modules/a.js", "other/web/node_modules/a.js"]);
    let (app, options) =
        (top.join("app"), Options { home: Some(top.clone()), ..Options::default() });
    git(&app, "init");
    let ids: Vec<_> = disk::candidates(&app, &options).into_iter().map(|it| it.id).collect();
    change(&app);
    let Cleaned { freed_bytes, removed, mut kept } = remove(&app, &ids, &options);
    assert_eq!((freed_bytes, removed.len(), kept.len()), (0, 0, 1));
    assert!(app.join("web/node_modules/a.js").exists());
    kept.remove(0).cause
}

fn git(folder: &Path, arguments: &str) {
    let mut git = std::process::Command::new("git");
    git.current_dir(folder).args(arguments.split(' ')).env_clear().env("GIT_CONFIG_NOSYSTEM", "1");
    git.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
    assert!(git.env("HOME", folder).output().unwrap().status.success(), "git {arguments}");
}

#[test]
fn what_git_gains_after_the_preview_stays() {
    assert_eq!(kept_after(|app| git(app, "add web")), Obstacle::Tracked.to_string());
    let cloned = kept_after(|app| git(app, "init web/node_modules/fork"));
    assert_eq!(cloned, Obstacle::Repository.to_string());
    let damaged = kept_after(|app| fs::write(app.join(".git/index"), [7; 99]).unwrap());
    assert_eq!(damaged, Obstacle::UnknownToGit.to_string());
}

#[cfg(unix)]
#[test]
fn a_folder_swapped_for_a_link_after_the_preview_stays() {
    for swapped in ["web/node_modules", "web", ""] {
        let cause = kept_after(|app| {
            let folder: PathBuf = app.join(swapped).components().collect();
            fs::remove_dir_all(&folder).unwrap();
            std::os::unix::fs::symlink(app.with_file_name("other").join(swapped), folder).unwrap();
        });
        assert!(cause.contains("a link"), "{cause}");
    }
}

/// Runs itself again in a namespace of its own, where it may mount.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs user namespaces, which some systems forbid"]
fn a_bind_mount_on_the_same_device_is_not_crossed() {
    use std::process::Command;

    if std::env::var_os("HANGAR_TEST_MAY_MOUNT").is_none() {
        let mut again = Command::new("unshare");
        again.arg("-rm").arg(std::env::current_exe().unwrap()).args(["--ignored", "a_bind_mount"]);
        let output = again.env("HANGAR_TEST_MAY_MOUNT", "1").output().unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
            "{output:?}"
        );
    }
    let (_scratch, top) = scratch(&["app/.turbo/data/hidden", "data/orders.db"]);
    let (app, point) = (top.join("app"), top.join("app/.turbo/data"));
    let options = Options { home: Some(top.clone()), ..Options::default() };
    let ids: Vec<_> = disk::candidates(&app, &options).into_iter().map(|it| it.id).collect();
    let mounted = Command::new("mount").arg("--bind").arg(top.join("data")).arg(&point).status();
    assert!(mounted.unwrap().success());
    assert_eq!(remove(&app, &ids, &options).kept[0].cause, Obstacle::Mount.to_string());
    let stop = delete::folder(&app, Path::new(".turbo"));
    assert!(matches!(stop, Err(Stop::Refused(Obstacle::Mount))), "{stop:?}");
    assert!(top.join("data/orders.db").exists());
    assert!(Command::new("umount").arg(&point).status().unwrap().success());
}
