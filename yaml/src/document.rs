//! The two documents, and the way between their bytes and their text.

use shaderbox_container::dx::{self, Container};
use shaderbox_container::limits::DEFAULT_OUTPUT_SIZE;
use shaderbox_container::value::unknown_name;
use shaderbox_container::{self as container, inspect, spirv};

use crate::emit::{Dialect, Dump};
use crate::kind::{InputKind, not_a_shader, wrong_input};
use crate::limits::LOCATED_WARNINGS;
use crate::read::macros::{self, NoneValues};
use crate::read::{Source, decode_text};
use crate::tree::{of_container, of_module};
use crate::{Error, ErrorKind, Location, Outcome, Result};

const CONTAINER_TAG: &str = "!dxcontainer";
const SPIRV_TAG: &str = "!spirv";

/// How to print a shader as YAML.
#[derive(Clone, Copy, Debug, Default)]
pub struct DumpOptions {
    /// Print a container as LLVM 22's obj2yaml does. That loses bytes, and a warning says where.
    pub llvm: bool,
    /// Leave a container's programs as `Data`.
    pub raw: bool,
    /// Print SPIR-V ids without labels.
    pub raw_id: bool,
    /// Print a container whose frame is broken.
    pub salvage: bool,
}

/// How to build a shader from YAML.
#[derive(Clone, Debug)]
pub struct BuildOptions {
    /// Write the bytes that LLVM 22's yaml2obj writes.
    pub llvm: bool,
    /// Warn where a part is at odds with a program that is text. `llvm` turns this off too.
    pub check: bool,
    /// The macros' names and values.
    pub defines: Vec<(String, String)>,
    /// Which of the file's documents to build, from one.
    pub document: usize,
    /// The most bytes to write.
    pub max_size: usize,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self { llvm: false, check: true, defines: Vec::new(), document: 1, max_size: DEFAULT_OUTPUT_SIZE }
    }
}

/// A shader of either format, as fields.
#[derive(Clone, Debug, PartialEq)]
pub enum Document {
    /// A DirectX container.
    Container(Container),
    /// A SPIR-V module.
    Spirv(spirv::Document),
}

impl Document {
    /// Decodes a shader, whose format its first bytes tell.
    pub fn read(bytes: &[u8], options: DumpOptions) -> Result<Outcome<Self>> {
        let DumpOptions { llvm, raw, raw_id, salvage } = options;
        let container::Outcome { value, warnings } = match InputKind::of(bytes) {
            InputKind::Container => {
                let read = Container::read(bytes, dx::ReadOptions { llvm, raw, salvage });
                read.map_err(|error| if salvage { error } else { suggest_salvage(error) })?
                    .map(Self::Container)
            }
            InputKind::Spirv => {
                let style = if raw_id { spirv::IdStyle::Raw } else { spirv::IdStyle::Labelled };
                let mut warnings = Vec::new();
                let value = Self::Spirv(spirv::Document::read(bytes, style, &mut warnings)?);
                container::Outcome { value, warnings }
            }
            _ => return Err(not_a_shader(bytes)),
        };
        Ok(Outcome { value, warnings: warnings.into_iter().map(Error::from).collect() })
    }

    /// Reads a YAML file as far as its model.
    pub fn parse(yaml: &[u8], options: &BuildOptions) -> Result<Self> {
        with_document(yaml, options, |document, _| Ok(document))
    }

    /// Makes the document ready to print. It takes the document, so that a large one is not held twice.
    pub fn into_dump(self, dialect: Dialect) -> Result<Dump> {
        Ok(match self {
            Self::Container(container) => {
                Dump { tag: CONTAINER_TAG, root: of_container(container)?, dialect }
            }
            Self::Spirv(module) => {
                Dump { tag: SPIRV_TAG, root: of_module(module)?, dialect: Dialect::Shaderbox }
            }
        })
    }

    /// The document's text.
    pub fn into_yaml(self, dialect: Dialect) -> Result<String> {
        Ok(self.into_dump(dialect)?.text())
    }

    fn write(self, options: &BuildOptions) -> container::Result<container::Outcome<Vec<u8>>> {
        match self {
            Self::Container(container) => {
                let BuildOptions { llvm, check, max_size, .. } = *options;
                let options = dx::WriteOptions { llvm, max_size };
                if check && !llvm {
                    inspect::write_checked(container, options)
                } else {
                    container.write(options)
                }
            }
            Self::Spirv(module) => {
                let mut warnings = Vec::new();
                let value = module.write(options.max_size, &mut warnings)?;
                Ok(container::Outcome { value, warnings })
            }
        }
    }
}

fn suggest_salvage(error: container::Error) -> container::Error {
    error.reworded(|cause| format!("{cause}; --salvage dumps it all the same"))
}

