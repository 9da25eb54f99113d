//! Cuts text into the terms that are indexed and searched for.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, LineBreak, Script};
use tantivy::tokenizer::{
    AsciiFoldingFilter, RemoveLongFilter, TextAnalyzer, Token, TokenStream, Tokenizer,
};

/// Anything longer is a hash or a blob, and would only swell the dictionary.
const MAX_WORD_BYTES: usize = 128;

/// Words, without case or accents. Scripts that do not part their words give each character and
/// then, at the same position, the pair that it starts.
pub fn analyzer() -> TextAnalyzer {
    TextAnalyzer::builder(Words)
        .filter(RemoveLongFilter::limit(MAX_WORD_BYTES))
        .filter(AsciiFoldingFilter)
        .build()
}

#[derive(Clone)]
struct Words;

impl Tokenizer for Words {
    type TokenStream<'a> = Cutter;

    fn token_stream(&mut self, text: &str) -> Cutter {
        Cutter {
            text: fold(text),
            pair_end: None,
            token: Token::default(),
        }
    }
}

/// Its tokens' offsets are into the folded text.
struct Cutter {
    text: String,
    /// Where the pair that starts with the present token ends.
    pair_end: Option<usize>,
    token: Token,
}

impl Cutter {
    fn emit(&mut self, from: usize, to: usize) -> bool {
        (self.token.offset_from, self.token.offset_to) = (from, to);
        self.token.text.clear();
        self.token.text.push_str(&self.text[from..to]);
        true
    }
}

impl TokenStream for Cutter {
    fn advance(&mut self) -> bool {
        if let Some(end) = self.pair_end.take() {
            return self.emit(self.token.offset_from, end);
        }
        let (from, to) = (self.token.offset_from, self.token.offset_to);
        let resume = match self.text[from..to].chars().next() {
            Some(first) if class(first) == Class::Unspaced => from + first.len_utf8(),
            _ => to,
        };
        let mut rest = self.text[resume..]
            .char_indices()
            .map(|(offset, c)| (resume + offset, c, class(c)));
        let Some((start, first, kind)) = rest.find(|&(.., kind)| kind != Class::Gap) else {
            return false;
        };
        let end = if kind == Class::Unspaced {
            let partner = rest.next().filter(|&(.., next)| next == kind);
            self.pair_end = partner.map(|(at, c, _)| at + c.len_utf8());
            start + first.len_utf8()
        } else {
            let after = rest.find(|&(.., next)| next != kind);
            after.map_or(self.text.len(), |(at, ..)| at)
        };
        self.token.position = self.token.position.wrapping_add(1);
        self.emit(start, end)
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Gap,
    Spaced,
    /// Chinese, Japanese, Thai and its neighbours; and Korean, whose particles cling to words.
    Unspaced,
}

fn class(c: char) -> Class {
    if c.is_ascii() {
        return match c.is_ascii_alphanumeric() {
            true => Class::Spaced,
            false => Class::Gap,
        };
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    if !c.is_alphanumeric() && !GeneralCategoryGroup::Mark.contains(category) {
        return Class::Gap;
    }
    let script = CodePointMapData::<Script>::new().get(c);
    let breaks = CodePointMapData::<LineBreak>::new().get(c);
    let east_asian = [
        Script::Han,
        Script::Hiragana,
        Script::Katakana,
        Script::Hangul,
    ];
    // The long vowel mark "ー" belongs to no script, but breaks lines as small kana do.
    let by_context = [
        LineBreak::ConditionalJapaneseStarter,
        LineBreak::ComplexContext,
    ];
    match east_asian.contains(&script) || by_context.contains(&breaks) {
        true => Class::Unspaced,
        false => Class::Spaced,
    }
}

/// Lower case, with one form for each letter: no ligatures, widths or optional marks.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare = DecomposingNormalizerBorrowed::new_nfkd()
        .normalize_iter(text.chars().map(|c| if c == '™' { ' ' } else { c }))
        .flat_map(char::to_lowercase)
        .filter(|&c| !is_optional(c))
        .map(|c| if c == 'ς' { 'σ' } else { c });
    let composer = ComposingNormalizerBorrowed::new_nfc();
    composer.normalize_iter(bare).collect()
}

/// Marks that people leave out when they type. Kana voicing and Indic vowels are not among them.
fn is_optional(c: char) -> bool {
    matches!(c,
        '\u{0300}'..='\u{036F}' // accents
        | '\u{0591}'..='\u{05BD}' | '\u{05BF}' | '\u{05C1}' | '\u{05C2}' | '\u{05C7}' // Hebrew points
        | '\u{0640}' | '\u{064B}'..='\u{065F}' | '\u{0670}' // Arabic stretching and vowels
        | '\u{00AD}' | '\u{200D}' | '\u{2060}' // soft hyphen and joiners
        | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' // variation selectors
    )
}
