//! Layouts that trip other tools.

use shaderbox_container::dx::{FourCc, Frame};
use shaderbox_yaml::diff::{Kind, Options, diff};
use shaderbox_yaml::{BuildOptions, DumpOptions, dump, from_yaml, to_yaml};

use super::{FIXTURES, exact_dump, is_signed};
use crate::support::edits::replaced;
use crate::support::fixture;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// An unsigned container, put together without the writer. Each part follows its gap.
fn container(parts: &[(&str, &[u8], &[u8])]) -> Vec<u8> {
    let (start, mut offsets, mut body) = (32 + 4 * parts.len(), Vec::new(), Vec::new());
    for (name, gap, data) in parts {
        body.extend(*gap);
        offsets.push((start + body.len()) as u32);
        body.extend([name.as_bytes(), &words(&[data.len() as u32]), data].concat());
    }
    let header = words(&[0, 0, 0, 0, 1, (start + body.len()) as u32, parts.len() as u32]);
    [b"DXBC", &header[..], &words(&offsets), &body].concat()
}

/// An ISG1 of TEXCOORD0 and TEXCOORD1, whose names lie at these offsets in `names`.
fn signature(offsets: [u32; 2], names: &[u8]) -> Vec<u8> {
    let record = |index: u32| words(&[0, 72 + offsets[index as usize], index, 0, 3, index, 0xF, 0]);
    [words(&[2, 8]), record(0), record(1), names.to_vec()].concat()
}

fn part(bytes: &[u8], name: FourCc) -> &[u8] {
    Frame::parse(bytes).unwrap().part(name).unwrap().data
}

fn build(parts: &str) -> Vec<u8> {
    from_yaml(format!("--- !dxcontainer\nParts: [{parts}]")).unwrap()
}

#[test]
fn parts_at_odd_offsets_decode_and_gain_no_padding() {
    let bytes =
        container(&[("ISG1", &[], &signature([0, 0], b"TEXCOORD\0")), ("SFI0", &[], &words(&[1, 0]))]);
    assert_eq!(Frame::parse(&bytes).unwrap().parts()[1].offset % 4, 1);
    assert!(exact_dump(&bytes).contains("Doubles:         true"));
    let llvm = dump(&bytes, DumpOptions { llvm: true, ..DumpOptions::default() }).unwrap().value;
    assert!(llvm.contains("Name:            TEXCOORD") && llvm.contains("Doubles:         true"));
}

#[test]
fn shared_and_repeated_names_keep_their_style_through_an_edit() {
    let shared = container(&[("ISG1", &[], &signature([0, 0], b"TEXCOORD\0\xAB\xAB\xAB"))]);
    let repeated = container(&[("ISG1", &[], &signature([0, 9], b"TEXCOORD\0TEXCOORD\0\0\0"))]);
    let renamed =
        |bytes: &[u8], count| from_yaml(exact_dump(bytes).replacen("TEXCOORD", "UV", count)).unwrap();
    assert_eq!(part(&renamed(&shared, 2), FourCc::ISG1), signature([0, 0], b"UV\0\xAB"));
    assert_eq!(part(&renamed(&repeated, 2), FourCc::ISG1), signature([0, 3], b"UV\0UV\0\0\0"));
    assert_eq!(part(&renamed(&shared, 1), FourCc::ISG1), signature([0, 3], b"UV\0TEXCOORD\0"));
}

#[test]
fn the_order_of_psv_names_survives_and_is_a_matter_of_layout() {
    let psv = |offsets: [u32; 2], names: &[u8; 16]| {
        let record =
            [words(&[36, 0, 0, 0, 0, 0, !0, 1, 2, 0]), words(&[0, 16]), names.to_vec(), words(&[1, 0, 16])];
        let elements = offsets.map(|name| words(&[name, 0, 0x0001_0001, 3]));
        container(&[("PSV0", &[], &[record.concat(), elements.concat()].concat())])
    };
    let (first, second) = (psv([1, 10], b"\0TEXCOORD\0COORD\0"), psv([7, 1], b"\0COORD\0TEXCOORD\0"));
    let merged = psv([1, 4], b"\0TEXCOORD\0\0\0\0\0\0\0");
    for other in [&second, &merged] {
        assert!(exact_dump(other).contains("Name:            COORD"));
        let findings = diff(exact_dump(&first).as_bytes(), other, &Options::default()).unwrap().findings;
        assert!(
            !findings.is_empty() && findings.iter().all(|finding| finding.kind == Kind::Layout),
            "{findings:?}"
        );
        assert!(diff(&first, other, &Options::ignoring("layout").unwrap()).unwrap().is_empty());
    }
}

