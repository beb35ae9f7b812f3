; An index counts from the lower bound in the input, and from register 0 in both kinds of handle.
; RUN: shaderbox lower %s --emit ir | grep -E 'call.*createHandle| add '
; RUN: shaderbox lower %s --emit ir --triple dxil-pc-shadermodel6.5-compute | grep -E 'call.*createHandle| add '
; A size of -1 or 0 is unbounded, and 0x80000000 is not.
; RUN: for n in -1 0 2147483648; do sed "s/i32 5, i32 4,/i32 3, i32 $n,/" %s | shaderbox lower --emit yaml | grep -Eo 'UpperBound.*|ResBind . i32[^}]*' | sed -n '1p;3p'; done
; Nine UAVs need the 64-UAV flag from validator 1.6 on, and the count does not wrap.
; RUN: for n in 7 8 -1; do sed "s/i32 5, i32 4,/i32 5, i32 $n,/" %s | shaderbox lower --emit yaml | grep -c Max64UAVs; done
; RUN: sed 's/i32 5, i32 4,/i32 5, i32 8,/; s/i32 1, i32 8}/i32 1, i32 5}/' %s | shaderbox lower --emit yaml --triple dxil-pc-shadermodel6.5-compute | grep -c Max64UAVs
; An index outside its array and an overlap are errors in a binary alone.
; RUN: sed 's/i32 4, i32 2,/i32 4, i32 4,/' %s | shaderbox lower -o %t
; RUN: sed 's/(i32 1, i32 0, i32 1,/(i32 0, i32 8, i32 1,/' %s > overlap.ll; shaderbox lower overlap.ll -o %t
; RUN: shaderbox lower overlap.ll --stop-after op-lower | grep -c 'call.*annotateHandle'

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %third = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 4, i32 2, ptr null)
  %any = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 4, i32 %id, ptr null)
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
  %halved = lshr i32 %marked, 1
  %varied = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 4, i32 %halved, ptr null)
  %single = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 1, i32 0, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %third, i32 0, i32 1)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %any, i32 0, i32 2)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %varied, i32 0, i32 3)
  ret void
}

!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
