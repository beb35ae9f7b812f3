; Atomic operations on buffers and group-shared memory, and the features that 64-bit ones need.
; RUN: shaderbox lower %s --emit yaml | grep -E 'Int64|Atomic64|= (call.*atomic|atomicrmw|cmpxchg|sub)' | sed 's/  ; .*//'
; RUN: shaderbox lower %s -o %t --triple dxil-pc-shadermodel6.5-compute
; RUN: grep -v 'texel' %s | shaderbox lower -o %t --triple dxil-pc-shadermodel6.5-compute
; RUN: sed 's/atomicrmw sub/atomicrmw nand/' %s | shaderbox lower -o %t

target triple = "dxil-pc-shadermodel6.6-compute"

@words = external addrspace(3) global [4 x i32]
@total = external addrspace(3) global i64

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %word = getelementptr [4 x i32], ptr addrspace(3) @words, i32 0, i32 %id
  %swap = cmpxchg ptr addrspace(3) %word, i32 0, i32 %id syncscope("workgroup") monotonic monotonic, align 4
  %old = extractvalue { i32, i1 } %swap, 0
  %most = atomicrmw umax ptr addrspace(3) @total, i64 5 seq_cst
  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.a(i32 0, i32 0, i32 1, i32 0, ptr null)
  %at8 = call ptr @llvm.dx.resource.getpointer.tdx.a(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 8)
  %less = atomicrmw sub ptr %at8, i32 %old monotonic
  %exchange = cmpxchg ptr %at8, i32 %less, i32 3 monotonic monotonic
  %typed = call target("dx.TypedBuffer", i64, 1, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.b(i32 0, i32 1, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.dx.resource.getpointer.tdx.b(target("dx.TypedBuffer", i64, 1, 0, 0) %typed, i32 %id)
  %sum = atomicrmw add ptr %texel, i64 %most monotonic
  ret void
}
