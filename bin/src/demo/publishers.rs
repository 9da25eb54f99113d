//! The demo's web server. Each publication is a host of its own under `.localhost`, so that the
//! bot keeps a separate queue, robots.txt and hold for it, as it would on the internet.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use askama::Template;
use axum::Router;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::header::{CONTENT_TYPE, ETAG, HOST, IF_NONE_MATCH, RETRY_AFTER};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use jiff::{SignedDuration, Timestamp};
use serene_core::bot::policy::BOT_NAME;

use super::publication::{self, Article, Manner, Publication};
use super::{art, chimes};

const SVG: [(axum::http::HeaderName, &str); 1] = [(CONTENT_TYPE, "image/svg+xml")];
const FEED_PATH: &str = "/feed.xml";
const MOVED_FEED_PATH: &str = "/new/feed.xml";
/// The articles never change while the demo runs.
const EDITION: &str = "\"first-edition\"";

pub struct Site {
    pub publication: Publication,
    server: SocketAddr,
    opened: Timestamp,
    feed_requests: AtomicU32,
}

#[derive(Clone)]
pub struct Sites(pub Arc<[Arc<Site>]>);

impl Sites {
    pub fn at(server: SocketAddr) -> Sites {
        let site = |publication| Site {
            publication,
            server,
            opened: Timestamp::now(),
            feed_requests: AtomicU32::new(0),
        };
        Sites(
            publication::all()
                .into_iter()
                .map(site)
                .map(Arc::new)
                .collect(),
        )
    }

    pub fn router(&self) -> Router {
        Router::new()
            .route(
                "/",
                get(async |Visited(site)| render(Home { site: &site }).map(Html)),
            )
            .route("/robots.txt", get(robots))
            .route("/favicon.ico", get(icon))
            .route(FEED_PATH, get(first_feed))
            .route(MOVED_FEED_PATH, get(feed))
            .route("/articles/{number}", get(article))
            .route("/pictures/{host}/{number}", get(picture))
            .route(
                "/chimes.wav",
                get(async || ([(CONTENT_TYPE, "audio/wav")], &chimes::WAV[..])),
            )
            .with_state(self.clone())
    }

    fn named(&self, host: &str) -> Result<Arc<Site>, StatusCode> {
        let site = self.0.iter().find(|site| site.publication.host == host);
        site.cloned().ok_or(StatusCode::NOT_FOUND)
    }
}

impl Site {
    pub fn origin(&self) -> String {
        format!(
            "http://{}.localhost:{}",
            self.publication.host,
            self.server.port()
        )
    }

    pub fn feed_url(&self) -> String {
        self.origin() + FEED_PATH
    }

    fn language(&self) -> &str {
        self.publication.language.as_deref().unwrap_or("en")
    }

    fn post(&self, number: usize) -> Result<Post<'_>, StatusCode> {
        self.posts().nth(number).ok_or(StatusCode::NOT_FOUND)
    }

    fn posts(&self) -> impl Iterator<Item = Post<'_>> {
        let (host, server) = (&self.publication.host, self.server);
        let articles = self.publication.articles.iter().enumerate();
        articles.map(move |(number, article)| Post {
            article,
            url: format!("{}/articles/{number}", self.origin()),
            // By address, because not every browser resolves names under `.localhost`.
            picture: (article.picture).map(|_| format!("http://{server}/pictures/{host}/{number}")),
            audio: article
                .chimes
                .then(|| format!("http://{server}/chimes.wav")),
            published: self.opened - SignedDuration::from_secs_f64(article.hours * 3600.0),
        })
    }
}

/// An article, with its addresses and its date.
struct Post<'a> {
    article: &'a Article,
    url: String,
    picture: Option<String>,
    audio: Option<String>,
    published: Timestamp,
}

#[derive(Template)]
#[template(path = "demo/feed.xml")]
struct Feed<'a> {
    site: &'a Site,
}

#[derive(Template)]
#[template(path = "demo/home.html")]
struct Home<'a> {
    site: &'a Site,
}

#[derive(Template)]
#[template(path = "demo/article.html")]
struct ArticlePage<'a> {
    site: &'a Site,
    post: Post<'a>,
}

/// The site that a request's `Host` names.
struct Visited(Arc<Site>);

impl FromRequestParts<Sites> for Visited {
    type Rejection = StatusCode;

    async fn from_request_parts(request: &mut Parts, sites: &Sites) -> Result<Self, StatusCode> {
        let host = request
            .headers
            .get(HOST)
            .and_then(|host| host.to_str().ok());
        let (name, _) = host
            .and_then(|host| host.split_once('.'))
            .unwrap_or_default();
        sites.named(name).map(Visited)
    }
}

fn render(template: impl Template) -> Result<String, StatusCode> {
    template
        .render()
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

async fn robots(Visited(site): Visited) -> String {
    match site.publication.manner {
        Manner::Blocks => format!("User-agent: {BOT_NAME}\nDisallow: /\n"),
        _ => "User-agent: *\nDisallow: /drafts/\n".to_owned(),
    }
}

async fn icon(Visited(site): Visited) -> impl IntoResponse {
    let (emblem, palette) = site.publication.emblem;
    (SVG, art::icon(emblem, palette))
}

/// The feed at its first address, where each publisher shows its manner.
async fn first_feed(Visited(site): Visited, headers: HeaderMap) -> Response {
    let earlier = site.feed_requests.fetch_add(1, Ordering::Relaxed);
    match site.publication.manner {
        Manner::RateLimits if earlier % 2 == 1 => {
            (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "1800")]).into_response()
        }
        Manner::Moved if earlier > 0 => Redirect::permanent(MOVED_FEED_PATH).into_response(),
        _ => feed(Visited(site), headers).await,
    }
}

async fn feed(Visited(site): Visited, headers: HeaderMap) -> Response {
    if headers.get(IF_NONE_MATCH).is_some_and(|tag| tag == EDITION) {
        return (StatusCode::NOT_MODIFIED, [(ETAG, EDITION)]).into_response();
    }
    let headers = [(CONTENT_TYPE, "application/atom+xml"), (ETAG, EDITION)];
    (headers, render(Feed { site: &site })).into_response()
}

async fn article(
    Visited(site): Visited,
    Path(number): Path<usize>,
) -> Result<Html<String>, StatusCode> {
    let post = site.post(number)?;
    render(ArticlePage { site: &site, post }).map(Html)
}

async fn picture(
    State(sites): State<Sites>,
    Path((host, number)): Path<(String, usize)>,
) -> Result<impl IntoResponse, StatusCode> {
    let site = sites.named(&host)?;
    let article = site.post(number)?.article;
    let (scene, palette) = article.picture.ok_or(StatusCode::NOT_FOUND)?;
    let seed = article.title.bytes().map(u64::from).sum();
    Ok((SVG, art::picture(scene, palette, seed)))
}
