//! One inconsistency, with its place and both values.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Error, Step, display_path};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Worth knowing, and no fault.
    Note,
    /// Likely a fault, though some runtimes take it.
    Warning,
    /// The validator or the runtime rejects it, or it would misbehave.
    Error,
}

/// What kind of thing a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// A size, an offset, or a part that is missing or repeated.
    Frame,
    /// Bytes that do not decode.
    Malformed,
    /// The container's digest.
    Digest,
    /// The HASH part against the bitcode.
    Hash,
    /// A program's header against its metadata, or RDEF's against the code.
    ProgramHeader,
    /// The stated shader flags against the code.
    ShaderFlags,
    /// A declared operation that the code does not call.
    Declaration,
    /// SFI0 against the code.
    Features,
    /// The version of PSV0 against the validator version.
    PsvVersion,
    /// PSV0 against the metadata.
    Psv,
    /// A signature part against the program.
    Signature,
    /// RDAT against a library's program.
    RuntimeData,
    /// A binding that two places state differently.
    Binding,
    /// Two bindings in one register.
    Overlap,
    /// A binding that the embedded root signature does not cover.
    RootSignature,
    /// ILDB or STAT against the program.
    StaleCopy,
    /// SPIR-V's bound against its ids.
    Bound,
    /// A SPIR-V id that is not defined exactly once.
    Id,
    /// One stage's outputs against the next one's inputs.
    Pipeline,
}

/// One inconsistency.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// What it is about.
    pub rule: Rule,
    /// The field at fault, as `dxc2yaml` shows it.
    #[serde(serialize_with = "serialize_path")]
    pub path: Vec<Step>,
    /// What is wrong, with both values and the other place.
    pub message: String,
    /// The value that the field has, if two values disagree.
    pub found: Option<String>,
    /// The value that it should have.
    pub expected: Option<String>,
    /// The way out.
    pub remedy: Option<&'static str>,
}

fn serialize_path<S: Serializer>(path: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&display_path(path))
}

pub(super) const FIX: &str = "`shaderbox check --fix` mends this";
pub(super) const REBIND: &str = "`shaderbox rebind` moves a binding everywhere at once";
pub(super) const REBIND_OR_FIX: &str = "`shaderbox rebind` moves a binding everywhere at once, and `shaderbox check --fix` makes this follow the program";
pub(super) const REBIND_OR_STRIP: &str =
    "`shaderbox rebind` moves a binding everywhere at once, and `shaderbox strip` removes this copy";
pub(super) const SIGN: &str = "`shaderbox sign` writes it";
pub(super) const STRIP: &str = "`shaderbox strip` removes this copy";

/// A field path under construction.
#[derive(Clone, Debug, Default)]
pub(super) struct Path(Vec<Step>);

impl Path {
    pub fn root(key: &'static str) -> Self {
        Self::default().key(key)
    }

    pub fn part(index: usize) -> Self {
        Self::root("Parts").item(index)
    }

    pub fn key(&self, key: impl Into<std::borrow::Cow<'static, str>>) -> Self {
        self.joined(&[Step::Key(key.into())])
    }

    pub fn item(&self, index: usize) -> Self {
        self.joined(&[Step::Item(index)])
    }

    fn joined(&self, steps: &[Step]) -> Self {
        Self([&self.0, steps].concat())
    }

    /// An error at this place.
    pub fn fault(&self, rule: Rule, message: impl Into<String>) -> Finding {
        let (path, message) = (self.0.clone(), message.into());
        Finding { severity: Severity::Error, rule, path, message, found: None, expected: None, remedy: None }
    }

    /// An error for a field that is `found` where `source` makes it `expected`.
    pub fn differs(
        &self,
        rule: Rule,
        found: impl fmt::Display,
        source: impl fmt::Display,
        expected: impl fmt::Display,
    ) -> Finding {
        self.fault(rule, format!("is {found}, but {source} makes it {expected}")).between(found, expected)
    }

    /// An error for what a reader refused at this place.
    pub fn malformed(&self, error: &Error) -> Finding {
        let offset = error.offset().map(|offset| format!("at byte {offset}: ")).unwrap_or_default();
        self.fault(Rule::Malformed, format!("{offset}{}", error.message()))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        display_path(&self.0).fmt(f)
    }
}

impl Finding {
    pub(super) fn between(self, found: impl fmt::Display, expected: impl fmt::Display) -> Self {
        Self { found: Some(found.to_string()), expected: Some(expected.to_string()), ..self }
    }

    pub(super) fn rated(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub(super) fn mended_by(self, remedy: &'static str) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// Places a finding about a nested container within the outer one, which alone `sign` signs.
    pub(super) fn within(self, outer: &Path) -> Self {
        let remedy = self.remedy.map(|remedy| if remedy == SIGN { FIX } else { remedy });
        Self { path: outer.joined(&self.path).0, remedy, ..self }
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The path, the message and the way out.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Error::from(self).fmt(f)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// The finding as an error or warning with the same path, which a document can locate.
impl From<&Finding> for Error {
    fn from(finding: &Finding) -> Self {
        let Finding { message, remedy, path, .. } = finding;
        Self::invalid(remedy.map_or_else(|| message.clone(), |remedy| format!("{message}; {remedy}")))
            .in_path(path)
    }
}
