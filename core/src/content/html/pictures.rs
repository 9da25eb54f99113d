//! Showing each picture once, whichever way a site has of loading it late.

use super::addresses::Addresses;
use super::allowed::is_inline_image;
use super::image;
use super::tokens::Tag;

/// A shorter inline image is a placeholder.
const INLINE_IMAGE_MIN_BYTES: usize = 200;

#[derive(Default)]
pub struct Pictures {
    pub in_noscript: bool,
    /// What the `<source>` elements of the open `<picture>` offer, until it has shown an image.
    pub fallback: Option<String>,
    /// The image just written, if no text has come since.
    pub last: Option<Shown>,
}

pub struct Shown {
    address: String,
    description: Option<String>,
    is_lazy: bool,
    in_noscript: bool,
}

impl Pictures {
    /// The address at which to show an `<img>`, unless it is not to be shown.
    pub fn address(&mut self, img: &Tag, addresses: &mut Addresses<'_>) -> Option<String> {
        let fallback = self.fallback.take();
        if image::is_invisible(img) {
            return None;
        }
        let own = image::source(img).filter(|source| {
            !source.starts_with("data:")
                || (is_inline_image(source) && source.len() >= INLINE_IMAGE_MIN_BYTES)
        });
        let last = self.last.take();
        let address = match own.or(fallback.as_deref())? {
            inline if is_inline_image(inline) => inline.to_owned(),
            source => addresses
                .absolute(source)
                .filter(|url| !image::is_tracker(url))?
                .into(),
        };
        let shown = Shown {
            address: address.clone(),
            description: img.get("alt").map(str::to_owned),
            is_lazy: image::is_lazy(img),
            in_noscript: self.in_noscript,
        };
        if last.is_some_and(|last| last.is_twin_of(&shown)) {
            return None;
        }
        self.last = Some(shown);
        Some(address)
    }
}

impl Shown {
    /// A site that loads a picture by script repeats it for browsers without scripts, and not
    /// always at the same address.
    fn is_twin_of(&self, next: &Shown) -> bool {
        if self.in_noscript == next.in_noscript {
            return self.address == next.address && self.is_lazy != next.is_lazy;
        }
        let [name, next_name] = [self, next].map(|shown| image::file_name(&shown.address));
        name == next_name
            || (self.is_lazy && next.in_noscript)
            || (next.is_lazy && self.description.is_some() && self.description == next.description)
    }
}
