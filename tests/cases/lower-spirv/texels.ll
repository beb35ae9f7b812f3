; Reads are four wide, a float3 is written four wide, Rg32f has its capability, and int4 is signed.
; RUN: shaderbox lower %s | dxc2yaml | grep -E 'Capability|OpTypeI|OpImage|Bitcast|OpCompositeInsert'
target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() #0 {
  %one = call target("spirv.Image", float, 5, 2, 0, 0, 2, 3) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %two = call target("spirv.Image", float, 5, 2, 0, 0, 2, 6) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %three = call target("spirv.Image", float, 5, 2, 0, 0, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %signed = call target("spirv.SignedImage", i32, 5, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %p1 = call ptr @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 3) %one, i32 0)
  store float 1.0, ptr %p1
  %p2 = call ptr @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 6) %two, i32 0)
  store <2 x float> <float 1.0, float 2.0>, ptr %p2
  %p4 = call ptr @llvm.spv.resource.getpointer(target("spirv.SignedImage", i32, 5, 2, 0, 0, 1, 0) %signed, i32 0)
  %ints = load <4 x i32>, ptr %p4
  %xyz = shufflevector <4 x i32> %ints, <4 x i32> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %floats = sitofp <3 x i32> %xyz to <3 x float>
  %p3 = call ptr @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 0) %three, i32 0)
  store <3 x float> %floats, ptr %p3
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
