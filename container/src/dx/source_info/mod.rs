//! SRCI: the source files and arguments that a shader was compiled from.
//!
//! The keys are LLVM's. Each size and count is an `Option`, which is computed unless it is given.

mod read;
mod write;

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use crate::value::{Data, Text, mark, wire_enum};
use crate::{Error, Result};

wire_enum! {
    /// What a section holds.
    pub struct SectionType(u16) { SourceContents = 0, SourceNames = 1, Args = 2 }
}

wire_enum! {
    /// How the source files are stored.
    pub struct Compression(u16) { None = 0, Zlib = 1 }
}

wire_enum! {
    /// What a line feed in a document stands for in a source file.
    pub struct LineEnds(u8) { LF = 0, CRLF = 1 }
}

/// Declares structs that a document may leave out, in whole or in part.
macro_rules! models {
    ($($record:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "PascalCase", default)]
        $record
    )*};
}

models! {
    /// The content of SRCI.
    pub struct SourceInfo {
        /// The part's header.
        #[serde(serialize_with = "mark::usual")]
        pub header: Header,
        /// The files' names.
        pub names: Option<Names>,
        /// The files' text, in the same order.
        pub contents: Option<Contents>,
        /// The compiler's arguments.
        pub args: Option<Args>,
    }

    /// The header of the part.
    pub struct Header {
        /// The size of the part.
        pub aligned_size_in_bytes: Option<u32>,
        /// Reserved.
        #[serde(serialize_with = "mark::usual")]
        pub flags: u16,
        /// How many sections follow.
        pub section_count: Option<u16>,
    }

    /// The header of each section.
    pub struct SectionHeader {
        /// The size of the section.
        pub aligned_size_in_bytes: Option<u32>,
        /// Reserved.
        #[serde(serialize_with = "mark::usual")]
        pub flags: u16,
        /// What the section holds.
        #[serde(rename = "Type")]
        pub section_type: Option<SectionType>,
    }

    /// The section of names.
    pub struct Names {
        /// The section's header.
        #[serde(serialize_with = "mark::usual")]
        pub section_header: SectionHeader,
        /// The list's header.
        #[serde(serialize_with = "mark::usual")]
        pub header: NamesHeader,
        /// A name for each file.
        pub entries: Vec<NameEntry>,
    }

    /// The header of the list of names.
    pub struct NamesHeader {
        /// Reserved.
        #[serde(serialize_with = "mark::usual")]
        pub flags: u32,
        /// How many entries follow.
        pub count: Option<u32>,
        /// Their size.
        pub entries_size_in_bytes: Option<u16>,
    }

    /// A file's name.
    pub struct NameEntry {
        /// The size of the entry.
        pub aligned_size_in_bytes: Option<u32>,
        /// Reserved.
        #[serde(serialize_with = "mark::usual")]
        pub flags: u32,
        /// The size of the name, with its NUL.
        pub name_size_in_bytes: Option<u32>,
        /// The size of the file's text, with its NUL.
        pub content_size_in_bytes: Option<u32>,
        /// The path that the compiler opened.
        #[serde(serialize_with = "mark::identity")]
        pub file_name: Text,
    }

    /// The section of text.
    pub struct Contents {
        /// The section's header.
        #[serde(serialize_with = "mark::usual")]
        pub section_header: SectionHeader,
        /// The list's header.
        pub header: ContentsHeader,
        /// The text of each file.
        pub entries: Vec<ContentEntry>,
        /// The compressed entries, which are used for as long as they expand to `entries`.
        #[serde(serialize_with = "mark::layout")]
        pub data: Option<Data>,
    }

    /// The header of the list of texts.
    pub struct ContentsHeader {
        /// The size of this header and the entries. DXC leaves it zero.
        #[serde(serialize_with = "mark::layout")]
        pub aligned_size_in_bytes: Option<u32>,
        /// Reserved.
        #[serde(serialize_with = "mark::usual")]
        pub flags: u16,
        /// How the entries are stored.
        #[serde(rename = "Type")]
        pub compression: Compression,
        /// Their size as stored.
        pub entries_size_in_bytes: Option<u32>,
        /// Their size when expanded.
        pub uncompressed_entries_size_in_bytes: Option<u32>,
        /// How many there are.
        pub count: Option<u32>,
    }

    /// A file's text.
    pub struct ContentEntry {
        /// The size of the entry.
        pub aligned_size_in_bytes: Option<u32>,
        /// Reserved.
        #[serde(serialize_with = "mark::usual")]
        pub flags: u32,
        /// The size of the text, with its NUL.
        pub content_size_in_bytes: Option<u32>,
        /// `CRLF` lets a file from Windows be shown as a block of text, which cannot hold a carriage return.
        #[serde(serialize_with = "mark::usual")]
        pub line_ends: LineEnds,
        /// The text. [`ContentEntry::file`] gives the file's bytes.
        pub file_content: Text,
    }

    /// The section of arguments.
    pub struct Args {
        /// The section's header.
        #[serde(serialize_with = "mark::usual")]
        pub section_header: SectionHeader,
        /// The list's header.
        #[serde(serialize_with = "mark::usual")]
        pub header: ArgsHeader,
        /// The arguments.
        #[serde(serialize_with = "mark::rows")]
        pub args: Vec<Arg>,
    }

    /// The header of the list of arguments.
    pub struct ArgsHeader {
        /// Reserved.
        #[serde(serialize_with = "mark::usual")]
        pub flags: u32,
        /// The size of the arguments.
        pub size_in_bytes: Option<u32>,
        /// How many there are.
        pub count: Option<u32>,
    }

    /// An option and its value. Either may be empty.
    pub struct Arg {
        /// The option.
        #[serde(serialize_with = "mark::identity")]
        pub arg: Text,
        /// The value.
        pub value: Text,
    }
}

