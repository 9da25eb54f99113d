//! Keys as bytes that sort as the keys do.

use crate::time::Time;

pub trait Key: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// Reads a key from the front of `bytes`.
    fn take(bytes: &mut &[u8]) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(16);
        self.put(&mut bytes);
        bytes
    }
}

impl<const N: usize> Key for [u8; N] {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (key, rest) = bytes.split_first_chunk()?;
        *bytes = rest;
        Some(*key)
    }
}

/// It takes all that is left, so it cannot be followed by another part.
impl Key for String {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        String::from_utf8(std::mem::take(bytes).to_vec()).ok()
    }
}

/// For a table of one row.
impl Key for () {
    fn put(&self, _: &mut Vec<u8>) {}

    fn take(_: &mut &[u8]) -> Option<Self> {
        Some(())
    }
}

impl<A: Key, B: Key> Key for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

/// Makes a key of each type, given a function to a simpler key and one back.
macro_rules! keys {
    ($($key:ty: $down:expr, $up:expr;)*) => {$(
        impl $crate::storage::Key for $key {
            fn put(&self, out: &mut Vec<u8>) {
                $crate::storage::Key::put(&$down(*self), out);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                $crate::storage::Key::take(bytes).map($up)
            }
        }
    )*};
}
pub(crate) use keys;

keys! {
    bool: |flag| [u8::from(flag)], |[byte]: [u8; 1]| byte != 0;
    u32: u32::to_be_bytes, u32::from_be_bytes;
    u64: u64::to_be_bytes, u64::from_be_bytes;
    Time: |Time(millis)| millis, Time;
}
