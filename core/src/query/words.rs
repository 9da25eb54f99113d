//! Cuts text into the words that are indexed and searched for.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, LineBreak, Script};
use memchr::memmem::Finder;

/// Anything longer is a hash or a blob, and is known by its start.
const WORD_MAX_BYTES: usize = 128;
const GAP: u8 = b' ';
/// Stands between two characters of an unspaced script that touch.
const JOIN: u8 = b'_';

/// Words without case or accents. In scripts that do not part their words, each character is one.
///
/// They are held as one string, each followed by `GAP` or `JOIN`, so that a phrase is found
/// as a substring.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// It is a character of an unspaced script, and the next one follows without a gap.
    pub touches_next: bool,
}

/// Words that must follow each other.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub words: Words,
    /// The last word may go on.
    pub is_prefix: bool,
    first_word: Box<Finder<'static>>,
}

impl Phrase {
    pub(super) fn new(text: &str, is_prefix: bool) -> Option<Phrase> {
        let words = Words::of(text);
        let first_word = Box::new(Finder::new(words.iter().next()?.text).into_owned());
        Some(Phrase {
            words,
            is_prefix,
            first_word,
        })
    }
}

impl Words {
    pub fn of(text: &str) -> Words {
        let text = fold(text);
        let mut words = String::with_capacity(text.len() + 1);
        let mut rest = text.as_str();
        while let Some(start) = rest.find(|c| class(c) != Class::Gap) {
            rest = &rest[start..];
            let (word, after) = rest.split_at(word_length(rest));
            let is_unspaced = |c| class(c) == Class::Unspaced;
            let touches = word.starts_with(is_unspaced) && after.starts_with(is_unspaced);
            words.push_str(&word[..word.floor_char_boundary(WORD_MAX_BYTES)]);
            words.push(char::from(if touches { JOIN } else { GAP }));
            rest = after;
        }
        Words(words)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Word<'_>> {
        let words = self.0.split_inclusive([char::from(GAP), char::from(JOIN)]);
        words.map(|word| Word {
            text: &word[..word.len() - 1],
            touches_next: word.ends_with(char::from(JOIN)),
        })
    }

    pub(super) fn contains(&self, phrase: &Phrase) -> bool {
        let (text, wanted) = (self.0.as_bytes(), phrase.words.0.as_bytes());
        let wanted = &wanted[..wanted.len() - usize::from(phrase.is_prefix)];
        let fits =
            |(&wanted, &found): (&u8, &u8)| wanted == found || (wanted, found) == (GAP, JOIN);
        phrase.first_word.find_iter(text).any(|at| {
            let found = text.get(at..at + wanted.len());
            (at == 0 || matches!(text[at - 1], GAP | JOIN))
                && found.is_some_and(|found| wanted.iter().zip(found).all(fits))
        })
    }
}

/// The length of the word that starts `text`. The names `C++`, `C#` and the like keep their signs.
fn word_length(text: &str) -> usize {
    let length = match text.chars().next() {
        Some(first) if class(first) == Class::Unspaced => return first.len_utf8(),
        _ => (text.find(|c| class(c) != Class::Spaced)).unwrap_or(text.len()),
    };
    match text.as_bytes() {
        [b'a'..=b'z', b'+', b'+', ..] => 3,
        [b'a'..=b'z', b'#', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_alphabetic) => 2,
        _ => length,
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
    let mut folded = String::with_capacity(text.len());
    let mut rest = text;
    // Most text is ASCII with a few other characters, and normalising is slow.
    while let Some(other) = rest.bytes().position(|byte| !byte.is_ascii()) {
        let (plain, mixed) = rest.split_at(other);
        let end = mixed.bytes().position(|byte| byte == b' ');
        let (mixed, after) = mixed.split_at(end.unwrap_or(mixed.len()));
        folded.push_str(plain);
        normalize(mixed, &mut folded);
        rest = after;
    }
    folded.push_str(rest);
    folded.make_ascii_lowercase();
    folded
}

fn normalize(text: &str, folded: &mut String) {
    let bare = DecomposingNormalizerBorrowed::new_nfkd()
        .normalize_iter(text.chars().map(|c| if c == '™' { ' ' } else { c }))
        .flat_map(char::to_lowercase)
        .filter(|&c| !is_optional(c))
        .map(|c| if c == 'ς' { 'σ' } else { c });
    let composer = ComposingNormalizerBorrowed::new_nfc();
    for c in composer.normalize_iter(bare) {
        match plain_letters(c) {
            Some(letters) => folded.push_str(letters),
            None => folded.push(c),
        }
    }
}

/// How people type the Latin letters that Unicode does not take apart.
fn plain_letters(c: char) -> Option<&'static str> {
    Some(match c {
        'æ' => "ae",
        'ɓ' => "b",
        'đ' | 'ð' | 'ɖ' | 'ɗ' => "d",
        'ə' | 'ǝ' | 'ɛ' => "e",
        'ƒ' => "f",
        'ħ' => "h",
        'ı' | 'ɨ' => "i",
        'ƙ' => "k",
        'ł' => "l",
        'ŋ' | 'ɲ' => "n",
        'ø' | 'ɔ' => "o",
        'œ' => "oe",
        'ß' => "ss",
        'ŧ' => "t",
        'þ' => "th",
        'ʉ' => "u",
        'ƴ' => "y",
        _ => return None,
    })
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
