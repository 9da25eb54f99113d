//! Labels on entries.

use serene_core::library::labels::{self, LabelCount};
use serene_core::library::{AccountId, EntryId, EntryQuery, Label, LabelId, Mark, marks};
use serene_core::storage::Transaction;

use super::entries::at_most;
use super::{Missing, Objection, Result, Service, ServiceError, one_line};

/// Of the name of a label or a saved search, in characters.
const MAX_NAME: usize = 200;

impl Service {
    /// In the order of their names.
    pub async fn labels(&self, account: AccountId) -> Result<Vec<LabelCount>> {
        self.read(account, move |tx| labels::with_counts(tx, account))
            .await
    }

    /// The same without counting.
    pub async fn label_names(&self, account: AccountId) -> Result<Vec<Label>> {
        self.read(account, move |tx| labels::all(tx, account)).await
    }

    /// Names match in any case.
    pub async fn label_named(&self, account: AccountId, name: &str) -> Result<Label> {
        let name = label_name(name)?;
        let found = self.read(account, move |tx| labels::named(tx, account, &name));
        Ok(found.await?.ok_or(Missing::Label)?)
    }

    /// Puts a label on entries, and makes it if need be, or takes it off them. Says how many of
    /// `ids` are the account's, and fails if none is.
    pub async fn set_label(
        &self,
        account: AccountId,
        ids: Vec<EntryId>,
        name: &str,
        on: bool,
    ) -> Result<u64> {
        let name = label_name(name)?;
        at_most(&ids, EntryQuery::MAX_IDS)?;
        let set = move |tx: &mut Transaction| {
            let label = match on {
                true => make_label(tx, account, &name)?,
                false => labels::named(tx, account, &name)?.ok_or(Missing::Label)?,
            };
            match marks::set(tx, account, &ids, Mark::Label(label.id), on)? {
                0 => Err(ServiceError::from(Missing::Entry)),
                count => Ok(count),
            }
        };
        self.write(account, set).await
    }

    pub async fn rename_label(&self, account: AccountId, id: LabelId, name: &str) -> Result<()> {
        let name = label_name(name)?;
        let rename = move |tx: &mut Transaction| {
            if !labels::exists(tx, account, id)? {
                return Err(Missing::Label.into());
            }
            let taken = ServiceError::Conflict(Objection::LabelTaken);
            labels::rename(tx, account, id, &name)?
                .then_some(())
                .ok_or(taken)
        };
        self.write(account, rename).await
    }

    /// Takes the label off every entry, and removes the rules that set it.
    pub async fn delete_label(&self, account: AccountId, id: LabelId) -> Result<()> {
        let existed = self.write(account, move |tx| labels::delete(tx, account, id));
        Ok(existed.await?.then_some(()).ok_or(Missing::Label)?)
    }
}

pub(super) fn label_name(text: &str) -> Result<String> {
    let name = Some(one_line(text, "name", MAX_NAME)?).filter(|name| !name.is_empty());
    name.ok_or(ServiceError::Invalid(Objection::EmptyName))
}

pub(super) fn make_label(tx: &mut Transaction, account: AccountId, name: &str) -> Result<Label> {
    labels::find_or_create(tx, account, &label_name(name)?)?
        .ok_or(ServiceError::Conflict(Objection::TooManyLabels))
}
