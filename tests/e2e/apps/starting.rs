//! A project that is started by its own commands. `npm` is a script here, so that nothing is downloaded.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use hangar_tests::{TestWorker, eventually};
use nix::sys::signal::kill;
use nix::unistd::Pid;
use serde_json::json;

use crate::models::Bakery;
use crate::models::talk::END_LEASES;
use crate::notifications::receiver::Receiver;

impl Bakery {
    /// `starting` is what `npm run dev` does.
    async fn with_npm(starting: &str) -> Self {
        let mut bakery = Self::filming().await;
        bakery.with_pages();
        let manifest =
            json!({ "scripts": { "dev": "vite" }, "dependencies": { "react": "19" } }).to_string();
        bakery.laptop.write("oven", &[("package.json", &manifest), (".env", "KEY=wombat\n")]);
        let script = format!(
            "#!/bin/sh\nif [ \"$1\" != run ]; then mkdir node_modules; exit; fi\n{starting}\n"
        );
        let tools = bakery.laptop.write("../tools", &[("npm", &script)]);
        fs::set_permissions(tools.join("npm"), fs::Permissions::from_mode(0o755)).unwrap();
        bakery
            .laptop
            .set("PATH", &format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
        bakery.worker.terminate();
        bakery.worker = TestWorker::start(&bakery.laptop);
        bakery
    }
}

#[tokio::test]
async fn a_copy_is_installed_and_started_without_the_real_variables() {
    let python = hangar_tests::Output::of(
        std::process::Command::new("python3").args(["-c", "import sys; print(sys.executable)"]),
    )
    .success()
    .stdout;
    let other = Receiver::start();
    let serve = format!(
        "echo Using {}; test -d node_modules && ! test -e .env && exec {} -m http.server -b 127.0.0.1 0",
        other.url("backend"),
        python.trim()
    );
    let bakery = Bakery::with_npm(&serve).await;
    let plan = bakery.production(&["--goal", "tutorial", "--until", "plan"]);
    assert_eq!(
        [&plan["scripts"][0]["lines"][1], &plan["scripts"][0]["lines"][2]],
        ["Run it yourself: npm install, npm run dev", "Bake on time"]
    );
    assert!(!bakery.laptop.code.join("oven/node_modules").exists() && other.take().is_empty());
    assert!(!bakery.laptop.home.join(".cache").exists());
}

#[tokio::test]
async fn a_project_that_does_not_start_fails_with_its_last_words() {
    let bakery = Bakery::with_npm("echo 'Cannot find module flour'; exit 3").await;
    bakery.video(&[]).failure(1, "Cannot find module flour");
}

#[tokio::test]
async fn cancelling_or_killing_the_worker_ends_the_whole_tree() {
    // With job control on, the first sleeper leaves the process group.
    let mut bakery = Bakery::with_npm("bash -c 'set -m; sleep 600 & echo $! > ~/apart'; echo \"$$ $PPID $(cat ~/apart) $PWD\" > ~/tree; exec sleep 600").await;
    let (api, noted) = (bakery.server.operator(), bakery.laptop.home.join("tree"));
    for is_cancelled in [true, false] {
        let id =
            api.post("/api/projects/oven/videos", &json!({})).await.ok()["id"].as_i64().unwrap();
        let told = eventually("the start", || {
            fs::read_to_string(&noted).ok().filter(|it| it.ends_with('\n'))
        });
        fs::remove_file(&noted).unwrap();
        let (processes, copy) = told.trim().rsplit_once(' ').unwrap();
        bakery.laptop.hangar(&["apps", "uninstall", "video"]).failure(2, "at work");
        if is_cancelled {
            api.post(&format!("/api/jobs/{id}/cancel"), &json!({})).await.ok();
            assert_eq!(bakery.settled(id).await["state"], "cancelled");
        } else {
            bakery.worker.kill();
        }
        for process in processes.split(' ') {
            let is_zombie = || {
                fs::read_to_string(format!("/proc/{process}/stat"))
                    .is_ok_and(|it| it.contains(") Z "))
            };
            eventually("its end", || {
                (kill(Pid::from_raw(process.parse().unwrap()), None).is_err() || is_zombie())
                    .then_some(())
            });
        }
        if !is_cancelled {
            bakery.worker = TestWorker::start(&bakery.laptop);
            bakery.sql(END_LEASES).await;
            assert_eq!(bakery.settled(id).await["failure"]["code"], "worker_lost");
        }
        eventually("the copy to go", || (!std::path::Path::new(copy).exists()).then_some(()));
    }
}
