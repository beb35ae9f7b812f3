; An unused resource takes no binding, so that -O0 gives the numbers that -O3 does.
; RUN: shaderbox lower %s | dxc2yaml | grep Binding
target triple = "spirv-unknown-vulkan1.3-compute"

@name = constant [4 x i8] c"Out\00"

define void @main() #0 {
  %unused = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 4, i32 0, i32 1, i32 0, ptr @name)
  %counter = call target("spirv.VulkanBuffer", i32, 12, 1) @llvm.spv.resource.counterhandlefromimplicitbinding(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 5, i32 0)
  %index = call i32 @llvm.spv.resource.updatecounter(target("spirv.VulkanBuffer", i32, 12, 1) %counter, i8 1)
  %to = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 %index)
  store i32 1, ptr %to
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
