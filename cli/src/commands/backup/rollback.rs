use hangar_api::backups::Restored;
use hangar_server::Database;

use super::described;
use super::reach::Reach;
use crate::commands::down;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone};

const ACTOR: &str = "hangar rollback";

pub async fn run(context: &Context) -> Outcome {
    let elsewhere = || {
        let hint =
            "Run it on the server's machine, or with the server's DATABASE_URL and HANGAR_STATE";
        Failure::new(
            Exit::Refused,
            "Only a catalog whose database is here can be rolled back",
            hint,
        )
    };
    let config = context.home().ok().map(|home| home.config()).transpose()?.flatten();
    if context.server.is_some() || config.is_some_and(|it| it.joined.is_some()) {
        return Err(elsewhere());
    }
    let is_absent = |failure: &Failure| failure.message == context::no_server().message;
    let reach =
        Reach::find(context, false).map_err(|it| if is_absent(&it) { elsewhere() } else { it })?;
    let Reach::Database(direct) = reach else { return Err(elsewhere()) };
    let database = Database::open_existing(direct.url.expose()).await?;
    let backup = database.before_upgrade(&direct.shelf).await?;
    terminal::note(&format!(
        "Before its upgrade the catalog held {}. All that came later would be set aside in a backup, and Hangar stopped.",
        described(backup.contents())
    ));
    context.require("Roll it back?")?;

    let progress = Progress::start("Rolling back");
    if let Some((home, lock)) = &direct.home {
        down::stop_worker_and_server(home, lock)?;
    }
    let rolled_back = database.roll_back(backup, &direct.shelf, ACTOR).await?;
    if let Some((home, _)) = &direct.home {
        home.cluster().stop()?;
    }
    drop(progress);
    context.report(&rolled_back, text)
}

fn text(Restored { backup, replaced, .. }: &Restored) -> String {
    format!(
        "Rolled back. The catalog holds {}.\nInstall the earlier release and start it. This one would upgrade the catalog again.\nTo get the later work back, with this release: {}",
        described(backup),
        Tone::Command.paint(&format!("hangar restore {}", replaced.name))
    )
}
