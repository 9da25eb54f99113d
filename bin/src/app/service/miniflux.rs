//! Reading a running Miniflux through its API. These are requests to a reader's own service (O1).

use std::time::Duration;

use serene_core::address::{Address, Typed};
use serene_core::bot::command::{Call, Refusal};
use serene_core::bot::http::Method;
use serene_core::bot::reason::Outcome;
use serene_core::content::exports::{Export, Importer, MinifluxPage};
use serene_core::library::AccountId;

use super::{Objection, Progress, Result, Service, ServiceError};

/// So that a page of full articles stays within the limit on a response.
const PAGE_ENTRIES: usize = 250;
/// The longest that one request waits for its turn.
const PATIENCE: Duration = Duration::from_mins(2);
/// Of one request, while the server answers that it is busy.
const MAX_ATTEMPTS: usize = 4;

/// It has no `Debug`, so that no log can show the token.
struct Miniflux<'a> {
    service: &'a Service,
    account: AccountId,
    server: Address,
    token: &'a str,
    importer: Importer,
}

impl Service {
    /// Everything that the token's account has there. `progress` hears of each page of entries.
    pub async fn read_miniflux(
        &self,
        account: AccountId,
        url: &str,
        token: &str,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<Export> {
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ServiceError::Invalid(Objection::MinifluxToken));
        }
        let mut miniflux = Miniflux {
            service: self,
            account,
            server: Typed::parse(url)?.address,
            token,
            importer: Importer::for_uploads(),
        };
        for path in ["me", "feeds"] {
            miniflux.read(path, None).await?;
        }
        let mut done = 0;
        for list in ["starred=true", "status=unread", "status=read"] {
            let mut last = 0;
            loop {
                let after = if last > 0 {
                    format!("&after_entry_id={last}")
                } else {
                    String::new()
                };
                let query = format!("{list}&limit={PAGE_ENTRIES}&order=id&direction=asc{after}");
                let page = miniflux.read("entries", Some(&query)).await?;
                progress(Progress {
                    done: done + page.entries,
                    total: done + page.total.max(page.entries),
                });
                done += page.entries;
                if page.entries >= page.total || page.last_id <= last {
                    break;
                }
                last = page.last_id;
            }
        }
        let mut importer = miniflux.importer;
        importer.have_all_unread();
        self.compute(move || Ok(importer.finish())).await
    }
}

impl Miniflux<'_> {
    async fn read(&mut self, path: &'static str, query: Option<&str>) -> Result<MinifluxPage> {
        let body = self.get(path, query).await?;
        let mut importer = std::mem::take(&mut self.importer);
        let read = move || {
            Ok((
                importer.read_miniflux(&format!("Miniflux's answer to /v1/{path}"), &body)?,
                importer,
            ))
        };
        let page;
        (page, self.importer) = self.service.compute(read).await?;
        Ok(page)
    }

    async fn get(&self, path: &str, query: Option<&str>) -> Result<Vec<u8>> {
        let mut url = self.server.expose().clone();
        let root = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/v1")
            .to_owned();
        url.set_path(&format!("{root}/v1/{path}"));
        url.set_query(query);
        let call = Call {
            caller: self.account.0,
            method: Method::Get,
            address: Address::new(url)?,
            headers: vec![("x-auth-token".into(), self.token.to_owned())],
            body: Vec::new(),
            reads_body: true,
        };
        let (mut waited, mut attempts) = (Duration::ZERO, 0);
        let status = loop {
            match self.service.bot.call(Box::new(call.clone())).await {
                Ok(response) if response.status == 200 => return Ok(response.body),
                // If it said when to come back, the next call is told to wait until then.
                Ok(response)
                    if matches!(response.status, 429 | 503) && attempts + 1 < MAX_ATTEMPTS =>
                {
                    attempts += 1
                }
                Ok(response) => break response.status,
                Err(refusal @ Refusal::Wait { until, .. }) => {
                    let wait = until
                        .since(self.service.now().wall)
                        .max(Duration::from_millis(50));
                    waited += wait;
                    if waited > PATIENCE {
                        return Err(refusal.into());
                    }
                    tokio::time::sleep(wait).await;
                }
                Err(refusal) => return Err(refusal.into()),
            }
        };
        let remedy = match status {
            401 | 403 => "it refuses that token; make one under Settings and then API Keys",
            300..=399 => {
                "a token follows no redirect, so give the address at which your browser ends up"
            }
            404 => "give the address of Miniflux's first page, without /unread or the like",
            _ => "try again later",
        };
        Err(Refusal::Failed(
            Some(Outcome::Status(status)),
            format!("{} answered {status}: {remedy}", self.server),
        )
        .into())
    }
}
