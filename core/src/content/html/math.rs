//! Writing MathML. A formula holds nothing but MathML and text: where the two languages nest,
//! parsers disagree about the tree, and that is how sanitisers are got past.

use super::balance::Balanced;
use super::tokens::Tag;

/// The formula that is open, if any.
#[derive(Default)]
pub struct Formula {
    fences: Vec<Fence>,
}

/// An open `<mfenced>`. Browsers have dropped it, so its brackets and commas are written out.
struct Fence {
    /// How many elements are open, itself included.
    depth: usize,
    separator: Option<char>,
    close: String,
    is_empty: bool,
}

impl Formula {
    pub fn start(&mut self, out: &mut Balanced, tag: &Tag, name: &'static str, attributes: &str) {
        let is_open = out.is_open("math");
        if (!is_open && name != "math") || holds_text(out) {
            return;
        }
        self.fences
            .retain(|fence| is_open && fence.depth <= out.depth());
        if let Some(fence) = self
            .fences
            .last_mut()
            .filter(|fence| fence.depth == out.depth())
            && !std::mem::take(&mut fence.is_empty)
            && let Some(separator) = fence.separator
        {
            wrap(out, "mo", &separator.to_string());
        }
        let depth = out.depth();
        out.start(name, attributes);
        if tag.name == "mfenced" && out.depth() > depth {
            let sign = |key, usual| match tag.has(key) {
                true => tag.get(key).unwrap_or_default(),
                false => usual,
            };
            wrap(out, "mo", sign("open", "("));
            self.fences.push(Fence {
                depth: out.depth(),
                separator: sign("separators", ",").chars().next(),
                close: sign("close", ")").to_owned(),
                is_empty: true,
            });
        }
        if tag.is_self_closing {
            self.end(out, name);
        }
    }

    pub fn end(&mut self, out: &mut Balanced, name: &str) {
        if let Some(fence) = self.fences.pop_if(|fence| fence.depth == out.depth())
            && out.innermost() == Some("mrow")
        {
            wrap(out, "mo", &fence.close);
        }
        out.end(name);
    }

    pub fn text(out: &mut Balanced, text: &str) {
        if holds_text(out) || text.trim().is_empty() {
            out.text(text);
        } else {
            // Browsers draw no text that stands directly in a formula.
            wrap(out, "mtext", text);
        }
    }
}

fn holds_text(out: &Balanced) -> bool {
    matches!(out.innermost(), Some("mi" | "mn" | "mo" | "ms" | "mtext"))
}

fn wrap(out: &mut Balanced, name: &'static str, text: &str) {
    out.start(name, "");
    out.text(text);
    out.end(name);
}
