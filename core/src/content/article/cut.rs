//! Cutting a page down to the paragraphs that the extractor chose, and what goes with them.

use xxhash_rust::xxh3::xxh3_64;

use super::tree::{Kind, Node, Tree, is_among, write_end, write_start};

/// Text is recognised by runs of this many bytes of its letters and digits.
const RUN_BYTES: usize = 20;
/// The article is the innermost element that holds this share of the chosen text. The remainder
/// is a headline or a teaser that repeats it.
const ARTICLE_PERCENT: usize = 90;
/// A declared body with less text than a sentence or two is a summary.
const BODY_MIN_BYTES: usize = 200;

const MEDIA: &str = "amp-img audio iframe img video";
/// Elements that are kept or dropped as a whole, since a part of one makes no sense.
const WHOLE: &str = "math pre table";
/// Elements that are never part of an article, whatever they hold.
const FURNITURE: &str = "aside button footer form nav script select style svg template title";
/// What stands where a script would put an advertisement.
const ADVERT_LABELS: &str = "advert advertentie advertisement anzeige publicidad publicité 广告";

/// What an element holds. Text is counted in bytes of letters and digits.
#[derive(Clone, Copy, Default)]
struct Tally {
    text: usize,
    chosen: usize,
    linked: usize,
    media: usize,
    /// Figures, code and tables of data.
    exhibits: usize,
    blocks: usize,
    /// Pages hide copies of the article for search engines, and the cards that pop up over links.
    is_hidden: bool,
}

struct Cutter<'a> {
    tree: &'a Tree,
    tallies: Vec<Tally>,
    /// The first and last node of chosen text in the article.
    span: (usize, usize),
    html: String,
}

/// The page's markup for `chosen`, or `None` if most of that text is not in the markup.
pub fn cut(tree: &Tree, chosen: &str) -> Option<String> {
    let chosen = Chosen::new(chosen);
    let tallies = tally(tree, &chosen);
    let total = tallies[0].chosen;
    if total * 2 < chosen.length {
        return None;
    }
    let holds_article = |&index: &usize| {
        let node = &tree.nodes[index];
        tallies[index].chosen * 100 >= total * ARTICLE_PERCENT
            && tallies[index].blocks > 0
            && !is_among(node.name(), "dl ol table tbody tr ul")
    };
    let article = (0..tree.nodes.len()).rfind(holds_article).unwrap_or(0);
    let article = declared_body(tree, &tallies).unwrap_or(article);
    let inside = (article + 1..tree.nodes.len()).take_while(|&at| tree.nodes[at].parent >= article);
    let is_chosen_text = |&at: &usize| tree.nodes[at].children.is_empty() && tallies[at].chosen > 0;
    let chosen: Vec<usize> = inside.filter(is_chosen_text).collect();
    let mut cutter = Cutter {
        tree,
        span: (*chosen.first()?, *chosen.last()?),
        tallies,
        html: String::new(),
    };
    cutter.write_children(article, false);
    Some(cutter.html)
}

/// The one element that the page itself calls the article's body, if it has chosen text.
fn declared_body(tree: &Tree, tallies: &[Tally]) -> Option<usize> {
    let mut bodies = (0..tree.nodes.len()).filter(|&index| {
        matches!(&tree.nodes[index].kind, Kind::Element(tag) if tag.lists("itemprop", "articleBody"))
            && tallies[index].chosen >= BODY_MIN_BYTES
    });
    bodies.next().filter(|_| bodies.next().is_none())
}

fn is_hidden(node: &Node) -> bool {
    let Kind::Element(tag) = &node.kind else {
        return false;
    };
    let style = tag.get("style").unwrap_or_default().replace(' ', "");
    tag.name != "body" && (tag.has("hidden") || style.contains("display:none"))
}

/// The extractor's text, for looking paragraphs up in.
struct Chosen {
    length: usize,
    /// Sorted hashes of every run, and of each line that is shorter than one.
    hashes: Vec<u64>,
}

impl Chosen {
    fn new(text: &str) -> Chosen {
        let all = letters(text);
        let lines = text.lines().map(|line| xxh3_64(letters(line).as_bytes()));
        let runs = all.as_bytes().windows(RUN_BYTES).map(xxh3_64);
        let mut hashes: Vec<u64> = runs.chain(lines).collect();
        hashes.sort_unstable();
        let length = all.len();
        Chosen { length, hashes }
    }

