//! Seeded feeds whose text compresses as real articles do.

use std::fmt::Write as _;
use std::io::Write as _;
use std::ops::Range;

use fastrand::Rng;
use flate2::Compression;
use flate2::write::GzEncoder;

/// The entries of a full-size feed, and of a small one.
pub const ARTICLES: usize = 20;
pub const NOTES: usize = 3;
const ARTICLE_BYTES: Range<usize> = 1900..2700;
const CORRECTION: &str = "<p>This post has been corrected.</p>";

/// Made-up words, the commonest first.
pub struct Vocabulary(Vec<String>);

struct Entry {
    title: String,
    link: String,
    published: jiff::Timestamp,
    html: String,
}

impl Vocabulary {
    pub fn new() -> Vocabulary {
        let (mut rng, letters) = (Rng::with_seed(1), b"eeeetttaaaoooiiinnsshhrrdlcumwfgypb");
        let mut word = |rank: usize| {
            let length = if rank < 40 { 2..5 } else { 4..10 };
            let length = rng.usize(length);
            let letter = |_| char::from(letters[rng.usize(..letters.len())]);
            (0..length).map(letter).collect::<String>()
        };
        let mut words: Vec<String> = (0..8000).map(&mut word).collect();
        words.splice(500..500, ["crème", "don’t", "—", "京都"].map(String::from));
        Vocabulary(words)
    }

    /// The commonest has rank 0.
    pub fn word(&self, rank: usize) -> &str {
        &self.0[rank]
    }

    /// Ranks are uniform on a logarithmic scale, which is Zipf's law.
    fn words(&self, rng: &mut Rng, count: usize) -> String {
        let word = |_| &*self.0[(self.0.len() as f64).powf(rng.f64()) as usize - 1];
        (0..count).map(word).collect::<Vec<_>>().join(" ")
    }

    fn article(&self, rng: &mut Rng, site: &str) -> String {
        let mut html = String::new();
        if rng.u8(..10) > 0 {
            let (name, alt) = (rng.u32(..), self.words(rng, 6));
            html = format!(r#"<figure><img src="{site}/media/{name}.jpg" alt="{alt}"></figure>"#);
        }
        let length = rng.usize(ARTICLE_BYTES);
        while html.len() < length {
            let [long, short, last] = [34, 6, 17].map(|count| self.words(rng, count));
            let _ = match rng.u8(..10) {
                0 => writeln!(html, "<h2>{short}</h2>"),
                1 => writeln!(html, "<blockquote><p>{long}.</p></blockquote>"),
                2 => writeln!(html, "<ol><li>{short}</li><li>{last}</li></ol>"),
                _ => writeln!(
                    html,
                    r#"<p>{long}. <a href="/?p={}&amp;from=feed">{short}</a>, <i>{last}</i>.</p>"#,
                    rng.u32(..1 << 24),
                ),
            };
        }
        html
    }

    /// A feed of `count` short entries, one a day. Each has an image, so no page is fetched.
    pub fn archive(&self, feed: usize, site: &str, count: usize) -> String {
        let mut rng = Rng::with_seed(feed as u64);
        let entry = |number: usize| Entry {
            title: self.words(&mut rng, 6),
            link: format!("{site}/posts/{number}"),
            published: jiff::Timestamp::constant(
                (19_000 + number as i64) * 86_400 + rng.i64(0..86_400),
                0,
            ),
            html: format!(
                r#"<p>{}.</p><img src="/{number}.jpg">"#,
                self.words(&mut rng, 40)
            ),
        };
        rss(feed, site, (0..count).rev().map(entry))
    }

    /// A feed of full articles. `news` adds that many entries.
    pub fn articles(&self, feed: usize, site: &str, news: usize) -> String {
        self.posts(feed, site, 0..ARTICLES + news, |_| false)
    }

    /// A feed of the articles with these numbers. Two feeds in three are RSS, and the rest Atom.
    pub fn posts(
        &self,
        feed: usize,
        site: &str,
        numbers: Range<usize>,
        is_edited: impl Fn(usize) -> bool,
    ) -> String {
        let entry = |number: usize| {
            let mut rng = Rng::with_seed((feed * 1000 + number) as u64);
            let day = 20_000 + number as i64;
            Entry {
                title: self.words(&mut rng, 6),
                link: format!("{site}/posts/{number}"),
                published: jiff::Timestamp::constant(day * 86_400 + rng.i64(0..86_400), 0),
                html: self.article(&mut rng, site)
                    + if is_edited(number) { CORRECTION } else { "" },
            }
        };
        let entries = numbers.rev().map(entry);
        match feed % 3 {
            0 => atom(feed, site, entries),
            _ => rss(feed, site, entries),
        }
    }
}

/// A feed of a few short entries. Each has an image, so no article page is fetched.
pub fn notes(feed: usize, site: &str) -> String {
    let entry = |number: usize| Entry {
        title: format!("Note {number} of feed {feed}"),
        link: format!("{site}/notes/{feed}/{number}"),
        published: jiff::Timestamp::constant(1_700_000_000 + (number * 86_400 + feed) as i64, 0),
        html: format!(r#"<p>A short note, with a picture.</p><img src="/{feed}/{number}.jpg">"#),
    };
    rss(feed, site, (0..NOTES).rev().map(entry))
}

fn rss(feed: usize, site: &str, entries: impl Iterator<Item = Entry>) -> String {
    let item = |Entry {
                    title,
                    link,
                    published,
                    html,
                }| {
        let date = published.strftime("%a, %d %b %Y %T GMT");
        format!(
            "<item><title>{title}</title><link>{link}</link><guid>{link}</guid>\
             <pubDate>{date}</pubDate><description><![CDATA[{html}]]></description></item>\n"
        )
    };
    let items: String = entries.map(item).collect();
    format!(
        "<?xml version='1.0' encoding='utf-8'?>\n<rss version='2.0'><channel>\
         <title>Feed {feed}</title><link>{site}/</link>\n{items}</channel></rss>\n"
    )
}

fn atom(feed: usize, site: &str, entries: impl Iterator<Item = Entry>) -> String {
    let entry = |Entry {
                     title,
                     link,
                     published,
                     html,
                 }| {
        let html = html
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        format!(
            "<entry><title>{title}</title><link href='{link}'/><id>{link}</id>\
             <updated>{published}</updated><content type='html'>{html}</content></entry>\n"
        )
    };
    let entries: String = entries.map(entry).collect();
    format!(
        "<?xml version='1.0' encoding='utf-8'?>\n<feed xmlns='http://www.w3.org/2005/Atom'>\
         <title>Feed {feed}</title><link href='{site}/'/>\n{entries}</feed>\n"
    )
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let written = encoder.write_all(text.as_bytes());
    written
        .and(encoder.finish())
        .expect("memory takes any write")
}
