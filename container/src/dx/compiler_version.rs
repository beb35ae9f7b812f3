//! VERS: the build of DXC that made a library or a PDB.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::linked::{Reader, bytes_of, halves, joined, terminated};
use crate::Result;
use crate::value::{Computed, Text, mark};

const HEADER_SIZE: u32 = 16;
const DEBUG_BUILD: u32 = 1;
const VALIDATED: u32 = 2;

/// The content of VERS.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct CompilerVersion {
    /// The major number.
    pub major: u16,
    /// The minor number.
    pub minor: u16,
    /// Whether the compiler was built for debugging.
    #[serde(serialize_with = "mark::usual")]
    pub is_debug_build: bool,
    /// Whether the compiler's own validator ran.
    #[serde(serialize_with = "mark::usual")]
    pub is_validated: bool,
    /// The flags without a name, in their places.
    #[serde(serialize_with = "mark::usual")]
    pub other_flags: u32,
    /// How many commits its source had.
    pub commit_count: u32,
    /// The size of the two strings.
    pub content_size_in_bytes: Computed<u32>,
    /// The commit that it was built from.
    pub commit_sha: Option<Text>,
    /// The full version.
    pub custom_version_string: Option<Text>,
}

impl CompilerVersion {
    fn strings(&self) -> Result<Vec<u8>> {
        let string = |key, text: &Option<Text>| {
            text.as_ref().map(terminated).transpose().map_err(|error| error.in_key(key))
        };
        let commit = string("CommitSha", &self.commit_sha)?;
        Ok(match string("CustomVersionString", &self.custom_version_string)? {
            Some(custom) => [commit.unwrap_or(vec![0]), custom].concat(),
            None => commit.unwrap_or_default(),
        })
    }
}

impl Content for CompilerVersion {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        let reader = Reader::new(bytes);
        let [numbers, flags, commit_count, size] = reader.words(0)?;
        let (major, minor) = halves(numbers);
        let mut strings = reader.slice(HEADER_SIZE, size as usize)?.split_inclusive(|&byte| byte == 0);
        let mut next = || strings.next().map(|text| text.strip_suffix(&[0]).unwrap_or(text).into());
        let mut version = Self {
            major,
            minor,
            is_debug_build: flags & DEBUG_BUILD != 0,
            is_validated: flags & VALIDATED != 0,
            other_flags: flags & !(DEBUG_BUILD | VALIDATED),
            commit_count,
            content_size_in_bytes: Computed::Auto,
            commit_sha: next(),
            custom_version_string: next(),
        };
        version.content_size_in_bytes = Computed::read(size, version.strings()?.len() as u32);
        Ok(version)
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let strings = self.strings()?;
        let flags = self.other_flags
            | (u32::from(self.is_debug_build) * DEBUG_BUILD)
            | (u32::from(self.is_validated) * VALIDATED);
        let size = self.content_size_in_bytes.or(strings.len() as u32);
        let mut bytes =
            [bytes_of(&[joined(self.major, self.minor), flags, self.commit_count, size]), strings].concat();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        writing.put(&*bytes);
        Ok(())
    }
}
