use serene_core::content::{Base, Content};

use crate::{parse, rss};

pub fn content(html: &str) -> Content {
    Content::new(html, &"https://blog.example/posts/1".parse().unwrap())
}

#[track_caller]
pub fn check(pairs: &[(&str, &str)]) {
    for (html, expected) in pairs {
        let safe = content(html)
            .sanitize()
            .as_str()
            .replace(" rel=\"noopener noreferrer\"", "");
        assert_eq!(safe.replace('"', "'"), *expected, "{html}");
    }
}

#[test]
fn what_an_article_is_made_of_survives() {
    for html in [
        "<pre><code>if a &lt; b &amp;&amp; c {\n\n    d\n}</code></pre>",
        "<table><caption>a</caption><thead><tr><th colspan='2'>b</th></tr></thead><tbody><tr><td>c</td></tr></tbody></table>",
        "<figure><img src='https://a.example/b.png' alt='' loading='lazy'><figcaption>c</figcaption></figure>",
        "<ol start='3'><li>a<ul><li>b</li></ul></li></ol><dl><dt>c</dt><dd>d</dd></dl>",
        "<details open=''><summary>a</summary><p dir='rtl' lang='he'>ב</p></details>",
        "<ruby>漢<rt>kan</rt></ruby><a href='mailto:a@b.example'>c</a>",
    ] {
        check(&[(html, html)]);
    }
    check(&[
        (
            "<p>a<p>b<div>c</div><ul><li>d<li>e</ul>",
            "<p>a</p><p>b</p><div>c</div><ul><li>d</li><li>e</li></ul>",
        ),
        ("a\n\nb &amp; c", "a<br><br>b &amp; c"),
        (
            "<video autoplay poster=p.jpg><source src=/v.mp4 type=video/mp4></video>",
            "<video poster='https://blog.example/posts/p.jpg' controls='' preload='none'><source src='https://blog.example/v.mp4' type='video/mp4'></video>",
        ),
        (
            "<img src=/a srcset='/w_1,h_2/a 1x,javascript:b 2x, /c 3x'>",
            "<img src='https://blog.example/a' srcset='https://blog.example/w_1,h_2/a 1x, https://blog.example/c 3x' loading='lazy'>",
        ),
    ]);
}

#[test]
fn what_could_act_does_not() {
    check(&[
        (
            "a<script>b<p>c</script><STYLE>d</STYLE><!-- e --><template>f</template>g",
            "ag",
        ),
        (
            "<script src=x />a<svg class=icon><a>b</a><svg></svg>c</svg>",
            "a",
        ),
        (
            "<p onclick=x style=y class=z>a</p><base href=//x><meta http-equiv=refresh>",
            "<p>a</p>",
        ),
        (
            "<form action=/x><input name=a><textarea>b</textarea><button>c</button></form>",
            "",
        ),
        (
            "<a href=' JaVa&#9;script:x'>a</a><a href='data:text/html,x'>b</a>",
            "<a>a</a><a>b</a>",
        ),
        (
            "<img src='data:image/svg+xml;base64,AA'><img src=x:y onerror=z>",
            "",
        ),
        (
            "<noscript><p title='</noscript><img src=x onerror=y>'>",
            "<p title='&lt;/noscript&gt;&lt;img src=x onerror=y&gt;'></p>",
        ),
        (
            "<iframe src='javascript:x' srcdoc=y></iframe><iframe src=/t width=0></iframe>",
            "",
        ),
        (
            "a<img src=/t width=1 height=1><img src='https://pixel.wp.com/b.gif'>",
            "a",
        ),
    ]);
}

#[test]
fn embeds_become_links_and_lazy_images_load() {
    check(&[
        (
            "<iframe src='//www.youtube-nocookie.com/embed/abc?rel=0' title='A <talk>'>b</iframe>c",
            "<p><a href='https://www.youtube.com/watch?v=abc'>A &lt;talk&gt; (youtube-nocookie.com)</a></p>c",
        ),
        (
            "<iframe src='/map'/>a",
            "<p><a href='https://blog.example/map'>Embedded content (blog.example)</a></p>a",
        ),
        (
            "<img src='data:image/gif;base64,AA' data-src=/a><noscript><img src=/a></noscript>",
            "<img src='https://blog.example/a' loading='lazy'>",
        ),
        ("a <img class=wp-smiley src=/e.png alt=🙂>", "a 🙂"),
    ]);
}

