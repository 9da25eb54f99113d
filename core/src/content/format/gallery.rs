//! The pictures that Media RSS attaches to a post, which its content may not show.

use htmlize::{escape_attribute, escape_text};
use url::Url;

use crate::content::html::{image, source::as_html};
use crate::content::text;

const PICTURES_MAX: usize = 50;

#[derive(Default)]
pub struct Gallery {
    pictures: Vec<Attached>,
}

struct Attached {
    url: Url,
    /// 0 if it is not stated.
    width: u64,
    description: Option<String>,
}

impl Gallery {
    pub fn count(&self) -> usize {
        self.pictures.len()
    }

    pub fn add(&mut self, url: Url, width: u64, description: Option<String>) {
        if !image::is_picture(&url) {
            return;
        }
        let new = Attached {
            url,
            width,
            description,
        };
        if let Some(known) = self
            .pictures
            .iter_mut()
            .find(|known| known.is_same_as(&new))
        {
            known.merge(new);
        } else if self.count() < PICTURES_MAX {
            self.pictures.push(new);
        }
    }

    /// Keeps only the widest of the pictures from number `first` on, which are sizes of one.
    pub fn merge_from(&mut self, first: usize) {
        while self.count() > first + 1
            && let Some(last) = self.pictures.pop()
        {
            self.pictures[first].merge(last);
        }
    }

    /// `content`, and after it the pictures that it lacks. `None` if there is nothing to add.
    pub fn appended_to(&self, content: &str, has_title: bool) -> Option<String> {
        // A lone picture is shown as the entry's image. Only a post without a title is likely to
        // need its description to be understood.
        match &self.pictures[..] {
            [] => return None,
            [only] if has_title || only.description.is_none() => return None,
            _ => {}
        }
        // An entry with no text of its own has borrowed the first description.
        let words = text::html_line(content);
        let is_borrowed = self
            .pictures
            .iter()
            .any(|picture| picture.description == words);
        let content = if is_borrowed && !content.contains('<') {
            ""
        } else {
            content
        };
        let mut figures = String::new();
        for Attached {
            url, description, ..
        } in &self.pictures
        {
            if !content.contains(url.path()) {
                let address = escape_attribute(url.as_str());
                figures.extend(["<figure><img src=\"", &address, "\" alt=\"\">"]);
                if let Some(description) = description {
                    figures.extend(["<figcaption>", &escape_text(description), "</figcaption>"]);
                }
                figures.push_str("</figure>");
            }
        }
        (!figures.is_empty()).then(|| as_html(content).into_owned() + &figures)
    }
}

impl Attached {
    /// News sites list one picture in several widths.
    fn is_same_as(&self, other: &Attached) -> bool {
        self.url == other.url
            || (self.width != other.width
                && image::file_name(self.url.as_str()) == image::file_name(other.url.as_str()))
    }

    fn merge(&mut self, other: Attached) {
        self.description = self.description.take().or(other.description);
        if other.width > self.width {
            (self.url, self.width) = (other.url, other.width);
        }
    }
}
