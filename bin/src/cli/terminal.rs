//! Writing to the terminal, so that other people's text cannot steer it and no password shows.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serene_core::storage::FORMAT_VERSION;
use serene_transport::db::Upgrading;

/// Characters that move the cursor, begin an escape sequence or reorder the rest of the line.
fn is_steering(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text as one line that only shows itself.
pub fn plain(text: &str) -> Cow<'_, str> {
    replace_steering(text, |c| match c.is_whitespace() {
        true => " ".into(),
        false => char::REPLACEMENT_CHARACTER.into(),
    })
}

/// One line of JSON, with the same meaning. JSON itself escapes only ASCII's controls.
pub fn plain_json(json: &str) -> Cow<'_, str> {
    replace_steering(json, |c| format!("\\u{:04x}", u32::from(c)))
}

/// One line of XML, with the same meaning.
pub fn plain_xml(xml: &str) -> Cow<'_, str> {
    replace_steering(xml, |c| format!("&#{};", u32::from(c)))
}

fn replace_steering(text: &str, with: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(is_steering) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match is_steering(c) {
            true => safe += &with(c),
            false => safe.push(c),
        }
    }
    safe.into()
}

/// Drops the name and password from every address in a message that may quote what was typed.
fn without_credentials(message: &str) -> String {
    let mut parts = message.split("://");
    let mut safe = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = part.find(|c: char| c == '/' || c.is_whitespace());
        let credentials = part[..end.unwrap_or(part.len())].rfind('@');
        safe += "://";
        safe += &part[credentials.map_or(0, |at| at + 1)..];
    }
    safe
}

/// One line on standard error. If that is closed, there is nobody to tell.
pub fn note(line: &str) {
    let line = format!("{}\n", plain(&without_credentials(line)));
    let _ = io::stderr().write_all(line.as_bytes());
}

/// Unlike `print!`, this does not panic when the reader has gone.
pub fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_ref())?;
    Ok(output.flush()?)
}

/// Says how far an upgrade of the data has come, a line for each tenth, since a log may be reading.
pub fn upgrade_progress() -> impl FnMut(Upgrading) {
    let mut shown = None;
    move |news| match news {
        Upgrading::Progress { done, total } => {
            let percent = 10 * (done * 10).checked_div(total).unwrap_or(10);
            if shown.replace(percent) != Some(percent) {
                note(&format!(
                    "Upgrading the data to format {FORMAT_VERSION}: {percent}%"
                ));
            }
        }
        Upgrading::Damage(what) => note(&format!("warning: the old data is damaged; {what}")),
    }
}

/// Where the output will be shown.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Screen {
    /// Its width, if it is a terminal.
    pub columns: Option<usize>,
    pub colour: bool,
}

/// Standard output, as tables see it.
pub fn screen() -> Screen {
    let size = console::Term::stdout().size_checked();
    Screen {
        columns: size.map(|(_, columns)| usize::from(columns)),
        colour: console::colors_enabled(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_sequences_are_disarmed_and_text_is_kept() {
        let title = "a\x1b[2J\u{9b}b\r\n\u{202e}שלום 👩‍🔬";
        assert_eq!(plain(title), "a�[2J�b  �שלום 👩‍🔬");
        let json = serde_json::to_string(title).unwrap();
        let json = plain_json(&json);
        assert!(!json.contains(is_steering));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), title);
    }

    #[test]
    fn only_credentials_are_dropped() {
        assert_eq!(
            without_credentials("'https://ann:p@ss@a.example/@x' or http://b.example, ann@c"),
            "'https://a.example/@x' or http://b.example, ann@c"
        );
    }
}
