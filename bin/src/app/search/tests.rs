use std::fs;

use crate::app::{Cursor, Document, EntryId, LogPage, Order};
use fastrand::Rng;
use serene_core::bot::records::FeedId;
use serene_core::query::Query;
use serene_core::time::Wall;
use tempfile::TempDir;

use super::index::Index;
use super::scan::Scan;

fn entry(id: u64, text: &str) -> Document {
    Document {
        id: EntryId(id),
        source: FeedId(1),
        seq: id as u32,
        date: Wall(0),
        url: None,
        categories: Vec::new(),
        title: None,
        author: None,
        text: text.to_owned(),
        article: None,
    }
}

fn adding(documents: impl IntoIterator<Item = Document>) -> LogPage {
    LogPage {
        documents: documents.into_iter().collect(),
        ..LogPage::default()
    }
}

fn indexed(texts: &[&str]) -> (TempDir, Index) {
    let home = TempDir::new().unwrap();
    let mut index = Index::open(&home.path().join("search")).unwrap();
    let entries = (0..).zip(texts).map(|(id, text)| entry(id, text));
    index.apply(vec![adding(entries)]).unwrap();
    (home, index)
}

const FIRST_PAGE: Scan = Scan {
    order: Order::Oldest,
    after: None,
    limit: 1_000,
};

/// What the index proposes, of the first feed's entries.
fn proposed(index: &Index, scan: Scan, text: &str) -> Vec<Cursor> {
    let admits = |feed, _, _| feed == FeedId(1);
    scan.run(&index.searcher(), Query::parse(text).root(), admits)
        .unwrap()
}

fn found(index: &Index, text: &str) -> Vec<u64> {
    proposed(index, FIRST_PAGE, text)
        .iter()
        .map(|hit| hit.id.0)
        .collect()
}

const WORDS: [&str; 14] = [
    "red", "Réd", "redder", "fox", "C", "C++", "北", "京", "北京", "京都", "e-mail", ",", " ", " ",
];

fn text(random: &mut Rng, most: usize) -> String {
    let word = |_| {
        [
            *random.choice(&WORDS).unwrap(),
            ["", " ", " "][random.usize(..3)],
        ]
        .concat()
    };
    (0..most).map(word).collect()
}

/// With `is_plain`, it has no regular expression, and no prefix in a phrase.
fn query(random: &mut Rng, depth: usize, is_plain: bool) -> String {
    let field = *random
        .choice(&["", "", "title:", "author:", "text:", "url:", "category:"])
        .unwrap();
    let word = *random.choice(&WORDS[..10]).unwrap();
    let mut part = || query(&mut random.fork(), depth.saturating_sub(1), is_plain);
    let (a, b) = if depth > 0 {
        (part(), part())
    } else {
        Default::default()
    };
    match (depth, random.usize(..if is_plain { 3 } else { 5 })) {
        (0, 0) => format!("{field}{word}"),
        (0, 1) => format!("{field}\"{}\"", text(random, 2)),
        (0, 2) => format!(
            "{field}{}*",
            random.choice(["re", "red", "c", "京"]).unwrap()
        ),
        (0, 3) => format!("{field}\"{word} re\"*"),
        (0, _) => format!("{field}/d[ d]/"),
        (_, 0) => format!("({a} OR {b})"),
        (_, 1) => format!("({a} {b})"),
        (_, 2) => format!("({a} -{b})"),
        _ => format!("(-{a} OR {b})"),
    }
}

#[test]
fn the_index_proposes_every_entry_that_a_rule_would_match() {
    let random = &mut Rng::with_seed(21);
    let entries = Vec::from_iter((0..60).map(|id| {
        Document {
            title: Some(text(random, 3)),
            author: (id % 2 == 0).then(|| text(random, 1)),
            url: format!("https://blog.example/{}", text(random, 2))
                .parse()
                .ok(),
            categories: vec![text(random, 1), text(random, 2)],
            ..entry(id, &text(random, 6))
        }
    }));
    let facts = Vec::from_iter(entries.iter().map(super::index::facts));
    let (_home, mut index) = indexed(&[]);
    index.apply(vec![adding(entries)]).unwrap();
    let mut selective = 0;
    for round in 0..600 {
        let is_plain = round % 2 == 0;
        let text = query(random, round % 3, is_plain);
        let query = Query::parse(&text);
        let is_match = |id: &u64| query.decide(&facts[*id as usize], Wall(0)).unwrap();
        let matches = Vec::from_iter((0..60).filter(is_match));
        let mut found = found(&index, &text);
        let is_exact = is_plain && !text.contains(" -");
        found.retain(|id| is_exact || is_match(id));
        assert_eq!(found, matches, "{text}");
        selective += usize::from((1..60).contains(&matches.len()));
    }
    assert!(
        selective > 300,
        "only {selective} queries told entries apart"
    );
}

