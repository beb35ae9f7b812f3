//! The parts that LLVM 22 does not decode: RDAT, the debug parts, and all of FXC's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use shaderbox_container::dx::rdat::{NodeAttributeKind, ResourceFlags, RuntimeData};
use shaderbox_container::dx::rdef::{InputType, Reflection};
use shaderbox_container::dx::shex::{Code, Shader};
use shaderbox_container::dx::{Container, Content, FourCc, Frame, Part, ReadOptions, ShaderKind};
use shaderbox_container::dxil::Metadata;
use shaderbox_container::edit;
use shaderbox_yaml::{DumpOptions, dump, from_yaml, to_yaml};

use crate::support::corpus::{self, CONTAINERS};
use crate::support::{files_in, fixture, judge, text};

/// For each part: a name to lengthen, the end of a line of its dump, and an item to add after that.
const EDITS: [(&str, &str, &str, &str); 15] = [
    ("RDAT", "Image", "Exports: [ Ground ]", "- Name: Config; Kind: StateObjectConfig; Flags: {}"),
    ("ILDN", "a.pdb", "DebugName:", "Flags: 1"),
    ("VERS", "abc123", "abc123", "CustomVersionString: nightly"),
    ("SRCI", "main.hlsl", "Value: cs_6_0 }", "- { Arg: E, Value: main }"),
    ("SRCI", "first", "void main() {}", "// [[N=4]] é"),
    ("ISGN", "COLOR", "ExclusiveMask: 0", PARAMETER),
    ("OSGN", "COLOR", "ExclusiveMask: 0", PARAMETER),
    ("PCSG", "COLOR", "ExclusiveMask: 0", PARAMETER),
    ("OSG5", "COLOR", "ExclusiveMask: 0", STREAM_PARAMETER),
    ("RDEF", "Tint", "[ 0.5, 2 ]", VARIABLE),
    ("IFCE", "Matte", "Matte", "- Name: Glossy; Textures: 2"),
    ("SHEX", "", "cb0[0].xyxy", "add_sat o0.x, -|cb0[1].x|, l(0.250000)"),
    ("STAT", "", "InstructionCount: 2", "BarrierInstructions: 7"),
    ("LIBF", "Half", "[ 0, 0 ]", "- Name: x; Semantic: COLOR; Class: Scalar; Type: Int; Rows: 1; Columns: 1"),
    ("LIBH", "Half", "Name: Half", "- Name: Twice"),
];

const PARAMETER: &str = "- Name: FOG; Index: 0; SystemValue: Undefined; CompType: Float32; Register: 1; Mask: 1; ExclusiveMask: 0";
const STREAM_PARAMETER: &str = "- Stream: 1; Name: FOG; Index: 0; SystemValue: Undefined; CompType: Float32; \
    Register: 0; Mask: 1; ExclusiveMask: 0";
const VARIABLE: &str = "- Name: Steps; Offset: 16; Size: 4; \
    Type: { Name: int, Class: Scalar, Type: Int, Rows: 1, Columns: 1 }; DefaultValue: [ -3 ]";

/// `item` after the line that ends with `anchor`: a list's item beside the one above it, or else a line like it.
fn inserted(part: &str, anchor: &str, item: &str) -> String {
    let (before, after) = part.split_at(part.find(&format!("{anchor}\n")).unwrap() + anchor.len() + 1);
    let is_like_it = |line: &&str| !item.starts_with('-') || line.trim_start().starts_with('-');
    let model = before.lines().rfind(is_like_it).unwrap();
    let margin = " ".repeat(model.len() - model.trim_start().len() + 2 * usize::from(model.ends_with(':')));
    format!("{before}{margin}{}\n{after}", item.replace("; ", &format!("\n{margin}  ")))
}

/// A dump with one space after each key, and without SRCI's compressed bytes, which follow from the text.
fn fields(yaml: &str) -> String {
    let is_hex = |line: &str| line.bytes().all(|byte| byte == b' ' || byte.is_ascii_hexdigit());
    let lines =
        yaml.lines().filter(|line| !is_hex(line) && !line.starts_with('#') && line.trim() != "Data: |");
    let narrowed = |line: &str| match line.split_once(": ") {
        Some((key, value)) => format!("{key}: {}\n", value.trim_start()),
        None => format!("{line}\n"),
    };
    lines.map(narrowed).collect()
}

