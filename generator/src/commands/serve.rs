//! `warpbook serve`.

use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;

use warpbook_site::diagnostic::Diagnostic;

use super::BookArguments;
use crate::pipeline::{self, Options};

const DEFAULT_PORTS: std::ops::Range<u16> = 3000..3020;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    book: BookArguments,
    /// The port to listen on, or 0 for any [default: the first free one from 3000]
    #[arg(short, long, value_name = "N")]
    port: Option<u16>,
    /// Open the book in a browser
    #[arg(short, long)]
    open: bool,
    /// Turn errors that lose content into warnings, and mark their places in the page
    #[arg(long)]
    keep_going: bool,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    serve(arguments).map_or_else(|error| super::fail(&error), |()| ExitCode::SUCCESS)
}

fn serve(arguments: &Arguments) -> Result<(), Diagnostic> {
    let options = Options { keep_going: arguments.keep_going, is_preview: true, ..arguments.book.options() };
    // A relative path would lead nowhere once a checkout had replaced the working directory.
    let options = Options { root: pipeline::find_root(&options.root)?, ..options };
    let ports = arguments.port.map_or_else(|| DEFAULT_PORTS.collect(), |port| vec![port]);
    let addresses: Vec<_> = ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
    let refused = |error| {
        Diagnostic::error(format!("cannot listen on port {}: {error}", ports[0])).hint("choose another with --port")
    };
    let listener = TcpListener::bind(addresses.as_slice()).map_err(refused)?;
    let url = format!("http://{}/", listener.local_addr().map_err(refused)?);
    crate::serve::run(&options, listener, || {
        println!("Serving at {url} (Ctrl-C stops)");
        if arguments.open
            && let Err(error) = open::that_detached(&url)
        {
            eprintln!("{}", Diagnostic::warning(format!("cannot open a browser: {error}")));
        }
    })
}
