; Built-ins, push and specialization constants, and what each version of Vulkan needs for them.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Capability|Extension|EntryPoint|BuiltIn|Spec|Offset'
; RUN: sed 's/wave.get.lane.count/flattened.thread.id.in.group/' %s | shaderbox lower - --triple spirv-vulkan1.0-compute | dxc2yaml | grep -E 'Minor|Extension|EntryPoint'
; RUN: shaderbox lower %s --triple spirv-vulkan1.0-compute -o %t
; RUN: shaderbox lower %s --triple spirv1.6-vulkan1.1-compute -o %t
; RUN: sed 's/i32 11, i32 26/i32 11, i32 15/' %s | shaderbox lower - -o %t
target triple = "spirv-unknown-vulkan1.3-compute"

@group = external addrspace(7) constant <3 x i32>, !spirv.Decorations !{!{i32 11, i32 26}}
@push = external addrspace(13) global <{ <3 x float>, half }>

declare half @_Z20__spirv_SpecConstantiDh(i32, half)

define void @main() #0 {
  %group = load <3 x i32>, ptr addrspace(7) @group
  %y = extractelement <3 x i32> %group, i32 1
  %lanes = call i32 @llvm.spv.wave.get.lane.count()
  %index = add i32 %y, %lanes
  %pushed = load half, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @push, i32 16)
  %scale = call half @_Z20__spirv_SpecConstantiDh(i32 3, half 0xH4000)
  %scaled = fmul half %pushed, %scale
  %out = call target("spirv.VulkanBuffer", [0 x half], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %to = call ptr @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x half], 12, 1) %out, i32 %index)
  store half %scaled, ptr %to
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
