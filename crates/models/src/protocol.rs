//! The two shapes of request and reply: Anthropic's Messages, and OpenAI's Chat Completions.

use hangar_api::spend::Tokens;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use url::Url;

use crate::Prompt;

const ANTHROPIC_VERSION: &str = "2023-06-01";

#[derive(Debug, Clone, Copy)]
pub enum Protocol {
    Anthropic,
    Chat { room_field: &'static str },
}

#[derive(Debug, PartialEq)]
pub struct Reply {
    pub text: String,
    /// Whether it ran out of room.
    pub is_cut: bool,
    pub tokens: Tokens,
}

impl Protocol {
    /// People give a base with `/v1`, and without.
    pub fn endpoint(self, base: &Url) -> Url {
        let (mut url, path) = (base.clone(), base.path().trim_end_matches('/'));
        url.set_path(&match self {
            Self::Anthropic => format!("{}/v1/messages", path.trim_end_matches("/v1")),
            Self::Chat { .. } if path.is_empty() => "/v1/chat/completions".to_owned(),
            Self::Chat { .. } => format!("{path}/chat/completions"),
        });
        url
    }

    pub fn fill(
        self,
        request: RequestBuilder,
        key: Option<&str>,
        model: &str,
        prompt: &Prompt,
    ) -> RequestBuilder {
        let Prompt { instructions, material, room, picture } = prompt;
        let text = json!({ "type": "text", "text": material });
        let content = match (picture, self) {
            (None, _) => json!(material),
            (Some(it), Self::Anthropic) => {
                let source =
                    json!({ "type": "base64", "media_type": it.media_type, "data": it.base64 });
                json!([{ "type": "image", "source": source }, text])
            }
            (Some(it), Self::Chat { .. }) => {
                let url = format!("data:{};base64,{}", it.media_type, it.base64);
                json!([{ "type": "image_url", "image_url": { "url": url } }, text])
            }
        };
        let user = json!({ "role": "user", "content": content });
        match self {
            Self::Anthropic => request
                .header("anthropic-version", ANTHROPIC_VERSION)
                .header("x-api-key", key.unwrap_or_default())
                .json(&json!({ "model": model, "max_tokens": room, "system": instructions, "messages": [user] })),
            Self::Chat { room_field } => {
                let messages = json!([{ "role": "system", "content": instructions }, user]);
                let request = request.json(&json!({ "model": model, room_field: room, "messages": messages }));
                match key {
                    Some(key) => request.bearer_auth(key),
                    None => request,
                }
            }
        }
    }

    /// None if it is no reply of this protocol.
    pub fn read(self, body: &Value) -> Option<Reply> {
        let count = |field: &str| u32::try_from(body["usage"][field].as_u64()?).ok();
        match self {
            Self::Anthropic => {
                let cached = ["cache_creation_input_tokens", "cache_read_input_tokens"];
                let with_cached =
                    |own| cached.into_iter().filter_map(count).fold(own, u32::saturating_add);
                Some(Reply {
                    text: text_of(body["content"].as_array()?),
                    is_cut: body["stop_reason"] == "max_tokens",
                    tokens: Tokens {
                        input_tokens: count("input_tokens").map(with_cached),
                        output_tokens: count("output_tokens"),
                    },
                })
            }
            Self::Chat { .. } => {
                let choice = body["choices"].get(0)?;
                let input_tokens = count("prompt_tokens");
                // Gemini counts its reasoning, which is billed as output, in the total alone.
                let rest = count("total_tokens")
                    .zip(input_tokens)
                    .and_then(|(all, input)| all.checked_sub(input));
                Some(Reply {
                    text: match &choice["message"]["content"] {
                        Value::Array(parts) => text_of(parts),
                        other => other.as_str().unwrap_or_default().to_owned(),
                    },
                    is_cut: choice["finish_reason"] == "length",
                    tokens: Tokens {
                        input_tokens,
                        output_tokens: count("completion_tokens").max(rest),
                    },
                })
            }
        }
    }
}

fn text_of(parts: &[Value]) -> String {
    parts.iter().filter(|it| it["type"] == "text").filter_map(|it| it["text"].as_str()).collect()
}

/// A provider's own words for a refusal. Gemini puts them in a list, and Ollama in a plain string.
pub fn complaint(body: &Value) -> Option<&str> {
    let error = &body.get(0).unwrap_or(body)["error"];
    error["message"].as_str().or(error.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHAT: Protocol = Protocol::Chat { room_field: "max_tokens" };

    #[test]
    fn a_base_may_have_its_version_or_not() {
        for (protocol, base, path) in [
            (Protocol::Anthropic, "", "/v1/messages"),
            (Protocol::Anthropic, "/proxy/v1/", "/proxy/v1/messages"),
            (CHAT, "/", "/v1/chat/completions"),
            (CHAT, "/v1beta/openai/", "/v1beta/openai/chat/completions"),
        ] {
            let base = Url::parse(&format!("https://models.test{base}")).unwrap();
            assert_eq!(protocol.endpoint(&base).path(), path);
        }
    }

    #[test]
    fn tokens_that_are_billed_are_counted_and_those_not_told_stay_unknown() {
        let tokens = |usage| {
            let reply = CHAT
                .read(&json!({ "choices": [{ "message": { "content": null } }], "usage": usage }));
            reply.map(|it| (it.tokens.input_tokens, it.tokens.output_tokens))
        };
        let reasoned = json!({ "prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 90 });
        assert_eq!(tokens(reasoned), Some((Some(10), Some(80))));
        assert_eq!(tokens(json!({ "prompt_tokens": -1 })), Some((None, None)));
        assert_eq!(CHAT.read(&json!({ "choices": [] })), None);
    }
}
