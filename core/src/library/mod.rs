//! What readers keep.

pub use crate::bot::records::{AccountId, SubscriptionSettings};
