; The mark passes through arithmetic, and reaches the index, the chain and the loaded image.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Capability|NonUniform|OpCopyObject|AccessChain|OpLoad|ImageWrite'
target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %marked = call i32 @llvm.spv.resource.nonuniformindex(i32 %id)
  %index = add i32 %marked, 1
  %image = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 9, i32 %index, ptr null)
  %texel = call ptr @llvm.spv.resource.getpointer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) %image, i32 0)
  store i32 1, ptr %texel
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
