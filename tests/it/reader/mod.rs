//! The web reader over plain HTTP, which is also how it works without script.

mod full_text;
mod languages;
mod managing;
mod many_feeds;
mod reading;
mod rules;
mod safety;
mod signing_in;
mod visitor;

use crate::harness::{Daemon, Serene, wait_until};
pub use safety::routes;
pub use visitor::{PASSWORD, Visitor, between};

/// A running install whose owner has a password.
pub fn install() -> (Serene, Daemon) {
    let serene = Serene::new();
    let daemon = serene.serve();
    serene.run_with_input(&["user", "passwd", "owner"], PASSWORD);
    (serene, daemon)
}

/// The path of the link that the first `serve` prints.
pub fn setup_link(daemon: &Daemon) -> String {
    let output = || daemon.process.stdout() + &daemon.process.stderr();
    wait_until("the link is printed", || output().contains("/welcome/"));
    let output = output();
    let link = &output[output.find("/welcome/").unwrap()..];
    link.split_whitespace().next().unwrap().to_owned()
}

/// An entry of `day` January 2026, with `html` as its content and `extra` elements.
pub fn post(title: &str, day: u8, html: &str, extra: &str) -> String {
    format!(
        "<item><guid isPermaLink=\"false\">{title}</guid><title>{title}</title>\
         <pubDate>{day} Jan 2026 12:00:00 GMT</pubDate>\
         <description><![CDATA[{html}]]></description>{extra}</item>"
    )
}
