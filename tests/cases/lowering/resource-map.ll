; Bindings are merged and ordered, and the map stays true as operations are lowered.
; RUN: shaderbox lower %s --emit resources --stop-after input
; RUN: shaderbox lower %s --emit resources --stop-after op-lower | grep -E '^(Call|Resource)'
; RUN: shaderbox lower %s --emit resources --stop-after op-lower --triple dxil-pc-shadermodel6.2-compute | grep -E '^(Call|Resource)'
; There is no entry point, which only a binary needs.
; RUN: shaderbox lower %s -o %t
; The same analysis reads compiled DXIL, and its YAML.
; RUN: shaderbox lower fixtures/scale.dxil --emit resources | grep -E '^(Binding|Call|Resource)|Name'
; RUN: dxc2yaml fixtures/scale.dxil | shaderbox lower --emit resources | grep -c '^Binding'

target triple = "dxil-pc-shadermodel6.6-compute"

define void @copy() {
  %to = call target("dx.TypedBuffer", <2 x float>, 1, 0, 0) @llvm.dx.handle.fromBinding.tdx.to(i32 1, i32 4, i32 2, i32 5, i1 false)
  %from = call target("dx.TypedBuffer", <2 x float>, 0, 0, 0) @llvm.dx.handle.fromBinding.tdx.from(i32 0, i32 9, i32 1, i32 9, i1 false)
  %again = call target("dx.TypedBuffer", <2 x float>, 1, 0, 0) @llvm.dx.handle.fromBinding.tdx.to(i32 1, i32 4, i32 2, i32 4, i1 false)
  %value = call <2 x float> @llvm.dx.typedBufferLoad(target("dx.TypedBuffer", <2 x float>, 0, 0, 0) %from, i32 7)
  call void @llvm.dx.typedBufferStore(target("dx.TypedBuffer", <2 x float>, 1, 0, 0) %to, i32 8, <2 x float> %value)
  ret void
}
