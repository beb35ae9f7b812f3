use super::*;
use crate::dx::{
    DescriptorRange, DescriptorTable, Digest, FeatureFlags, Filler, Frame, PsvInfo, ResourceClass,
    RootDescriptor, RootParameter, RootParameterType, RootSignature, ShaderVisibility, Signing,
    StaticSampler, TextureAddressMode,
};
use crate::dxil::Access;
use crate::dxil::tests::PIXEL_SHADER;
use crate::value::Computed;

fn psv(container: &mut Container) -> &mut PsvInfo {
    container.part_mut(FourCc::PSV0).unwrap().psv_info.as_mut().unwrap()
}

/// The findings after `edit`, of which `fix` must leave none and restore the original bytes.
fn mendable(edit: impl FnOnce(&mut Container)) -> Vec<String> {
    let sound = compiled(PIXEL_SHADER);
    let mut container = sound.clone();
    edit(&mut container);
    assert_eq!(fix(&container.to_bytes().unwrap()), sound.to_bytes());
    checked(&container)
}

/// The findings when only the program is edited.
fn with_program(from: &str, to: &str) -> Container {
    assert!(PIXEL_SHADER.contains(from));
    let mut container = compiled(PIXEL_SHADER);
    container.parts[5] = program_part(FourCc::DXIL, &PIXEL_SHADER.replace(from, to));
    container
}

fn with_root(parameter: RootParameter) -> Container {
    let root = RootSignature { version: 2, parameters: vec![parameter], ..RootSignature::default() };
    let mut container = compiled(PIXEL_SHADER);
    container.parts.push(Part { root_signature: Some(root), ..Part::named(FourCc::RTS0) });
    container
}

fn uav_table(first: u32, count: u32, shader_visibility: ShaderVisibility) -> RootParameter {
    let range = DescriptorRange {
        range_type: ResourceClass::UAV,
        num_descriptors: count,
        base_shader_register: first,
        offset_in_descriptors_from_table_start: u32::MAX,
        ..DescriptorRange::default()
    };
    let table = DescriptorTable { ranges: vec![range], ..DescriptorTable::default() };
    RootParameter { shader_visibility, table: Some(table), ..RootParameter::default() }
}

#[test]
fn a_sound_shader_has_no_findings() {
    assert_eq!(mendable(|_| {}), [""; 0]);
}

#[test]
fn a_missing_or_stale_digest_is_found() {
    let missing = mendable(|it| it.header.hash = Signing::Unsigned);
    assert!(matches!(&missing[..], [line] if line.starts_with("error Digest Header.Hash: is missing")));
    let stale = mendable(|it| it.header.hash = Signing::Bytes(Digest([7; 16])));
    let right = Frame::parse(&compiled(PIXEL_SHADER).to_bytes().unwrap()).unwrap().digest();
    assert_eq!(
        stale,
        [format!("error Digest Header.Hash: is {}, but the content makes it {right}", "07".repeat(16))]
    );
}

#[test]
fn a_hash_of_other_bitcode_is_found() {
    let found = mendable(|it| it.parts[4].hash.as_mut().unwrap().digest = Computed::Fixed(Digest([0; 16])));
    assert!(
        matches!(&found[..], [line] if line.starts_with("error Hash Parts[4].Hash.Digest: is 0000")),
        "{found:?}"
    );
}

#[test]
fn sizes_and_offsets_are_checked() {
    let mut container = compiled(PIXEL_SHADER);
    container.parts[1].gap = Some(Filler { data: [0; 4].as_slice().into() });
    assert_eq!(
        checked(&container),
        ["error Frame Header.PartOffsets[1]: is 76, but the end of what precedes ISG1 makes it 72"]
    );
    let bytes = compiled(PIXEL_SHADER).to_bytes().unwrap();
    assert!(lines(&check(&bytes[..bytes.len() - 4]))[0].contains("the file is cut short"));
    let found = mendable(|it| it.parts[5].program.as_mut().unwrap().size = Computed::Fixed(9999));
    assert!(found[0].starts_with("error Frame Parts[5].Program.Size: is 9999"));
}

