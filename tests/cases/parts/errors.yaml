# RUN: yaml2dxc %s --docnum 1 -o %t
# RUN: yaml2dxc %s --docnum 2 -o %t
# RUN: yaml2dxc %s --docnum 3 -o %t
# RUN: yaml2dxc %s --docnum 4 -o %t
# RUN: yaml2dxc %s --docnum 5 -o %t
# RUN: yaml2dxc %s --docnum 6 -o %t
--- !dxcontainer
Parts:
  - Name: RDAT
    RuntimeData:
      Functions:
        - Name: cast
          Resources: [ Image ]
--- !dxcontainer
Parts:
  - Name: RDAT
    RuntimeData:
      Subobjects:
        - Kind: HitGroup
          MaxPayloadSizeInBytes: 4
--- !dxcontainer
Parts:
  - Name: RDEF
    Reflection:
      MajorVersion: 5
      MinorVersion: 0
      ShaderKind: Pixel
      Bindings:
        - { Name: Image, Type: Texture, Space: 1, BindPoint: 0, BindCount: 1 }
--- !dxcontainer
Parts:
  - Name: SHEX
    Shader:
      MajorVersion: 5
      MinorVersion: 0
      ShaderKind: Pixel
      Instructions: |
        dcl_temps 1
        mull r0.x, r0.x, r0.x
--- !dxcontainer
Parts:
  - Name: STAT
    Statistics:
      Version: 10
      BarrierInstructions: 1
--- !dxcontainer
Parts:
  - Name: SRCI
    SourceInfo:
      Names:
        Entries:
          - FileName: a.hlsl
          - FileName: b.hlsl
      Contents:
        Entries:
          - FileContent: int a;