    fn has(&self, paragraph: &str) -> bool {
        if paragraph.len() < RUN_BYTES && is_among(&paragraph.to_lowercase(), ADVERT_LABELS) {
            return false;
        }
        let is_known = |run: &&[u8]| self.hashes.binary_search(&xxh3_64(run)).is_ok();
        let runs = paragraph.as_bytes().chunks_exact(RUN_BYTES);
        match runs.len() {
            0 => is_known(&paragraph.as_bytes()),
            count => runs.filter(is_known).count() * 2 > count,
        }
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn tally(tree: &Tree, chosen: &Chosen) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); tree.nodes.len()];
    // A paragraph is a stretch of text that no block interrupts.
    let mut paragraphs: Vec<(String, Vec<usize>)> = Vec::new();
    let (mut block_of, mut last_block) = (vec![0; tree.nodes.len()], None);
    for (index, node) in tree.nodes.iter().enumerate() {
        tallies[index].is_hidden = tallies[node.parent].is_hidden || is_hidden(node);
        if tallies[index].is_hidden {
            continue;
        }
        block_of[index] = match node.is_inline {
            true => block_of[node.parent],
            false => index,
        };
        if last_block.replace(block_of[index]) != Some(block_of[index]) {
            paragraphs.push(Default::default());
        }
        if let (Kind::Text(text), Some((all, parts))) = (&node.kind, paragraphs.last_mut()) {
            let text = letters(text);
            tallies[index].text = text.len();
            all.push_str(&text);
            parts.push(index);
        }
    }
    for (_, parts) in paragraphs.iter().filter(|(text, _)| chosen.has(text)) {
        for &part in parts {
            tallies[part].chosen = tallies[part].text;
        }
    }
    for (index, node) in tree.nodes.iter().enumerate().skip(1).rev() {
        let own = &mut tallies[index];
        if own.is_hidden {
            continue;
        }
        own.media += usize::from(is_among(node.name(), MEDIA));
        match node.name() {
            "a" => own.linked = own.text,
            "figure" => own.exhibits += own.media.min(1),
            "pre" => own.exhibits += 1,
            "table" => own.exhibits += usize::from(own.linked * 2 < own.text),
            _ => {}
        }
        let (own, parent) = (*own, &mut tallies[node.parent]);
        parent.text += own.text;
        parent.chosen += own.chosen;
        parent.linked += own.linked;
        parent.media += own.media;
        parent.exhibits += own.exhibits;
        parent.blocks += own.blocks + usize::from(!node.is_inline);
    }
    tallies
}

impl Cutter<'_> {
    fn write_children(&mut self, index: usize, is_whole: bool) {
        for &child in &self.tree.nodes[index].children {
            self.write(child, is_whole);
        }
    }

    /// With `is_whole`, nothing but furniture is left out.
    fn write(&mut self, index: usize, is_whole: bool) {
        let (node, tally) = (&self.tree.nodes[index], self.tallies[index]);
        let tag = match &node.kind {
            Kind::Element(tag) => tag,
            Kind::Text(text) if is_whole || tally.chosen == tally.text => {
                return self.html.push_str(&htmlize::escape_text(text));
            }
            Kind::Text(_) | Kind::Title(_) => return,
        };
        // The entry's own title is shown above the article.
        let is_headline = tag.name == "h1" && (index..index + 3).contains(&self.span.0);
        if tally.is_hidden || is_headline || (tally.chosen == 0 && is_among(&tag.name, FURNITURE)) {
            return;
        }
        if is_whole || tally.chosen > 0 || self.belongs(index) {
            // A table that lays out the page has more in it than the article.
            let is_layout = tag.name == "table" && self.holds_prose(index);
            let is_whole = is_whole
                || (is_among(&tag.name, WHOLE) && !is_layout)
                || is_among(&tag.name, "figcaption h2 h3 h4");
            write_start(&tag.name, tag.attributes(), &mut self.html);
            self.write_children(index, is_whole);
            write_end(&tag.name, &mut self.html);
        }
    }

    /// Whether an element without any chosen text is part of the article all the same.
    fn belongs(&self, index: usize) -> bool {
        let (node, tally) = (&self.tree.nodes[index], self.tallies[index]);
        let is_amid = (self.span.0..self.span.1).contains(&index);
        let is_teaser = tally.linked * 2 > tally.text;
        match node.name() {
            "figcaption" | "pre" => true,
            "h2" | "h3" | "h4" => is_amid && !is_teaser && self.leads_to_text(index),
            _ if tally.text == 0 => tally.media > 0 || node.is_inline || is_amid,
            _ if tally.exhibits > 0 => !is_teaser && (is_amid || tally.exhibits == 1),
            // A picture with a caption, in a box that does not call itself a figure.
            _ => tally.media == 1 && is_amid && !is_teaser,
        }
    }

    /// Whether the next text after a heading is chosen.
    fn leads_to_text(&self, heading: usize) -> bool {
        let siblings = &self.tree.nodes[self.tree.nodes[heading].parent].children;
        let later = &siblings[siblings.partition_point(|&at| at <= heading)..];
        let mut later = later.iter().map(|&at| self.tallies[at]);
        let next = later.find(|tally| tally.text > 0);
        next.is_some_and(|next| next.chosen > 0 || next.exhibits > 0)
    }

    fn holds_prose(&self, table: usize) -> bool {
        let nodes = &self.tree.nodes[table + 1..];
        let mut inside = nodes.iter().take_while(|node| node.parent >= table);
        self.tallies[table].chosen > 0 && inside.any(|node| is_among(node.name(), "h1 h2 table"))
    }
}
