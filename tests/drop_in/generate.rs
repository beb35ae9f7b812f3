//! Documents with every key of LLVM 22's dialect, in the odd combinations that its tests have.

use shaderbox_container::dx::*;

use crate::random::rng::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// Every size and count is right, or large enough.
    Sound,
    /// Sizes, counts and offsets contradict the content, as yaml2obj lets them.
    Careless,
}

/// Names that share their ends, or that YAML would take for something else.
#[rustfmt::skip]
const NAMES: [&str; 25] = [
    "A", "BA", "TEXCOORD", "COORD", "SV_Position", "''", "'true'", "'1234'", "'a: b'", "'null'", "'~'", "'-x'",
    "'0x1F'", "'1e3'", "'x y'", "' x'", "'it''s'", "'a/b'", "'a,b'", "'no'", "'1_0'", "'+1'", "é",
    r#""\a\b\v\f\e\x01""#, "\"a\\tb\"",
];
const FLOATS: [&str; 10] =
    ["0", "1.23", "-0.5", "8.90", "1000000", "123456.7", "0.0001", "0.00001234", "3.40282e+38", "-1e10"];

/// A name of the enum `$type` whose number is below `$bound`.
macro_rules! name {
    ($self:ident, $type:ident, $bound:expr) => {
        $self.rng.pick(&Vec::from_iter((0..$bound).filter_map(|number| $type(number).name())))
    };
}

struct Generator {
    rng: Rng,
    care: Care,
    stage: ShaderKind,
}

pub fn document(seed: u64, care: Care) -> String {
    let mut rng = Rng(seed);
    let stage = ShaderKind(rng.pick(&[0, 1, 2, 3, 4, 5, 6, 13, 14]));
    Generator { rng, care, stage }.document()
}

impl Generator {
    fn slips(&mut self, times: usize) -> bool {
        self.care == Care::Careless && self.rng.one_in(times)
    }

    /// `right`, or now and then a number near it.
    fn about(&mut self, right: usize) -> usize {
        if self.slips(5) { (right + self.rng.below(9)).saturating_sub(4) } else { right }
    }

    fn word(&mut self) -> u32 {
        self.rng.pick(&[0, 1, 2, 7, 255, 65536, 1 << 31, u32::MAX])
    }

    /// `key: number, ` for each of `keys`, with numbers below `bound`.
    fn numbers(&mut self, keys: &str, bound: usize) -> String {
        keys.split_whitespace().map(|key| format!("{key}: {}, ", self.rng.below(bound))).collect()
    }

    fn some_flags(&mut self, keys: &str) -> String {
        keys.split_whitespace().filter(|_| self.rng.one_in(3)).map(|key| format!("{key}: true, ")).collect()
    }

    fn maybe(&mut self, entry: String) -> String {
        if self.rng.one_in(2) { entry } else { String::new() }
    }

    fn list(&mut self, length: usize, mut item: impl FnMut(&mut Self) -> String) -> String {
        format!("[{}]", Vec::from_iter((0..length).map(|_| item(self))).join(", "))
    }

    fn bytes(&mut self, length: usize) -> String {
        self.list(length, |it| format!("{:#X}", it.rng.below(256)))
    }

    fn document(&mut self) -> String {
        let mut parts = Vec::new();
        for name in ["SFI0", "ISG1", "FKE0", "OSG1", "PSG1", "PSV0", "RTS0", "HASH"] {
            if self.rng.one_in(4) {
                parts.push((name, self.part(name)));
            }
        }
        if self.rng.one_in(3) || parts.iter().any(|(name, _)| *name == "PSV0") {
            let at = self.rng.below(parts.len() + 1);
            parts.insert(at, ("DXIL", self.part("DXIL")));
        }
        let count = if self.slips(20) { parts.len() + 1 } else { parts.len() };
        let (mut offsets, mut end, mut text) = (Vec::new(), 32 + 4 * count, String::new());
        for (name, (room, content)) in parts {
            let size = if self.slips(12) { self.rng.pick(&[0, 4, 7, 24]) } else { room };
            offsets.push(end + if self.slips(8) { self.rng.pick(&[4, 24, 2000]) } else { 0 });
            end = offsets[offsets.len() - 1] + 8 + size;
            let content = if self.slips(12) { "" } else { &content };
            text += &format!("\n  - {{Name: {name}, Size: {size}, {content}}}");
        }
        let size = end + if self.slips(4) { 100 } else { 0 };
        let layout =
            self.maybe(format!("FileSize: {size}, ")) + &self.maybe(format!("PartOffsets: {offsets:?}, "));
        let (hash, version) = (self.bytes(16), self.numbers("Major Minor", 3));
        let parts = if text.is_empty() { " []" } else { &text };
        format!(
            "--- !dxcontainer\nHeader: {{Hash: {hash}, Version: {{{version}}}, {layout}PartCount: {count}}}\nParts:{parts}\n"
        )
    }

