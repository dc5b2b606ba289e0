//! The extension module of the Python package: an operation and JSON in, JSON out.
//!
//! The operations are those of the server, so one Python API serves an embedded store and a remote one.

use std::{ffi::OsString, io::Write, path::PathBuf};

use memvouch::{Error, Memvouch, Options, tool};
use memvouch_api::{Arguments, Call, Reach};
use memvouch_models::supplied_embedder;
use pyo3::{create_exception, exceptions::PyException, prelude::*};

create_exception!(_native, Failure, PyException, "An engine error: its code and its message.");

fn failure(error: Error) -> PyErr {
    Failure::new_err((error.code(), error.to_string()))
}

/// Calls the host's function. Only an exception's type is passed on, since the rest may quote the text.
fn vector(embed: &Py<PyAny>, text: &str) -> Result<Vec<f32>, String> {
    let called = Python::try_attach(|py| {
        let vector = embed.bind(py).call1((text,)).and_then(|vector| vector.extract());
        vector.map_err(|error: PyErr| format!("it raised {}", error.get_type(py)))
    });
    called.unwrap_or_else(|| Err("Python is shutting down".into()))
}

/// An open store.
#[pyclass(frozen)]
struct Engine(Memvouch);

#[pymethods]
impl Engine {
    #[new]
    fn open(
        py: Python<'_>,
        location: Option<PathBuf>,
        policy: &str,
        embedding_model: Option<String>,
        embed: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let open = || {
            let mut options = Options::default();
            options.policy = memvouch::load_policy(policy)?;
            options.model = embedding_model.or(options.model);
            if let Some(embed) = embed {
                let name = options.model.unwrap_or_default();
                let embedder = supplied_embedder(&name, move |text| vector(&embed, text))?;
                (options.model, options.embedder) = (Some(embedder.id().into()), Some(embedder));
            }
            Memvouch::open_with(location.map_or_else(memvouch::default_store, Ok)?, options)
        };
        py.detach(open).map(Self).map_err(failure)
    }

    /// Answers an operation, as this actor of this tenant and about the thing with this id.
    fn call(
        &self,
        py: Python<'_>,
        operation: &str,
        actor: &str,
        tenant: &str,
        id: &str,
        body: &[u8],
    ) -> PyResult<String> {
        let answer = || {
            let json = str::from_utf8(body).map_err(|error| Error::Invalid(error.to_string()))?;
            let bearer = self.0.acting_as(actor.parse().map_err(Error::Invalid)?, tenant)?;
            let call = Call { engine: &self.0, bearer, id, reach: Reach::Embedded };
            memvouch_api::operation(operation)?.answer(&call, Arguments::Json(json))
        };
        py.detach(answer).map_err(failure)
    }
}

/// Runs the `memvouch` command, and returns its exit status.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = memvouch_cli::run(arguments);
        // Python's exit does not flush Rust's buffer.
        _ = std::io::stdout().flush();
        status
    })
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Engine>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add("Failure", module.py().get_type::<Failure>())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("TOOL", tool::openai()["function"].to_string())?;
    module.add("AS_MEMORY", tool::AS_MEMORY)?;
    module.add("REFUSED", tool::REFUSED)
}
