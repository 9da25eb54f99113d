//! The index's files. Everything here blocks.

use std::fs;
use std::path::Path;

use crate::app::{Document, LogPage, LogPosition};
use anyhow::{Result, ensure};
use serene_core::query::{Facts, Field, readable};
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy};
use tantivy::query::AllQuery;
use tantivy::schema::{FAST, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{IndexReader, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, Term};

use super::terms::Terms;

pub const ID: &str = "id";
pub const SOURCE: &str = "source";
pub const DATE: &str = "date";
pub const SEQ: &str = "seq";
/// The words of a full article, which count only for some accounts.
pub const ARTICLE: &str = "article";
/// The fields whose words are indexed, each under its name in the query language.
const FIELDS: [Field; 5] = [
    Field::Title,
    Field::Author,
    Field::Text,
    Field::Url,
    Field::Category,
];

/// Part of the schema. A new name, whenever text is cut differently, rebuilds every index.
const ANALYZER: &str = "words-2";
const WRITER_MEMORY_BYTES: usize = 24 << 20;
/// A merge maps all that it reads, so segments stop growing once they pass this.
const MAX_MERGED_ENTRIES: usize = 25_000;
/// Segments smaller than this count as equal, and merge with each other.
const MIN_MERGED_ENTRIES: u32 = 100;

pub struct Index {
    index: tantivy::Index,
    reader: IndexReader,
    /// Committed together with the documents.
    pub position: LogPosition,
}

impl Index {
    /// The stored index if it is sound, else an empty one in its place.
    pub fn open(directory: &Path) -> Result<Index> {
        if directory.exists() {
            match Index::check(directory) {
                Ok(index) => return Ok(index),
                Err(error) => tracing::warn!(%error, "rebuilding the search index"),
            }
            fs::remove_dir_all(directory)?;
        }
        fs::create_dir(directory)?;
        Index::load(tantivy::Index::create_in_dir(directory, schema())?)
    }

    fn check(directory: &Path) -> Result<Index> {
        let index = tantivy::Index::open_in_dir(directory)?;
        ensure!(index.schema() == schema(), "another version wrote it");
        ensure!(index.validate_checksum()?.is_empty(), "a file is damaged");
        Index::load(index)
    }

    fn load(index: tantivy::Index) -> Result<Index> {
        index.tokenizers().register(ANALYZER, Terms);
        let position = match index.load_metas()?.payload {
            Some(payload) => serde_json::from_str(&payload)?,
            None => LogPosition::default(),
        };
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual);
        Ok(Index {
            reader: reader.try_into()?,
            index,
            position,
        })
    }

    pub fn searcher(&self) -> Searcher {
        self.reader.searcher()
    }

    /// Commits the pages as one. The writer's threads and memory last only as long as this call.
    pub fn apply(&mut self, pages: Vec<LogPage>) -> Result<()> {
        let options = IndexWriterOptions::builder()
            .memory_budget_per_thread(WRITER_MEMORY_BYTES)
            .num_merge_threads(1);
        let mut writer: IndexWriter = self.index.writer_with_options(options.build())?;
        let mut merges = LogMergePolicy::default();
        merges.set_max_docs_before_merge(MAX_MERGED_ENTRIES);
        merges.set_min_layer_size(MIN_MERGED_ENTRIES);
        merges.set_del_docs_ratio_before_merge(0.5);
        writer.set_merge_policy(Box::new(merges));

        let schema = self.index.schema();
        let id = schema.get_field(ID)?;
        let mut position = self.position;
        for page in pages {
            if page.reset {
                writer.delete_query(Box::new(AllQuery))?;
            }
            for stale in page.stale {
                writer.delete_term(Term::from_field_u64(id, stale.0));
            }
            for entry in &page.documents {
                writer.add_document(document(&schema, entry)?)?;
            }
            position = page.next;
        }
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&serde_json::to_string(&position)?);
        commit.commit()?;
        writer.wait_merging_threads()?;
        self.position = position;
        Ok(self.reader.reload()?)
    }
}

fn schema() -> Schema {
    let words = TextFieldIndexing::default()
        .set_tokenizer(ANALYZER)
        .set_fieldnorms(false)
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    schema.add_u64_field(ID, INDEXED | FAST);
    schema.add_u64_field(SOURCE, FAST);
    schema.add_i64_field(DATE, FAST);
    schema.add_u64_field(SEQ, FAST);
    for name in FIELDS.map(Field::name).into_iter().chain([ARTICLE]) {
        let options = TextOptions::default().set_indexing_options(words.clone());
        schema.add_text_field(name, options);
    }
    schema.build()
}

fn document(schema: &Schema, entry: &Document) -> Result<TantivyDocument> {
    let mut document = TantivyDocument::new();
    document.add_u64(schema.get_field(ID)?, entry.id.0);
    document.add_u64(schema.get_field(SOURCE)?, entry.source.0);
    document.add_i64(schema.get_field(DATE)?, entry.date.0);
    document.add_u64(schema.get_field(SEQ)?, entry.seq.into());
    let mut facts = facts(entry);
    for field in FIELDS {
        for text in facts.values(field) {
            document.add_text(schema.get_field(field.name())?, text);
        }
    }
    facts.set(Field::Text, &entry.article);
    for text in facts.values(Field::Text) {
        document.add_text(schema.get_field(ARTICLE)?, text);
    }
    Ok(document)
}

pub fn facts(entry: &Document) -> Facts {
    let mut facts = Facts::default();
    facts.set(Field::Title, &entry.title);
    facts.set(Field::Author, &entry.author);
    facts.set(Field::Text, [&entry.text]);
    facts.set(Field::Url, entry.url.as_ref().map(readable));
    facts.set(Field::Category, &entry.categories);
    facts
}
