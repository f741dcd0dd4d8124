use hangar_api::access::{
    CreatedToken, MachineCode, NewMachineCode, NewSigninLink, NewToken, SigninLink, TokenList,
};
use hangar_client::Client;
use hangar_local::TokenFile;
use hangar_server::{Database, LinkBase};

use crate::context::{self, Context};
use crate::failure::Failure;

/// Where tokens and codes are kept: behind the API or, for someone beside a bare server, in its database.
pub enum Keeper {
    Api(Client),
    Database(Database),
}

impl Keeper {
    pub async fn reach(context: &Context) -> Result<Self, Failure> {
        match context::variable("DATABASE_URL").filter(|_| !context.has_server()) {
            Some(url) => Ok(Self::Database(Database::open_existing(&url).await?)),
            None => context.client(TokenFile::Operator).map(Self::Api),
        }
    }

    pub async fn create(&self, wanted: &NewToken) -> Result<CreatedToken, Failure> {
        Ok(match self {
            Self::Api(client) => client.create_token(wanted).await?,
            Self::Database(database) => database.create_token(wanted).await?,
        })
    }

    pub async fn list(&self) -> Result<TokenList, Failure> {
        Ok(match self {
            Self::Api(client) => client.tokens().await?,
            Self::Database(database) => database.tokens().await?,
        })
    }

    pub async fn revoke(&self, id: i64) -> Result<(), Failure> {
        match self {
            Self::Api(client) => Ok(client.revoke_token(id).await?),
            Self::Database(database) => Ok(database.revoke_token(id).await?),
        }
    }

    pub async fn signin_link(&self, wanted: &NewSigninLink) -> Result<SigninLink, Failure> {
        Ok(match self {
            Self::Api(client) => client.signin_link(wanted).await?,
            Self::Database(database) => {
                database
                    .signin_link(
                        wanted,
                        LinkBase { public_url: context::public_url()?.as_deref(), own_url: None },
                    )
                    .await?
            }
        })
    }

    pub async fn machine_code(&self, wanted: &NewMachineCode) -> Result<MachineCode, Failure> {
        Ok(match self {
            Self::Api(client) => client.machine_code(wanted).await?,
            Self::Database(database) => {
                database
                    .machine_code(
                        wanted,
                        LinkBase { public_url: context::public_url()?.as_deref(), own_url: None },
                    )
                    .await?
            }
        })
    }
}
