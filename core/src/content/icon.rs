//! C1: an icon works if its bytes are an image.

use super::charset;
use super::context::ParseContext;
use super::xml::{Lexer, Token};

/// The media type of an ICO, PNG, JPEG, GIF, WebP or SVG image; `None` for anything else.
/// An SVG can hold scripts, so serve it with a policy that forbids them.
pub fn icon_type(body: &[u8]) -> Option<&'static str> {
    match infer::get(body).map(|kind| kind.mime_type()) {
        // Its test for WebP would also pass text with those four letters in the right place.
        Some("image/webp") if !body.starts_with(b"RIFF") => None,
        Some("image/vnd.microsoft.icon") => Some("image/x-icon"),
        Some(raster @ ("image/png" | "image/jpeg" | "image/gif" | "image/webp")) => Some(raster),
        _ => is_svg(body).then_some("image/svg+xml"),
    }
}

/// Whether `<svg>` is the root, and not merely somewhere in a page.
fn is_svg(body: &[u8]) -> bool {
    let (source, _) = charset::decode(body, None, None);
    let context = ParseContext::new(body);
    let mut lexer = Lexer::new(&source, &context);
    loop {
        match lexer.next("") {
            Some(Token::Start(tag)) => return tag.local_name() == "svg",
            Some(Token::Doctype(_) | Token::Ignorable) => {}
            Some(Token::Text(text)) if text.trim().is_empty() => {}
            _ => return false,
        }
    }
}
