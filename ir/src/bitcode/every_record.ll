target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%0 = type { i16 }
%list = type { %list*, i32 }
%"packed pair" = type <{ i8, double }>
%unknown = type opaque

$shared = comdat any

@letters = private unnamed_addr constant [4 x i8] c"abc\00", align 1
@ascii = constant [4 x i8] c"a c\00"
@latin = constant [2 x i8] c"\E9\00"
@bytes = constant [3 x i8] c"\00\FF\00", section "blob"
@floats = internal constant [2 x float] [float 1.000000e+00, float 0x7FF8000000000000], align 16
@halves = internal constant [2 x half] [half 0xH3C00, half 0xH8000]
@lanes = hidden global <2 x i64> <i64 -9223372036854775808, i64 1>
@wide = global i128 7
@ring = global %list { %list* @ring, i32 -1 }
@pair = weak_odr global %"packed pair" <{ i8 -128, double -0.000000e+00 }>
@elsewhere = external global %unknown
@0 = external addrspace(3) global [4 x i32], align 4
@numbered = thread_local externally_initialized global %0 zeroinitializer
@second = global float* getelementptr inbounds ([2 x float], [2 x float]* @floats, i32 0, i32 1)
@sum = global i32 add nuw (i32 ptrtoint (i128* @wide to i32), i32 4)
@choice = global i32 select (i1 icmp ult (i32 ptrtoint (i128* @wide to i32), i32 9), i32 1, i32 2)

@other = alias i128* @wide

define void @main() {
  ret void
}

; Function Attrs: noinline nounwind
define linkonce_odr signext i32 @shared(i32 %count, float, <4 x float>* noalias nocapture dereferenceable(16) %vector) #0 comdat align 8 !note !4 {
entry:
  %slot = alloca [2 x i32], align 4
  %many = alloca i32, i32 %count
  %1 = getelementptr inbounds [2 x i32], [2 x i32]* %slot, i32 0, i32 %count
  store volatile i32 %count, i32* %1, align 4, !tbaa !5, !note !4
  %2 = load <4 x float>, <4 x float>* %vector, align 16
  %3 = insertelement <4 x float> %2, float %0, i32 1
  %4 = shufflevector <4 x float> %3, <4 x float> undef, <2 x i32> <i32 3, i32 undef>
  %5 = fcmp fast olt <2 x float> %4, zeroinitializer
  %6 = extractelement <2 x i1> %5, i32 0
  br i1 %6, label %"late block", label %atomics

early:                                            ; preds = %"late block"
  %7 = add nuw nsw i32 %late, 1
  %8 = zext i32 %late to i64
  %9 = ashr exact i32 %7, %late
  call void @llvm.dbg.value(metadata i32 %late, i64 0, metadata !8, metadata !15), !dbg !16 ; var:"x" !DIExpression(DW_OP_bit_piece, 0, 16) func:"shared"
  call void @llvm.dbg.value(metadata i32 %count, i64 0, metadata !8, metadata !15), !dbg !16 ; var:"x" !DIExpression(DW_OP_bit_piece, 0, 16) func:"shared"
  call void @llvm.dbg.value(metadata i32 3, i64 0, metadata !8, metadata !15), !dbg !17 ; var:"x" !DIExpression(DW_OP_bit_piece, 0, 16) func:"shared"
  ret i32 %late

"late block":                                     ; preds = %atomics, %"late block", %entry
  %turn = phi i32 [ 0, %entry ], [ %late, %"late block" ], [ -5, %atomics ]
  %late = sub i32 %turn, 1
  switch i32 %late, label %"late block" [
    i32 7, label %early
    i32 8, label %never
  ]

atomics:                                          ; preds = %entry
  %10 = atomicrmw umax i32 addrspace(3)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(3)* @0, i32 0, i32 3), i32 1 seq_cst
  %11 = cmpxchg weak volatile i32* %many, i32 %10, i32 2 singlethread acq_rel monotonic
  %12 = insertvalue { i32, i1 } %11, i1 true, 1
  %13 = extractvalue { i32, i1 } %12, 0
  %14 = load atomic i32, i32* %many acquire, align 4
  store atomic i32 %13, i32* %many release, align 4
  fence seq_cst
  %15 = frem nnan arcp float %0, 2.000000e+00
  %16 = select i1 %6, float %15, float %0
  tail call fastcc void (i32, ...) @"caf\E9"(i32 inreg 1, float %16) #1
  br label %"late block"

never:                                            ; preds = %"late block"
  unreachable
}

declare fastcc void @"caf\E9"(i32, ...)

; Function Attrs: nounwind readnone
declare void @llvm.dbg.value(metadata, i64, metadata, metadata) #1

attributes #0 = { noinline nounwind "alone" "key"="value" }
attributes #1 = { nounwind readnone }

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}
!llvm.module.flags = !{!3}

!0 = !{i32 1, i32 0}
!1 = !{!"vs", i32 6, i32 0}
!2 = !{void ()* @main, !"main", null, null, null}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !{!4, !"\00\FF", null}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"root"}
!8 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "x", scope: !9, file: !10, line: 2, type: !11)
!9 = !DISubprogram(name: "shared", scope: !10, file: !10, line: 1, isLocal: false, isDefinition: true, isOptimized: false)
!10 = !DIFile(filename: "a.hlsl", directory: "")
!11 = !DICompositeType(tag: DW_TAG_array_type, size: 32, align: 32, elements: !12)
!12 = !{!13, !14}
!13 = !DISubrange(count: -1, lowerBound: -2)
!14 = !DIEnumerator(name: "Less", value: -3)
!15 = !DIExpression(DW_OP_bit_piece, 0, 16)
!16 = !DILocation(line: 2, column: 3, scope: !9)
!17 = !DILocation(line: 4, scope: !9, inlinedAt: !18)
!18 = distinct !DILocation(line: 5, column: 6, scope: !9)
