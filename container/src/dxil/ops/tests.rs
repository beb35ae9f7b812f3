use super::*;

#[test]
fn a_row_says_what_the_listing_does() {
    let op = Op::from_code(68).unwrap();
    assert_eq!((op, op.class(), op.summary()), (Op::BufferLoad, "bufferLoad", "BufferLoad(srv,index,wot)"));
    let parameters = [("srv", ValueType::Handle), ("index", ValueType::I32), ("wot", ValueType::I32)];
    assert!(op.parameters().eq(parameters));
    assert!(op.overloads().eq([Overload::F16, Overload::F32, Overload::I16, Overload::I32]));
    assert_eq!(Op::WaveIsFirstLane.summary(), "WaveIsFirstLane()");
    assert_eq!(Op::WaveIsFirstLane.parameters().count(), 0);
    assert_eq!((Op::AnnotateHandle.code(), Op::CreateHandleFromBinding.code()), (216, 217));
}

#[test]
fn opcodes_are_dense_but_for_the_reserved() {
    let reserved = |code| matches!(code, 226..=237 | 259..=261 | 290..=302 | 305..=308 | 312..);
    for code in 0..400 {
        assert_eq!(Op::from_code(code).is_none(), reserved(code), "{code}");
    }
    assert!(Op::all().all(|op| Op::from_name(&op.name().to_lowercase()) == Some(op)));
}

#[test]
fn attributes_go_by_version() {
    let at = |op: Op, minor| op.attributes(Version::new(1, minor)).collect::<Vec<_>>();
    assert_eq!(at(Op::CreateHandle, 0), [Attribute::ReadOnly]);
    assert_eq!(at(Op::AnnotateHandle, 6), [Attribute::ReadNone]);
    assert_eq!(at(Op::AnnotateHandle, 5), []);
    assert_eq!(at(Op::Barrier, 9), [Attribute::NoDuplicate]);
    assert_eq!(at(Op::IgnoreHit, 3), [Attribute::NoReturn]);
    assert_eq!(at(Op::WaveGetLaneIndex, 0), [Attribute::ReadOnly]);
    assert_eq!(at(Op::WaveReadLaneAt, 0), []);
}

#[test]
fn properties_limit_what_may_move() {
    assert!(Op::WriteSamplerFeedback.properties().eq([Property::IsGradient, Property::IsFeedback]));
    assert!(Op::Sin.is_movable() && !Op::DerivFineX.is_movable() && !Op::BufferLoad.is_movable());
    assert!(Op::BufferLoad.is_removable() && !Op::Barrier.is_removable());
}

#[test]
fn an_operation_outside_its_model_says_so() {
    let fault =
        |op: Op, stage, minor| op.check_model(ShaderModel::new(stage, minor)).unwrap_err().to_string();
    assert!(fault(Op::Discard, ShaderKind::Compute, 0).ends_with("in the Compute stage, only in Pixel"));
    assert!(fault(Op::Dot4AddI8Packed, ShaderKind::Compute, 3).contains("needs shader model 6.4"));
    assert!(fault(Op::DerivFineX, ShaderKind::Compute, 5).contains("needs shader model 6.6"));
    assert!(fault(Op::CreateHandle, ShaderKind::Pixel, 6).contains("removed in shader model 6.6"));
    assert_eq!(Op::DerivFineX.check_model(ShaderModel::new(ShaderKind::Pixel, 0)), Ok(()));
}