#[test]
fn parts_are_compared_with_the_program_field_by_field() {
    let source = "but the program in Parts[5].Program makes it";
    assert_eq!(
        mendable(|it| it.parts[0].flags = Some(FeatureFlags::TypedUAVLoadAdditionalFormats)),
        [format!("error Features Parts[0].Flags.WaveOps: is false, {source} true")]
    );
    assert_eq!(
        mendable(|it| it.parts[1].signature.as_mut().unwrap().parameters[0].register = 2),
        [format!("error Signature Parts[1].Signature.Parameters[0].Register: is 2, {source} 0")]
    );
    assert_eq!(
        mendable(|it| psv(it).resources[0].space = 3),
        [format!("error Psv Parts[3].PSVInfo.Resources[0].Space: is 3, {source} 0")]
    );
    assert_eq!(
        mendable(|it| it.parts[5].program.as_mut().unwrap().minor_version = 2)[0],
        "error ProgramHeader Parts[5].Program.MinorVersion: is 2, but `!dx.shaderModel` makes it 0"
    );
    assert_eq!(
        mendable(|it| _ = it.parts.remove(0)),
        ["error Frame Parts: there is no SFI0, which the program in Parts[4].Program calls for"]
    );
}

#[test]
fn psv_has_the_size_that_the_validator_version_expects() {
    for (minor, size) in [(0, 24), (5, 36), (7, 48), (8, 52)] {
        let text = PIXEL_SHADER.replace("i32 1, i32 8}", &format!("i32 1, i32 {minor}}}"));
        let bytes = compiled(&text).to_bytes().unwrap();
        let psv = Frame::parse(&bytes).unwrap().part(FourCc::PSV0).unwrap().data;
        assert_eq!((psv[0], memchr::memmem::find(psv, b"main").is_some()), (size, minor == 8));
    }
    assert_eq!(
        mendable(|it| (psv(it).version, psv(it).entry_name) = (2, None)),
        [
            "error PsvVersion Parts[3].PSVInfo.Version: is 2, but validator version 1.8 in Parts[5].Program makes it 3"
        ]
    );
}

#[test]
fn flags_that_the_code_no_longer_calls_for_are_mended() {
    let container = with_program(
        "call float @dx.op.waveActiveOp.f32(i32 119, float %red, i8 0, i8 0)",
        "fadd float %red, %red",
    );
    let found = checked(&container);
    assert!(
        found[0].ends_with("the shader flags 532480, but the code makes them 8192 (-WaveOps)"),
        "{found:?}"
    );
    assert!(
        found[1]
            .ends_with("`dx.op.waveActiveOp.f32` is declared and never called, which the validator refuses")
    );
    assert_eq!(found.len(), 3);
    assert_eq!(check(&fix(&container.to_bytes().unwrap()).unwrap()), []);
}

