//! The preview server: builds into memory, answers from the last good site, and builds again when a source changes.

mod changes;
mod files;
mod http;
mod watch;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::pipeline::{self, Cache, Options, Outcome};
use changes::Changes;
use warpbook_site::diagnostic::Diagnostic;
use warpbook_site::site::Site;
use watch::Watch;

/// An editor that saves by renaming leaves a moment with no file, so errors wait this long for the rest of a save.
const GRACE: Duration = Duration::from_millis(60);

/// What the server answers from.
#[derive(Clone, Default)]
struct Edition {
    /// The last site that built.
    site: Option<Arc<Site>>,
    /// Changes whenever what `site` holds does, and differs from one run of the server to the next.
    version: u128,
    /// The errors of the latest build, as they are printed; empty if it had none.
    errors: String,
}

/// Serves the book on `listener` until the process is ended. Calls `ready` after the first build.
pub(crate) fn run(options: &Options, listener: TcpListener, ready: impl FnOnce()) -> Result<(), Diagnostic> {
    let mut builder = Builder {
        options,
        cache: Cache::default(),
        watch: Watch::new(&options.root)?,
        changes: Changes::default(),
        reported: Vec::new(),
    };
    let edition = builder.next(&Edition::default())?;
    let (publisher, editions) = tokio::sync::watch::channel(edition);
    http::spawn(listener, editions).map_err(|error| Diagnostic::error(format!("cannot start the server: {error}")))?;
    ready();
    loop {
        builder.watch.wait(Duration::MAX);
        let last = publisher.borrow().clone();
        publisher.send_replace(builder.next(&last)?);
    }
}

struct Builder<'a> {
    options: &'a Options,
    cache: Cache,
    watch: Watch,
    changes: Changes,
    /// The diagnostics that were printed last.
    reported: Vec<Diagnostic>,
}

impl Builder<'_> {
    /// Builds until the result is sure to reflect the disk.
    fn build(&mut self) -> Result<Outcome, Diagnostic> {
        loop {
            let mut outcome = pipeline::build(self.options, &mut self.cache);
            // A change in a folder that was not yet watched went unseen.
            let missed = self.watch.follow(std::mem::take(&mut outcome.read))?;
            if !missed && (outcome.site.is_some() || !self.watch.wait(GRACE)) {
                return Ok(outcome);
            }
        }
    }

    /// Builds and reports. A build that changed nothing prints nothing, as the output may go to a watched file.
    fn next(&mut self, last: &Edition) -> Result<Edition, Diagnostic> {
        let started = Instant::now();
        let Outcome { site, diagnostics, .. } = self.build()?;
        let errors: String = diagnostics.iter().filter(|d| d.is_error()).map(|d| format!("{d}\n\n")).collect();
        let is_news = diagnostics != self.reported;
        if is_news {
            diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}\n"));
            self.reported = diagnostics;
        }
        let Some(site) = site else { return Ok(Edition { errors, ..last.clone() }) };
        let differs = self.changes.differs(last.site.as_deref(), &site);
        if is_news || differs {
            eprintln!("Built in {} ms", started.elapsed().as_millis());
        }
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let version = if differs { now } else { last.version };
        Ok(Edition { site: Some(Arc::new(site)), version, errors })
    }
}
