//! The filters with too many values for a chip each.

use hangar_api::agents::agent_name;
use hangar_api::machines::Machine;
use hangar_api::projects::{Overview, ProjectQuery};
use hangar_api::stack::Category;
use yew::prelude::*;

use super::listing::Listing;
use super::toolbar::on_choice;
use crate::i18n::t;
use crate::{machines, ui};

pub fn view(listing: &Listing, overview: &Overview, machines: &[Machine]) -> Html {
    let query = &listing.query;
    let menu = |(label, any),
                options: Vec<(String, String)>,
                chosen: Option<String>,
                change: fn(&mut ProjectQuery, Option<String>)| {
        (!options.is_empty() || chosen.is_some()).then(|| {
            ui::chip_menu(label, any, options, chosen.as_deref(), on_choice(listing, change))
        })
    };
    let categories = (overview.categories.iter())
        .map(|total| (total.category.to_string(), category_name(total.category)));
    let mut technologies: Vec<_> = (overview.technologies.iter())
        .map(|total| (total.technology.id.clone(), total.technology.name.clone()))
        .collect();
    technologies.sort_by_cached_key(|(_, name)| name.to_lowercase());
    let languages = overview.languages.iter().map(|total| (total.name.clone(), total.name.clone()));
    let agents =
        overview.agents.iter().map(|total| (total.id.clone(), agent_name(&total.id).into()));
    let owners = vec![("true".into(), t!("filter-mine")), ("false".into(), t!("filter-not-mine"))];
    let has_copies = query.copies.is_some();
    let toggle_copies = listing.with(|query| query.copies = (!has_copies).then_some(true));
    let by_machine = on_choice(listing, |query, machine| query.machine = machine);
    html! {
        <div class="chips menus" role="group" aria-label={t!("filters-more")}>
            {menu(
                (t!("filter-owner"), t!("filter-any-owner")),
                owners,
                query.mine.map(|mine| mine.to_string()),
                |query, mine| query.mine = mine.and_then(|mine| mine.parse().ok()),
            )}
            {menu(
                (t!("filter-category"), t!("filter-any-category")),
                categories.collect(),
                query.category.map(|category| category.to_string()),
                |query, id| query.category = id.and_then(|id| id.parse().ok()),
            )}
            {menu(
                (t!("filter-technology"), t!("filter-any-technology")),
                technologies,
                query.technology.clone(),
                |query, id| query.technology = id,
            )}
            {menu(
                (t!("filter-language"), t!("filter-any-language")),
                languages.collect(),
                query.language.clone(),
                |query, name| query.language = name,
            )}
            {menu(
                (t!("filter-agent"), t!("filter-any-agent")),
                agents.collect(),
                query.agent.clone(),
                |query, id| query.agent = id,
            )}
            {machines::filter(machines, query.machine.as_deref(), by_machine)}
            if overview.copies > 0 || has_copies {
                {ui::chip_link(t!("filter-copies"), None, toggle_copies, has_copies)}
            }
        </div>
    }
}

fn category_name(category: Category) -> String {
    match category {
        Category::Web => t!("category-web"),
        Category::Mobile => t!("category-mobile"),
        Category::Backend => t!("category-backend"),
        Category::Tools => t!("category-tools"),
        Category::Ai => t!("category-ai"),
        Category::Other => t!("category-other"),
    }
}
