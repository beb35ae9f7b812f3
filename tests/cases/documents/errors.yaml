# RUN: yaml2dxc %s -o %t
# RUN: yaml2dxc %s -D KEY=LowerBond -o %t
# RUN: yaml2dxc %s -D TYPE=UAVTypd -o %t
# RUN: yaml2dxc %s -D SPACE=4294967296 -o %t
# RUN: yaml2dxc %s -D SPACE=-1 -o %t
# RUN: yaml2dxc %s -D KEY=Space -o %t
# RUN: yaml2dxc %s -D SIZE=8 -o %t
# RUN: yaml2dxc %s -D SIZE=2000 --max-size 1000 -o %t
# RUN: yaml2dxc %s -D SIZE=4000000000 -o %t
# RUN: yaml2dxc %s -D 'TYPE=[' -o %t
# RUN: yaml2dxc %s --docnum 2 -o %t
# RUN: yaml2dxc %s --docnum 3 -o %t
# RUN: yaml2dxc %s --docnum 4 -o %t
# RUN: yaml2dxc %s -D SPACE
# RUN: yaml2dxc %s -D SPACE=7 -E | grep '^ *Space'
--- !dxcontainer
Parts:
  - Name: PSV0
    Size: [[SIZE=<none>]]
    PSVInfo:
      ShaderStage: Compute
      Resources:
        - Type: [[TYPE=UAVTyped]]
          Space: [[SPACE=0]]
          [[KEY=LowerBound]]: 5
          UpperBound: 5
--- !dxcontainer
Parts:
  - Name: XYZW
    Data: |
      01020304
      0506070G
--- !dxcontainer
Parts:
  - Name: SFI0
    Size: [[SIZE]]