#[test]
fn a_psv_record_of_any_size_shows_the_fields_that_are_known() {
    for (size, version, last) in [
        (24, 0, "MaximumWaveLaneCount"),
        (36, 1, "SigOutputVectors"),
        (48, 2, "NumThreadsZ"),
        (52, 3, "EntryName"),
        (56, 4, "NumBytesGroupSharedMemory"),
        (64, 4, "Data: |\n        07000000 08000000"),
    ] {
        let record = words(&[0, 0, 0, 0, 4, 32, 5, 0, 0, 8, 4, 2, 0, 128, 7, 8]);
        let tables = if size > 24 { words(&[4, 0, 0]) } else { Vec::new() };
        let psv = [&words(&[size]), &record[..size as usize], &words(&[0]), &tables].concat();
        let text = exact_dump(&container(&[("PSV0", &[], &psv)]));
        assert!(text.contains(&format!("Version:         {version}")) && text.contains(last), "{text}");
        assert_eq!(text.contains("Data"), size == 64, "{text}");
    }
}

#[test]
fn frames_come_back_as_they_were_written() {
    let (private, flags) = (("PRIV", &[][..], &b"hello"[..]), ("SFI0", &[][..], &[0; 8][..]));
    let nested = container(&[flags]);
    let function = ("LIBF", &[][..], &nested[..]);
    let gapped = ("XYZW", &b"\0gap"[..], &[][..]);
    for parts in
        [&[private, flags][..], &[flags, private], &[function, function], &[], &[gapped, flags, gapped]]
    {
        let mut bytes = container(parts);
        exact_dump(&bytes);
        bytes.extend(b"end");
        assert!(exact_dump(&bytes).contains("Overlay"));
        bytes[24] += 3;
        assert!(exact_dump(&bytes).contains("Trailer"));
    }
}

#[test]
fn a_sized_part_without_content_is_what_yaml2obj_makes_it() {
    let bytes = build("{ Name: ISG1, Size: 8 }, { Name: ISGN, Size: 8 }");
    assert_eq!([part(&bytes, FourCc::ISG1), part(&bytes, FourCc::ISGN)], [words(&[0, 8]), words(&[0, 0])]);
}

#[test]
fn dxil_and_ildb_each_keep_their_own_bitcode() {
    let bytes = fixture("scale-debug.dxil");
    let edited = from_yaml(replaced(&exact_dump(&bytes), "fmul fast", "fadd fast")).unwrap();
    assert_ne!(part(&edited, FourCc::ILDB), part(&bytes, FourCc::ILDB));
    assert_eq!(part(&edited, FourCc::DXIL), part(&bytes, FourCc::DXIL));
}

#[test]
fn a_root_signature_alone_is_readable_in_each_version() {
    for (version, range_size) in [(1, 20), (2, 24), (3, 24)] {
        let range = "{ RangeType: SRV, NumDescriptors: -1, BaseShaderRegister: 2 }";
        let table =
            format!("Parameters: [{{ ParameterType: DescriptorTable, Table: {{ Ranges: [{range}] }} }}]");
        let bytes = build(&format!("{{ Name: RTS0, RootSignature: {{ Version: {version}, {table} }} }}"));
        assert_eq!(part(&bytes, FourCc::RTS0)[..20], words(&[version, 1, 24, 0, 44 + range_size]));
        assert_eq!(part(&bytes, FourCc::RTS0)[44..56], words(&[0, !0, 2]));
        assert!(exact_dump(&bytes).contains("NumDescriptors:  -1"));

        let sampler = "Samplers: [{ ShaderRegister: 0xFFFFFFFF }]";
        let bytes = build(&format!("{{ Name: RTS0, RootSignature: {{ Version: {version}, {sampler} }} }}"));
        assert!(exact_dump(&bytes).contains("ShaderRegister:  4294967295"));
    }
}

#[test]
fn a_signed_file_signs_again_to_the_same_bytes() {
    for name in FIXTURES {
        let bytes = fixture(name);
        let mut zeroed = bytes.clone();
        zeroed[4..20].fill(0);
        assert_eq!(from_yaml(replaced(&exact_dump(&zeroed), "Unsigned", "Signed")).unwrap(), bytes);
    }
}

/// The last block has one form up to 55 hashed bytes and another from 56. The corpus vouches for both.
#[test]
fn the_digest_is_right_on_both_sides_of_56_bytes() {
    for (size, digest) in [(31, "38ff23dda1cd1e9d6ab148f3991fda2d"), (32, "a193719e3621d8a9fa4eed6c645fad3f")]
    {
        let bytes = build(&format!("{{ Name: XYZW, Size: {size} }}"));
        assert_eq!(
            (bytes.len() - 20, Frame::parse(&bytes).unwrap().digest().to_string()),
            (size + 24, digest.to_owned())
        );
    }
}

