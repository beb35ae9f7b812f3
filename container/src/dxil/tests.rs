//! Tests that span the layers, on a small pixel shader.

use shaderbox_ir::{Dialect, Module, TypeId, parse, print};

use super::*;
use crate::dx::{FeatureFlags, SemanticKind, ShaderKind};

/// Reads `RWTexture2D<float2> : register(u1)` and sums it across the wave.
pub(crate) const PIXEL_SHADER: &str = r#"
%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%Image = type { <2 x float> }

define void @main() {
  %image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 1, i1 false)
  %x = call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %texel = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %image, i32 undef, i32 %x, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)
  %red = extractvalue %dx.types.ResRet.f32 %texel, 0
  %sum = call float @dx.op.waveActiveOp.f32(i32 119, float %red, i8 0, i8 0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %sum)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare float @dx.op.waveActiveOp.f32(i32, float, i8, i8)
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.viewIdState = !{!7}
!dx.entryPoints = !{!8}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{null, !4, null, null}
!4 = !{!5}
!5 = !{i32 0, %Image* undef, !"image", i32 0, i32 1, i32 1, i32 2, i1 false, i1 false, i1 false, !6}
!6 = !{i32 0, i32 9}
!7 = !{[3 x i32] [i32 1, i32 1, i32 1]}
!8 = !{void ()* @main, !"main", !9, !3, !16}
!9 = !{!10, !14, null}
!10 = !{!11}
!11 = !{i32 0, !"COLUMN", i8 5, i8 0, !12, i8 1, i32 1, i8 1, i32 0, i8 0, !13}
!12 = !{i32 0}
!13 = !{i32 3, i32 1}
!14 = !{!15}
!15 = !{i32 0, !"SV_Target", i8 9, i8 16, !12, i8 0, i32 1, i8 1, i32 0, i8 0, !13}
!16 = !{i32 0, i64 532480}
"#;

fn module(text: &str) -> Module {
    parse(text, Dialect::Dxil).unwrap()
}

fn derived_flags(text: &str) -> ShaderFlags {
    let module = module(text);
    ShaderFlags::derive(&module, &Metadata::read(&module).unwrap(), &ResourceMap::of(&module).unwrap())
}

#[test]
fn metadata_is_read_typed_and_written_as_it_was() {
    let mut module = module(PIXEL_SHADER);
    let listing = print(&module).unwrap();
    let metadata = Metadata::read(&module).unwrap();
    assert_eq!(metadata.shader_model.to_string(), "ps_6_0");
    assert_eq!(metadata.resources[0].annotation(), [0x1002, 0x209]);
    assert_eq!(metadata.entry_points[0].signatures.outputs[0].kind, SemanticKind::Target);
    module.named_metadata.clear();
    metadata.write(&mut module);
    assert_eq!(print(&module).unwrap(), listing);
}

#[test]
fn malformed_metadata_names_the_field() {
    let error = Metadata::read(&module(&PIXEL_SHADER.replace(r#"!"image", i32 0"#, r#"!"image", null"#)));
    assert_eq!(
        error.unwrap_err().message(),
        "field 3 of the metadata for a resource must be an integer of 32 bits"
    );
}

#[test]
fn flags_follow_the_code_and_the_validator_version() {
    let expected = ShaderFlags::WaveOps | ShaderFlags::TypedUAVLoadAdditionalFormats;
    assert_eq!(derived_flags(PIXEL_SHADER), expected);
    assert_eq!(expected.features(), FeatureFlags::WaveOps | FeatureFlags::TypedUAVLoadAdditionalFormats);
    let scalar = PIXEL_SHADER.replace("<2 x float>", "float");
    assert_eq!(derived_flags(&scalar), ShaderFlags::WaveOps);
    assert_eq!(derived_flags(&scalar.replace("i32 1, i32 8}", "i32 1, i32 0}")), expected);
}

#[test]
fn arrays_count_toward_64_uavs_from_validator_1_6() {
    let has_flag = |size: &str, minor: &str| {
        let text =
            PIXEL_SHADER.replace("i32 0, i32 1, i32 1, i32 2,", &format!("i32 0, i32 1, i32 {size}, i32 2,"));
        derived_flags(&text.replace("i32 1, i32 8}", &format!("i32 1, i32 {minor}}}")))
            .contains(ShaderFlags::Max64UAVs)
    };
    assert_eq!(
        [has_flag("8", "6"), has_flag("9", "6"), has_flag("-1", "6"), has_flag("9", "5")],
        [false, true, true, false]
    );
}

#[test]
fn storing_flags_changes_nothing_else() {
    let mut module = module(PIXEL_SHADER);
    let expected = print(&module).unwrap().replace("i64 532480", "i64 4");
    ShaderFlags::Doubles.store(&mut module).unwrap();
    assert_eq!(print(&module).unwrap(), expected);
}

#[test]
fn operations_are_declared_as_dxc_declares_them() {
    let mut module = module(PIXEL_SHADER);
    let model = ShaderModel::new(ShaderKind::Compute, 2);
    let load = Op::CBufferLoadLegacy.declare(&mut module, Some(TypeId::HALF), model).unwrap();
    assert_eq!(Op::CBufferLoadLegacy.declare(&mut module, Some(TypeId::HALF), model), Ok(load));
    let listing = print(&module).unwrap();
    let declaration = "; Function Attrs: nounwind readonly\n\
        declare %dx.types.CBufRet.f16.8 @dx.op.cbufferLoadLegacy.f16(i32, %dx.types.Handle, i32) #0";
    assert!(listing.contains(declaration), "{listing}");
    assert_eq!(listing.matches("%dx.types.Handle = ").count(), 1);

    let mut fault = |op: Op, ty| op.declare(&mut module, Some(ty), model).unwrap_err().to_string();
    assert!(fault(Op::Sin, TypeId::DOUBLE).contains("`f64` of the DXIL operation Sin does not exist"));
    assert!(fault(Op::RawBufferLoad, TypeId::I64).contains("needs shader model 6.3"));
}
