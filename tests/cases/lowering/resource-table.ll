; PSV0 lists constant buffers, samplers, views and UAVs, used or not, whatever order the handles have.
; RUN: shaderbox lower %s --emit yaml | sed -n '/Resources:/,/HASH/p'
; Its record grows with the validator version, and only the last has the entry point's name.
; RUN: for v in 0 5 7 8; do sed "s/i32 1, i32 8}/i32 1, i32 $v}/" %s | sed '/atomicrmw/d' | shaderbox lower --triple dxil-pc-shadermodel6.0-compute -o %t; shaderbox extract %t --part PSV0 | od -An -N1 -tu1; dxc2yaml %t | grep EntryName; done
; Without !dx.valver it is 1.8, or the DXIL version if that is higher.
; RUN: for m in 6 9; do grep -v '^!dx.valver' %s | shaderbox lower --triple dxil-pc-shadermodel6.$m-compute | shaderbox info - | grep -i validator; done

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %counted = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.a(i32 0, i32 0, i32 1, i32 0, ptr null)
  %wide = call target("dx.RawBuffer", i64, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.b(i32 0, i32 1, i32 1, i32 0, ptr null)
  %t0 = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.c(i32 0, i32 0, i32 1, i32 0, ptr null)
  %s0 = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.tdx.d(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b0 = call target("dx.CBuffer", <{ i32 }>) @llvm.dx.resource.handlefrombinding.tdx.e(i32 0, i32 0, i32 1, i32 0, ptr null)
  %count = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", float, 1, 0) %counted, i8 1)
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i64, 1, 0) %wide, i32 %count)
  %old = atomicrmw add ptr %element, i64 1 monotonic
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
