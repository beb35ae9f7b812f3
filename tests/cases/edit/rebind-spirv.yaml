# Variables that share a binding move together.
# RUN: shaderbox rebind %s --move 3.5=1.0 | dxc2yaml | grep Decorate
# RUN: shaderbox rebind %s --move 3.5=0.0
# RUN: shaderbox rebind %s --move 3.4=1.0
# RUN: shaderbox rebind %s --move u5=u0
# clspv's reflection follows, and a constant made for it goes again.
# RUN: yaml2dxc %s --docnum 2 -o old && shaderbox rebind old --move 0.1=0.7 -o new && dxc2yaml new | tail -4
# RUN: shaderbox rebind new --move 0.7=0.1 | cmp - old
--- !spirv
Instructions: |
  OpDecorate %1 DescriptorSet 3
  OpDecorate %1 Binding 5
  OpDecorate %2 Binding 5
  OpDecorate %2 DescriptorSet 3
  OpDecorate %3 DescriptorSet 0
  OpDecorate %3 Binding 0
--- !spirv
Instructions: |
  %1 = OpExtInstImport "NonSemantic.ClspvReflection.1"
  OpDecorate %2 DescriptorSet 0
  OpDecorate %2 Binding 1
  %3 = OpTypeInt 32 0
  %4 = OpConstant %3 0
  %5 = OpConstant %3 1
  %6 = OpExtInst %7 %1 ArgumentStorageBuffer %8 %5 %4 %5