#[test]
fn a_longer_name_and_a_new_item_read_back() {
    let original = from_yaml(fixture("every-part.yaml")).unwrap();
    let yaml = fields(&to_yaml(&original).unwrap());
    for (part, name, anchor, item) in EDITS {
        let start = yaml.find(&format!("\n  - Name: {part}")).unwrap() + 1;
        let end = start + yaml[start..].find("\n  - Name:").unwrap() + 1;
        let mut edited = inserted(&yaml[start..end], anchor, item);
        if !name.is_empty() {
            assert!(edited.contains(name));
            edited = edited.replace(name, &format!("{name}_made_longer"));
        }
        let edited = format!("# macros: off\n{}{edited}{}", &yaml[..start], &yaml[end..]);
        let built = from_yaml(&edited).unwrap();
        let read = dump(&built, DumpOptions::default()).unwrap();
        assert!(read.warnings.is_empty(), "{part}: {:?}", read.warnings);
        assert!(fields(&read.value) == fields(&edited), "{part}:\n{}", read.value);
        let [old, new] = [&original, &built].map(|bytes| Frame::parse(bytes).unwrap());
        let changed = old.parts().iter().zip(new.parts()).filter(|(old, new)| old.data != new.data);
        assert_eq!(changed.map(|(old, _)| old.name.to_string()).collect::<Vec<_>>(), [part]);
    }
}

/// Every part of a container, and of those within it.
fn all_parts(container: &Container) -> Vec<&Part> {
    container
        .parts
        .iter()
        .flat_map(|part| [part].into_iter().chain(part.container.iter().flat_map(all_parts)))
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn nearly_every_instance_of_each_part_is_fields() {
    const DECODED: &str =
        "IFCE ILDN ISGN LFS0 LIBF LIBH OSG5 OSGN PCSG PRIV RDAT RDEF SHDR SHEX SRCI STAT VERS";
    let parts = corpus::for_each(&corpus::files(CONTAINERS), |_, bytes| {
        let read = Container::read(bytes, ReadOptions { raw: true, ..ReadOptions::default() }).unwrap();
        let is_fields = |part: &Part| {
            part.content_key().is_some() && part.data.is_none()
                || Code::read(part.data.as_deref().unwrap_or_default()).is_ok_and(|(_, rest)| rest.is_empty())
                    && matches!(part.name, FourCc::SHDR | FourCc::SHEX)
        };
        let parts: Vec<_> =
            all_parts(&read.value).into_iter().map(|part| (part.name.to_string(), is_fields(part))).collect();
        // A part without a decoder draws no warning.
        assert_eq!(
            read.warnings.len(),
            parts.iter().filter(|(name, is_fields)| !is_fields && DECODED.contains(name)).count()
        );
        parts
    });
    for name in DECODED.split(' ') {
        let instances: Vec<_> = parts.iter().flatten().filter(|part| part.0 == name).collect();
        let decoded = instances.iter().filter(|part| part.1).count();
        println!("{name}: {decoded} of {}", instances.len());
        assert!(decoded > 0 && 100 * decoded >= 99 * instances.len(), "{name}");
    }
}

/// The container, and those in its LIBF parts.
fn frames(bytes: &[u8]) -> Vec<Frame<'_>> {
    let frame = Frame::parse(bytes).unwrap();
    let nested: Vec<_> = frame
        .parts()
        .iter()
        .filter(|part| part.name == FourCc::LIBF)
        .flat_map(|part| frames(part.data))
        .collect();
    [frame].into_iter().chain(nested).collect()
}

fn code_of(frame: &Frame<'_>) -> Option<Code> {
    Some(Code::read(frame.part(FourCc::SHEX).or(frame.part(FourCc::SHDR))?.data).unwrap().0)
}

#[test]
#[ignore = "needs the corpus"]
fn nearly_every_instruction_of_fxc_is_text() {
    let counts = corpus::for_each(&corpus::files(&["dxbc"]), |_, bytes| {
        let count = |code: Code| {
            let shader = Shader::of(&code);
            assert!(shader.code().unwrap() == code);
            [
                code.instructions().count(),
                shader.instructions.lines().filter(|line| line.starts_with("raw ")).count(),
            ]
        };
        frames(bytes).iter().filter_map(code_of).map(count).collect::<Vec<_>>()
    });
    let [all, raw] = [0, 1].map(|at| counts.iter().flatten().map(|count| count[at]).sum::<usize>());
    println!("{raw} lines of raw words, in {all} instructions");
    assert!(all > 50_000 && raw <= all / 200);
}

