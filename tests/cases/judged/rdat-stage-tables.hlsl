// Under no validator, DXC 1.8 adds tables for each stage, with other numbers than later versions use.
// RUN: dxc-oracle compile %s %t -T lib_6_8 -validator-version 0.0 -Vd
// RUN: dxc2yaml %t | sed -n '/RuntimeData/,/^  - Name/p'
// RUN: dxc2yaml %t | yaml2dxc | cmp - %t
[shader("vertex")] float4 place(float2 corner : POSITION) : SV_Position { return corner.xyxy; }
[shader("compute")] [numthreads(4, 2, 1)] void idle() {}