/// Prints a shader as YAML, from which [`build`] gives back `bytes` unless `options.llvm` is set.
pub fn dump(bytes: &[u8], options: DumpOptions) -> Result<Outcome<String>> {
    Ok(prepare_dump(bytes, options)?.map(|dump| dump.text()))
}

/// [`dump`] up to the printing, which cannot fail but for its sink.
pub fn prepare_dump(bytes: &[u8], options: DumpOptions) -> Result<Outcome<Dump>> {
    let Outcome { value, warnings } = Document::read(bytes, options)?;
    let dialect = if options.llvm { Dialect::Llvm } else { Dialect::Shaderbox };
    Ok(Outcome { value: value.into_dump(dialect)?, warnings })
}

/// Builds the shader that a YAML file describes.
pub fn build(yaml: &[u8], options: &BuildOptions) -> Result<Outcome<Vec<u8>>> {
    with_document(yaml, options, |document, source| {
        let written = document.write(options).map_err(|error| source.locate(error))?;
        let locate = |(index, warning)| {
            if index < LOCATED_WARNINGS { source.locate(warning) } else { Error::from(warning) }
        };
        Ok(Outcome {
            value: written.value,
            warnings: written.warnings.into_iter().enumerate().map(locate).collect(),
        })
    })
}

/// A YAML file with its macros expanded.
pub fn preprocess(yaml: &[u8], defines: &[(String, String)]) -> Result<String> {
    check_is_text(yaml)?;
    Ok(macros::expand(&decode_text(yaml)?, defines, NoneValues::Keep)?.into_owned())
}

fn not_a_document(yaml: &[u8]) -> Error {
    wrong_input(
        yaml,
        "a shader's document",
        &format!("it does not start with `--- {CONTAINER_TAG}` or `--- {SPIRV_TAG}`"),
    )
}

/// Whether text that does not read as a document was not meant as one, as a folder's other YAML is not.
fn is_foreign(yaml: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(yaml).0.replace('\0', "").to_ascii_lowercase();
    !["!dx", "!sp", "parts:", "instructions:"].iter().any(|sign| text.contains(sign))
}

fn check_is_text(yaml: &[u8]) -> Result<()> {
    match InputKind::of(yaml) {
        InputKind::Text => Ok(()),
        _ => Err(wrong_input(yaml, "a shader's document", "it holds a zero byte, so it is not text")),
    }
}

/// The error for text that does not start with a tag.
fn without_tag(text: &str, yaml: &[u8], document: usize) -> Error {
    let ends_in_tag = |line: &str| {
        !line.contains(['#', ':'])
            && [CONTAINER_TAG, SPIRV_TAG].iter().any(|tag| line.trim_end().ends_with(tag))
    };
    let starts = format!("`--- {CONTAINER_TAG}` or `--- {SPIRV_TAG}`");
    let is_content = |line: &&str| line.starts_with("Parts:") || line.starts_with("Instructions:");
    if document == 1
        && let Some(index) = text.lines().take_while(|line| !is_content(line)).position(ends_in_tag)
    {
        let message = format!("{starts} must start its line, with only comments above it");
        Error::new(ErrorKind::Document, message).at(Location::new(text, index + 1, 1))
    } else if text.lines().any(|line| is_content(&line)) {
        Error::new(ErrorKind::Document, format!("the document has no tag: start it with {starts}"))
    } else {
        not_a_document(yaml)
    }
}

fn with_document<T>(
    yaml: &[u8],
    options: &BuildOptions,
    then: impl FnOnce(Document, &Source<'_>) -> Result<T>,
) -> Result<T> {
    check_is_text(yaml)?;
    let text =
        decode_text(yaml).map_err(|error| if is_foreign(yaml) { not_a_document(yaml) } else { error })?;
    let text = macros::expand(&text, &options.defines, NoneValues::RemoveKey)?;
    let source = Source::select(&text, options.document)?;
    let document = match source.tag() {
        Some((tag, _)) if tag.eq_ignore_ascii_case(CONTAINER_TAG) => {
            Document::Container(source.deserialize()?)
        }
        Some((tag, _)) if tag.eq_ignore_ascii_case(SPIRV_TAG) => Document::Spirv(source.deserialize()?),
        Some((tag @ ("!ELF" | "!COFF" | "!mach-o" | "!WASM" | "!XCOFF" | "!Arch"), place)) => {
            let message = format!("not a shader's document: `{tag}` documents are for LLVM's yaml2obj");
            return Err(Error::new(ErrorKind::WrongInput, message).at(place));
        }
        Some((tag, place)) => {
            let kind = if is_foreign(text.as_bytes()) { ErrorKind::WrongInput } else { ErrorKind::Document };
            return Err(Error::new(kind, unknown_name("tag", tag, [CONTAINER_TAG, SPIRV_TAG])).at(place));
        }
        None => return Err(without_tag(&text, yaml, options.document)),
    };
    then(document, &source)
}
