//! Messages on stderr, and the exit status.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::path::Path;
use std::process::ExitCode;

use shaderbox_container::value::escape_controls;
use shaderbox_yaml::{ErrorKind, Location};

/// How many characters of a long line a message shows on each side of the fault.
const LINE_CONTEXT: usize = 100;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// The exit status. Of two, the greater stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success = 0,
    /// Bad input, a failed check, or files that differ.
    Failure = 1,
    /// A wrong command line, or files that could not be compared.
    Trouble = 2,
}

/// An error or a warning, before it is given a file's name.
#[derive(Clone, Debug)]
pub struct Problem {
    message: String,
    location: Option<Location>,
    status: Status,
    unsuited: Option<Unsuited>,
}

/// Why a file is simply not for a command, so that a folder run passes over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsuited {
    NotAShader,
    Spirv,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), location: None, status: Status::Failure, unsuited: None }
    }

    /// A command line that cannot be carried out.
    pub fn usage(message: impl Display) -> Self {
        Self::new(message).trouble()
    }

    /// The same problem in `diff`, where failure means that the files differ.
    pub fn trouble(self) -> Self {
        Self { status: Status::Trouble, ..self }
    }

    /// A file that is not for this command.
    pub fn wrong_input(message: impl Display) -> Self {
        Self { unsuited: Some(Unsuited::NotAShader), ..Self::new(message) }
    }

    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub fn unsuited(&self) -> Option<Unsuited> {
        self.unsuited
    }
}

impl From<shaderbox_yaml::Error> for Problem {
    fn from(error: shaderbox_yaml::Error) -> Self {
        let unsuited = (error.kind() == ErrorKind::WrongInput).then_some(Unsuited::NotAShader);
        Self { location: error.location().cloned(), unsuited, ..Self::new(error.message()) }
    }
}

impl From<shaderbox_container::Error> for Problem {
    fn from(error: shaderbox_container::Error) -> Self {
        let is_spirv = error.kind() == shaderbox_container::ErrorKind::WrongFormat;
        Self { unsuited: is_spirv.then_some(Unsuited::Spirv), ..Self::new(error) }
    }
}

/// A path, safe for a terminal.
pub fn show(path: &Path) -> String {
    escape_controls(&path.to_string_lossy()).to_string()
}

/// `3 files`, `1 file`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What there is to say about one file. It is held back, so that threads do not mix their lines.
#[derive(Debug, Default)]
pub struct Log {
    name: String,
    text: String,
    /// What is for stdout, beside a file that the command writes.
    pub output: String,
    status: Status,
}

impl Log {
    /// A log whose messages start with `name`.
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// The file's name as it is, for JSON.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's name, safe for a terminal.
    pub fn shown_name(&self) -> String {
        escape_controls(&self.name).to_string()
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// Fails the file for a reason that the command's own output gives.
    pub fn fail(&mut self) {
        self.status = self.status.max(Status::Failure);
    }

    pub fn error(&mut self, problem: impl Into<Problem>) {
        let problem = problem.into();
        self.status = self.status.max(problem.status);
        self.add("error", &problem);
    }

    pub fn warn(&mut self, problem: impl Into<Problem>) {
        self.add("warning", &problem.into());
    }

    pub fn note(&mut self, message: impl Display) {
        self.add("note", &Problem::new(message));
    }

    /// Logs the warnings of a library's result, and gives its value.
    pub fn take<T>(&mut self, outcome: shaderbox_container::Outcome<T, impl Into<Problem>>) -> T {
        outcome.warnings.into_iter().for_each(|warning| self.warn(warning));
        outcome.value
    }

    fn add(&mut self, severity: &str, Problem { message, location, .. }: &Problem) {
        let place = match location {
            Some(Location { line, column, .. }) => format!("{}:{line}:{column}: ", self.shown_name()),
            None if self.name.is_empty() => String::new(),
            None => format!("{}: ", self.shown_name()),
        };
        let unseen =
            location.as_ref().and_then(|location| unseen_character(&location.text)).unwrap_or_default();
        let _ = writeln!(self.text, "{place}{severity}: {}{unseen}", escape_controls(message));
        self.text.extend(location.as_ref().map(excerpt));
    }

    /// Prints the messages, and gives the status that they lead to.
    pub fn print(self) -> Status {
        to_stderr(&self.text);
        self.status
    }
}

/// A remark on a no-break space or the like, which text from a web page has and no terminal shows.
fn unseen_character(line: &str) -> Option<String> {
    let is_unseen = |c: char| {
        c.is_whitespace() && !c.is_ascii()
            || matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
    };
    let (index, unseen) = line.chars().enumerate().find(|&(_, c)| is_unseen(c))?;
    Some(format!(" (column {} holds the invisible character U+{:04X})", index + 1, u32::from(unseen)))
}

/// The line at fault, with a caret under the column.
fn excerpt(Location { column, text, .. }: &Location) -> String {
    let shown = |skip: usize, take: usize| {
        let part: String = text.chars().skip(skip).take(take).collect();
        escape_controls(&part.replace('\t', " ")).to_string()
    };
    let fault = column.saturating_sub(1);
    let start = fault.saturating_sub(LINE_CONTEXT);
    let before = format!("{}{}", if start > 0 { "..." } else { "" }, shown(start, fault - start));
    let cut = if text.chars().nth(fault + LINE_CONTEXT).is_some() { "..." } else { "" };
    format!("  | {before}{}{cut}\n  | {}^\n", shown(fault, LINE_CONTEXT), " ".repeat(before.chars().count()))
}

/// Unlike `eprint!`, this does not panic when stderr is closed or full.
pub fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Ends a command: prints the problem that stopped it, if one did.
pub fn exit(result: Result<Status>) -> ExitCode {
    let status = result.unwrap_or_else(|problem| {
        let mut log = Log::default();
        log.error(problem);
        log.print()
    });
    ExitCode::from(status as u8)
}
