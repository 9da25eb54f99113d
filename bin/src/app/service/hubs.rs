//! The calls of WebSub hubs, which act for no account.

use serene_core::bot::command::Refusal;
use serene_core::bot::websub::{Callback, HubCall, Secret};

use super::Service;

impl Service {
    /// The callback's token is the hub's credential. A push that begins is given the secret to check it with.
    pub async fn hub_calls(
        &self,
        callback: Callback,
        call: HubCall,
    ) -> Result<Option<Secret>, Refusal> {
        self.bot.hub_calls(callback, call).await
    }
}
