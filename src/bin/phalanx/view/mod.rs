//! `phalanx view`: a sandbox in the browser.
//!
//! The simulation has the main thread, in `engine`. The server has another, and reaches it through jobs. The page is in
//! `viewer/page`.

mod battle;
mod engine;
mod files;
mod frame;
mod history;
mod request;
mod review;
mod sandbox;
mod selection;
mod server;
mod settings;
mod stage;
mod timings;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

use crate::args::ViewOptions;
use crate::failure::{Failure, Result, complain};
use sandbox::Sandbox;

pub fn view(options: &ViewOptions) -> Result<()> {
    let opened = match &options.file {
        Some(path) => files::given(path, options.other.as_deref())?,
        None => files::example(files::BUILT_IN)?,
    };
    let sandbox = Sandbox::new(opened, options.threads)?;

    let port = options.port;
    let refused = |error| Failure::System(format!("cannot listen on port {port} of 127.0.0.1: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
    let address = format!("http://{}/", listener.local_addr().map_err(refused)?);
    let (engine, link) = engine::connect(sandbox);
    server::start(listener, link).map_err(refused)?;

    // The viewer is of use even if nobody reads this.
    let _ = writeln!(io::stdout(), "{address}\nPress Ctrl+C to stop.");
    if !options.no_open
        && let Err(error) = open::that_detached(&address)
    {
        complain("warning", &format!("cannot open a browser ({error}), so open {address} yourself"));
    }
    engine.run();
    Err(Failure::System("the server has stopped".into()))
}
