//! The tokens of what a reader would see on the publisher's own page.

use super::tokens::{Tag, Token, tokens};
use super::{image, is_block, is_void};

/// Elements that hold markup, but nothing to read.
const UNREADABLE: [&str; 7] = [
    "annotation",
    "annotation-xml",
    "button",
    "head",
    "select",
    "svg",
    "template",
];
/// Elements that are deeper than this inside a hidden one are not followed.
const DEPTH_MAX: usize = 64;

/// Leaves out what is hidden. An inline drawing becomes one [`Token::Drawing`].
pub fn visible_tokens(html: &str) -> impl Iterator<Item = Token> {
    let mut filter = Filter {
        html,
        is_ever_closed: [None; UNREADABLE.len()],
        hidden: Vec::new(),
        drawing: None,
        follows_math: false,
    };
    tokens(html).filter_map(move |token| filter.pass(token))
}

struct Filter<'a> {
    html: &'a str,
    is_ever_closed: [Option<bool>; UNREADABLE.len()],
    /// The hidden element that is open, and then those that are open inside it.
    hidden: Vec<String>,
    /// The name of the drawing, if that is what the hidden element is.
    drawing: Option<String>,
    follows_math: bool,
}

impl Filter<'_> {
    fn pass(&mut self, token: Token) -> Option<Token> {
        if !self.hidden.is_empty() {
            if !self.is_outside(&token) {
                return self.skip(token);
            }
            self.hidden.clear();
            self.drawing = None;
        }
        match &token {
            Token::Start(tag) => {
                // KaTeX follows each formula with a copy that only its own stylesheet can draw.
                let is_copy = std::mem::take(&mut self.follows_math)
                    && tag.get("aria-hidden") == Some("true");
                if is_copy || is_hidden(tag) || self.is_unreadable(tag) {
                    if tag.name == "svg" && !is_copy && !is_decoration(tag) {
                        self.drawing = Some(tag.get("aria-label").unwrap_or_default().to_owned());
                    }
                    return self.skip(token);
                }
            }
            Token::End(name) => self.follows_math |= name == "math",
            Token::Text(text) => self.follows_math &= text.trim().is_empty(),
            Token::Title(_) | Token::Drawing(_) => return None,
        }
        Some(token)
    }

    fn skip(&mut self, token: Token) -> Option<Token> {
        match token {
            Token::Start(tag) if tag.is_self_closing || is_void(&tag.name) => {}
            Token::Start(tag) if self.hidden.len() < DEPTH_MAX => self.hidden.push(tag.name),
            Token::End(name) => {
                let depth = self.hidden.iter().rposition(|open| *open == name)?;
                self.hidden.truncate(depth);
            }
            Token::Title(title) if self.hidden.len() == 2 => {
                *self.drawing.as_mut().filter(|name| name.is_empty())? = title;
            }
            _ => {}
        }
        self.drawing
            .take_if(|_| self.hidden.is_empty())
            .map(Token::Drawing)
    }

    /// Whether a token shows that the hidden element has ended without its end tag.
    fn is_outside(&self, token: &Token) -> bool {
        let is_open = |name: &str| self.hidden.iter().any(|open| open == name);
        match token {
            _ if UNREADABLE.contains(&&*self.hidden[0]) => false,
            // A stray `</p>` is common, and closes nothing around a block.
            Token::End(name) if name == "p" && is_block(&self.hidden[0]) => false,
            Token::End(name) => !is_open(name) && !is_void(name) && self.hidden.len() < DEPTH_MAX,
            Token::Start(tag) => match (&*self.hidden[0], &*tag.name) {
                ("p", name) => is_block(name),
                ("li", "li") => !is_open("ul") && !is_open("ol"),
                ("dd" | "dt", "dd" | "dt") => !is_open("dl"),
                ("tr", "tr") | ("td" | "th", "td" | "th" | "tr") => !is_open("table"),
                _ => false,
            },
            _ => false,
        }
    }

    /// An element that is never closed is more likely mentioned than meant.
    fn is_unreadable(&mut self, tag: &Tag) -> bool {
        let index = UNREADABLE.iter().position(|name| *name == tag.name);
        index.is_some_and(|index| {
            *self.is_ever_closed[index].get_or_insert_with(|| {
                let has_end = |start| self.html.contains(&format!("{start}{}>", tag.name));
                has_end("</") || has_end(":")
            })
        })
    }
}

fn is_hidden(tag: &Tag) -> bool {
    let is_marked = tag.has("hidden") && tag.get("hidden") != Some("until-found");
    // Sites hide the browser's player to put a scripted one in its place.
    (is_marked || tag.has_style("display", "none")) && !matches!(&*tag.name, "audio" | "video")
}

/// Whether an inline SVG is an icon or an ornament, which nobody will miss.
fn is_decoration(svg: &Tag) -> bool {
    let mut view = svg
        .get("viewbox")
        .unwrap_or_default()
        .split([' ', ','])
        .skip(2);
    let size = ["width", "height"].map(|side| {
        let of_view = view.next();
        image::pixels(svg.get(side).or(of_view)?)
    });
    is_hidden(svg)
        || image::is_tiny(size)
        || svg.get("height").or(svg.get("width")) == Some("1em")
        || svg.get("aria-hidden") == Some("true")
        || svg.get("class").is_some_and(|class| class.contains("icon"))
}
