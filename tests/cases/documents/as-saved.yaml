# RUN: yaml2dxc %s -o clean && dxc2yaml clean | tail -n 8
# RUN: sed 's/$/\r/' %s | yaml2dxc | cmp - clean
# RUN: { printf '\357\273\277'; cat %s; } | yaml2dxc | cmp - clean
# RUN: iconv -f UTF-8 -t UTF-16 %s | yaml2dxc | cmp - clean
# RUN: yaml2dxc %s --docnum 2 | cmp - clean
--- !dxcontainer
Parts:
  - Name: PSV0
    PSVInfo:
      ShaderStage: Compute
      Resources:
        - Type: UAVTyped
          Space: 8
          LowerBound: 79
          UpperBound: 79
--- !DXContainer
{ header: null, parts: [ { psvinfo: {  # in another order, case and style
  resources: [ { upperbound: 0X4F, lowerBound: '79', SPACE: 010, type: uavtyped } ],
  shaderstage: 5 }, name: "PSV0" } ] }