    /// A size that holds the content, and the content.
    fn part(&mut self, name: &str) -> (usize, String) {
        match name {
            "DXIL" => (64, self.program()),
            "SFI0" => {
                let flags =
                    FeatureFlags(u64::MAX).names().map(|flag| format!("{flag}: {}, ", self.rng.one_in(20)));
                (8, format!("Flags: {{{}}}", flags.collect::<String>()))
            }
            "HASH" => {
                (20, format!("Hash: {{IncludesSource: {}, Digest: {}}}", self.rng.one_in(2), self.bytes(16)))
            }
            "PSV0" => (800, self.psv()),
            "RTS0" => (400, self.root_signature()),
            "FKE0" => (4 * self.rng.below(4), String::new()),
            _ => {
                let length = self.rng.below(5);
                (240, format!("Signature: {{Parameters: {}}}", self.list(length, Self::parameter)))
            }
        }
    }

    fn program(&mut self) -> String {
        let length = self.rng.pick(&[0, 4, 5, 24]);
        let versions = self.numbers("MajorVersion MinorVersion DXILMajorVersion DXILMinorVersion", 16);
        let size = if self.slips(3) { String::new() } else { format!("Size: {}, ", self.rng.below(20)) };
        let stated_length = self.about(length);
        let place = self.maybe(format!("DXILSize: {stated_length}, "));
        let bitcode = if length == 0 { String::new() } else { format!("DXIL: {}", self.bytes(length)) };
        let kind = if self.slips(10) { 5 } else { self.stage.0 };
        format!("Program: {{{versions}ShaderKind: {kind}, {size}{place}{bitcode}}}")
    }

    fn parameter(&mut self) -> String {
        format!(
            "{{Name: {}, SystemValue: {}, CompType: {}, MinPrecision: {}, {}{}}}",
            self.rng.pick(&NAMES),
            name!(self, SystemValue, 80),
            name!(self, ComponentType, 10),
            name!(self, MinPrecision, 0x100),
            self.numbers("Stream Index Register", 2),
            self.numbers("Mask ExclusiveMask", 256)
        )
    }

    fn psv(&mut self) -> String {
        use ShaderKind as Stage;
        let (version, stage) = (self.rng.below(4), self.stage);
        let (own, added) = match stage {
            Stage::Pixel => ("DepthOutput SampleFrequency", ""),
            Stage::Vertex => ("OutputPositionPresent", ""),
            Stage::Geometry => {
                ("InputPrimitive OutputTopology OutputStreamMask OutputPositionPresent", "MaxVertexCount")
            }
            Stage::Hull => (
                "InputControlPointCount OutputControlPointCount TessellatorDomain TessellatorOutputPrimitive",
                "",
            ),
            Stage::Domain => ("InputControlPointCount OutputPositionPresent TessellatorDomain", ""),
            Stage::Mesh => (
                "GroupSharedBytesUsed GroupSharedBytesDependentOnViewID PayloadSizeInBytes MaxOutputVertices MaxOutputPrimitives",
                "MeshOutputTopology",
            ),
            Stage::Amplification => ("PayloadSizeInBytes", ""),
            _ => ("", ""),
        };
        let mut text = self.numbers(own, 256) + &self.numbers("MinimumWaveLaneCount MaximumWaveLaneCount", 9);
        let stride = if self.slips(4) { self.rng.pick(&[0, 16, 24, 32]) } else { [16, 24][version / 2] };
        let length = self.rng.below(3);
        text += &format!(
            "ResourceStride: {stride}, Resources: {}, ",
            self.list(length, |it| it.resource(version))
        );
        if version >= 1 {
            text += &(self.numbers(added, 256) + &self.tables());
            for key in ["SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"] {
                let length = self.rng.below(3);
                text += &format!("{key}: {}, ", self.list(length, Self::element));
            }
        }
        if version >= 2 {
            text += &self.numbers("NumThreadsX NumThreadsY NumThreadsZ", 2000);
        }
        if version >= 3 {
            text += &format!("EntryName: {}", self.rng.pick(&NAMES));
        }
        format!("PSVInfo: {{Version: {version}, ShaderStage: {}, {text}}}", stage.0)
    }

