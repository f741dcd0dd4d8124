//! What a project is written in.

use hangar_api::scan::Checkout;

/// A language below this share is a stray script.
pub const MAIN_SHARE: f64 = 0.05;

/// Largest first.
pub fn main_languages(checkout: &Checkout) -> Vec<&str> {
    let main = checkout.languages.iter().filter(|language| language.share >= MAIN_SHARE);
    main.map(|language| language.name.as_str()).collect()
}
