//! The publishers of the two accounts, each on an address of its own.

use std::convert::Infallible;
use std::future::ready;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::Path;
use axum::routing::get;
use futures_util::{StreamExt, stream};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use crate::farm;

/// How many hosts send most of a very large feed, and then drip.
pub const DRIPPING_HOSTS: usize = 16;
pub const ORDINARY_ENTRIES: usize = 100;

static MEBIBYTE: [u8; 1 << 20] = [b' '; 1 << 20];

pub struct Publishers {
    /// The ordinary account's host.
    pub ordinary: String,
    /// The host of the heavy feeds.
    pub heavy: String,
    /// A host whose crawl-delay keeps imported feeds queued.
    pub delaying: String,
    pub dripping: Vec<String>,
    _runtime: Runtime,
}

impl Publishers {
    pub fn start() -> Result<Publishers> {
        let mut builder = Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build()?;
        let serve = |host, router: Router| -> Result<String> {
            let listener = runtime.block_on(TcpListener::bind((farm::address(host), 0)))?;
            let origin = format!("http://{}", listener.local_addr()?);
            runtime.spawn(axum::serve(listener, router).into_future());
            Ok(origin)
        };
        let at = |path, handler| Router::new().route(path, handler);
        let delay = get(async || "User-agent: *\nCrawl-delay: 60\n");
        let dripping = (0..DRIPPING_HOSTS).map(|it| serve(4 + it, at("/feed", get(drip))));
        Ok(Publishers {
            ordinary: serve(1, at("/{name}", get(ordinary)))?,
            heavy: serve(2, at("/{name}", get(heavy)))?,
            delaying: serve(3, at("/robots.txt", delay))?,
            dripping: dripping.collect::<Result<_>>()?,
            _runtime: runtime,
        })
    }
}

fn feed(entries: usize, link: &str, content: impl Fn(usize) -> String) -> String {
    let item = |number| {
        format!(
            "<item><guid>{number}</guid><title>Post {number}</title>{link}\
             <description><![CDATA[{}]]></description></item>",
            content(number)
        )
    };
    let items: String = (0..entries).map(item).collect();
    format!("<rss version='2.0'><channel><title>Feed</title>{items}</channel></rss>")
}

fn words(number: usize, count: usize) -> String {
    format!("<p>{}</p>", format!("word{number} ").repeat(count))
}

async fn ordinary() -> String {
    feed(ORDINARY_ENTRIES, "", |number| words(number, 150))
}

async fn heavy(Path(name): Path<String>) -> String {
    match &*name {
        "ampersands" => feed(1, "", |_| format!("<p>{}</p>", "&".repeat(4_000_000))),
        "expanding" => {
            let link = format!(
                "<link>https://blog.invalid/{}/post</link>",
                "x".repeat(7900)
            );
            let image = format!("<img src='i.jpg' srcset='{}'>", "a, ".repeat(2100));
            feed(100, &link, |_| image.clone())
        }
        "huge" => feed(12, "", |number| words(number, 600_000)),
        "long" => feed(1000, "", |number| words(number, 4000)),
        _ => String::new(),
    }
}

async fn drip() -> Body {
    let flood = stream::repeat(Bytes::from_static(&MEBIBYTE)).take(60);
    let drops = stream::repeat(()).then(async |()| {
        tokio::time::sleep(Duration::from_secs(5)).await;
        Bytes::from_static(b" ")
    });
    let start = stream::once(ready(Bytes::from_static(b"<rss>")));
    Body::from_stream(start.chain(flood).chain(drops).map(Ok::<_, Infallible>))
}
