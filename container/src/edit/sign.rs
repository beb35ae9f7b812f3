//! Storing a container's digest.

use crate::dx::{Digest, Signing};
use crate::inspect::check_all_but_digest;
use crate::parallel::side_by_side;
use crate::{Error, Result};

/// How to sign.
#[derive(Clone, Copy, Debug, Default)]
pub struct SignOptions {
    /// Store the mark that tells the runtime not to look at the digest.
    pub bypass: bool,
    /// Sign a preview, or a shader that is at odds with itself.
    pub force: bool,
}

/// Stores the digest that the Direct3D runtime wants. No other byte changes.
///
/// That is no validation. Unless forced, it fails for a preview, and where [`check`](crate::inspect::check)
/// finds an error other than the digest.
pub fn sign(shader: &[u8], options: SignOptions) -> Result<Vec<u8>> {
    let frame = super::container(shader, "digest")?;
    let is_preview = Some(frame.digest()) == Signing::PreviewBypass.fixed_digest();
    if is_preview && !options.force {
        return Err(Error::invalid(
            "it is marked as a preview, which runs only in developer mode; `--force` signs it all the same",
        ));
    }
    let signing = if options.bypass { Signing::Bypass } else { Signing::Signed };
    let digest = || signing.fixed_digest().unwrap_or_else(|| Digest::of_container(frame.bytes()));
    let checked_copy = || -> Result<_> {
        if !options.force {
            refuse_errors(shader)?;
        }
        Ok(shader.to_vec())
    };
    let (digest, copy) = side_by_side(shader.len(), digest, checked_copy);
    let mut signed = copy?;
    digest.store_in(&mut signed);
    Ok(signed)
}

fn refuse_errors(shader: &[u8]) -> Result<()> {
    let findings = check_all_but_digest(shader);
    let mut errors = findings.iter().filter(|finding| finding.is_error());
    let Some(first) = errors.next() else { return Ok(()) };
    let others = match errors.count() {
        0 => String::new(),
        more => format!(" (`shaderbox check` lists {more} more)"),
    };
    Err(Error::from(first)
        .reworded(|fault| format!("{fault}{others}. Not signed; `--force` signs it as it is")))
}
