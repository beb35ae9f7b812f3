# RUN: shaderbox check %s
--- !dxcontainer
Parts:
  - Name: PSV0
    PSVInfo:
      ShaderStage: Compute
      Resources:
        - { Type: UAVRaw, LowerBound: 0, UpperBound: 3, Kind: RawBuffer }
        - { Type: UAVRaw, LowerBound: 3, UpperBound: 3, Kind: RawBuffer }
        - { Type: SRVRaw, LowerBound: 3, UpperBound: 3, Kind: RawBuffer }
