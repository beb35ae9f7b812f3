//! HASH: the hash by which tools find a shader's debug data.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::wire::{Cursor, U32, wire_records};
use super::{Digest, ProgramView};
use crate::value::Computed;
use crate::{Error, Result};

wire_records! {
    struct HashRecord {
        flags: U32,
        digest: [u8; 16],
    }
}

/// The content of HASH.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct ShaderHash {
    /// Whether the digest is of the program with its source, which the file need not hold.
    pub includes_source: bool,
    /// The MD5 of the DXIL part's bitcode, unless it includes the source.
    pub digest: Computed<Digest>,
}

impl Content for ShaderHash {
    fn implied(_name: super::FourCc, sized: bool) -> Option<Self> {
        (!sized).then(Self::default)
    }

    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self> {
        let record: &HashRecord = Cursor::new(bytes).record("the hash")?;
        let includes_source = record.flags.get() & 1 != 0;
        let stored = Digest(record.digest);
        let digest = match &reading.program {
            Some(program) if !includes_source && !reading.options.llvm => {
                Computed::read(stored, program.digest())
            }
            _ => Computed::Fixed(stored),
        };
        Ok(Self { includes_source, digest })
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let computed = || writing.program.filter(|_| !self.includes_source).map(ProgramView::digest);
        let digest = match self.digest.fixed() {
            Some(&digest) => digest,
            None => computed().ok_or_else(|| {
                let cause =
                    if self.includes_source { "it includes the source" } else { "there is no DXIL program" };
                Error::invalid(format!("the digest cannot be computed, since {cause}; give `Digest`"))
            })?,
        };
        if !writing.options.llvm && computed().is_some_and(|computed| computed != digest) {
            let message = "this is not the digest of the bitcode; leave it out to have it computed";
            writing.warnings.push(Error::invalid(message).in_key("Digest"));
        }
        writing.put(&HashRecord { flags: u32::from(self.includes_source).into(), digest: digest.0 });
        Ok(())
    }
}
