; The row and lane, index and offset, or mask that each access becomes, before and from shader model 6.2.
; RUN: shaderbox lower %s --emit ir | grep -E 'call.*[bB]uffer|extractvalue'
; RUN: shaderbox lower %s --emit ir --triple dxil-pc-shadermodel6.0-compute | grep -E 'call.*\.buffer'
; RUN: shaderbox lower %s --emit resources | grep 'Element'

target triple = "dxil-pc-shadermodel6.2-compute"

%Scalars = type <{ i32, i32, <2 x i32> }>
%Rows = type <{ [2 x <4 x i32>] }>
%Pair = type { i32, i32 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %b0 = call target("dx.CBuffer", %Scalars) @llvm.dx.resource.handlefrombinding.tdx.a(i32 0, i32 0, i32 1, i32 0, ptr null)
  %last = call ptr addrspace(2) @llvm.dx.resource.getpointer.tdx.a(target("dx.CBuffer", %Scalars) %b0, i32 12)
  %y = load i32, ptr addrspace(2) %last
  %b1 = call target("dx.CBuffer", %Rows) @llvm.dx.resource.handlefrombinding.tdx.b(i32 0, i32 1, i32 1, i32 0, ptr null)
  %rows = call ptr addrspace(2) @llvm.dx.resource.getpointer.tdx.b(target("dx.CBuffer", %Rows) %b1, i32 0)
  %lane = getelementptr <4 x i32>, ptr addrspace(2) %rows, i32 1, i32 3
  %w = load i32, ptr addrspace(2) %lane

  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.c(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at16 = call ptr @llvm.dx.resource.getpointer.tdx.c(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 16)
  %at20 = getelementptr i8, ptr %at16, i32 4
  store i32 %y, ptr %at20
  %pairs = call target("dx.RawBuffer", %Pair, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.d(i32 0, i32 1, i32 1, i32 0, ptr null)
  %pair = call ptr @llvm.dx.resource.getpointer.tdx.d(target("dx.RawBuffer", %Pair, 1, 0) %pairs, i32 2)
  %second = getelementptr %Pair, ptr %pair, i32 0, i32 1
  store i32 %w, ptr %second

  %f1 = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.e(i32 0, i32 2, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer.f32(target("dx.TypedBuffer", float, 1, 0, 0) %f1, i32 0, float 1.0)
  %f2 = call target("dx.TypedBuffer", <2 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.f(i32 0, i32 3, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer.v2f32(target("dx.TypedBuffer", <2 x float>, 1, 0, 0) %f2, i32 0, <2 x float> <float 1.0, float 2.0>)
  %f3 = call target("dx.TypedBuffer", <3 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.g(i32 0, i32 4, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer.v3f32(target("dx.TypedBuffer", <3 x float>, 1, 0, 0) %f3, i32 0, <3 x float> <float 1.0, float 2.0, float poison>)
  %signed = call target("dx.TypedBuffer", <4 x i32>, 0, 0, 1) @llvm.dx.resource.handlefrombinding.tdx.h(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}
