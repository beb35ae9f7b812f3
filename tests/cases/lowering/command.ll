; The same bytes from a file, from stdin, through YAML, and from text as Windows saves it.
; RUN: shaderbox lower %s -o a.dxil && shaderbox check a.dxil && dxc2yaml a.dxil | grep -E 'Name:|Hash: '
; RUN: shaderbox lower < %s | cmp - a.dxil
; RUN: shaderbox lower %s --emit yaml | yaml2dxc | cmp - a.dxil
; RUN: (printf '\357\273\277'; awk '{ printf "%" "s\r\n", $0 }' %s) | shaderbox lower | cmp - a.dxil
; RUN: mkdir to && shaderbox lower %s -o to && shaderbox lower %s -o to --triple spirv-unknown-vulkan1.3-compute && ls to
; Wrong inputs and options.
; RUN: shaderbox lower fixtures/scale.hlsl
; RUN: shaderbox lower fixtures/scale.spv
; RUN: shaderbox lower fixtures/scale.dxil -o %t
; RUN: shaderbox extract fixtures/scale.dxil --bitcode | shaderbox lower
; RUN: shaderbox lower fixtures
; RUN: shaderbox lower %s -o %s
; RUN: grep -v '^target' %s | shaderbox lower
; RUN: shaderbox lower %s --triple x86_64-pc-linux-gnu
; RUN: shaderbox lower %s --stop-after op-lower --emit binary
; RUN: shaderbox lower %s --stop-after oplower

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" {
  ret void
}