#[test]
fn footnotes_stay_within_the_entry() {
    let html = "<a href=#fn:1>1</a><a href=/posts/1#é>2</a><a href=#comments>3</a><p id=fn:1><a name=é></a>";
    check(&[(
        html,
        "<a href='#entry-fn:1'>1</a><a href='#entry-%C3%A9'>2</a><a href='https://blog.example/posts/1#comments'>3</a>\
         <p id='entry-fn:1'><a id='entry-é'></a></p>",
    )]);
    let numbered = content(html).sanitize_as(7, Base::Page).into_string();
    assert!(
        numbered.contains("href=\"#entry-7-fn:1\"") && numbered.contains("id=\"entry-7-fn:1\""),
        "{numbered}"
    );
}

#[test]
fn an_entry_without_a_page_never_links_to_its_feed_whose_address_may_be_a_secret() {
    let html = "<a href=#top>1</a><a href=#note>2</a><img src=#x><a href=/about>3</a>\
                <svg width=600><title>Tides</title></svg><p id=note>4</p>";
    let feed = "https://blog.example/TOKEN/feed?key=TOKEN".parse().unwrap();
    let safe = Content::new(html, &feed)
        .sanitize_as(7, Base::Feed)
        .into_string();
    assert!(!safe.contains("TOKEN"), "{safe}");
    for kept in [
        "#entry-7-note",
        "https://blog.example/about",
        "[Drawing: Tides]",
    ] {
        assert!(safe.contains(kept), "{safe}");
    }
}

#[test]
fn the_first_real_image() {
    for before in [
        "<img src=/t WIDTH='1px'>",
        "<img src=/t style='height: 0 !important'>",
        "<img src=/t style='display:none'>",
        "<img src=/icon.png width=16 height=16>",
        "<img src=https://feeds.feedburner.com/~r/a/~4/b>",
        "<img src=/images/spacer.gif>",
        "<img src=/1x1.png>",
        "<img src=/theme/placeholder.svg>",
        "<img src=https://s.w.org/images/core/emoji/15/72x72/1f642.png>",
        "<img src=/e.png class='emoji'>",
        "<img src=/e.png alt=🎉>",
        "<img src='data:image/gif;base64,AA'><img src=''><img alt='a > b'>",
        "<!-- <img src=/no> --><SCRIPT>'<img src=/no>'</SCRIPT>",
    ] {
        for image in [
            "<IMG SRC='/a?b&amp;c'>",
            "<img src=/grey.png data-lazy-src=/a?b&amp;c width=100%>",
            "<img src='data:,' width=1 height=1 data-src='/a?b&c'>",
            "<img srcset='/s 300w, /a?b&c 900w'>",
        ] {
            let item = format!(
                "<item><description><![CDATA[{before}{image}<img src=/no>]]></description></item>"
            );
            let found = parse(rss(&item))
                .unwrap()
                .entries
                .remove(0)
                .image
                .map(String::from);
            assert_eq!(
                found.as_deref(),
                Some("https://blog.example/a?b&c"),
                "{before}{image}"
            );
        }
    }
}

#[test]
fn text_and_excerpts() {
    let content = content("<h1>One</h1><p>t<b>w</b>o &lt;3<script>x</script><br>\n four\u{1b}</p>");
    assert_eq!(content.text(), "One two <3 four");
    assert_eq!(
        [15, 14, 8, 1, 0].map(|max| content.excerpt(max)),
        ["One two <3 four", "One two <3 fo…", "One two…", "…", ""]
    );
}

#[test]
fn only_the_start_of_an_enormous_entry_is_shown() {
    let safe = content(&format!("<p>start<!--{}--><p>end", "é".repeat(3 << 20))).sanitize();
    let note = "<p><em>This entry is too long to show in full. The rest is on its site.</em></p>";
    assert_eq!(safe.as_str(), format!("<p>start</p>{note}"));
}

#[test]
fn deep_nesting_is_flattened() {
    for tags in [
        "<div>",
        "<b>",
        "<ul><li>",
        "<table><tr><td>",
        "<span><li></span>",
        "<p><b title=a>",
    ] {
        let safe = content(&(tags.repeat(20_000) + "text"))
            .sanitize()
            .into_string();
        let depths = safe.split('<').skip(1).scan(0, |depth, tag| {
            *depth += if tag.starts_with('/') { -1 } else { 1 };
            Some(*depth)
        });
        assert!(safe.contains("text") && depths.max() < Some(128), "{tags}");
    }
}
