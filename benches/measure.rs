//! Runs ours and its peers in turn, so that all see the same machine.

use std::ffi::{OsStr, OsString};
use std::hint::black_box;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Each row gets at least this many rounds, and more until this much time has passed.
const LEAST_ROUNDS: usize = 5;
const TIME_PER_ROW: Duration = Duration::from_millis(1500);

/// A whole process, from its words: `process!("obj2yaml", path)`.
#[macro_export]
macro_rules! process {
    ($($word:expr),+ $(,)?) => { $crate::measure::Subject::process(&[$(::std::ffi::OsStr::new(&$word)),+]) };
}

/// Something to time.
pub struct Subject<'a> {
    name: String,
    kind: Kind<'a>,
    /// Runs it once more, and gives its peak resident memory in KB.
    peak: Option<Box<dyn Fn() -> f64 + 'a>>,
}

enum Kind<'a> {
    Process { words: Vec<OsString>, status: i32 },
    Call(Box<dyn FnMut() -> Duration + 'a>),
}

impl<'a> Subject<'a> {
    /// A process that must succeed. Its output is thrown away.
    pub fn process(words: &[&OsStr]) -> Self {
        let name = PathBuf::from(words[0]).file_stem().unwrap().to_string_lossy().into_owned();
        let words: Vec<OsString> = words.iter().map(Into::into).collect();
        let subject = Self { name, kind: Kind::Process { words: words.clone(), status: 0 }, peak: None };
        subject.with_peak(move || peak_of(&words))
    }

    /// A call in this process.
    pub fn call<T>(mut call: impl FnMut() -> T + 'a) -> Self {
        Self::timed_by_itself(move || {
            let start = Instant::now();
            black_box(call());
            start.elapsed()
        })
    }

    /// Work that says how long the part of it that counts took.
    pub fn timed_by_itself(work: impl FnMut() -> Duration + 'a) -> Self {
        Self { name: String::new(), kind: Kind::Call(Box::new(work)), peak: None }
    }

    pub fn with_peak(self, kilobytes: impl Fn() -> f64 + 'a) -> Self {
        Self { peak: Some(Box::new(kilobytes)), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// A process that must end with this status instead.
    pub fn exiting_with(mut self, expected: i32) -> Self {
        if let Kind::Process { status, .. } = &mut self.kind {
            *status = expected;
        }
        self
    }

    fn time(&mut self) -> Duration {
        match &mut self.kind {
            Kind::Call(call) => call(),
            Kind::Process { words, status } => {
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
                // Cargo's value would send every start through a search for libraries.
                command.env_remove("LD_LIBRARY_PATH");
                let start = Instant::now();
                let ended = command.status().unwrap_or_else(|error| panic!("cannot run {words:?}: {error}"));
                assert_eq!(ended.code(), Some(*status), "{words:?}");
                start.elapsed()
            }
        }
    }

    fn megabytes(&self) -> String {
        self.peak.as_ref().map_or(String::new(), |kilobytes| format!("{:.0}", kilobytes() / 1000.0))
    }
}

/// The peak resident memory in KB of a command, or of the largest process under it, as GNU time reports it.
pub fn peak_of(words: &[impl AsRef<OsStr>]) -> f64 {
    let output = Command::new("time").args(["-f", "%M"]).args(words).stdout(Stdio::null()).output();
    let report = String::from_utf8_lossy(&output.expect("GNU time is installed").stderr).into_owned();
    report.lines().last().and_then(|line| line.parse().ok()).expect("a number of KB")
}

pub struct Bench {
    filters: Vec<String>,
    scratch: tempfile::TempDir,
}

impl Bench {
    pub fn start() -> Self {
        println!("| job | input | ms | MB | peer | peer's ms | peer's MB | times faster |");
        println!("|---|---|--:|--:|---|--:|--:|--:|");
        let filters = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
        Self { filters, scratch: tempfile::tempdir().unwrap() }
    }

    /// Whether the command line asks for this job, so that costly inputs are made only if needed.
    pub fn wants(&self, job: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| job.contains(filter))
    }

    /// A path in a folder that is removed at the end.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Writes a file there.
    pub fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.scratch(name), bytes).unwrap();
        self.scratch(name)
    }

    /// Prints the times of `ours` and of each peer. Other work only slows a run, so each is a lower quartile.
    pub fn row<'a>(
        &self,
        job: &str,
        input: &str,
        ours: Subject<'a>,
        peers: impl IntoIterator<Item = Subject<'a>>,
    ) {
        if !self.wants(job) {
            return;
        }
        let mut subjects: Vec<_> =
            [ours].into_iter().chain(peers).map(|subject| (subject, Vec::new())).collect();
        let start = Instant::now();
        while subjects[0].1.len() < LEAST_ROUNDS || start.elapsed() < TIME_PER_ROW {
            subjects.iter_mut().for_each(|(subject, times)| times.push(subject.time()));
        }
        let mut results = subjects.into_iter().map(|(subject, mut times)| {
            times.sort();
            (times[times.len() / 4].as_secs_f64() * 1000.0, subject.megabytes(), subject.name)
        });
        let (time, memory, _) = results.next().unwrap();
        let ours = format!("| {job} | {input} | {} | {memory} |", figure(time));
        if results.len() == 0 {
            println!("{ours} | | | |");
        }
        for (peer_time, memory, name) in results {
            println!("{ours} {name} | {} | {memory} | {:.1} |", figure(peer_time), peer_time / time);
        }
    }
}

/// Two or three digits, which is all that a timing holds.
fn figure(value: f64) -> String {
    let decimals = [10.0, 1.0, 0.1].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}
