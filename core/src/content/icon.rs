//! C1: an icon works if its bytes are an image.

/// The media type of an ICO, PNG, JPEG, GIF, WebP or SVG image; `None` for anything else.
/// An SVG can hold scripts, so serve it with a policy that forbids them.
pub fn icon_type(_body: &[u8]) -> Option<&'static str> {
    todo!()
}
