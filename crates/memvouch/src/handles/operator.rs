//! What whoever runs the store can do.

use std::path::Path;

use jiff::Timestamp;
use memvouch_core::{Class, TokenId};
use memvouch_journal::{Checkpoint, Log, Run};

use crate::{
    admin::{
        backup::{BackedUp, backup},
        keys::{KeyInfo, keys, retire_key, rotate_key},
        reindex::{Reindexed, reindex},
        restore::{Restored, restore},
        tokens::{IssuedToken, TokenInfo, TokenRequest, create_token, revoke_token, tokens},
        verify::{Verification, checkpoint},
    },
    engine::Engine,
    error::Result,
    jobs::{
        audit::{Audit, audit},
        check::full_check,
        maintain::{Maintenance, maintain},
        outbox::{Delivery, deliver},
    },
    record::Decision,
    recover::{report::Report, sweep::sweep},
    scope::check_id,
    write::staff::vouch,
};

/// The whole store, as its operator sees it.
#[derive(Clone)]
pub struct Operator {
    pub(crate) engine: Engine,
}

impl Operator {
    /// Every tenant.
    pub fn tenants(&self) -> Result<Vec<String>> {
        let mut tenants = self.engine.vault().store.tenants()?;
        tenants.retain(|tenant| Log::within(tenant, None) != Log::Store);
        Ok(tenants)
    }

    /// Writes a `policy` memory for one user or, with none, for the whole tenant.
    pub fn set_rule(
        &self,
        tenant: &str,
        user: Option<&str>,
        role: &str,
        text: &str,
    ) -> Result<Decision> {
        check_id("tenant", tenant)?;
        user.iter().try_for_each(|user| check_id("user", user))?;
        vouch(&self.engine, &Log::within(tenant, user), role, text, Class::Policy)
    }

    /// The signed end of every log, to keep somewhere that the store's attacker cannot reach
    /// and to give to [`Operator::verify`] later.
    pub fn checkpoint(&self) -> Result<Vec<Checkpoint>> {
        checkpoint(&self.engine)
    }

    /// Checks every signature, body and index entry, and each log against its checkpoint and
    /// against any of `kept`, from an earlier [`Operator::checkpoint`]. Writers carry on meanwhile.
    /// A fault raises an alert.
    pub fn verify(&self, kept: &[Checkpoint]) -> Result<Verification> {
        full_check(&self.engine, None, kept)
    }

    /// Audits the whole store. It raises alerts, and leaves them in the outbox.
    pub fn audit(&self) -> Result<Audit> {
        audit(&self.engine, None)
    }

    /// Sends each of the policy's webhooks what is due. A failure is tried again by a later call.
    pub fn deliver(&self) -> Result<Delivery> {
        deliver(&self.engine)
    }

    /// Does one round of background work: alerts, the entailment model and the extractor for logs
    /// that have changed, retention, and the outbox. Each night, and when the policy has changed,
    /// one caller among all that share the store also runs the audit and consolidation. It is safe
    /// to kill.
    pub fn maintain(&self) -> Result<Maintenance> {
        maintain(&self.engine)
    }

    /// Erases at once all that is past its retention period, which ordinary use does in small
    /// steps. It also deletes the zombies that `verify` names.
    pub fn sweep(&self, run: Run) -> Result<Report> {
        sweep(&self.engine, run)
    }

    /// Gives every record a vector from `model`, a name or a folder, which becomes the store's.
    /// With none, it fills in for the present model. An interrupted run can be run again.
    pub fn reindex(&self, model: Option<&str>) -> Result<Reindexed> {
        reindex(&self.engine, model)
    }

    /// Writes the whole store as of one instant to a new encrypted file, while writers carry on.
    /// A store that fails verification is refused, so that a backup is known to be sound.
    pub fn backup(&self, path: &Path) -> Result<BackedUp> {
        backup(&self.engine, path)
    }

    /// Verifies a backup and puts its logs back, one tenant to a transaction, while the store is
    /// in use. Erasures and revocations made since are made again.
    pub fn restore(&self, path: &Path, run: Run) -> Result<Restored> {
        restore(&self.engine, path, run)
    }

    /// The keys, oldest first.
    pub fn keys(&self) -> Vec<KeyInfo> {
        keys(&self.engine)
    }

    /// Adds a key that signs from now on. Old events still verify under the old ones.
    ///
    /// A keyring from the environment or a command cannot be changed from here. Give `out`, and
    /// the new keyring is written there, to take effect when you install it.
    pub fn rotate_key(&self, out: Option<&Path>) -> Result<Vec<KeyInfo>> {
        rotate_key(&self.engine, out)
    }

    /// Marks a key as compromised from a time, rotates it out if it signs, and quarantines what
    /// it has signed since. With `out`, as for [`Operator::rotate_key`], only the keyring is
    /// written: install it and run this again.
    pub fn retire_key(
        &self,
        key_id: &str,
        from: Timestamp,
        out: Option<&Path>,
        run: Run,
    ) -> Result<Report> {
        retire_key(&self.engine, key_id, from, out, run)
    }

    /// Issues a token.
    pub fn create_token(&self, request: &TokenRequest) -> Result<IssuedToken> {
        create_token(&self.engine, request)
    }

    /// The tokens issued for a tenant, oldest first. Those that hosts mint are not listed.
    pub fn tokens(&self, tenant: &str) -> Result<Vec<TokenInfo>> {
        tokens(&self.engine, tenant)
    }

    /// Revokes a token, and with it every token that it minted.
    pub fn revoke_token(&self, tenant: &str, id: TokenId) -> Result<TokenInfo> {
        revoke_token(&self.engine, tenant, id)
    }
}
