## A list with a value for each stream may stop early.
# RUN: yaml2dxc %s | dxc2yaml | sed -n '/SigOutputVectors/p; /InputOutputMap/,$p'
# RUN: yaml2dxc %s -D 'MORE=, 0, 0, 0, 0'
--- !dxcontainer
Parts:
  - Name: PSV0
    PSVInfo:
      ShaderStage: Vertex
      SigInputVectors: 1
      SigOutputVectors: [ 1[[MORE=]] ]
      InputOutputMap: [ [ 1, 2, 4, 8 ] ]
