; Atomics on a buffer, a texel and group-shared memory. Half a word of bytes is stored without a race.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Capability|Extension|OpAtomic|Barrier|TexelPointer'
; RUN: sed 's/atomicrmw umax/atomicrmw nand/' %s | shaderbox lower - -o %t
target triple = "spirv-unknown-vulkan1.3-compute"

@largest = addrspace(3) global i32 undef

define void @main() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %before = atomicrmw umax ptr addrspace(3) @largest, i32 %id syncscope("workgroup") monotonic
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %longs = call target("spirv.VulkanBuffer", [0 x i64], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %long = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i64], 12, 1) %longs, i32 %before)
  %pair = cmpxchg ptr %long, i64 0, i64 5 seq_cst acquire
  %is_exchanged = extractvalue { i64, i1 } %pair, 1
  %count = zext i1 %is_exchanged to i32
  %image = call target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.spv.resource.getpointer(target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24) %image, i32 0)
  %least = atomicrmw min ptr %texel, i32 %count monotonic
  fence release
  %bytes = call target("spirv.VulkanBuffer", [0 x i8], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %place = shl i32 %id, 1
  %half_word = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i8], 12, 1) %bytes, i32 %place)
  %short = trunc i32 %least to i16
  store i16 %short, ptr %half_word
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