    fn resource(&mut self, version: usize) -> String {
        let added = format!(
            "Kind: {}, Flags: {{UsedByAtomic64: {}}}",
            name!(self, ResourceKind, 19),
            self.rng.one_in(2)
        );
        let (ty, added) = (name!(self, ResourceType, 10), if version >= 2 { &*added } else { "" });
        format!(
            "{{Type: {ty}, Space: {}, LowerBound: {}, UpperBound: {}, {added}}}",
            self.word(),
            self.word(),
            self.word()
        )
    }

    fn element(&mut self) -> String {
        let rows = self.rng.below(4);
        format!(
            "{{Name: {}, Indices: {}, Allocated: {}, Kind: {}, ComponentType: {}, Interpolation: {}, {}{}}}",
            self.rng.pick(&NAMES),
            self.list(rows, |it| it.rng.below(2).to_string()),
            self.rng.one_in(2),
            name!(self, SemanticKind, 31),
            name!(self, ComponentType, 10),
            name!(self, InterpolationMode, 9),
            self.numbers("StartRow Cols DynamicMask", 16),
            self.numbers("StartCol Stream", 4)
        )
    }

    fn masks(&mut self, words: usize) -> String {
        let words = self.about(words);
        self.list(words, |it| format!("{:#X}", it.word()))
    }

    /// The counts of vectors, and the tables whose sizes follow from them.
    fn tables(&mut self) -> String {
        use ShaderKind as Stage;
        let [view, inputs, patch] = [2, 3, 3].map(|bound| self.rng.below(bound));
        // A real mesh shader has no inputs. With some, the masks that LLVM lacks would move their table.
        let inputs = if self.stage == Stage::Mesh && self.care == Care::Sound { 0 } else { inputs };
        // The streams that are left out of a list have nothing.
        let streams = self.rng.pick(&[1, 4, 4]);
        let outputs =
            [0, 1, 2, 3].map(|stream| if stream < streams { self.rng.pick(&[0, 0, 1, 9usize]) } else { 0 });
        let mut text = format!(
            "UsesViewID: {view}, SigInputVectors: {inputs}, SigOutputVectors: {:?}, ",
            &outputs[..streams]
        );
        let mut by_stream = |key: &str, rows: usize| {
            text += &format!(
                "{key}: [{}], ",
                outputs.map(|vectors| self.masks(rows * vectors.div_ceil(8)))[..streams].join(", ")
            );
        };
        by_stream("InputOutputMap", 4 * inputs);
        if view == 1 {
            by_stream("OutputVectorMasks", 1);
        }
        let patch_words = patch.div_ceil(8);
        text + &match self.stage {
            Stage::Mesh => format!("SigPrimVectors: {patch}, "),
            Stage::Domain => {
                let map = self.masks(4 * patch * outputs[0].div_ceil(8));
                format!("SigPatchConstOrPrimVectors: {patch}, PatchOutputMap: {map}, ")
            }
            Stage::Hull => {
                let masks = if view == 1 {
                    format!("PatchOrPrimMasks: {}, ", self.masks(patch_words))
                } else {
                    String::new()
                };
                format!(
                    "SigPatchConstOrPrimVectors: {patch}, {masks}InputPatchMap: {}, ",
                    self.masks(4 * inputs * patch_words)
                )
            }
            _ => String::new(),
        }
    }

