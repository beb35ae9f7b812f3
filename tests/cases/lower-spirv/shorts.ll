; An `i16` anywhere in a buffer's element enables 16-bit types, with no module flag.
; RUN: shaderbox lower %s --emit yaml | grep -o 'OpCapability.*'

target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %pairs = call target("spirv.VulkanBuffer", [0 x { i16, i16 }], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x { i16, i16 }], 12, 1) %pairs, i32 0)
  store i16 1, ptr addrspace(11) %first
  ret void
}
