//! SFI0: the optional hardware features that a shader needs.

use zerocopy::little_endian::U64;

use super::FeatureFlags;
use super::content::{Content, Reading, Writing};
use super::wire::Cursor;
use crate::Result;

impl Content for FeatureFlags {
    fn implied(_name: super::FourCc, sized: bool) -> Option<Self> {
        (!sized).then(Self::default)
    }

    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        Cursor::new(bytes).record::<U64>("the flags").map(|flags| Self(flags.get()))
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        writing.put(&U64::new(self.0));
        Ok(())
    }
}
