target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%0 = type <{ i8, half }>
%"class.List<float>" = type { float, %"class.List<float>"*, %hidden* }
%hidden = type opaque
%dx.types.Handle = type { i8* }

@"\01?shared@@3PAIA" = external addrspace(3) global [4 x i32], align 4
@table = internal unnamed_addr constant [5 x float] [float 1.000000e+00, float -0.000000e+00, float 0x3FB99999A0000000, float 0x7FF4000020000000, float 0xFFF0000000000000]
@0 = private constant %0 <{ i8 -1, half 0xH3C00 }>, section "a"
@text = constant [4 x i8] c"a\22\5C\00"
@list = global %"class.List<float>" zeroinitializer

define void @main() {
  %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i1 false), !dbg !10 ; line:3 col:7
  %2 = alloca [2 x <2 x double>], align 8
  %3 = load i32, i32 addrspace(3)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(3)* @"\01?shared@@3PAIA", i32 0, i32 1), align 4, !tbaa !11
  call void @llvm.dbg.value(metadata i32 %3, i64 0, metadata !12, metadata !14) #1, !dbg !10 ; var:"x" !DIExpression(DW_OP_bit_piece, 6, 32) func:"main"
  switch i32 %3, label %4 [
    i32 -1, label %done
  ]

; <label>:4                                       ; preds = %4, %0
  %5 = phi float [ 2.500000e-01, %0 ], [ %6, %4 ]
  %6 = fmul fast float %5, %5
  %7 = getelementptr [4 x i32], [4 x i32] addrspace(3)* @"\01?shared@@3PAIA", i32 0, i32 %3
  %8 = atomicrmw umax i32 addrspace(3)* %7, i32 1 seq_cst
  %9 = cmpxchg i32 addrspace(3)* %7, i32 0, i32 %8 seq_cst seq_cst
  %10 = extractvalue { i32, i1 } %9, 1
  %sum = add nuw nsw i32 %8, 1
  %11 = fcmp nnan ult float %6, 1.000000e+10
  br i1 %11, label %4, label %done, !llvm.loop !15

done:                                             ; preds = %4, %0
  ret void
}

; Function Attrs: nounwind readonly
declare %dx.types.Handle @dx.op.createHandle(i32, i1 zeroext) #0

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

attributes #0 = { nounwind readonly "fp32-denorm-mode"="any" "plain" }
attributes #1 = { nounwind }

!llvm.dbg.cu = !{!0}
!dx.entryPoints = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, producer: "dxc", isOptimized: false, runtimeVersion: 0, emissionKind: 1, enums: !2, subprograms: !3)
!1 = !DIFile(filename: "C:\5Ca\0D\0A\C3\A9.hlsl", directory: "")
!2 = !{}
!3 = !{!4}
!4 = !DISubprogram(name: "main", scope: !1, file: !1, line: 2, type: !5, isLocal: false, isDefinition: true, flags: DIFlagPublic | DIFlagPrototyped, isOptimized: false, function: void ()* @main)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7}
!7 = !DISubrange(count: -1, lowerBound: -2)
!8 = !{void ()* @main, !"main", null, !9}
!9 = !{i64 -9223372036854775808, <2 x i1> <i1 true, i1 undef>}
!10 = !DILocation(line: 3, column: 7, scope: !4)
!11 = !{!"int"}
!12 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "x", scope: !4, file: !1, line: 3, type: !13)
!13 = !DIBasicType(name: "int", size: 32, align: 32, encoding: DW_ATE_signed)
!14 = !DIExpression(DW_OP_bit_piece, 6, 32)
!15 = distinct !{!15}
