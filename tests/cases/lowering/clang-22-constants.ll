; struct Light { float range; float4 colour; };  struct Span { float start; float2 ends; };
; cbuffer { Light light; Span span; float4 tint; float time; float2 size; float2x2 turn; };
; Clang 22 looks for light.colour.y at byte 8 and for span.ends.y at 40. HLSL has them at 20 and 40.
; RUN: at() { sed "s/i32 0) ; AT/i32 $1)/" %s | shaderbox lower --emit ir | grep -E 'call.*cbuffer|extractvalue'; }; at 8; at 40; at 72
; `size` is at byte 68, `turn` has lost its shape, and no member explains byte 28.
; RUN: at() { sed "s/i32 0) ; AT/i32 $1)/" %s | shaderbox lower -o %t; }; at 84; at 28
; With packoffsets, a scalar that follows `span` without padding may be at byte 44 or 48.
; RUN: sed 's/i32 0) ; AT/i32 48)/; s/%Span, <4 x float>,/%Span, float, target("dx.Padding", 12),/' %s | shaderbox lower -o %t
; Any other IR is taken at its word.
; RUN: sed 's/i32 0) ; AT/i32 72)/; s/version 22/version 23/' %s | shaderbox lower --emit ir | grep -E 'call.*cbuffer|extractvalue'

target triple = "dxil-pc-shadermodel6.6-compute"

%Light = type <{ float, target("dx.Padding", 12), <4 x float> }>
%Span = type <{ float, target("dx.Padding", 4), <2 x float> }>
%All = type <{ %Light, %Span, <4 x float>, float, target("dx.Padding", 4), <2 x float>, [4 x float] }>

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %constants = call target("dx.CBuffer", %All) @llvm.dx.resource.handlefrombinding.tdx.a(i32 0, i32 0, i32 1, i32 0, ptr null)
  %member = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", %All) %constants, i32 0) ; AT
  %value = load float, ptr addrspace(2) %member
  %out = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.b(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %out, i32 0, float %value)
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.8"}
