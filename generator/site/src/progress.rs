//! A line on the terminal that says how far a build or a run is, once it has taken more than a moment.

use std::io::{IsTerminal, Write, stderr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const FIRST_SHOWN_AFTER: Duration = Duration::from_millis(300);
const SHOWN_EVERY: Duration = Duration::from_millis(80);
const CLEAR_LINE: &str = "\r\x1b[K";

/// The line, which is cleared when this is dropped.
pub struct Progress(Option<Mutex<State>>);

struct State {
    stage: &'static str,
    done: usize,
    next: Instant,
    is_shown: bool,
}

impl Default for Progress {
    /// It shows nothing unless standard error is a terminal.
    fn default() -> Self {
        let state = State { stage: "", done: 0, next: Instant::now() + FIRST_SHOWN_AFTER, is_shown: false };
        Self(stderr().is_terminal().then(|| Mutex::new(state)))
    }
}

impl Progress {
    /// Counts one of the `total` steps of a stage.
    pub fn step(&self, stage: &'static str, total: usize) {
        let Some(state) = &self.0 else { return };
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        state.done = if state.stage == stage { state.done + 1 } else { 1 };
        state.stage = stage;
        let done = state.done;
        state.show(|| format!("{stage} {done} of {total}"));
    }

    /// Shows any text in the line, if it is time to.
    pub fn show(&self, text: impl FnOnce() -> String) {
        if let Some(state) = &self.0 {
            state.lock().unwrap_or_else(PoisonError::into_inner).show(text);
        }
    }

    /// Makes way for other text.
    pub fn clear(&mut self) {
        let state = self.0.as_mut().and_then(|state| state.get_mut().ok());
        if state.is_some_and(|state| std::mem::take(&mut state.is_shown)) {
            let _ = write!(stderr(), "{CLEAR_LINE}");
        }
    }
}

impl State {
    fn show(&mut self, text: impl FnOnce() -> String) {
        if Instant::now() >= self.next {
            (self.next, self.is_shown) = (Instant::now() + SHOWN_EVERY, true);
            // Progress that cannot be shown is no reason to stop.
            let _ = write!(stderr(), "{CLEAR_LINE}{}", text());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
