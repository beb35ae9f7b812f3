; Two elements of one array give one handle on a phi of indices; two resources give an error naming both.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'OpPhi|AccessChain'
; RUN: sed '/%b = /s/i32 5, i32 4/i32 6, i32 4/' %s | shaderbox lower - -o %t
target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() #0 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %a = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 0, i32 5, i32 4, i32 1, ptr null)
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %other, label %join

other:
  %b = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 0, i32 5, i32 4, i32 3, ptr null)
  br label %join

join:
  %image = phi target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) [ %a, %entry ], [ %b, %other ]
  %texel = call ptr @llvm.spv.resource.getpointer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) %image, i32 0)
  store i32 1, ptr %texel
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
