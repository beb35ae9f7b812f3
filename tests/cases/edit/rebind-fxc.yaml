# RDEF, every operand, and the tables of Aon9.
# RUN: shaderbox rebind fixtures/level9.yaml --move t0=t4 --move s0=s3 --move b0=b2 | dxc2yaml | grep -E -e 'BindPoint|cb2|t4|s3' -e ' 0403'
# RUN: shaderbox rebind fixtures/level9.yaml --move t0=t0,space1
# RUN: shaderbox rebind fixtures/level9.yaml --move b0=b14
# RUN: shaderbox rebind fixtures/ranges.yaml --move t0=t8,space1 --move u5,space3=u0 | dxc2yaml | grep -E 'Space|BindPoint|[TU]0'
# Two swap; a UAV stays clear of the render targets; an unknown instruction may name any register.
# RUN: shaderbox rebind %s --move u1=u2 --move u2=u1 | dxc2yaml | grep store
# RUN: shaderbox rebind %s --move u1=u0
# RUN: shaderbox rebind %s --move u1=u8 -o %t
# RUN: yaml2dxc %s -D 'LAST=raw 0x010007ff' | shaderbox rebind --move u1=u3
--- !dxcontainer
Parts:
  - Name: SHEX
    Shader:
      MajorVersion: 5
      MinorVersion: 0
      ShaderKind: Pixel
      Instructions: |
        dcl_uav_raw u1
        dcl_uav_raw u2
        dcl_output o0.xyzw
        store_raw u1.x, l(0), l(1)
        store_raw u2.x, l(0), l(2)
        [[LAST=ret]]
