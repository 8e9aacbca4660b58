//! Turns the messages of the Competitive Companion browser extension into problems.
//!
//! `http` reads a request, `message` reads the problem in it, `naming` finds its crate or a name
//! for a new one, and `samples` adds its cases. Importing a problem again overwrites nothing
//! of the user's. It only corrects the `limits` that an earlier import wrote.

mod comparison;
mod http;
mod limits;
mod message;
mod naming;
mod samples;
mod socket;
#[cfg(test)]
mod tests;

use crate::editor::{Clicked, Editor, Warn};
use crate::scaffold::{self, Key};
use crate::settings::Settings;
use crate::sites::Site;
use anyhow::Result;
use http::Refusal;
use judge_project::{Problem, Workspace};
use judge_runner::signals;
use limits::Corrections;
use message::Message;
use naming::Destination;
use samples::Changes;
use socket::Socket;
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::Sender;

/// The flags of the commands that import.
#[derive(clap::Args)]
pub struct Options {
    /// Where to listen [default: the first free port that Competitive Companion posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    editor: Editor,
}

/// What an import has to tell.
pub enum Event<'a> {
    /// The address, and the usual port if another program has taken it.
    Listening(SocketAddr, Option<u16>),
    Imported(&'a Imported),
    Refused(&'a str),
}

/// The result of importing one message.
pub struct Imported {
    pub message: Message,
    pub name: String,
    pub source: PathBuf,
    /// The problem's crate, if it did not exist before.
    pub new_folder: Option<PathBuf>,
    pub samples: Changes,
    pub limits: Corrections,
    /// The keys that this import has written because of what the samples show.
    pub comparison: Vec<Key>,
    pub lacks_interactor: bool,
    /// The template that a new problem should have started from, if the workspace lacks it.
    pub missing_template: Option<&'static str>,
}

/// The port that the extension posts to. Only this machine can reach it.
pub struct Listener {
    socket: Socket,
    editor: Sender<Clicked>,
    tell: fn(Event) -> Result<()>,
}

/// Imports problems into the workspace at `root` until the judge is ended.
pub fn listen(root: &Path, listener: Listener) -> Result<()> {
    listener.announce()?;
    let one_at_a_time = Mutex::new(());
    listener.serve(&|message| {
        let _lock = one_at_a_time.lock();
        import(&Workspace::around(root)?, message)
    });
    Ok(())
}

impl Listener {
    pub fn bind(
        Options { port, editor }: Options,
        root: &Path,
        tell: fn(Event) -> Result<()>,
        warn: Warn,
    ) -> Result<Self> {
        let socket = Socket::bind(port, root)?;
        // A listener that outlived its terminal would hold the port against the next listener.
        signals::hang_up_with_terminal();
        Ok(Self { socket, editor: editor.open_clicked(warn), tell })
    }

    pub fn announce(&self) -> Result<()> {
        (self.tell)(Event::Listening(self.socket.listener.local_addr()?, self.socket.taken_port))
    }

    /// Several messages may arrive at once, so `handle` must make them take turns.
    pub fn serve(&self, handle: &(dyn Fn(Message) -> Result<Imported> + Sync)) {
        std::thread::scope(|scope| {
            // Each connection gets a thread, since browsers open some that they leave idle.
            for stream in self.socket.listener.incoming().flatten() {
                scope.spawn(move || self.serve_connection(&stream, handle));
            }
        });
    }

    fn serve_connection(&self, stream: &TcpStream, handle: &dyn Fn(Message) -> Result<Imported>) {
        let Some(body) = http::read_json_post(stream).transpose() else { return };
        let result = body.and_then(|body| {
            let message = serde_json::from_slice(&body)
                .map_err(|error| Refusal::new(400, format!("not a problem in JSON: {error}")))?;
            handle(message).map_err(|error| Refusal::new(500, format!("{error:#}")))
        });
        _ = (self.tell)(
            result.as_ref().map_or_else(|refusal| Event::Refused(&refusal.reason), Event::Imported),
        );
        if let Ok(Imported { message, source, .. }) = &result {
            let (batch_id, batch_size) = (message.batch_id(), message.batch_size());
            // If no editor is named, the channel has no receiver.
            _ = self.editor.send(Clicked { source: source.clone(), batch_id, batch_size });
        }
        http::respond(stream, result.err());
    }
}

/// Creates the message's problem unless it exists, and adds the samples that it lacks.
pub fn import(workspace: &Workspace, message: Message) -> Result<Imported> {
    let Destination { name, is_new } = naming::destination(workspace, &message)?;
    let details = message.details(Site::at(workspace, &message.url)?);
    if is_new {
        scaffold::create_problem(workspace, &name, &details)?;
    }
    let problem = Problem::named(workspace, &name)?;
    let mut comparison = message.comparison_keys(&details.site.facts);
    let added_keys = scaffold::complete_problem(&problem, &details)?;
    comparison.retain(|(key, _)| is_new || added_keys.contains(key));
    let add_samples =
        if message.interactive { samples::add_as_dialogues } else { samples::add_as_cases };
    Ok(Imported {
        comparison,
        samples: add_samples(&message.samples, &problem.testdata())?,
        limits: limits::correct(&problem, message.limits(&details.site.facts))?,
        lacks_interactor: message.interactive
            && Settings::of(&problem).is_ok_and(|settings| settings.interactor.is_none()),
        missing_template: details.kind.missing_template(workspace).filter(|_| is_new),
        source: problem.main_solution().source(),
        new_folder: is_new.then_some(problem.folder),
        name,
        message,
    })
}
