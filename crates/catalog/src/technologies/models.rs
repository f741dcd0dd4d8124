//! Model providers, and the libraries that run or chain models.

use hangar_api::dependencies::Ecosystem::{Cargo, Go, Maven, Npm, Nuget, Pub, Pypi, Rubygems};
use hangar_api::stack::Category::Ai;
use hangar_api::stack::TechnologyKind::Model;

use super::rule::Example::Needs;
use super::rule::{Rule, companion, package, rule};

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Model, "openai", "OpenAI", &[Ai], Needs(Pypi, "openai"), &[
        companion(Npm, "openai @ai-sdk/openai @langchain/openai @openai/agents"),
        companion(Pypi, "openai langchain-openai openai-agents"), companion(Cargo, "async-openai"),
        companion(Go, "github.com/openai/openai-go github.com/sashabaranov/go-openai"),
        companion(Rubygems, "openai ruby-openai"), companion(Nuget, "OpenAI"),
        companion(Maven, "com.openai:*"),
    ]).service(),
    rule(Model, "anthropic", "Anthropic", &[Ai], Needs(Npm, "@anthropic-ai/sdk"), &[
        companion(Npm, "@anthropic-ai/* @ai-sdk/anthropic @langchain/anthropic"),
        companion(Pypi, "anthropic langchain-anthropic claude-agent-sdk"),
        companion(Go, "github.com/anthropics/anthropic-sdk-go"), companion(Rubygems, "anthropic"),
        companion(Maven, "com.anthropic:*"),
    ]).service(),
    rule(Model, "google-ai", "Google AI", &[Ai], Needs(Pypi, "google-genai"), &[
        companion(Npm, "@google/genai @google/generative-ai @ai-sdk/google"),
        companion(Pypi, "google-genai google-generativeai langchain-google-genai"),
        companion(Go, "google.golang.org/genai"),
        companion(Pub, "google_generative_ai firebase_ai"),
    ]).service(),
    rule(Model, "ollama", "Ollama", &[Ai], Needs(Pypi, "ollama"), &[
        companion(Npm, "ollama @langchain/ollama"), companion(Pypi, "ollama langchain-ollama"),
        companion(Cargo, "ollama-rs"), companion(Go, "github.com/ollama/ollama"),
    ]),
    rule(Model, "hugging-face", "Hugging Face", &[Ai], Needs(Pypi, "huggingface_hub"), &[
        companion(Pypi, "transformers huggingface-hub diffusers sentence-transformers"),
        companion(Npm, "@huggingface/* @xenova/transformers"), companion(Cargo, "hf-hub"),
    ]),
    rule(Model, "langchain", "LangChain", &[Ai], Needs(Pypi, "langchain"), &[
        package(Pypi, "langchain"), package(Npm, "langchain"),
        companion(Pypi, "langchain-core langgraph"), companion(Npm, "@langchain/*"),
    ]),
    rule(Model, "llamaindex", "LlamaIndex", &[Ai], Needs(Pypi, "llama-index"),
        &[package(Pypi, "llama-index llama-index-core"), package(Npm, "llamaindex")]),
    rule(Model, "vercel-ai-sdk", "Vercel AI SDK", &[Ai], Needs(Npm, "ai"),
        &[package(Npm, "ai"), companion(Npm, "@ai-sdk/*")]),
    rule(Model, "pytorch", "PyTorch", &[Ai], Needs(Pypi, "torch"), &[package(Pypi, "torch")]),
    rule(Model, "tensorflow", "TensorFlow", &[Ai], Needs(Pypi, "tensorflow"),
        &[package(Pypi, "tensorflow"), companion(Npm, "@tensorflow/*")]),
    rule(Model, "scikit-learn", "scikit-learn", &[Ai], Needs(Pypi, "scikit-learn"),
        &[package(Pypi, "scikit-learn")]),
];
