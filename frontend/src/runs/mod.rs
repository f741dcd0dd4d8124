//! Update proposals and build checks: starting one, following it, and what it leaves.

mod build;
mod dialog;
mod isolation;
mod page;
mod patch;
mod proposal;
mod queued;
mod row;
mod screen;
mod steps;
mod target;
mod upgrade;
pub mod words;

use hangar_api::runs::RunQuery;
use yew_router::Routable;

pub use self::build::BuildCard;
pub use self::page::RunScreen;
pub use self::row::{RunLink, waiting};
pub use self::screen::RunsScreen;
pub use self::target::Candidate;
pub use self::upgrade::UpgradeButton;
use crate::navigation::with_query;
use crate::route::Route;

fn address(id: i64) -> String {
    Route::Run { id }.to_path()
}

fn list_address(project: Option<String>) -> String {
    with_query(&Route::Runs.to_path(), &RunQuery { project, ..RunQuery::default() })
}
