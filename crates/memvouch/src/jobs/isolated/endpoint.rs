//! The endpoints and secrets that the policy names.

use std::time::Duration;

use memvouch_core::policy::ChatModel;
use memvouch_models::Endpoint;

use crate::error::{Error, Result};

/// The value of an environment variable that the policy names.
pub(crate) fn secret(variable: &str) -> std::result::Result<String, String> {
    let value = std::env::var(variable).ok().map(|value| value.trim().to_owned());
    value.filter(|value| !value.is_empty()).ok_or_else(|| format!("{variable} is not set"))
}

pub(crate) fn endpoint(job: &str, model: Option<&ChatModel>) -> Result<Endpoint> {
    let missing = || Error::Invalid(format!("the policy has no [models.{job}] section"));
    let model = model.ok_or_else(missing)?;
    let api_key = model.api_key_env.as_deref().map(secret).transpose();
    Ok(Endpoint {
        url: model.url.clone(),
        model: model.model.clone(),
        api_key: api_key.map_err(|why| Error::Model(format!("models.{job}: {why}")))?,
        timeout: Duration::from_secs(model.timeout_seconds.into()),
        retries: model.retries,
    })
}