#[test]
fn a_name_that_looks_like_yaml_stays_a_name() {
    for name in [
        &b"true"[..],
        b"1234",
        b"a: b",
        b"null",
        b"caf\xE9",
        b"~",
        b" x",
        b"a\nb",
        b"[[N=4]]",
        b"# x",
        b"<none>",
    ] {
        let bytes = container(&[("ISG1", &[], &signature([0, 0], &[name, b"\0"].concat()))]);
        assert!(!exact_dump(&bytes).contains("Data"));
    }
}

#[test]
fn brackets_in_a_shaders_own_text_are_no_macros() {
    let text =
        replaced(&to_yaml(&fixture("scale-debug.dxil")).unwrap(), "// Multiplies", "[[unroll]] [[N=4]]");
    let bytes = from_yaml(format!("# macros: off\n{text}")).unwrap();
    let text = exact_dump(&bytes);
    assert!(text.starts_with("# macros: off\n") && text.contains("[[unroll]] [[N=4]]") && is_signed(&bytes));
}

#[test]
fn dependency_tables_follow_an_edit_of_their_counts() {
    let hull = |inputs: u8, outputs: u8, map: &str, patch_map: &str| {
        build(&format!(
            "{{ Name: PSV0, PSVInfo: {{ ShaderStage: Hull, SigInputVectors: {inputs}, SigOutputVectors: [{outputs}], \
             SigPatchConstOrPrimVectors: 1, InputOutputMap: [[{map}]], InputPatchMap: [{patch_map}] }} }}"
        ))
    };
    let (one, two) = (hull(1, 8, "1,2,3,4", "5,6,7,8"), hull(2, 8, "1,2,3,4,0,0,0,0", "5,6,7,8,0,0,0,0"));
    let edited =
        |bytes: &[u8], old: &str, new: &str| from_yaml(replaced(&exact_dump(bytes), old, new)).unwrap();
    assert_eq!(edited(&one, "SigInputVectors: 1", "SigInputVectors: 2"), two);
    assert_eq!(edited(&two, "SigInputVectors: 2", "SigInputVectors: 1"), one);
    assert_eq!(edited(&one, "Vectors: [ 8", "Vectors: [ 9"), hull(1, 9, "1,0,2,0,3,0,4,0", "5,6,7,8"));
}

#[test]
fn parts_that_share_their_bytes_are_not_decoded_without_end() {
    let info = "{ Name: ILDN, DebugName: { DebugName: LONG } }".replace("LONG", &"n".repeat(1000));
    let bytes = from_yaml(format!(
        "--- !dxcontainer\nHeader: {{ StoredPartOffsets: [48, 48, 48, 48], PartCount: 4 }}\nParts: [{info}]"
    ))
    .unwrap();
    let dumped = dump(&bytes, DumpOptions::default()).unwrap();
    assert_eq!((dumped.value.matches("nnn\n").count(), dumped.warnings.len()), (2, 2));
    assert_eq!(from_yaml(dumped.value).unwrap(), bytes);
}

#[test]
fn zeros_after_default_values_count_against_the_size_limit() {
    let variable = |value| {
        format!(
            "{{ Name: v, Offset: 0, Size: 1000000, DefaultValue: [{value}], \
             Type: {{ Class: Scalar, Rows: 1, Columns: 1 }} }}"
        )
    };
    let variables = Vec::from_iter((0..9).map(variable)).join(", ");
    let yaml = format!(
        "--- !dxcontainer\nParts: [{{ Name: RDEF, Reflection: {{ MajorVersion: 4, MinorVersion: 0, \
         ShaderKind: Pixel, ConstantBuffers: [{{ Name: c, Size: 0, Variables: [{variables}] }}] }} }}]"
    );
    let options = BuildOptions { max_size: 1_500_000, ..BuildOptions::default() };
    let error = shaderbox_yaml::build(yaml.as_bytes(), &options).unwrap_err().to_string();
    assert!(error.contains("Variables[2].Size"), "{error}");
}

#[test]
fn psv_with_too_many_semantic_indices_stays_data() {
    let warnings = |count: usize| {
        let indices = "0,".repeat(count);
        let bytes = build(&format!(
            "{{ Name: PSV0, PSVInfo: {{ ShaderStage: Pixel, Layout: {{ Indices: [{indices}] }} }} }}"
        ));
        dump(&bytes, DumpOptions::default()).unwrap().warnings
    };
    assert_eq!(warnings(4096), []);
    assert!(warnings(4097)[0].message().ends_with("more than 4096 semantic indices"));
}
