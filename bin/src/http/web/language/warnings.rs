//! What had to be repaired in a feed, in the reader's language.

use serene_core::content::Warning;

use super::bot::Words;
use super::{Message, t};

impl Words for Warning {
    fn words(&self) -> Message {
        match self {
            Warning::Encoding => t("repair-encoding"),
            Warning::Junk => t("repair-junk"),
            Warning::ControlCharacters => t("repair-control-characters"),
            Warning::Entities => t("repair-entities"),
            Warning::UndeclaredPrefix => t("repair-prefix"),
            Warning::Markup => t("repair-markup"),
            Warning::Date => t("repair-date"),
            Warning::CutShort => t("repair-cut-short"),
        }
    }
}
