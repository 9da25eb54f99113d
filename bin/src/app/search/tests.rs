use std::fs;

use crate::app::{Cursor, Document, EntryId, LogPage, Order};
use serene_core::bot::records::FeedId;
use serene_core::time::Wall;
use tempfile::TempDir;

use super::index::Index;
use super::scan::Scan;

fn entry(id: u64, text: &str) -> Document {
    Document {
        id: EntryId(id),
        source: FeedId(1),
        date: Wall(0),
        url: None,
        categories: Vec::new(),
        title: None,
        author: None,
        text: text.to_owned(),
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

fn scan(text: &str) -> Scan {
    Scan {
        text: text.to_owned(),
        sources: [FeedId(1)].into(),
        among: None,
        order: Order::Oldest,
        after: None,
        limit: 100,
    }
}

fn found(index: &Index, text: &str) -> Vec<u64> {
    let hits = scan(text).run(&index.searcher()).unwrap();
    hits.iter().map(|hit| hit.id.0).collect()
}

#[test]
fn words_match_however_they_are_written() {
    for (text, query, matches) in [
        ("Crème Brûlée", "creme BRULEE", true),
        ("creme", "cre\u{300}me", true),
        ("Straße in Łódź", "strasse lodz", true),
        ("ΟΔΌΣ", "οδος", true),
        ("Ёлка", "елка", true),
        ("İstanbul", "istanbul", true),
        ("ﬁsh ＡＢＣ", "fish abc", true),
        ("Serene™ hy\u{AD}phen", "serene hyphen", true),
        ("it’s e-mail", "it's e-mail", true),
        ("كِتَاب", "كتاب", true),
        ("שָׁלוֹם", "שלום", true),
        ("हिन्दी भाषा", "हिन्दी", true),
        ("हिन्दी भाषा", "हिन", false),
        ("concatenate", "cat", false),
        ("我爱北京天安门", "北京", true),
        ("我爱北京天安门", "天安门", true),
        ("我爱北京天安门", "门", true),
        ("我爱北京天安门", "我", true),
        ("我爱北京天安门", "京北", false),
        ("北京。天安门", "京天", false),
        ("东京和京都", "东京都", false),
        ("用Rust语言写", "rust", true),
        ("用Rust语言写", "用rust语言", true),
        ("朝のコーヒーが好き", "ｺｰﾋｰ", true),
        ("がっこう", "かっこう", false),
        ("서울에서 만나요", "서울", true),
        ("ฉันรักภาษาไทย", "ภาษา", true),
    ] {
        let (_home, index) = indexed(&[text]);
        assert_eq!(
            found(&index, query).len() == 1,
            matches,
            "{query} in {text}"
        );
    }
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
        ("fox -\"red fox\"", &[1, 2]),
        ("fox OR NOT", &[1]),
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
                ..scan("word")
            };
            seen.extend(page.run(&index.searcher()).unwrap());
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
