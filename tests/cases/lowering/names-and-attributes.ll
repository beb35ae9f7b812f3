; A call keeps its name. After op-lower it carries its attributes; in the end the declaration does.
; RUN: shaderbox lower %s --stop-after op-lower | grep -E 'call|^attributes'
; RUN: shaderbox lower %s --emit ir | grep -E 'call|^declare|^attributes'
; The wave operation sets its flag, and stays though nothing uses it.
; RUN: shaderbox lower %s --emit yaml | sed -n '/SFI0/,/ISG1/p'

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %buffer = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %loaded = call { float, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %buffer, i32 0)
  %angle = extractvalue { float, i1 } %loaded, 0
  %mapped = extractvalue { float, i1 } %loaded, 1
  %sine = call float @llvm.sin.f32(float %angle)
  %unused = call float @llvm.cos.f32(float %angle)
  %anywhere = call i1 @llvm.dx.wave.any(i1 %mapped)
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %buffer, i32 1, float %sine)
  ret void
}
