# Without STAT and ILDB the frame is right, and the other parts are as they were.
# RUN: shaderbox strip fixtures/scale-debug.dxil --part STAT,ildb -o a.dxil && shaderbox check a.dxil > /dev/null
# RUN: dxc2yaml a.dxil | grep -E '^  (- Name|Hash|FileSize|PartOffsets)'
# RUN: for p in PSV0 HASH DXIL; do shaderbox extract a.dxil --part $p -o new; shaderbox extract fixtures/scale-debug.dxil --part $p | cmp - new; done
# RUN: shaderbox strip a.dxil --part STAT -o %t
#
# No path or source is left: in ILDB, in Aon9, behind DebugSource, within LIBF.
# RUN: shaderbox strip fixtures/shadow.dxil | dxc2yaml | grep -c shadow.hlsl
# RUN: yaml2dxc fixtures/level9.yaml | grep -ac tint.hlsl
# RUN: shaderbox strip fixtures/level9.yaml | dxc2yaml | grep -E -A3 'Aon9|RDEF|STAT'
# RUN: grep -ac Maps fixtures/shadow.spv
# RUN: shaderbox strip fixtures/shadow.spv | dxc2yaml | grep -cE 'shadow|Maps|OpString|Debug'
# RUN: shaderbox strip fixtures/every-part.yaml | dxc2yaml | grep -E '^(  |        )- Name: +[A-Z0-9]{4}$|src'
#
# Nor where the program itself has debug information, as after DXC's assembler.
# RUN: shaderbox extract fixtures/shadow.dxil --part ILDB | shaderbox replace fixtures/shadow.dxil --part DXIL --from - -o b.dxil
# RUN: shaderbox strip b.dxil -o c.dxil && shaderbox check c.dxil > /dev/null && dxc2yaml c.dxil | grep -cE 'shadow.hlsl|dbg\.(cu|value)'
#
# Nor between the parts, nor in the shaders of an effect, which stay in their places.
# RUN: yaml2dxc %s --docnum 2 | od -An -v -tx1 | tr -d '\n' > inner
# RUN: yaml2dxc %s -D "SHADER=$(cat inner)" | shaderbox strip | dxc2yaml
#
# RUN: mkdir in && cp fixtures/quad-vs.dxil fixtures/sky.dxil fixtures/scale.spv in && shaderbox strip in -o small && ls small
# Debug locations give the source's path away, even where no list of compile units is left.
# RUN: dxc2yaml fixtures/scale-debug.dxil | sed '/llvm.dbg.cu =/d; /!dx.source.[a-zA-Z]* =/d; s/Name: *DXIL/Name: STAT/; s/Name: *ILDB/Name: DXIL/' > calls.yaml
# RUN: shaderbox strip calls.yaml --part STAT | dxc2yaml | grep -c DIFile
# RUN: shaderbox strip calls.yaml | dxc2yaml | grep -c DIFile
--- !dxcontainer
Parts:
  - Name: FX10
    Gap: { Data: 433A5C61 }
    Data: 44000000 [[SHADER=]] EEEEEEEE
--- !dxcontainer
Header: { Hash: Unsigned }
Parts:
  - { Name: SPDB, Data: 433A5C61 }
  - { Name: SFI0 }
