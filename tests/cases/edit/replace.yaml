# A library's program is replaced, and RDAT keeps its bytes while HASH follows.
# RUN: dxc2yaml fixtures/sky.dxil | sed 's/float 1.000000e+02/float 5.000000e+01/' | shaderbox extract --bitcode -o new.bc
# RUN: shaderbox replace fixtures/sky.dxil --part DXIL --from new.bc -o a.dxil && shaderbox check a.dxil > /dev/null
# RUN: dxc2yaml a.dxil | grep -c 'float 5.000000e+01'
# RUN: shaderbox extract a.dxil --part RDAT -o rdat && shaderbox extract fixtures/sky.dxil --part RDAT | cmp - rdat
# Any four characters name a part, and PRIV stays last.
# RUN: printf notes > notes && shaderbox replace a.dxil --part PRIV --from notes | shaderbox replace --part 'x:1 ' --from notes | dxc2yaml | tail -8
# RUN: shaderbox replace a.dxil --part TOOLONG --from notes
# A part comes out of a container or its YAML, and what it breaks is said.
# RUN: shaderbox replace fixtures/scale.dxil --part RTS0 --from %s | dxc2yaml | grep -E '^  (- Name|Hash)'
# RUN: shaderbox replace fixtures/scale.dxil --part PSV0 --from notes -o %t
# RUN: shaderbox replace fixtures/scale.dxil --part RDAT --from %s -o %t
# RUN: shaderbox replace fixtures/scale.dxil --part RDAT --from missing -o %t
# RUN: head -c 900 fixtures/quad-ps.dxil | shaderbox replace fixtures/quad-vs.dxil --part RTS0 --from - -o %t
# What is no program does not take a program's place, and bitcode that cannot be read is said to be so.
# RUN: shaderbox replace a.dxil --part DXIL --from notes --in-place
# RUN: head -c 8 new.bc > short.bc && shaderbox replace a.dxil --part DXIL --from short.bc -o %t
# A part of an odd size leaves the next one aligned.
# RUN: shaderbox replace a.dxil --part AAAA --from notes | shaderbox replace --part BBBB --from notes | dxc2yaml | tail -6
--- !dxcontainer
Parts:
  - Name: RTS0
    RootSignature:
      Version: 2
      Parameters:
        - ParameterType: DescriptorTable
          ShaderVisibility: All
          Table:
            Ranges:
              - { RangeType: CBuffer, NumDescriptors: 1, BaseShaderRegister: 0, RegisterSpace: 0 }
              - { RangeType: SRV, NumDescriptors: 1, BaseShaderRegister: 1, RegisterSpace: 0 }
