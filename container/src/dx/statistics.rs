//! STAT as FXC writes it: counts of instructions, and some of the declarations again.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::linked::{bytes_of, words};
use super::{
    FourCc, InputPrimitive, PrimitiveTopology, Program, TessellatorDomain, TessellatorOutputPrimitive,
};
use crate::value::{Data, mark, wire_enum};
use crate::{Error, Result};

wire_enum! {
    /// How a tessellator divides an edge.
    pub struct TessellatorPartitioning(u32) { Undefined = 0, Integer = 1, Pow2 = 2, FractionalOdd = 3, FractionalEven = 4 }
}

/// The words of each generation of the part.
const LENGTHS: [(u8, usize); 2] = [(10, 29), (11, 37)];

/// Declares the words in their order. One with a type is a named number.
macro_rules! counters {
    ($($field:ident $(: $type:ident)?),* $(,)?) => {
        /// The content of FXC's STAT. Names are those of `D3D11_SHADER_DESC`, and zeros are left out.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "PascalCase")]
        pub struct Statistics {
            /// The Direct3D whose counters the part has: 10, or 11 with those from `GsInstanceCount` on.
            pub version: u8,
            $(
                #[doc = concat!("The word `", stringify!($field), "`.")]
                #[serde(default, serialize_with = "mark::usual")]
                pub $field: counters!(@type $($type)?),
            )*
            /// The counters of a later compiler.
            pub data: Option<Data>,
        }

        impl Statistics {
            fn from_words(version: u8, [$($field),*]: [u32; 37], data: Option<Data>) -> Self {
                Self { version, $($field: $field.into(),)* data }
            }

            fn words(&self) -> [u32; 37] {
                [$(self.$field.into()),*]
            }
        }
    };
    (@type) => { u32 };
    (@type $type:ident) => { $type };
}

counters! {
    instruction_count, temp_register_count, def_count, dcl_count, float_instruction_count, int_instruction_count,
    uint_instruction_count, static_flow_control_count, dynamic_flow_control_count, macro_instruction_count,
    temp_array_count, array_instruction_count, cut_instruction_count, emit_instruction_count,
    texture_normal_instructions, texture_load_instructions, texture_comp_instructions, texture_bias_instructions,
    texture_gradient_instructions, mov_instruction_count, movc_instruction_count, conversion_instruction_count,
    bitwise_instruction_count, input_primitive: InputPrimitive, gs_output_topology: PrimitiveTopology,
    gs_max_output_vertex_count, gather_instructions, lod_instructions, sample_frequency,
    gs_instance_count, control_points, hs_output_primitive: TessellatorOutputPrimitive,
    hs_partitioning: TessellatorPartitioning, tessellator_domain: TessellatorDomain, barrier_instructions,
    interlocked_instructions, texture_store_instructions,
}

impl Content for Statistics {
    fn claims(name: FourCc, bytes: &[u8]) -> bool {
        !Program::claims(name, bytes)
    }

    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        let (version, length) = (LENGTHS.into_iter().rfind(|(_, length)| 4 * length <= bytes.len()))
            .ok_or_else(|| {
                Error::malformed(0, format!("{} bytes are too few for FXC's counters", bytes.len()))
            })?;
        let (known, tail) = bytes.split_at(4 * length);
        Ok(Self::from_words(version, words(known), Data::if_any(tail)))
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let wrong_version = |message| Error::invalid(message).in_key("Version");
        let (_, length) = (LENGTHS.into_iter().find(|(version, _)| *version == self.version))
            .ok_or_else(|| wrong_version("the version is 10 or 11"))?;
        let words = self.words();
        if words[length..].iter().any(|&word| word != 0) {
            return Err(wrong_version("the counters from `GsInstanceCount` on need version 11"));
        }
        writing.put(&*[&bytes_of(&words[..length]), self.data.as_deref().unwrap_or_default()].concat());
        Ok(())
    }
}