/// A listing's words and signs, without its comments and spacing.
fn tokens(listing: &str) -> Vec<&str> {
    let lines = listing.lines().map(|line| line.split("//").next().unwrap());
    let pieces = lines.flat_map(|line| line.split_inclusive(|c: char| " \t,(){}[]|".contains(c)));
    let apart = pieces.flat_map(|piece| {
        <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|c| ",(){}[]|".contains(c)).len()))
    });
    apart.map(str::trim).filter(|token| !token.is_empty()).collect()
}

/// Whether two literals are the same but for their digits: FXC prints six after the point.
fn is_same_literal(theirs: &str, ours: &str) -> bool {
    let values = |token: &str| -> Vec<f64> {
        match token.strip_prefix("0x").map(|digits| u32::from_str_radix(digits, 16)) {
            Some(Ok(bits)) => vec![bits.into(), bits.cast_signed().into(), f32::from_bits(bits).into()],
            _ => Vec::from_iter(token.trim_end_matches('l').parse::<f64>()),
        }
    };
    values(theirs).iter().any(|a| values(ours).iter().any(|b| (a - b).abs() <= 1e-6 * a.abs().max(1.0)))
}

#[test]
#[ignore = "needs a checkout of tgjones/slimshader in SHADERBOX_SLIMSHADER"]
fn listings_agree_with_fxcs_by_hand() {
    let folder = std::env::var_os("SHADERBOX_SLIMSHADER")
        .expect("SHADERBOX_SLIMSHADER names a checkout of tgjones/slimshader");
    let has_listing =
        |path: &Path| path.extension().is_some_and(|own| own == "o") && path.with_extension("asm").exists();
    let counts = corpus::for_each(&files_in(Path::new(&folder), has_listing), |path, bytes| {
        let code = code_of(&Frame::parse(bytes).unwrap()).unwrap();
        let (ours, theirs) =
            (Shader::of(&code).instructions, text(&std::fs::read(path.with_extension("asm")).unwrap()));
        let (ours, theirs) = (tokens(&ours), tokens(&theirs));
        let theirs = &theirs[1 + theirs.iter().rposition(|token| *token == code.profile()).unwrap()..];
        for (theirs, ours) in theirs.iter().zip(&ours) {
            assert!(theirs == ours || is_same_literal(theirs, ours), "FXC has `{theirs}` for `{ours}`");
        }
        assert_eq!(theirs.len(), ours.len());
        code.instructions().count()
    });
    println!("{} instructions in {} listings agree", counts.iter().sum::<usize>(), counts.len());
}

#[test]
#[ignore = "needs the corpus"]
fn rdat_says_what_the_metadata_says() {
    let counts = corpus::for_each(&corpus::files(&["dxil"]), |_, bytes| {
        let frame = Frame::parse(bytes).unwrap();
        let data: RuntimeData = frame.read(FourCc::RDAT).unwrap()?;
        let module = shaderbox_ir::bitcode::read(frame.program()?.bitcode()).unwrap();
        let metadata = Metadata::read(&module).unwrap();

        let listed = data.resources.iter().map(|it| {
            let flags = [
                ResourceFlags::UAVGloballyCoherent,
                ResourceFlags::UAVCounter,
                ResourceFlags::UAVRasterizerOrderedView,
            ];
            (
                (it.class, it.id),
                (
                    &it.name,
                    it.kind,
                    [it.space, it.lower_bound, it.upper_bound],
                    flags.map(|flag| it.flags.contains(flag)),
                ),
            )
        });
        let declared = metadata.resources.iter().map(|it| {
            let flags = [it.globally_coherent, it.has_counter, it.rasterizer_ordered];
            ((it.class, it.id), (&it.name, it.kind, [it.space, it.lower_bound, it.upper_bound()], flags))
        });
        assert_eq!(listed.collect::<BTreeMap<_, _>>(), declared.collect());

        assert_eq!(data.functions.len(), module.bodies().count());
        for function in &data.functions {
            let id = module.find_global(&*function.name).expect("the program has the function");
            let entry = metadata.entry_points.iter().find(|entry| entry.function == Some(id));
            assert_eq!(
                function.shader_kind,
                entry.and_then(|entry| entry.stage).unwrap_or(ShaderKind::Library)
            );
            let mut attributes = function.node.iter().flat_map(|node| node.attributes.iter().flatten());
            if let Some(threads) =
                attributes.find(|attribute| attribute.kind == NodeAttributeKind::NumThreads)
            {
                assert_eq!(threads.size, entry.unwrap().threads.map(Vec::from));
            }
            let wave_size = entry.and_then(|entry| entry.wave_size).map_or(0, |size| size.minimum);
            assert!(function.min_wave_size.is_none_or(|stated| u32::from(stated) == wave_size));
            let is_declared =
                |name: &[u8]| module.find_global(name).is_some_and(|id| module[id].body().is_none());
            assert!(function.dependencies.iter().flatten().all(|name| is_declared(name)));
        }
        let subobjects: BTreeSet<_> = (module.named_nodes("dx.subobjects").iter())
            .map(|&node| {
                let operand = |at: usize| module[node].operands()[at].unwrap();
                (module.md_as_string(operand(0)).unwrap(), module.md_as_int(operand(1)).unwrap())
            })
            .collect();
        // DXC moves subobjects out of the program, unless it is to be linked.
        assert!(
            subobjects.is_empty()
                || subobjects == data.subobjects.iter().map(|it| (&*it.name, it.kind.0.into())).collect()
        );
        Some([data.resources.len(), data.functions.len()])
    });
    let [resources, functions] =
        [0, 1].map(|at| counts.iter().flatten().map(|count| count[at]).sum::<usize>());
    println!(
        "{} libraries agree on {resources} resources and {functions} functions",
        counts.iter().flatten().count()
    );
    assert!(resources > 100 && functions > 100);
}

