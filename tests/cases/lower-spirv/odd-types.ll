; What SPIR-V has no type for is split: one lane, six lanes, and a vector seen as one long integer.
; Derivatives take their quads from the size of the group.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Capability|Mode |OpTypeInt|OpTypeVector|OpDPd|OpFwidth|OpImageWrite'
; RUN: sed 's/"8,1,1"/"3,1,1"/' %s | shaderbox lower - -o %t
target triple = "spirv-unknown-vulkan1.3-compute"

@six = addrspace(3) global <6 x i32> undef

define void @main() #0 {
  %six = load <6 x i32>, ptr addrspace(3) @six
  %doubled = add <6 x i32> %six, %six
  %three = shufflevector <6 x i32> %doubled, <6 x i32> poison, <3 x i32> <i32 5, i32 0, i32 2>
  %long = bitcast <3 x i32> %three to i96
  %shifted = lshr i96 %long, 48
  %word = trunc i96 %shifted to i32
  %x = uitofp i32 %word to float
  %slope = call float @llvm.spv.ddx.f32(float %x)
  %width = call float @llvm.spv.fwidth.f32(float %slope)
  %one = insertelement <1 x float> poison, float %width, i32 0
  %image = call target("spirv.Image", float, 5, 2, 0, 0, 2, 3) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call ptr @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 3) %image, i32 0)
  store <1 x float> %one, ptr %texel
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
