; An array is one binding. Its size of -1 or 0 is unbounded; 0x80000000 is not.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Capability|Binding|Array |AccessChain|OpVariable'
; RUN: shaderbox lower %s --triple spirv-vulkan1.1-compute | dxc2yaml | grep Extension
; RUN: sed 's/i32 4, i32 2,/i32 4, i32 4,/' %s | shaderbox lower - -o %t
target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %fixed = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 0, i32 5, i32 4, i32 2, ptr null)
  call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) %fixed, i32 0, i32 1)
  %dynamic = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 0, i32 5, i32 4, i32 %id, ptr null)
  call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) %dynamic, i32 0, i32 1)
  %minus_one = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 1, i32 3, i32 -1, i32 7, ptr null)
  call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) %minus_one, i32 0, i32 1)
  %zero = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 2, i32 3, i32 0, i32 7, ptr null)
  call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) %zero, i32 0, i32 1)
  %huge = call target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) @llvm.spv.resource.handlefrombinding(i32 3, i32 3, i32 -2147483648, i32 7, ptr null)
  call void @llvm.spv.resource.store.typedbuffer(target("spirv.Image", i32, 5, 2, 0, 0, 2, 33) %huge, i32 0, i32 1)
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
