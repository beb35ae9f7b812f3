## obj2yaml prints offsets that yaml2obj would refuse.
# RUN: yaml2dxc %s | dxc2yaml --llvm | grep SamplersOffset
--- !dxcontainer
Parts:
  - Name: RTS0
    RootSignature: { Version: 2, StaticSamplersOffset: 0 }
