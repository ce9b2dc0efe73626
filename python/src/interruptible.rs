//! Runs long work without the interpreter's lock, and stops it on Ctrl-C.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use kalah::EngineError;
use pyo3::{
    exceptions::{PyMemoryError, PyRuntimeError},
    prelude::*,
};

use crate::arguments::value_error;

const BETWEEN_CHECKS: Duration = Duration::from_millis(50);
/// Deep enough for a search to the end of the longest game.
const STACK_BYTES: usize = 8 << 20;

/// Only Python's main thread hears of a signal, so `work` runs on another. It is given the flag that cancels it.
pub(crate) fn run<T: Send>(
    py: Python,
    work: impl FnOnce(Arc<AtomicBool>) -> Result<T, EngineError> + Send,
) -> PyResult<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (cancel, (sender, receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
            let flag = cancel.clone();
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || drop(sender.send(work(flag))))?;
            loop {
                match receiver.recv_timeout(BETWEEN_CHECKS) {
                    Ok(Err(error @ EngineError::Memory(_))) => {
                        return Err(PyMemoryError::new_err(error.to_string()));
                    }
                    Ok(outcome) => return outcome.map_err(value_error),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err("the engine failed"));
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                }
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
            }
        })
    })
}
