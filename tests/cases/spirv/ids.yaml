# Free names take the numbers that nothing pins. A clash or a slip is an error at its place in the file.
# RUN: yaml2dxc %s | dxc2yaml
# RUN: sed 's/Function %2_void/Function %2_unit/' %s | yaml2dxc -o %t
# RUN: sed 's/Name %main/Name %mian/' %s | yaml2dxc -o %t
--- !spirv
Instructions: |
  ; Version: 1.3
  OpName %main "main"
  %2_void = OpTypeVoid
  %signature = OpTypeFunction %2
  %main = OpFunction %2_void None %signature
