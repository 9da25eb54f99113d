//! Finding the article in a page.

use serene_core::content::article::{NoArticle, extract};

fn prose(numbers: std::ops::Range<u32>) -> String {
    let paragraph = |n| {
        format!("<p>The ferry to island {n} leaves at dawn, and takes two hours in fair weather.")
    };
    numbers.map(paragraph).collect()
}

fn page(article: &str) -> String {
    format!(
        "<title>Ferry times</title><body><nav><a href='/'><img src='/logo.png'>Home</a> \
         <a href='/shop'>Visit our shop</a></nav><article>{article}</article>\
         <footer>All rights reserved by the harbour board</footer>"
    )
}

fn content(page: impl AsRef<[u8]>) -> Result<String, NoArticle> {
    let url = "https://blog.example/posts/ferry".parse().unwrap();
    Ok(extract(page.as_ref(), &url, None)?
        .content
        .sanitize()
        .into_string())
}

#[test]
fn the_article_keeps_its_pictures_code_and_tables_and_nothing_around_it() {
    let exhibits = "<figure><img data-src='map.png'><figcaption>The route</figcaption></figure>\
        <h2>By script</h2><pre><code>if calm {\n    sail();\n}</code></pre>\
        <table><tr><th>Day<th>Hour<tr><td>Mon<td>6</table><p><img src='/deck.jpg'></p>\
        <aside><img src='/advert.png'>Buy socks</aside><script>track()</script>";
    let html = content(page(&[&prose(0..6), exhibits, &prose(6..12)].concat())).unwrap();
    for kept in [
        "island 0 ",
        "island 11 ",
        "https://blog.example/posts/map.png",
        "https://blog.example/deck.jpg",
        "<figcaption>The route</figcaption>",
        "<h2>By script</h2>",
        "<pre><code>if calm {\n    sail();\n}</code></pre>",
        "<td>Mon</td><td>6</td>",
    ] {
        assert!(html.contains(kept), "{kept} is not in {html}");
    }
    for dropped in ["shop", "logo", "rights", "advert", "socks", "track"] {
        assert!(!html.contains(dropped), "{dropped} is in {html}");
    }
}

#[test]
fn an_article_in_an_unspaced_script_is_found() {
    let text =
        |n| format!("<p>第{n}班渡轮在黎明时分出发，天气好的时候，两个小时就能到达对面的小岛。</p>");
    let html = content(page(&(0..12).map(text).collect::<String>())).unwrap();
    assert!(html.contains("第11班") && !html.contains("shop"), "{html}");
}

#[test]
fn a_page_without_an_article_says_why() {
    let empty = "<body><div id='app'></div><script>start()</script>";
    assert_eq!(content(empty), Err(NoArticle::NotFound));
    assert_eq!(content("%PDF-1.7 ..."), Err(NoArticle::NotHtml));
}

#[test]
fn endless_nesting_and_open_formatting_are_flattened() {
    let open_formatting: String = (0..5_000).map(|n| format!("<b id={n}>")).collect();
    for start in ["<div>".repeat(20_000), open_formatting] {
        let html = content(start + &prose(0..20)).unwrap();
        assert!(html.contains("island 19 "));
    }
}
