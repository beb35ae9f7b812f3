; With no locals to promote, a member of a constant is still folded, and an unused choice still goes.
; RUN: shaderbox lower %s --emit ir | grep -E 'extract|select|call.*Store'

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" {
  %a = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %odd = trunc i32 %id to i1
  %unused = select i1 %odd, target("dx.TypedBuffer", i32, 1, 0, 0) %a, target("dx.TypedBuffer", i32, 1, 0, 0) %b
  %three = extractvalue [2 x i32] [i32 2, i32 3], 1
  %pair = extractvalue { i32, <2 x i32> } { i32 5, <2 x i32> <i32 6, i32 7> }, 1
  %seven = extractelement <2 x i32> %pair, i32 1
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %a, i32 %three, i32 %seven)
  ret void
}
