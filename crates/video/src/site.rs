//! What kind of site a project is, and serving a disposable copy of it.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use hangar_api::stack::{Category, TechnologyKind};
use hangar_api::videos::VideoStage;
use hangar_catalog::technologies;
use tower_http::services::ServeDir;
use url::Url;

use crate::copy;
use crate::fault::{Fault, Outcome};
use crate::launcher::{HINT, Launcher};
use crate::serve::Host;
use crate::subject::Subject;

const BUNDLERS: [&str; 3] = ["vite", "webpack", "parcel"];
const PLAIN_FOLDERS: [&str; 4] = ["", "public", "site", "www"];

pub enum Site {
    /// A folder of files that need no build.
    Plain(&'static str),
    Started,
    None,
}

impl Site {
    pub fn of(subject: &Subject, files: &[String]) -> Self {
        let mut rules =
            subject.facts.technologies.iter().filter_map(|it| technologies::find(&it.id));
        let serves = rules.any(|it| {
            let is_for_web =
                it.categories.iter().any(|it| matches!(it, Category::Web | Category::Backend));
            (it.kind == TechnologyKind::Framework && is_for_web) || BUNDLERS.contains(&it.id)
        });
        if serves && !subject.commands().is_empty() {
            return Self::Started;
        }
        let has_index = |folder: &&str| {
            let index = Path::new(folder).join("index.html");
            files.iter().any(|file| Path::new(file) == index)
        };
        PLAIN_FOLDERS.into_iter().find(has_index).map_or(Self::None, Self::Plain)
    }

    /// What it starts runs until the job ends.
    pub fn start(
        &self,
        subject: &Subject,
        project: &Path,
        files: &[String],
        scratch: &Path,
        host: &Host,
    ) -> Outcome<Url> {
        let tree = scratch.join("copy");
        host.tell(VideoStage::Serve, 0, 0);
        copy::make(project, files, &tree)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        if let Self::Plain(folder) = self {
            listener.set_nonblocking(true)?;
            let files = axum::Router::new().fallback_service(ServeDir::new(tree.join(folder)));
            tokio::spawn(
                axum::serve(tokio::net::TcpListener::from_std(listener)?, files).into_future(),
            );
            return Ok(Url::parse(&format!("http://127.0.0.1:{port}/"))?);
        }
        drop(listener);
        let launcher = Launcher::new(subject, scratch, tree, port)?;
        let commands = subject.commands();
        let (start, installs) =
            commands.split_last().ok_or_else(|| Fault::new("No command starts it", HINT))?;
        for (done, install) in installs.iter().enumerate() {
            host.tell(VideoStage::Serve, done, commands.len());
            launcher.install(install)?;
        }
        host.tell(VideoStage::Serve, installs.len(), commands.len());
        launcher.start(start)
    }
}
