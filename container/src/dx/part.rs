//! A part, and the table of the contents that it can have.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::wire::place;
use super::{FeatureFlags, FourCc, Program, PsvInfo, RootSignature, ShaderHash, Signature, WriteOptions};
use crate::value::{Computed, Data, mark};
use crate::{Error, Result};

/// Bytes that lie outside every part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Filler {
    /// The bytes.
    pub data: Data,
}

impl Filler {
    pub(super) fn if_any(bytes: &[u8]) -> Option<Self> {
        Data::if_any(bytes).map(|data| Self { data })
    }

    pub(super) fn bytes(filler: &Option<Self>) -> &[u8] {
        filler.as_ref().map_or(&[], |filler| &filler.data)
    }
}

/// Bytes laid over a finished part, to make any field wrong on purpose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Overwrite {
    /// Where they go, from the start of the part's content.
    pub offset: u32,
    /// The bytes.
    pub data: Data,
}

macro_rules! contents {
    ($($(#[$doc:meta])* $key:literal => $field:ident: $type:ty, in $($name:ident)|+;)*) => {
        /// One part of a container. Its bytes are its content, then `data`, then zeros up to `size`.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "PascalCase")]
        pub struct Part {
            /// Which part this is. Names may repeat.
            #[serde(serialize_with = "mark::identity")]
            pub name: FourCc,
            /// The bytes between this part and the one before.
            #[serde(serialize_with = "mark::layout")]
            pub gap: Option<Filler>,
            /// How many bytes follow the part's header.
            #[serde(default)]
            pub size: Computed<u32>,
            /// The size to store in the part's header, whatever follows it.
            pub stored_size: Option<u32>,
            $(
                $(#[$doc])*
                #[serde(rename = $key, serialize_with = "mark::inline")]
                pub $field: Option<$type>,
            )*
            /// The whole of a part that is not decoded, or what follows the content of one that is.
            pub data: Option<Data>,
            /// Bytes to lay over the result.
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            pub overwrite: Vec<Overwrite>,
        }

        impl Part {
            /// The key of the content that the part has, if it is decoded.
            pub fn content_key(&self) -> Option<&'static str> {
                [$(self.$field.as_ref().map(|_| $key)),*].into_iter().flatten().next()
            }

            /// Decodes `bytes` as whichever content claims them, and returns what is left over.
            fn read_content<'b>(&mut self, bytes: &'b [u8], reading: &mut Reading<'_>) -> Result<&'b [u8]> {
                $(if matches!(self.name, $(FourCc::$name)|+) && <$type>::claims(self.name, bytes) {
                    let (content, rest) = read_checked(bytes, reading)?;
                    self.$field = Some(content);
                    return Ok(rest);
                })*
                Ok(bytes)
            }

            /// Encodes the content, and returns whether there was any.
            fn write_content(&self, writing: &mut Writing<'_>) -> Result<bool> {
                let mut written = None;
                $(if let Some(content) = &self.$field
                    && may_write($key, &[$(FourCc::$name),+], written, writing)?
                {
                    writing.within(|error| error.in_key($key), |writing| Content::write(content, writing))?;
                    written = Some($key);
                })*
                if written.is_some() || self.data.is_some() {
                    return Ok(true);
                }
                $(if matches!(self.name, $(FourCc::$name)|+)
                    && let Some(content) = <$type>::implied(self.name, self.size.fixed().is_some())
                {
                    return Content::write(&content, writing).map(|()| true);
                })*
                Ok(false)
            }
        }
    };
}

contents! {
    /// A DXIL program.
    "Program" => program: Program, in DXIL | ILDB | STAT;
    /// The hardware features that the shader needs.
    "Flags" => flags: FeatureFlags, in SFI0;
    /// The hash by which tools find the shader's debug data.
    "Hash" => hash: ShaderHash, in HASH;
    /// What the runtime checks a pipeline against.
    "PSVInfo" => psv_info: PsvInfo, in PSV0;
    /// Inputs, outputs or patch constants.
    "Signature" => signature: Signature, in ISG1 | OSG1 | PSG1 | ISGN | OSGN | OSG5 | PCSG;
    /// A root signature.
    "RootSignature" => root_signature: RootSignature, in RTS0;
    /// What the runtime needs to know of a DXIL library.
    "RuntimeData" => runtime_data: super::rdat::RuntimeData, in RDAT;
    /// The name of the file that holds the debug information.
    "DebugName" => debug_name: super::DebugName, in ILDN;
    /// The compiler's build.
    "CompilerVersion" => compiler_version: super::CompilerVersion, in VERS;
    /// Whatever the shader's owner put there.
    "PrivateData" => private_data: super::PrivateData, in PRIV;
    /// The source files and the compiler's arguments.
    "SourceInfo" => source_info: super::source_info::SourceInfo, in SRCI;
    /// One of FXC's programs.
    "Shader" => shader: super::shex::Shader, in SHDR | SHEX;
    /// FXC's names for bindings and variables.
    "Reflection" => reflection: super::rdef::Reflection, in RDEF;
    /// FXC's counts of instructions.
    "Statistics" => statistics: super::Statistics, in STAT;
    /// The classes that can be linked to the program's interfaces.
    "Interfaces" => interfaces: super::interfaces::Interfaces, in IFCE;
    /// The index of one of FXC's libraries.
    "Library" => library: super::Library, in LIBH;
    /// What a function of one of FXC's libraries takes and gives.
    "FunctionSignature" => function_signature: super::FunctionSignature, in LFS0;
    /// A function of one of FXC's libraries.
    "Container" => container: super::Container, in LIBF;
}

impl Part {
    /// A part with no content yet.
    pub fn named(name: FourCc) -> Self {
        Self { name, ..Self::default() }
    }

    /// A part of raw bytes.
    pub fn raw(name: FourCc, bytes: &[u8]) -> Self {
        Self { data: Some(bytes.into()), ..Self::named(name) }
    }

    /// Decodes the part that `reading` names, if there is a decoder and it loses nothing.
    pub(super) fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self> {
        if reading.options.raw && matches!(reading.name, FourCc::SHDR | FourCc::SHEX) {
            return Ok(Self::raw(reading.name, bytes));
        }
        let overlap = || Error::limit("it overlaps parts that have been decoded");
        reading.room = reading.room.checked_sub(bytes.len()).ok_or_else(overlap)?;
        let mut part = Self::named(reading.name);
        let rest = part.read_content(bytes, reading)?;
        if !rest.is_empty() || part.content_key().is_none() {
            part.data = Some(rest.into());
        }
        Ok(part)
    }

    /// Encodes the content and `data`, and returns whether there was either.
    pub(super) fn write_unpadded(&self, writing: &mut Writing<'_>) -> Result<bool> {
        let has_content = self.write_content(writing)?;
        writing.put(self.data.as_deref().unwrap_or_default());
        Ok(has_content)
    }

    /// Encodes all that follows the part's header.
    pub(super) fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        self.write_unpadded(writing)?;
        if let Some(&size) = self.size.fixed() {
            let needed = writing.out.len();
            if (size as usize) < needed {
                let message = format!(
                    "{size} is too small: the content needs {needed} bytes; \
                     leave `Size` out, or give `StoredSize` to store a wrong number on purpose"
                );
                return Err(Error::invalid(message).in_key("Size"));
            }
            writing.pad_to(size as usize).map_err(|error| error.in_key("Size"))?;
        }
        self.apply_overwrites(&mut writing.out)
    }

    pub(super) fn apply_overwrites(&self, bytes: &mut Vec<u8>) -> Result<()> {
        for (index, Overwrite { offset, data }) in self.overwrite.iter().enumerate() {
            if (*offset as usize).saturating_add(data.len()) > bytes.len() {
                let message = format!("these bytes run past the part, which has {}", bytes.len());
                return Err(Error::invalid(message).in_item("Overwrite", index));
            }
            place(bytes, &[(*offset as usize, data)]);
        }
        Ok(())
    }
}

/// Decodes `bytes`, proves that the result encodes to a prefix of them, and returns the rest too.
fn read_checked<'b, T: Content>(bytes: &'b [u8], reading: &mut Reading<'_>) -> Result<(T, &'b [u8])> {
    let mut content = T::read(bytes, reading)?;
    if T::CHECKS_ITSELF || reading.options.llvm {
        return Ok((content, &[]));
    }
    let options = WriteOptions { max_size: bytes.len(), ..WriteOptions::default() };
    let mut writing = Writing::new(reading.name, options, reading.program.as_ref());
    let written = content.write(&mut writing);
    match bytes.strip_prefix(writing.out.as_slice()) {
        Some(rest) if written.is_ok() => {
            content.refine(reading);
            Ok((content, rest))
        }
        _ => {
            let same = bytes.iter().zip(&writing.out).take_while(|(old, new)| old == new).count();
            Err(Error::malformed(same, "its fields would not give these bytes back"))
        }
    }
}

/// Whether the content under `key`, which belongs in the parts `names`, goes into this part.
fn may_write(
    key: &'static str,
    names: &[FourCc],
    written: Option<&str>,
    writing: &mut Writing<'_>,
) -> Result<bool> {
    let name = writing.name;
    if writing.options.llvm && super::llvm::ignores(names, name) {
        writing.warnings.push(Error::invalid(format!("yaml2obj ignores this in {name}")).in_key(key));
        return Ok(false);
    }
    if !names.contains(&name) {
        let names = names.iter().map(FourCc::to_string).collect::<Vec<_>>().join(" or ");
        return Err(
            Error::invalid(format!("`{key}` belongs in {names}, and this part is `{name}`")).in_key("Name")
        );
    }
    match written {
        Some(other) => Err(Error::invalid(format!("this part already has `{other}`")).in_key(key)),
        None => Ok(true),
    }
}
