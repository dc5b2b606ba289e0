//! The user's sentences, screened, embedded and classified.

use std::sync::Arc;

use memvouch_core::{
    Lane, Outcome, Reason,
    gate::{self, Candidate, Facts, Verdict},
    ledger::RecordAt,
};
use memvouch_search::Vector;
use memvouch_text::{Claim, Embedded, Judgement, Kind, judge, knows_model};

use super::examine::examine_text;
use crate::{
    engine::Engine,
    error::{Error, Result},
    records::{
        changes::{Changed, Standpoint, changed_by},
        index::Doc,
        indexing::sync_index,
        tx::Tx,
    },
};

/// How many of the memories nearest in meaning a sentence is compared with.
const NEAREST: usize = 6;

/// A sentence's vector, and the id of the model that made it.
#[derive(Clone)]
pub(crate) struct Meaning {
    pub model: Arc<str>,
    pub vector: Vec<f32>,
}

/// One sentence, as it would be kept.
#[derive(Clone)]
pub(crate) struct Judged {
    pub text: String,
    pub facts: Facts,
    /// None if it must not reach a model, or the model failed.
    pub meaning: Option<Meaning>,
}

impl Judged {
    pub fn screened(raw: &str, explicit: bool) -> Self {
        let (text, facts) = examine_text(raw);
        Self { text, facts: Facts { explicit, ..facts }, meaning: None }
    }

    pub fn verdict(&self, tx: &Tx) -> Verdict {
        gate::decide(&tx.policy, Candidate::Capture, &self.facts)
    }

    pub fn judgement(&self) -> Judgement {
        let meaning = self.meaning.as_ref();
        judge(&self.text, meaning.map(|it| Embedded { model: &it.model, vector: &it.vector }))
    }

    /// Why nothing of it may be kept, if that is so.
    pub fn refusal(&self, tx: &Tx) -> Option<Reason> {
        let Verdict { outcome, reasons } = self.verdict(tx);
        reasons.first().copied().filter(|_| outcome == Outcome::Rejected)
    }

    /// What it changes, as a sentence of this kind.
    pub fn changes(
        &self,
        tx: &mut Tx,
        role: &str,
        kind: Kind,
        from: Standpoint,
    ) -> Result<Changed> {
        if self.refusal(tx).is_some() {
            return Ok(Changed::default());
        }
        let claim = Claim::new(&self.text, kind);
        if !claim.may_change() {
            return Ok(Changed::default());
        }
        let near = match self.meaning.as_ref().filter(|_| claim.may_change_other_words()) {
            Some(meaning) => nearest(tx, role, meaning, from)?,
            None => Vec::new(),
        };
        changed_by(tx, role, (&self.text, &claim), from, &near)
    }
}

/// Embeds those that the gate would not refuse. A failing model never costs the user their words:
/// they are judged by their wording, and the next recall embeds them.
pub(crate) fn embed_sentences<'a>(
    engine: &Engine,
    tx: &Tx,
    sentences: impl IntoIterator<Item = &'a mut Judged>,
) -> Result<()> {
    let wanted = Vec::from_iter(sentences.into_iter().filter(|it| it.refusal(tx).is_none()));
    if wanted.is_empty() {
        return Ok(());
    }
    let texts = Vec::from_iter(wanted.iter().map(|sentence| sentence.text.as_str()));
    let made = engine.embedder().and_then(|it| Ok((Arc::from(it.id()), it.embed_many(&texts)?)));
    let (model, vectors) = match made {
        Err(Error::Model(_)) => return Ok(()),
        made => made?,
    };
    for (sentence, vector) in wanted.into_iter().zip(vectors) {
        sentence.meaning = Some(Meaning { model: Arc::clone(&model), vector });
    }
    Ok(())
}

/// The user's own memories nearest in meaning, with their cosines if the model's scale is known.
pub(crate) fn nearest(
    tx: &mut Tx,
    role: &str,
    meaning: &Meaning,
    from: Standpoint,
) -> Result<Vec<(RecordAt, Option<f32>)>> {
    let index = sync_index(tx, role, Lane::Memories, &meaning.model)?;
    let (vector, is_known) = (Vector::new(&meaning.vector), knows_model(&meaning.model));
    let is_reached = |doc: &Doc| doc.is_users_word && from.reaches_home(doc.project);
    let found = index.nearest(&vector, NEAREST, tx.now, is_reached);
    Ok(found.into_iter().map(|(memory, cosine)| (memory, is_known.then_some(cosine))).collect())
}
