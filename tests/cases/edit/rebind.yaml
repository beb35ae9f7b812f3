# A comparison sampler changes in PSV0, and in the metadata and handle calls of each program.
# RUN: dxc2yaml fixtures/shadow.dxil -o old.yaml
# RUN: shaderbox rebind fixtures/shadow.dxil --move s0=s3,space1 | dxc2yaml | diff old.yaml - | grep -E '^>.*(Space|Bound|createHandle|SamplerComparisonState\*)' | sed 's/  */ /g; s/, !dbg.*//'
# An array moves whole, with its constant and dynamic indices.
# RUN: shaderbox rebind fixtures/shadow.dxil --move t2=t10 | shaderbox strip | dxc2yaml | grep -E 'call.*createHandle.*i8 0|= add' | sed 's/  */ /g'
# RUN: shaderbox rebind fixtures/shadow.dxil --move t3=t10
# RUN: shaderbox rebind fixtures/shadow.dxil --move t2=t100,space7
# RUN: shaderbox rebind fixtures/shadow.dxil --move t2=t4294967293
# RUN: shaderbox rebind fixtures/shadow.dxil --move u0=u1
# RUN: shaderbox rebind fixtures/shadow.dxil --move t2=u2
# RUN: shaderbox rebind fixtures/shadow.dxil --move 0.2=0.9
# RUN: shaderbox rebind fixtures/shadow.dxil --move s0=s1 --move s0=s2
#
# A root signature must still cover it, in RTS0 or a subobject. A typed resource needs a table.
# RUN: shaderbox rebind fixtures/quad-ps.dxil --move t0=t1 -o %t && shaderbox check %t > /dev/null
# RUN: shaderbox rebind fixtures/quad-ps.dxil --move t0=t2 --in-place
# RUN: shaderbox rebind fixtures/sky.dxil --move u0=u1 | dxc2yaml | grep -A5 'Name: *Image'
# RUN: shaderbox rebind fixtures/sky.dxil --move u0=u2
# RUN: shaderbox replace fixtures/scale.dxil --part RTS0 --from %s | shaderbox rebind --move t1=t2
#
# Of several shaders each gets the moves that concern it, and a move that concerns none is an error.
# RUN: mkdir in && cp fixtures/scale.dxil fixtures/scale.spv fixtures/quad-vs.dxil in
# RUN: shaderbox rebind in --move u5,space3=u0 --move 3.5=1.0 -o moved && diff -rq in moved
# RUN: shaderbox rebind in --move u9=u0 -o moved
--- !dxcontainer
Parts:
  - Name: RTS0
    RootSignature:
      Version: 2
      Parameters:
        - ParameterType: SRV
          ShaderVisibility: All
          Descriptor: { ShaderRegister: 2, RegisterSpace: 0 }
        - ParameterType: DescriptorTable
          ShaderVisibility: All
          Table:
            Ranges:
              - { RangeType: CBuffer, NumDescriptors: 1, BaseShaderRegister: 0, RegisterSpace: 0 }
              - { RangeType: SRV, NumDescriptors: 1, BaseShaderRegister: 1, RegisterSpace: 0 }
              - { RangeType: UAV, NumDescriptors: 1, BaseShaderRegister: 5, RegisterSpace: 3 }
