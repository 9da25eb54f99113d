//! The only pages that need no session: those that start one.

pub mod enter;
pub mod set_up;
pub mod sign_in;

use std::net::IpAddr;

use crate::app::Service;
use crate::http::origin;
use askama::Template;
use axum::Extension;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::USER_AGENT;
use axum::middleware::Next;
use axum::response::{Html, IntoResponse};
use serene_core::library::AccountId;

use super::Web;
use super::guard::{Back, cookies, csrf, secret};
use super::language::Message;
use super::problem::{self, Problem, Result};
use super::view::Preferences;
use crate::app::ClientIp;

/// One request of someone who may have no session.
#[derive(Clone)]
pub struct Guest {
    web: Web,
    csrf: String,
    client: IpAddr,
    origin: String,
    /// The name by which the browser reached us.
    host: String,
    preferences: Preferences,
    browser: String,
    /// The secret of the session that the browser has, or had.
    session: String,
}

#[derive(Template)]
#[template(path = "auth/frame.html")]
struct Frame {
    title: Message,
    preferences: Preferences,
    body: String,
}

/// Gives a guest the cookie that their forms' tokens come from, and checks those.
pub async fn admit(
    State(web): State<Web>,
    Extension(ClientIp(client)): Extension<ClientIp>,
    mut request: Request,
    next: Next,
) -> Result {
    let headers = request.headers();
    let known = cookies::GUEST.read(headers);
    let id = known.clone().unwrap_or_else(secret::random);
    let guest = Guest {
        csrf: secret::digest(&id),
        client,
        origin: origin::of(headers, web.app.settings.reader_url.as_ref()),
        preferences: Preferences::of(headers),
        host: origin::host(headers).into(),
        browser: browser(headers),
        session: cookies::SESSION.read(headers).unwrap_or_default(),
        web,
    };
    request.extensions_mut().insert(guest.clone());
    let mut response = match csrf::check(request, &guest.csrf, csrf::MAX_FORM_BYTES).await {
        Ok(request) => next.run(request).await,
        Err(problem) => problem.into_response(),
    };
    if let Some(problem) = Problem::behind(&response) {
        response = problem::redress(response, guest.show(problem.title(), &problem)?);
    }
    // Never Secure: it is worth nothing to a listener, and must come back over plain HTTP too.
    let cookie = known.is_none().then(|| cookies::GUEST.write(&id, ""));
    Ok((cookie, response).into_response())
}

impl Guest {
    fn service(&self) -> &Service {
        &self.web.app.service
    }

    fn show(&self, title: Message, body: &impl Template) -> Result {
        let (preferences, body) = (self.preferences, body.render()?);
        Ok(Html(
            Frame {
                title,
                preferences,
                body,
            }
            .render()?,
        )
        .into_response())
    }

    async fn is_signed_in(&self) -> Result<bool> {
        Ok(self.service().session(&self.session).await?.is_some())
    }

    /// Starts a session for a guest who has proved who they are, in place of any they had.
    async fn let_in(&self, account: AccountId, back: &Back) -> Result {
        let service = self.service();
        if let Some(old) = service.session(&self.session).await? {
            service
                .revoke_session(old.account.id, old.credential)
                .await?;
        }
        let session = service.create_session(account, &self.browser).await?;
        let cookie = cookies::SESSION.write(&session.secret, &self.origin);
        Ok((cookie, back.go()).into_response())
    }
}

/// As in `Firefox on Android`, for the list of sessions. Each browser also names those after it.
fn browser(headers: &HeaderMap) -> String {
    let agent = headers.get(USER_AGENT).and_then(|it| it.to_str().ok());
    let first = |names: &[&'static str]| {
        let mut names = names.iter().copied();
        names.find(|name| agent.is_some_and(|agent| agent.contains(name)))
    };
    let name = match first(&["Edg", "Firefox", "Chrome", "Safari"]) {
        Some("Edg") => "Edge",
        name => name.unwrap_or("A browser"),
    };
    match first(&["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"]) {
        Some(system) => format!("{name} on {system}"),
        None => name.to_owned(),
    }
}
