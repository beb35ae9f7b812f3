# A string stays while an instruction that stays uses it.
# RUN: shaderbox strip %s | dxc2yaml --raw-id
--- !spirv
Instructions: |
  OpCapability Shader
  %1 = OpExtInstImport "NonSemantic.DebugPrintf"
  %2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
  OpMemoryModel Logical GLSL450
  %3 = OpString "/home/me/a.comp"
  %4 = OpString "void main() {}"
  %5 = OpString "at %d"
  %12 = OpString "a domain"
  OpSource GLSL 450 %3 "void main() {}"
  OpName %8 "main"
  OpModuleProcessed "include-path /home/me"
  %13 = OpAliasDomainDeclINTEL %12
  %6 = OpTypeVoid
  %7 = OpTypeFunction %6
  %9 = OpExtInst %6 %2 DebugSource %3 %4
  %8 = OpFunction %6 None %7
  %10 = OpLabel
  OpLine %3 1 1
  %11 = OpExtInst %6 %1 DebugPrintf %5
  OpReturn
  OpFunctionEnd
