//! A picture for a name.

use yew::prelude::*;

/// As many as the stylesheet has `hue-N` classes.
const HUES: u32 = 12;

#[derive(Properties, PartialEq)]
pub struct AvatarProps {
    pub name: AttrValue,
    #[prop_or_default]
    pub image: Option<AttrValue>,
}

/// The image or, when there is none or it does not load, the name's initial.
#[component]
pub fn Avatar(AvatarProps { name, image }: &AvatarProps) -> Html {
    let broken = use_state(|| None);
    if image.is_some() && *image != *broken {
        let failed = image.clone();
        let onerror = move |_| broken.set(failed.clone());
        return html! { <img class="avatar" src={image.clone()} alt="" loading="lazy" {onerror} /> };
    }
    let class = classes!("avatar", "initial", format!("hue-{}", hue_of(name)));
    html! { <span {class} data-initial={initial(name)} aria-hidden="true" /> }
}

/// One of twelve hues, always the same for a name.
pub fn hue_of(name: &str) -> u32 {
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    (name.bytes().fold(0x811c_9dc5, fnv) >> 8) % HUES
}

fn initial(name: &str) -> String {
    // In `@scope/name`, the name is what tells a package from its siblings.
    let name =
        name.strip_prefix('@').and_then(|rest| rest.split_once('/')).map_or(name, |(_, name)| name);
    let first = name.chars().find(|letter| letter.is_alphanumeric()).or(name.chars().next());
    first.unwrap_or('?').to_uppercase().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_initial_is_the_first_letter_in_any_script() {
        let names = [".dotfiles", "@acme/ñandú", "日記", "🚀", ""];
        assert_eq!(names.map(initial), ["D", "Ñ", "日", "🚀", "?"]);
    }
}
