; Clang 22 drops a matrix's shape, so only what lies before one can be read. Other IR is taken at its word.
; RUN: shaderbox lower %s | dxc2yaml | grep Offset
; RUN: sed 's/%constants, i32 0/%constants, i32 1/' %s | shaderbox lower - -o %t
; RUN: sed 's/%constants, i32 0/%constants, i32 2/' %s | shaderbox lower - -o %t
; RUN: sed 's/%constants, i32 0/%constants, i32 2/; /^!/d' %s | shaderbox lower - | dxc2yaml | grep AccessChain
target triple = "spirv-unknown-vulkan1.3-compute"

%Constants = type <{ <4 x float>, [6 x float], float }>

@result = addrspace(3) global float undef

define void @main() #0 {
  %constants = call target("spirv.VulkanBuffer", %Constants, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %member = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", %Constants, 2, 0) %constants, i32 0)
  %value = load float, ptr %member
  store float %value, ptr addrspace(3) @result
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }

!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.0"}
