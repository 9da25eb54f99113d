//! What the demo's publishers have to say, as `publications.toml` gives it.

use serde::Deserialize;

use super::art::{Emblem, Palette, Scene};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Publication {
    /// Its name under `.localhost`.
    pub host: String,
    pub title: String,
    pub about: String,
    pub language: Option<String>,
    pub emblem: (Emblem, Palette),
    /// Where the owner has it filed, if subscribed.
    pub folder: Option<String>,
    /// Where the catalogue lists it, if it does.
    pub category: Option<String>,
    #[serde(default)]
    pub manner: Manner,
    /// Whether pictures are left out of the feed, so that the bot must read the pages for them.
    #[serde(default)]
    pub previews: bool,
    /// Whether the feed has only the first sentence of each article.
    #[serde(default)]
    pub teasers: bool,
    #[serde(default, rename = "article")]
    pub articles: Vec<Article>,
}

impl Publication {
    /// Whether it is left for the visitor to add.
    pub fn is_unfiled(&self) -> bool {
        self.folder.is_none() && self.category.is_none()
    }
}

/// How a publisher treats the bot.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Manner {
    #[default]
    Welcomes,
    /// Answers every second request for its feed with a 429.
    RateLimits,
    Blocks,
    /// Moves its feed after the first request.
    Moved,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Article {
    pub title: String,
    /// Its age when the demo starts.
    pub hours: f64,
    pub picture: Option<(Scene, Palette)>,
    /// Whether it is a podcast episode.
    #[serde(default)]
    pub chimes: bool,
    pub body: String,
}

impl Article {
    pub fn teaser(&self) -> String {
        let first = self.body.split_once(". ").map_or("", |(first, _)| first);
        format!("{first}…</p>")
    }
}

pub fn all() -> Vec<Publication> {
    #[derive(Deserialize)]
    struct File {
        publication: Vec<Publication>,
    }
    let file: File = toml::from_str(include_str!("publications.toml")).expect("it is built in");
    file.publication
}
