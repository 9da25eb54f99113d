use crate::{atom, parse, rss};

#[test]
fn each_format_declares_its_first_websub_hub_and_its_own_address() {
    let links = |link: &str| {
        format!(
            r#"<{link} rel="self" href="/feed"/><{link} rel="hub" href="https://hub.example/"/>
            <{link} rel="hub" href="https://second.example/"/>"#
        )
    };
    let json = r#"{"version": "https://jsonfeed.org/version/1.1", "feed_url": "/feed", "hubs": [
        {"type": "rssCloud", "url": "https://cloud.example/"}, 7,
        {"url": "https://hub.example/", "type": "WebSub"},
        {"type": "WebSub", "url": "https://second.example/"}], "items": []}"#;
    for body in [atom(&links("link")), rss(&links("atom:link")), json.into()] {
        let feed = parse(&body).unwrap();
        assert_eq!(feed.hub.unwrap().as_str(), "https://hub.example/");
        assert_eq!(feed.self_url.unwrap().as_str(), "https://blog.example/feed");
    }
}

#[test]
fn an_entrys_links_and_an_empty_one_declare_nothing() {
    let entry = r#"<entry><link rel="hub" href="/hub"/><link rel="self" href="/1"/></entry>"#;
    let feed = parse(atom(&format!(r#"<link rel="self" href=""/>{entry}"#))).unwrap();
    assert_eq!((feed.hub, feed.self_url), (None, None));
}
