//! A message with its arguments, as plain text or as HTML.

use std::fmt::{self, Display};

use askama::filters::{Html, Safe, escape};
use fluent_bundle::{FluentArgs, FluentValue};

use super::catalog;
use crate::http::web::view::When;

/// Names a message. Give the id as a literal, so that the tests can find it.
pub fn t(id: &'static str) -> Message {
    let arguments = Vec::new();
    Message { id, arguments }
}

/// Lets a template call [`t`].
pub trait Translate {
    fn t(&self, id: &'static str) -> Message {
        t(id)
    }
}

impl<T: askama::Template> Translate for T {}

/// It prints as plain text, in the language of the request.
#[derive(Clone)]
pub struct Message {
    id: &'static str,
    arguments: Vec<(&'static str, Value)>,
}

#[derive(Clone)]
pub enum Value {
    /// It chooses the plural form, and is written with the language's thousands mark.
    Count(u64),
    Text(String),
    Moment(When),
}

impl Message {
    pub fn with(mut self, name: &'static str, value: impl Argument) -> Message {
        self.arguments.push((name, value.value()));
        self
    }

    /// For a message that holds tags, or a moment as a `<time>`. Other arguments are escaped.
    pub fn html(&self) -> Safe<String> {
        Safe(self.format(|value| match value {
            Value::Count(count) => count.into(),
            Value::Text(text) => {
                let Ok(escaped) = escape(text, Html);
                escaped.to_string().into()
            }
            Value::Moment(when) => when.to_string().into(),
        }))
    }

    fn format(&self, write: impl Fn(&Value) -> FluentValue<'_>) -> String {
        let arguments = self.arguments.iter();
        let arguments: FluentArgs = arguments
            .map(|(name, value)| (*name, write(value)))
            .collect();
        catalog::format(super::current(), self.id, &arguments)
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format(|value| match value {
            Value::Count(count) => count.into(),
            Value::Text(text) => text.as_str().into(),
            Value::Moment(when) => when.text().into(),
        }))
    }
}

/// What a message can be given. Templates pass some values by reference, and some not.
pub trait Argument {
    fn value(&self) -> Value;
}

impl<T: Argument + ?Sized> Argument for &T {
    fn value(&self) -> Value {
        T::value(self)
    }
}

impl Argument for When {
    fn value(&self) -> Value {
        Value::Moment(*self)
    }
}

macro_rules! counts {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn value(&self) -> Value {
                Value::Count(*self as u64)
            }
        }
    )*};
}

macro_rules! texts {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn value(&self) -> Value {
                Value::Text(self.to_string())
            }
        }
    )*};
}

counts!(u8, u32, u64, usize);
texts!(str, String, Message);

#[cfg(test)]
mod tests {
    use super::super::{LANGUAGE, Language};
    use super::*;

    #[test]
    fn counts_follow_each_language() {
        let written = |count: u64| {
            let message = t("entry-count").with("count", count);
            Language::ALL.map(|language| LANGUAGE.sync_scope(language, || message.to_string()))
        };
        assert_eq!(
            written(0),
            ["0 entries", "0 berichten", "0 article", "0 篇文章"]
        );
        assert_eq!(
            written(1),
            ["1 entry", "1 bericht", "1 article", "1 篇文章"]
        );
        let thousands = written(2048);
        assert_eq!(thousands[..2], ["2,048 entries", "2.048 berichten"]);
    }

    #[test]
    fn an_argument_stays_text_in_html() {
        let Safe(html) = t("signed-in-as").with("name", "<b>").html();
        assert_eq!(html, "Signed in as <bdi>&#60;b&#62;</bdi>");
    }
}
