; The last y of { int, int, int2 }; [1].w of uint4[2]; byte 16 + 4; the field at 4 of element 2.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Offset|Stride|NonWritable|AccessChain'
; RUN: sed 's/store i32 %y, ptr %field/store i32 %y, ptr %word/' %s | shaderbox lower - -o %t
target triple = "spirv-unknown-vulkan1.3-compute"

%Constants = type <{ i32, i32, <2 x i32>, [2 x <4 x i32>] }>
%Record = type { i32, i32 }

define void @main() #0 {
  %constants = call target("spirv.VulkanBuffer", %Constants, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %pair = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", %Constants, 2, 0) %constants, i32 2)
  %at_y = getelementptr i8, ptr %pair, i32 4
  %y = load i32, ptr %at_y
  %rows = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", %Constants, 2, 0) %constants, i32 3)
  %at_w = getelementptr i8, ptr %rows, i32 28
  %w = load i32, ptr %at_w
  %bytes = call target("spirv.VulkanBuffer", [0 x i8], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %byte_16 = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i8], 12, 0) %bytes, i32 16)
  %word = getelementptr i8, ptr %byte_16, i32 4
  %raw = load i32, ptr %word
  %records = call target("spirv.VulkanBuffer", [0 x %Record], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %record = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x %Record], 12, 1) %records, i32 2)
  %field = getelementptr i8, ptr %record, i32 4
  store i32 %y, ptr %field
  %sum = add i32 %w, %raw
  store i32 %sum, ptr %record
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
