//! Tokens, agents' keys and sign-in links.

use hangar_api::access::{CreatedToken, NewSigninLink, NewToken, Session, SigninLink, TokenList};
use hangar_api::agent_keys::{AgentKey, AgentKeyList, CreatedAgentKey, KeyScopes, NewAgentKey};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn session(&self) -> Result<Session, Error> {
        self.json(self.request(Method::GET, &["session"])).await
    }

    pub async fn tokens(&self) -> Result<TokenList, Error> {
        self.json(self.request(Method::GET, &["tokens"])).await
    }

    pub async fn create_token(&self, wanted: &NewToken) -> Result<CreatedToken, Error> {
        self.json(self.request(Method::POST, &["tokens"]).json(wanted)).await
    }

    pub async fn revoke_token(&self, id: i64) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["tokens", &id.to_string()])).await.map(drop)
    }

    pub async fn revoke_own_token(&self) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["tokens", "own"])).await.map(drop)
    }

    pub async fn signin_link(&self, wanted: &NewSigninLink) -> Result<SigninLink, Error> {
        self.json(self.request(Method::POST, &["signin-links"]).json(wanted)).await
    }

    pub async fn agent_keys(&self) -> Result<AgentKeyList, Error> {
        self.json(self.request(Method::GET, &["agent-keys"])).await
    }

    pub async fn create_agent_key(&self, wanted: &NewAgentKey) -> Result<CreatedAgentKey, Error> {
        self.json(self.request(Method::POST, &["agent-keys"]).json(wanted)).await
    }

    pub async fn set_key_scopes(&self, key: i64, scopes: &KeyScopes) -> Result<AgentKey, Error> {
        self.json(
            self.request(Method::PUT, &["agent-keys", &key.to_string(), "scopes"]).json(scopes),
        )
        .await
    }
}