const SECTION_HEADER_SIZE: usize = 8;
/// Not a multiple of four: DXC packs it.
const NAMES_HEADER_SIZE: usize = 10;
const NAME_ENTRY_SIZE: usize = 16;
const CONTENTS_HEADER_SIZE: usize = 20;
const CONTENT_ENTRY_SIZE: usize = 12;

impl SourceInfo {
    /// Each file's name and bytes.
    pub fn files(&self) -> impl Iterator<Item = (&Text, Vec<u8>)> {
        let names = self.names.iter().flat_map(|names| &names.entries).map(|entry| &entry.file_name);
        names.zip(self.contents.iter().flat_map(|contents| &contents.entries).map(ContentEntry::file))
    }
}

impl ContentEntry {
    /// The entry for a file's bytes.
    pub fn of_file(file: &[u8]) -> Self {
        let lines = memchr::memchr_iter(b'\n', file).count();
        let returns = memchr::memchr_iter(b'\r', file).count();
        if lines > 0 && returns == lines && memchr::memmem::find_iter(file, b"\r\n").count() == lines {
            let text = file.iter().copied().filter(|&byte| byte != b'\r').collect();
            return Self { line_ends: LineEnds::CRLF, file_content: Text(text), ..Self::default() };
        }
        Self { file_content: file.into(), ..Self::default() }
    }

    /// The file's bytes.
    pub fn file(&self) -> Vec<u8> {
        if self.line_ends != LineEnds::CRLF {
            return self.file_content.to_vec();
        }
        let stored = |byte: &u8| (*byte == b'\n').then_some(b'\r').into_iter().chain([*byte]);
        self.file_content.iter().flat_map(stored).collect()
    }
}

impl Content for SourceInfo {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        read::source_info(bytes)
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        if let (Some(Names { entries: names, .. }), Some(Contents { entries: texts, .. })) =
            (&self.names, &self.contents)
            && names.len() != texts.len()
        {
            let message = format!(
                "{} here and {} under `Names`: each file needs an entry in both",
                texts.len(),
                names.len()
            );
            writing.warnings.push(Error::invalid(message).in_key("Entries").in_key("Contents"));
        }
        writing.put(&*write::source_info(self)?);
        Ok(())
    }
}
