//! Finds the JSON in what a model said.

use serde::de::DeserializeOwned;

/// Each try may read to the end of the text.
const MOST_TRIES: usize = 16;

/// Models put it in a fence, after a greeting, or after their reasoning.
pub fn read<T: DeserializeOwned>(text: &str) -> Option<T> {
    let text = text.rsplit_once("</think>").map_or(text, |(_, after)| after);
    text.match_indices('{').take(MOST_TRIES).find_map(|(at, _)| {
        serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok()
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    fn read(text: &str) -> Option<u8> {
        super::read::<BTreeMap<String, u8>>(text)?.remove("n")
    }

    #[test]
    fn it_is_found_in_a_fence_or_after_reasoning_and_never_made_up() {
        assert_eq!(read("Sure {!}\n```json\n{\"n\": 1}\n```\nMore?"), Some(1));
        assert_eq!(read("<think>{\"n\": 9}?</think> {\"n\": 2}"), Some(2));
        assert_eq!(["", "n is 1", "{\"n\": 1", "{\"n\": \"1\"}"].map(read), [None; 4]);
    }
}
