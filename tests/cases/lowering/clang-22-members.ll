; struct Sun { float3 towards; float power; };
; cbuffer { float time; float2 size; float3x3 turn; float after; Sun sun; };  cbuffer Unused { float idle; };
; `size` is at byte 4, with a warning. The last column of `turn` is in row 3, and `after` ends that row.
; RUN: at() { sed "s/@time ; READ/$1/" %s | shaderbox lower --emit ir | grep -E 'call.*cbuffer|extractvalue'; }; at @size; at @after
; RUN: sed 's/@time ; READ/getelementptr (i8, ptr addrspace(2) @turn, i32 28)/' %s | shaderbox lower --emit ir | grep -E 'call.*cbuffer|extractvalue'
; Padding that clang would not make by itself shows packoffsets, which are then kept.
; RUN: sed 's/@time ; READ/@size/; s/Padding", 4)/Padding", 12)/; s/\[9 x float\], float, target("dx.Padding", 8)/target("dx.Padding", 8), [9 x float], target("dx.Padding", 8), float/' %s | shaderbox lower --emit ir | grep -E 'call.*cbuffer|extractvalue'
; The optimiser reads `sun.power` from the start of `sun`, so a load there may be of either member.
; RUN: sed 's/@time ; READ/@sun/' %s | shaderbox lower -o %t
; The buffer has its size on the device, and the unused one does not take its register.
; RUN: shaderbox lower %s --emit resources | grep -E 'Lower Bound|CBuffer size'

target triple = "dxil-pc-shadermodel6.6-compute"

%Sun = type <{ <3 x float>, float }>
%All = type <{ float, target("dx.Padding", 4), <2 x float>, [9 x float], float, target("dx.Padding", 8), %Sun }>
%Unused = type <{ float }>

@All.cb = global target("dx.CBuffer", %All) poison
@time = external addrspace(2) global float
@size = external addrspace(2) global <2 x float>
@turn = external addrspace(2) global [9 x float]
@after = external addrspace(2) global float
@sun = external addrspace(2) global %Sun

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %unused = call target("dx.CBuffer", %Unused) @llvm.dx.resource.handlefromimplicitbinding.tdx.a(i32 0, i32 0, i32 1, i32 0, ptr null)
  %all = call target("dx.CBuffer", %All) @llvm.dx.resource.handlefromimplicitbinding.tdx.b(i32 1, i32 0, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", %All) %all, ptr @All.cb
  %value = load float, ptr addrspace(2) @time ; READ
  %out = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.c(i32 0, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %out, i32 0, float %value)
  ret void
}

!hlsl.cbs = !{!1}
!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.8"}
!1 = !{ptr @All.cb, ptr addrspace(2) @time, ptr addrspace(2) @size, ptr addrspace(2) @turn, ptr addrspace(2) @after, ptr addrspace(2) @sun}
