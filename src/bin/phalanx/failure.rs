//! Why the command stops early, and its exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// The user can mend it: exit status 2.
    BadInput(String),
    /// The system refused, as with a full disk: exit status 1.
    System(String),
    /// Hashes or states differ, as has been printed: exit status 1.
    Mismatch,
    /// Whoever read the output has gone, as `head` does. That is no fault.
    ReaderGone,
}

impl Failure {
    /// A mistake on a line of a file.
    pub fn at(file: &str, line: usize, message: impl Display) -> Self {
        Self::BadInput(format!("{file}, line {line}: {message}"))
    }

    /// Says where the input is at fault, if it is.
    pub fn on_line(self, file: &str, line: usize) -> Self {
        match self {
            Self::BadInput(cause) => Self::at(file, line, cause),
            other => other,
        }
    }

    pub fn writing(file: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderGone,
            _ => Self::System(format!("cannot write {file}: {error}")),
        }
    }

    /// What the user is told.
    pub fn into_message(self) -> String {
        match self {
            Self::BadInput(message) | Self::System(message) => message,
            Self::Mismatch | Self::ReaderGone => String::new(),
        }
    }

    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::BadInput(message) => (message, 2),
            Self::System(message) => (message, 1),
            Self::Mismatch => return ExitCode::FAILURE,
            Self::ReaderGone => return ExitCode::SUCCESS,
        };
        complain("error", &message);
        ExitCode::from(status)
    }
}

impl From<phalanx::Error> for Failure {
    fn from(error: phalanx::Error) -> Self {
        match error.kind() {
            phalanx::ErrorKind::System => Self::System(error.to_string()),
            _ => Self::BadInput(error.to_string()),
        }
    }
}

/// Unlike `eprintln!`, survives a closed standard error.
pub fn complain(level: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{level}: {message}");
}
