use super::*;
use crate::dxil::Access;
use crate::spirv::assemble;

pub(super) const FRAGMENT: &str = r#"
    OpCapability Shader
    OpEntryPoint Fragment %main "main" %uv %basis
    OpName %uv "uv"
    OpName %Items "Items"
    OpName %images "images"
    OpDecorate %uv Location 1
    OpDecorate %basis Location 2
    OpDecorate %items DescriptorSet 3
    OpDecorate %items Binding 5
    OpDecorate %images Binding 0
    OpMemberDecorate %Push 0 Offset 16
    OpMemberDecorate %Push 1 Offset 32
    OpMemberDecorate %Push 1 MatrixStride 8
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %four = OpConstant %uint 4
    %float2 = OpTypeVector %float 2
    %float2x2 = OpTypeMatrix %float2 2
    %Items = OpTypeStruct %uint
    %Push = OpTypeStruct %uint %float2x2
    %image = OpTypeImage %float 2D 0 1 0 2 R32f
    %image4 = OpTypeArray %image %four
    %in2 = OpTypePointer Input %float2
    %in22 = OpTypePointer Input %float2x2
    %pItems = OpTypePointer StorageBuffer %Items
    %pUint = OpTypePointer StorageBuffer %uint
    %pPush = OpTypePointer PushConstant %Push
    %pImages = OpTypePointer UniformConstant %image4
    %pImage = OpTypePointer UniformConstant %image
    %uv = OpVariable %in2 Input
    %basis = OpVariable %in22 Input
    %items = OpVariable %pItems StorageBuffer
    %push = OpVariable %pPush PushConstant
    %images = OpVariable %pImages UniformConstant
    %plain = OpTypeFunction %void
    %takesImage = OpTypeFunction %void %pImage
    %main = OpFunction %void None %plain
    %start = OpLabel
    %item = OpAccessChain %pUint %items %zero
    %old = OpAtomicIAdd %uint %item %four %zero %four
    %first = OpAccessChain %pImage %images %zero
    %none = OpFunctionCall %void %paint %first
    OpReturn
    OpFunctionEnd
    %paint = OpFunction %void None %takesImage
    %target = OpFunctionParameter %pImage
    %body = OpLabel
    %loaded = OpLoad %image %target
    OpImageWrite %loaded %zero %zero
    OpReturn
    OpFunctionEnd"#;

pub(super) fn module(text: &str) -> Vec<u8> {
    assemble(text).unwrap().to_bytes()
}

#[test]
fn info_lists_descriptors_push_constants_and_locations() {
    let info = info(&module(FRAGMENT)).unwrap();
    let row = |it: &BindingInfo| {
        format!("{}.{:?} {} {} {:?} {:?}", it.space, it.register, it.name, it.type_name, it.count, it.element)
    };
    assert!(info.bindings.iter().map(row).eq([
        r#"0.Some(0) images StorageImage Some(4) Some("2DArray f32")"#,
        "3.Some(5) Items StorageBuffer Some(1) None"
    ]));
    assert!(info.bindings.iter().map(|it| it.access).eq([Some(Access::Written), Some(Access::Atomic)]));
    assert!(info.push_constants.iter().map(|it| (it.offset, it.end)).eq([(16, 48)]));
    assert!(info.inputs.iter().map(|it| (it.register, it.mask)).eq([
        (Some(1), 3),
        (Some(2), 3),
        (Some(3), 3)
    ]));
    assert_eq!(info.features, ["Shader"]);
}

#[test]
fn a_bound_below_an_id_is_found_and_mended() {
    let sound = module(FRAGMENT);
    let mut bytes = sound.clone();
    bytes[12] = 7;
    assert_eq!(check(&sound), []);
    assert_eq!(
        lines(&check(&bytes)),
        [format!("error Bound Header.Bound: is 7, but the largest id makes it {}", sound[12])]
    );
    assert_eq!(fix(&bytes).unwrap(), sound);
}

#[test]
fn ids_are_defined_exactly_once() {
    let mut module = assemble("%1 = OpTypeFloat 32  %2 = OpTypeVector %1 2  %3 = OpTypeVector %1 3").unwrap();
    module.words.to_mut()[8..10].copy_from_slice(&[2, 3]);
    assert_eq!(
        lines(&check(&module.to_bytes())),
        [
            "error Id Instructions: OpTypeVector at byte 48 defines %2 a second time",
            "error Id Instructions: OpTypeVector at byte 48 uses %3, which nothing defines",
        ]
    );
}

#[test]
fn a_shared_binding_is_only_noted() {
    let shared = FRAGMENT.replace("DescriptorSet 3", "DescriptorSet 0").replace("Binding 5", "Binding 0");
    let found = lines(&check(&module(&shared)));
    assert!(
        matches!(&found[..], [line] if line.starts_with("note Overlap") && line.ends_with("share set 0, binding 0"))
    );
}

#[test]
fn info_sees_through_decoration_groups_and_members_out_of_order() {
    let text = FRAGMENT.replace("%Push 0 Offset 16", "%Push 0 Offset 64").replace(
        "OpDecorate %images Binding 0",
        "OpDecorate %group Binding 9 %group = OpDecorationGroup OpGroupDecorate %group %images",
    );
    let info = info(&module(&text)).unwrap();
    assert!(info.bindings.iter().map(|it| it.register).eq([Some(9), Some(5)]));
    assert!(info.push_constants.iter().map(|it| (it.offset, it.end)).eq([(32, 68)]));
}
