//! Offers: approved memory on its way to an agent. Each is stored before it is sent.

mod attempt;
mod context;
mod draw;
pub mod generation;
mod hook;
mod list;
mod locate;
mod make;
mod preview;
mod setting;
mod standing;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use self::context::named as named_context;
pub use self::draw::{Occasion, Wanted, checked_files};
pub use self::list::fill_last;
pub use self::make::{Addressee, make};
pub use self::setting::Setting;
pub use self::standing::agents;
use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(hook::make_hook_offer))
        .routes(routes!(preview::preview_memory))
        .routes(routes!(list::list_offers))
        .routes(routes!(list::get_offer))
        .routes(routes!(standing::get_memory_status))
        .routes(routes!(standing::report_hooks))
        .routes(routes!(standing::report_sources))
}
