//! What is stored around each value, so that damage is never read as data.
//!
//! A stored value is the CRC-32 of its table's name and its key, the row's version, the value
//! itself, and the CRC-32 of all that. The key has a checksum of its own because a damaged key
//! misleads a search for its neighbours, and a damaged value does not.

pub(super) const CRC_BYTES: usize = 4;
const HEAD_BYTES: usize = CRC_BYTES + 1;
/// CRC-32 tells one flipped bit from two in anything up to this long.
const LONGEST_MENDED: usize = 11 << 10;
const POLYNOMIAL: u32 = 0xEDB8_8320;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Sound,
    /// One bit was flipped, and has been flipped back in the copy that was checked.
    Mended,
    Damaged,
}

/// The start of a stored value. The caller appends the value, and calls [`finish`].
pub(super) fn begin(table: &str, key: &[u8], version: u8) -> Vec<u8> {
    let mut stored = Vec::with_capacity(64);
    stored.extend(of_key(table, key));
    stored.push(version);
    stored
}

pub(super) fn finish(stored: &mut Vec<u8>) {
    let crc = crc32fast::hash(stored);
    stored.reserve_exact(CRC_BYTES);
    stored.extend(crc.to_le_bytes());
}

/// The version and the value, of a stored value that has been verified.
pub(super) fn contents(stored: &[u8]) -> (u8, &[u8]) {
    (
        stored[CRC_BYTES],
        &stored[HEAD_BYTES..stored.len() - CRC_BYTES],
    )
}

/// Checks a row, and mends a single flipped bit in its value.
pub fn verify(table: &str, key: &[u8], stored: &mut [u8]) -> Condition {
    let condition = verify_value(stored);
    if stored.starts_with(&of_key(table, key)) {
        condition
    } else {
        Condition::Damaged
    }
}

/// Whether this is the key that the value was stored under. It rarely reads the whole value.
pub fn is_key_sound(table: &str, key: &[u8], stored: &[u8]) -> bool {
    stored.starts_with(&of_key(table, key))
        || verify(table, key, &mut stored.to_vec()) != Condition::Damaged
}

/// As [`verify`], but mends a single flipped bit in the key too. That takes much longer.
pub fn salvage(table: &str, key: &mut [u8], stored: &mut [u8]) -> Condition {
    let condition = verify(table, key, stored);
    if condition != Condition::Damaged || verify_value(stored) != Condition::Sound {
        return condition;
    }
    for bit in 0..key.len().min(LONGEST_MENDED) * 8 {
        flip(key, bit);
        if stored.starts_with(&of_key(table, key)) {
            return Condition::Mended;
        }
        flip(key, bit);
    }
    Condition::Damaged
}

fn of_key(table: &str, key: &[u8]) -> [u8; CRC_BYTES] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(table.as_bytes());
    hasher.update(key);
    hasher.finalize().to_le_bytes()
}

fn verify_value(stored: &mut [u8]) -> Condition {
    let parts = stored.split_last_chunk_mut::<CRC_BYTES>();
    let Some((covered, crc)) = parts.filter(|(covered, _)| covered.len() >= HEAD_BYTES) else {
        return Condition::Damaged;
    };
    let difference = crc32fast::hash(covered) ^ u32::from_le_bytes(*crc);
    if difference == 0 {
        return Condition::Sound;
    }
    if covered.len() > LONGEST_MENDED {
        return Condition::Damaged;
    }
    if difference.is_power_of_two() {
        flip(crc, difference.trailing_zeros() as usize);
        return Condition::Mended;
    }
    // A CRC is linear, so each bit changes it by an amount of its own, whatever the other bits are.
    let mut amount = POLYNOMIAL;
    for bit in (0..covered.len() * 8).rev() {
        if amount == difference {
            flip(covered, bit);
            return Condition::Mended;
        }
        amount = (amount >> 1) ^ ((amount & 1) * POLYNOMIAL);
    }
    Condition::Damaged
}

fn flip(bytes: &mut [u8], bit: usize) {
    bytes[bit / 8] ^= 1 << (bit % 8);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored() -> Vec<u8> {
        let mut stored = begin("table", b"key", 1);
        stored.extend(b"a short value");
        finish(&mut stored);
        stored
    }

    #[test]
    fn one_flipped_bit_is_mended_and_two_are_damage() {
        let sound = stored();
        let bits = sound.len() * 8;
        for first in 0..bits {
            let mut once = sound.clone();
            flip(&mut once, first);
            for second in first + 1..bits {
                let mut twice = once.clone();
                flip(&mut twice, second);
                assert_eq!(verify("table", b"key", &mut twice), Condition::Damaged);
            }
            assert!(is_key_sound("table", b"key", &once));
            assert_eq!(verify("table", b"key", &mut once), Condition::Mended);
            assert_eq!(once, sound);
        }
    }

    #[test]
    fn a_value_is_sound_only_under_its_own_key() {
        assert_eq!(verify("table", b"key", &mut stored()), Condition::Sound);
        assert_eq!(verify("other", b"key", &mut stored()), Condition::Damaged);
        assert_eq!(verify("table", b"key", &mut []), Condition::Damaged);
        let mut key = *b"kex";
        assert!(!is_key_sound("table", &key, &stored()));
        assert_eq!(salvage("table", &mut key, &mut stored()), Condition::Mended);
        assert_eq!(&key, b"key");
    }
}