#[test]
fn any_text_is_a_query() {
    let (_home, index) = indexed(&["red fox", "fox, red or not", "grey fox"]);
    let endless = "fox ".repeat(100_000);
    for (query, expected) in [
        ("red fox", &[0, 1][..]),
        ("\"red fox\"", &[0]),
        ("“red fox", &[0]),
        ("fox -red", &[2]),
        ("fox or NOT", &[1]),
        ("grey OR not", &[1, 2]),
        ("(grey* - ~ fox:^", &[2]),
        (&endless, &[0, 1, 2]),
        ("-red", &[]),
        ("id:1", &[]),
        ("\"\" * \\ \0 -", &[]),
        ("", &[]),
    ] {
        assert_eq!(found(&index, query), expected, "{query:.40}");
    }
}

#[test]
fn pages_cover_the_given_feeds_once_and_in_order() {
    let (_home, mut index) = indexed(&[]);
    let all: Vec<_> = (0..120)
        .map(|id| Document {
            source: FeedId(1 + id % 3),
            date: Wall((id / 4 + id * 7 % 5).cast_signed() - 10),
            ..entry(id, "word")
        })
        .collect();
    for segment in all.chunks(25) {
        index.apply(vec![adding(segment.to_vec())]).unwrap();
    }
    let own = all.iter().filter(|entry| entry.source == FeedId(1));
    let place = |&Document { date, id, .. }| Cursor { date, id };
    let mut expected: Vec<_> = own.map(place).collect();
    expected.sort();
    for order in [Order::Oldest, Order::Newest] {
        let mut seen = Vec::new();
        for _ in 0..expected.len() {
            let page = Scan {
                order,
                after: seen.last().copied(),
                limit: 3,
            };
            seen.extend(proposed(&index, page, "word"));
        }
        assert_eq!(seen, expected);
        expected.reverse();
    }
}

#[test]
fn edits_removals_and_resets_leave_nothing_behind() {
    let (_home, mut index) = indexed(&["old", "old", "old"]);
    let edit = LogPage {
        stale: vec![EntryId(0), EntryId(1)],
        ..adding([entry(1, "new")])
    };
    index.apply(vec![edit]).unwrap();
    assert_eq!(
        (found(&index, "old"), found(&index, "new")),
        (vec![2], vec![1])
    );

    let reset = LogPage {
        reset: true,
        ..adding([entry(7, "new")])
    };
    index.apply(vec![adding([entry(3, "old")]), reset]).unwrap();
    assert_eq!(
        (found(&index, "old"), found(&index, "new")),
        (vec![], vec![7])
    );
}

#[test]
fn a_sound_index_is_kept_and_any_other_is_emptied() {
    type Damage = fn(Vec<u8>) -> Option<Vec<u8>>;
    let flip: Damage = |mut bytes| {
        bytes[0] ^= 1;
        Some(bytes)
    };
    let rename: Damage = |bytes| {
        let text = String::from_utf8(bytes).unwrap();
        Some(text.replace("words-", "other-").into())
    };
    let cases: [(&str, Damage, usize); 7] = [
        (".idx", Some, 1),
        (".idx", flip, 0),
        (".term", |_| Some(Vec::new()), 0),
        (".pos", |_| None, 0),
        ("meta.json", flip, 0),
        ("meta.json", rename, 0),
        ("meta.json", |_| None, 0),
    ];
    for (suffix, damage, kept) in cases {
        let (home, _) = indexed(&["word"]);
        let directory = home.path().join("search");
        let mut files = fs::read_dir(&directory).unwrap().map(|f| f.unwrap().path());
        let file = files
            .find(|f| f.to_str().unwrap().ends_with(suffix))
            .unwrap();
        match damage(fs::read(&file).unwrap()) {
            Some(bytes) => fs::write(&file, bytes).unwrap(),
            None => fs::remove_file(&file).unwrap(),
        }
        let index = Index::open(&directory).unwrap();
        assert_eq!(found(&index, "word").len(), kept, "{suffix}");
    }
}
