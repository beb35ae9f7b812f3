# Lines are constants, and debug instructions use up ids: neither is left to differ.
# RUN: yaml2dxc %s -o a.spv && yaml2dxc %s --docnum 2 -o b.spv && shaderbox diff a.spv b.spv --ignore debug
# RUN: sed 's/OpIAdd/OpISub/' %s | shaderbox diff - b.spv --ignore debug
# RUN: shaderbox strip a.spv | dxc2yaml --raw-id | sed -n '/Op/p'
--- !spirv
Instructions: |
  OpCapability Shader
  OpExtension "SPV_KHR_non_semantic_info"
  %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
  OpMemoryModel Logical GLSL450
  %path = OpString "a.hlsl"
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  %bool = OpTypeBool
  %true = OpConstantTrue %bool
  %seven = OpConstant %uint 7
  %line = OpConstant %uint 40
  %two = OpConstant %uint 2
  %fn = OpTypeFunction %void
  %source = OpExtInst %void %debug DebugSource %path
  %yes = OpExtInst %void %debug DebugTypeEnum %path %source %source %line %seven %source %line %two %true %path
  %main = OpFunction %void None %fn
  %entry = OpLabel
  %at = OpExtInst %void %debug DebugLine %source %line %line %seven %seven
  %sum = OpIAdd %uint %two %seven
  OpReturn
  OpFunctionEnd
--- !spirv
Instructions: |
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  %two = OpConstant %uint 2
  %seven = OpConstant %uint 7
  %fn = OpTypeFunction %void
  %main = OpFunction %void None %fn
  %entry = OpLabel
  %sum = OpIAdd %uint %two %seven
  OpReturn
  OpFunctionEnd
