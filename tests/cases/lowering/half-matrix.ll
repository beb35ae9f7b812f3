; cbuffer { half3x3 turn; half after; };
; DXC 1.8 has `after` at byte 44 in DXIL and 38 in SPIR-V; behind a half4x4, at 64 and 56.
; RUN: shaderbox lower %s --emit ir | grep -E 'call.*cbuffer|extractvalue'
; RUN: sed 's/9 x half/16 x half/; s/i32 18/i32 32/' %s | shaderbox lower --emit ir | grep -E 'call.*cbuffer|extractvalue'
; RUN: for count in 9 16; do sed "s/9 x half/$count x half/; s/dx.CBuffer\", %All/spirv.VulkanBuffer\", %All, 2, 0/; s/i32 18/i32 1/; s/llvm.dx/llvm.spv/" %s | shaderbox lower --triple spirv-vulkan1.3-compute | dxc2yaml | grep '1 Offset'; done

target triple = "dxil-pc-shadermodel6.6-compute"

%All = type <{ [9 x half], half }>

@result = addrspace(3) global half undef

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %constants = call target("dx.CBuffer", %All) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %after = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", %All) %constants, i32 18)
  %value = load half, ptr addrspace(2) %after
  store half %value, ptr addrspace(3) @result
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.8"}
