; A handle, its pointer and an access are one unit: one variable, and a load of the image beside each use.
; The handles are in the older spelling, under a library triple.
; RUN: shaderbox lower %s | dxc2yaml
target triple = "spirv-vulkan-library"

define void @main() #0 {
entry:
  %first = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding(i32 2, i32 7, i32 1, i32 0, i1 false)
  %from = call dereferenceable(4) ptr @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %first, i32 9)
  %value = load float, ptr %from
  br label %later

later:
  %second = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding(i32 2, i32 7, i32 1, i32 0, i1 false)
  %to = call dereferenceable(4) ptr @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %second, i32 4)
  store float %value, ptr %to
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
