; A constant offset outside an element is refused for both targets.
; RUN: shaderbox lower %s --emit ir | grep 'call.*Store'
; RUN: for at in 8 -4; do sed "s/i32 4 ; AT/i32 $at/" %s | shaderbox lower -o %t; done
; RUN: sed 's/i32 4 ; AT/i32 8/; s/"dx.RawBuffer", %Pair, 1, 0/"spirv.VulkanBuffer", [0 x %Pair], 12, 1/' %s | shaderbox lower --triple spirv-vulkan1.3-compute -o %t
; So are a validator whose rules are not known, and whole arrays that add up to too many members.
; RUN: for version in '1, i32 10' '0, i32 0'; do sed "s/1, i32 8}/$version}/" %s | shaderbox lower -o %t; done
; RUN: sed 's/; MOVE/store [200000 x i32] zeroinitializer, ptr @table/' %s | shaderbox lower -o %t

target triple = "dxil-pc-shadermodel6.6-compute"

%Pair = type { i32, i32 }

@table = global [200000 x i32] zeroinitializer

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %pairs = call target("dx.RawBuffer", %Pair, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %pair = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Pair, 1, 0) %pairs, i32 3)
  %member = getelementptr i8, ptr %pair, i32 4 ; AT
  store i32 7, ptr %member
  ; MOVE
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
