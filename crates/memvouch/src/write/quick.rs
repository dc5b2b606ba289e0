//! Logging an untrusted input without reading the log, for a hook that runs at every tool call.
//!
//! Such an input decides nothing, so all that it needs is the log's end. The signed checkpoint
//! vouches for that; on any doubt the whole log is read as usual.

use memvouch_store::{Head, LogId};

use crate::{
    Context, Input, Memvouch, Result, Scope,
    book::{Book, Finder},
};

impl Memvouch {
    /// Observes one input in the context's conversation, opening its session if need be.
    #[doc(hidden)]
    pub fn observe_quickly(&self, scope: &Scope, context: &Context, input: &Input) -> Result<()> {
        if input.channel.is_untrusted()
            && self.append_blind(&scope.log()?, scope, context, input)?
        {
            return Ok(());
        }
        self.session_with(scope, context)?.observe(input).map(drop)
    }

    /// Returns whether the input is logged.
    fn append_blind(
        &self,
        log: &LogId,
        scope: &Scope,
        context: &Context,
        input: &Input,
    ) -> Result<bool> {
        let (Some(conversation), None) = (&context.conversation, context.parent) else {
            return Ok(false);
        };
        let parts = &self.parts;
        let mut book = Book::new(log.clone(), parts.clone());
        let id = book.session_of_conversation(&scope.role, conversation);
        let _turn = self.cache.gate(&log.tenant).read_recursive();
        let mut held = parts.checkpoints.hold(log)?;
        parts.keys.keep_current()?;
        let known = parts.checkpoints.read(&parts.keys, log)?;
        let Some((known, last)) = known.zip(parts.store.last_event(log)?) else { return Ok(false) };
        let head = Head { seq: last.seq, mac: last.mac };
        let keys = parts.keys.get();
        if known.seq != head.seq
            || known.disputes(&head)
            || last.key_id != keys.signing_id()
            || !self.users_with(&log.tenant, Finder::Session(id))?.contains(&log.user)
        {
            return Ok(false);
        }

        let session = book.assume(head, known.epoch, id, &scope.role, context.agent.clone())?;
        book.observe(session, input, false)?;
        let batch = book.batch();
        let landed = matches!(parts.store.commit(std::slice::from_ref(&batch))?[..], [Ok(())]);
        if landed {
            _ = held.advance(&parts.keys, &book.settle(&batch));
        }
        Ok(landed)
    }
}
