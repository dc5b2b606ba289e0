//! The extension module of the Python package: an operation and JSON in, JSON out.
//!
//! An operation has the name of the server's route, and takes and gives the same JSON. So one
//! Python API serves an embedded store and a remote one.

mod request;
mod reviewer;
mod session;
mod user;

use std::{ffi::OsString, io::Write, path::PathBuf};

use memvouch::{Error, Memvouch, Options, Result, tool};
use pyo3::{create_exception, exceptions::PyException, prelude::*};

use request::Request;

create_exception!(_native, Failure, PyException, "An engine error: its code and its message.");

fn failure(error: Error) -> PyErr {
    Failure::new_err((error.code(), error.to_string()))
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
    ) -> PyResult<Self> {
        let open = || {
            let mut options = Options::default();
            options.policy = memvouch::load_policy(policy)?;
            options.model = embedding_model.or(options.model);
            Memvouch::open_with(location.map_or_else(memvouch::default_store, Ok)?, options)
        };
        py.detach(open).map(Self).map_err(failure)
    }

    fn call(&self, py: Python<'_>, route: &str, tenant: &str, body: &[u8]) -> PyResult<String> {
        py.detach(|| answer(route, Request::new(&self.0, tenant, body)?)).map_err(failure)
    }
}

fn answer(route: &str, mut request: Request<'_>) -> Result<String> {
    if let Some(reply) = session::answer(route, &mut request)? {
        return Ok(reply);
    }
    for operations in [user::answer, reviewer::answer] {
        if let Some(reply) = operations(route, &mut request)? {
            return Ok(reply.to_string());
        }
    }
    Err(Error::Invalid(format!("there is no operation {route}")))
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