#[test]
fn a_handle_left_behind_by_its_resource_is_found() {
    let found = checked(&with_program(r#"!"image", i32 0, i32 1"#, r#"!"image", i32 0, i32 4"#));
    assert_eq!(
        found[2],
        "error Binding Parts[5].Program: a call of CreateHandle takes register 1 of u4 (`image`)"
    );
}

#[test]
fn overlapping_bindings_are_found() {
    let second = r#"!4 = !{!5, !20}
        !20 = !{i32 1, %Image* undef, !"all", i32 0, i32 0, i32 3, i32 2, i1 false, i1 false, i1 false, !6}"#;
    let found = checked(&compiled(&PIXEL_SHADER.replace("!4 = !{!5}", second)));
    assert_eq!(found, ["error Overlap Parts[5].Program: u1 (`image`) overlaps u0-u2 (`all`)"]);
}

#[test]
fn a_root_signature_must_cover_each_binding() {
    let fault = |parameter| checked(&with_root(parameter)).pop();
    assert_eq!(fault(uav_table(0, u32::MAX, ShaderVisibility::Pixel)), None);
    let uncovered = "error RootSignature Parts[6].RootSignature: Parts[5].Program binds u1 (`image`), \
        but no parameter or sampler that its stage sees covers that";
    assert_eq!(fault(uav_table(0, 1, ShaderVisibility::All)).unwrap(), uncovered);
    assert_eq!(fault(uav_table(1, 1, ShaderVisibility::Vertex)).unwrap(), uncovered);
    let descriptor = Some(RootDescriptor { shader_register: 1, ..RootDescriptor::default() });
    let in_root =
        RootParameter { parameter_type: RootParameterType::UAV, descriptor, ..RootParameter::default() };
    assert!(fault(in_root).unwrap().ends_with("a root descriptor cannot hold a typed resource or a counter"));
}

#[test]
fn a_debug_copy_is_noted_once_its_instructions_differ() {
    let with_copy = |text: &str| {
        let mut container = compiled(PIXEL_SHADER);
        container.parts.push(program_part(FourCc::ILDB, text));
        checked(&container)
    };
    assert_eq!(with_copy(&PIXEL_SHADER.replace("%red", "%renamed")), [""; 0]);
    let found = with_copy(&PIXEL_SHADER.replace("%texel, 0", "%texel, 1"));
    assert!(
        matches!(&found[..], [line] if line.starts_with("note StaleCopy Parts[6].Program: the instructions of `main`"))
    );
}

#[test]
fn writing_warns_of_a_text_program_but_not_of_what_a_document_states_on_purpose() {
    let mut container = compiled(PIXEL_SHADER);
    container.header.hash = Signing::Unsigned;
    container.parts.remove(0);
    psv(&mut container).depth_output = Some(1);
    let warned = |container: &Container| {
        let written = write_checked(container.clone(), Default::default()).unwrap();
        assert_eq!(Ok(written.value), container.to_bytes());
        written
            .warnings
            .iter()
            .map(|warning| crate::display_path(warning.path()).to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(warned(&container), [""; 0]);
    let program = container.parts[4].program.as_mut().unwrap();
    (program.data, program.ir) = (None, Some(PIXEL_SHADER.into()));
    assert_eq!(warned(&container), ["Parts[2].PSVInfo.DepthOutput"]);
}

#[test]
fn info_names_bindings_from_the_reflection_copy() {
    let mut container = compiled(&PIXEL_SHADER.replace(r#"!"image""#, r#"!"""#));
    let described = |container: &Container| info(&container.to_bytes().unwrap()).unwrap();
    let nameless = BindingInfo {
        type_name: "RWTexture2D".into(),
        class: Some(ResourceClass::UAV),
        register: Some(1),
        count: Some(1),
        element: Some("f32x2".into()),
        access: Some(Access::Read),
        ..BindingInfo::default()
    };
    assert_eq!(described(&container).bindings, std::slice::from_ref(&nameless));
    let copy = Container { parts: vec![program_part(FourCc::DXIL, PIXEL_SHADER)], ..Container::default() }
        .to_bytes()
        .unwrap();
    container.parts.push(Part::raw(FourCc::STAT, Frame::parse(&copy).unwrap().parts()[0].data));
    assert_eq!(described(&container).bindings, [BindingInfo { name: "image".into(), ..nameless }]);
}

#[test]
fn info_falls_back_on_psv_when_the_program_is_unreadable() {
    let mut container = compiled(PIXEL_SHADER);
    container.parts[5].program.as_mut().unwrap().data = Some(b"junk".as_slice().into());
    let info = info(&container.to_bytes().unwrap()).unwrap();
    assert_eq!((info.model.as_deref(), info.unread.len()), (Some("ps_6_0"), 1));
    assert_eq!((&*info.bindings[0].type_name, info.bindings[0].access), ("RWTexture2D", None));
}

#[test]
fn info_writes_the_root_signature_in_hlsl() {
    let mut container = with_root(uav_table(1, u32::MAX, ShaderVisibility::Pixel));
    let root = container.parts[6].root_signature.as_mut().unwrap();
    root.allow_stream_output = true;
    root.samplers.push(StaticSampler {
        address_u: TextureAddressMode::MirrorOnce,
        max_lod: 4.0,
        ..StaticSampler::default()
    });
    assert_eq!(
        info(&container.to_bytes().unwrap()).unwrap().root_signature.unwrap(),
        "RootFlags(ALLOW_STREAM_OUTPUT),\n\
         DescriptorTable(UAV(u1, numDescriptors = unbounded), visibility = SHADER_VISIBILITY_PIXEL),\n\
         StaticSampler(s0, addressU = TEXTURE_ADDRESS_MIRROR_ONCE, maxLOD = 4.0)"
    );
}

#[test]
fn an_idle_operation_whose_address_is_taken_stops_a_fix() {
    let taken =
        "declare void @dx.op.discard(i32, i1)\n@taken = global void (i32, i1)* @dx.op.discard\ndefine void";
    assert!(fix(&with_program("define void", taken).to_bytes().unwrap()).is_err());
}

#[test]
fn info_names_a_library_function_as_its_source_does() {
    let container = compiled(&PIXEL_SHADER.replace(r#"!"main""#, r#"!"\01?cast@@YAXXZ""#));
    assert_eq!(info(&container.to_bytes().unwrap()).unwrap().entry_points[0].name, "cast".into());
}
