; What Vulkan has no form for is an error with its line.
; RUN: sed 's/float, 5, 2/float, 1, 2/g' %s | shaderbox lower - -o %t
; RUN: sed 's/llvm.sqrt/llvm.sin/' %s | shaderbox lower - -o %t
; RUN: sed 's/i32 0, i32 1, i32 0, ptr null/i32 %id, i32 1, i32 0, ptr null/' %s | shaderbox lower - -o %t
; RUN: sed 's/double undef/double 1.0/' %s | shaderbox lower - -o %t
target triple = "spirv-unknown-vulkan1.3-compute"

@shared = addrspace(3) global double undef

define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %x = load double, ptr addrspace(3) @shared
  %root = call double @llvm.sqrt.f64(double %x)
  %narrow = fptrunc double %root to float
  %image = call target("spirv.Image", float, 5, 2, 0, 0, 2, 3) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 3) %image, i32 %id)
  store float %narrow, ptr %texel
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
