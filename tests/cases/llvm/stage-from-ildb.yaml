## Version 0 of PSV0 does not state its stage. Without DXIL, ILDB tells it.
# RUN: yaml2dxc %s | dxc2yaml | sed -n '/PSVInfo/,/DepthOutput/p'
--- !dxcontainer
Parts:
  - Name: PSV0
    PSVInfo: { Version: 0, ShaderStage: Pixel, DepthOutput: 1 }
  - Name: ILDB
    Program: { MajorVersion: 6, MinorVersion: 0, ShaderKind: Pixel }