    fn root_signature(&mut self) -> String {
        let version = if self.slips(15) { self.rng.pick(&[0, 4]) } else { 1 + self.rng.below(3) };
        let (parameters, samplers) = (self.rng.below(4), self.rng.below(3));
        let flags = self
            .some_flags("AllowInputAssemblerInputLayout DenyHullShaderRootAccess SamplerHeapDirectlyIndexed");
        format!(
            "RootSignature: {{Version: {version}, NumRootParameters: {}, NumStaticSamplers: {}, {}{flags}Parameters: {}, Samplers: {}}}",
            self.about(parameters),
            self.about(samplers),
            self.maybe("RootParametersOffset: 24, ".into()),
            self.list(parameters, |it| it.root_parameter(version)),
            self.list(samplers, |it| it.sampler(version))
        )
    }

    /// Flags where the version has room for them, or now and then where it has none.
    fn flags_since(&mut self, since: usize, version: usize, keys: &str) -> String {
        if version >= since || self.slips(3) { self.some_flags(keys) } else { String::new() }
    }

    fn root_parameter(&mut self, version: usize) -> String {
        const DATA: &str = "DATA_VOLATILE DATA_STATIC_WHILE_SET_AT_EXECUTE DATA_STATIC";
        let (ty, place) =
            (name!(self, RootParameterType, 5), self.numbers("RegisterSpace ShaderRegister", 99));
        let body = match ty {
            "Constants32Bit" => format!("Constants: {{{place}Num32BitValues: {}}}", self.word()),
            "DescriptorTable" => {
                let length = self.rng.below(3);
                let ranges = self.list(length, |it| {
                    let more = format!(
                        "{DATA} DESCRIPTORS_VOLATILE DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS"
                    );
                    format!(
                        "{{RangeType: {}, NumDescriptors: {}, OffsetInDescriptorsFromTableStart: {}, {}{}}}",
                        name!(it, ResourceClass, 4),
                        it.rng.pick(&[-1, 0, 1, 3, i32::MAX]),
                        it.word(),
                        it.numbers("BaseShaderRegister RegisterSpace", 99),
                        it.flags_since(2, version, &more)
                    )
                });
                let offset = if self.slips(4) { "RangesOffset: 44, " } else { "" };
                format!("Table: {{NumRanges: {}, {offset}Ranges: {ranges}}}", self.about(length))
            }
            _ => format!("Descriptor: {{{place}{}}}", self.flags_since(2, version, DATA)),
        };
        format!("{{ParameterType: {ty}, ShaderVisibility: {}, {body}}}", name!(self, ShaderVisibility, 8))
    }

    fn sampler(&mut self, version: usize) -> String {
        let optional = [
            // LLVM lacks the anisotropic filters that take the nearest level.
            (
                "Filter",
                Some(name!(self, SamplerFilter, 0x200))
                    .filter(|it| !it.contains("AnisotropicMip"))
                    .unwrap_or("Anisotropic"),
            ),
            ("AddressU", name!(self, TextureAddressMode, 6)),
            ("AddressW", name!(self, TextureAddressMode, 6)),
            (
                "ComparisonFunc",
                self.rng.pick(&Vec::from_iter((1..9).filter_map(|it| ComparisonFunc(it).name()))),
            ),
            ("BorderColor", name!(self, StaticBorderColor, 5)),
            ("MaxAnisotropy", "20"),
            ("MipLODBias", self.rng.pick(&FLOATS)),
            ("MinLOD", self.rng.pick(&FLOATS)),
            ("MaxLOD", self.rng.pick(&FLOATS)),
        ];
        let given = optional.map(|(key, value)| self.maybe(format!("{key}: {value}, "))).concat();
        let flags = self.flags_since(
            3,
            version,
            "SAMPLER_FLAG_UINT_BORDER_COLOR SAMPLER_FLAG_NON_NORMALIZED_COORDINATES",
        );
        let place = self.numbers("ShaderRegister RegisterSpace", 99);
        format!("{{{given}{flags}{place}ShaderVisibility: {}}}", name!(self, ShaderVisibility, 8))
    }
}