#[test]
#[ignore = "needs the corpus"]
fn rdef_lists_what_the_program_declares() {
    let counts = corpus::for_each(&corpus::files(&["dxbc"]), |_, bytes| {
        let count = |frame: &Frame<'_>| {
            let (reflection, code): (Reflection, _) = (frame.read(FourCc::RDEF).ok()??, code_of(frame)?);
            let declared = code.bindings();
            for declaration in &declared {
                let listed = reflection
                    .bindings
                    .iter()
                    .find(|binding| binding.registers().contains(declaration.registers));
                let listed = listed.unwrap_or_else(|| panic!("{} is not listed", declaration.registers));
                let suffix = match listed.input_type {
                    InputType::CBuffer => "constantbuffer",
                    InputType::Sampler => "sampler",
                    InputType::Texture | InputType::TBuffer => "resource",
                    InputType::RWTyped => "typed",
                    InputType::ByteAddress | InputType::RWByteAddress => "raw",
                    _ => "structured",
                };
                // vkd3d's compiler declares one typed buffer as raw.
                let is_of_kind = declaration.opcode.name().unwrap().trim_end_matches('_').ends_with(suffix);
                assert!(is_of_kind || reflection.creator.starts_with(b"vkd3d"), "{}", listed.name);
                assert!(listed.id.is_none_or(|id| id == declaration.id), "{}", listed.name);
            }
            // The members of classes are bound through IFCE, and need no declaration.
            for binding in reflection.bindings.iter().filter(|_| frame.part(FourCc::IFCE).is_none()) {
                assert!(
                    declared.iter().any(|it| binding.registers().contains(it.registers)),
                    "{} is not declared",
                    binding.name
                );
            }
            Some(declared.len())
        };
        frames(bytes).iter().filter_map(count).collect::<Vec<_>>()
    });
    let counts = counts.concat();
    println!("{} programs agree on {} declarations", counts.len(), counts.iter().sum::<usize>());
    assert!(counts.len() > 900);
}

#[test]
#[ignore = "needs the corpus and dxc-oracle"]
fn a_library_passes_the_validator_with_its_rdat_rebuilt_without_hints() {
    let pairs = corpus::for_each(&corpus::files(&["dxil"]), |_, bytes| {
        let data: RuntimeData = Frame::parse(bytes).unwrap().read(FourCc::RDAT).unwrap()?;
        let part = RuntimeData { layout: None, ..data }.to_bytes(FourCc::RDAT).unwrap();
        Some((bytes.to_vec(), edit::replace(bytes, FourCc::RDAT, &part).unwrap().value))
    });
    let (old, new): (Vec<_>, Vec<_>) = pairs.into_iter().flatten().unzip();
    let verdicts = judge::accepted(&old);
    let accepted = verdicts.iter().filter(|&&is_accepted| is_accepted).count();
    println!("the validator accepts {accepted} of {} libraries", old.len());
    assert!(accepted > 50 && verdicts == judge::accepted(&new));
}
