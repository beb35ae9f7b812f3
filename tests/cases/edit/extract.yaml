# RUN: shaderbox extract fixtures/scale.dxil --bitcode | od -An -N4 -tx1
# RUN: shaderbox extract fixtures/quad-ps.dxil --root-signature | dxc2yaml | grep -E 'Hash|Name'
# RUN: shaderbox extract fixtures/scale.dxil --root-signature
# RUN: shaderbox extract fixtures/scale.spv --bitcode
# RUN: shaderbox extract fixtures/scale.dxil
#
# Sources, from ILDB, DebugSource and SRCI.
# RUN: shaderbox extract fixtures/shadow.dxil --sources -o src && cmp src/shadow.hlsl fixtures/shadow.hlsl
# RUN: shaderbox extract fixtures/shadow.spv --sources | cmp - fixtures/shadow.hlsl
# RUN: shaderbox extract fixtures/every-part.yaml --sources -o one.hlsl && od -An -c one.hlsl | tail -1
# RUN: shaderbox extract fixtures/scale.dxil --sources
# A name out of a shader leads nowhere but into the folder.
# RUN: shaderbox extract %s --sources -o deep/er && find deep -type f | sort
# RUN: shaderbox extract %s --sources
# A part that repeats gives a file each.
# RUN: shaderbox extract %s --part PRIV -o twice && ls twice
#
# Shaders within a binary, and in a header as Windows saves it.
# RUN: mkdir game && (printf head; cat fixtures/scale.dxil fixtures/scale.spv; printf tail) > game/a.pak && echo 1 > game/readme
# RUN: (printf 'const BYTE g_main[] =\r\n{\r\n'; od -An -v -tu1 fixtures/sky.dxil | sed 's/[0-9][0-9]*/&,/g'; echo '};') > game/sky.h
# RUN: shaderbox extract game --embedded -o found && find found -type f | sort
# RUN: cmp found/sky.h.shaders/g_main.dxil fixtures/sky.dxil && cmp found/a.pak.shaders/*.spv fixtures/scale.spv
# RUN: shaderbox extract game/readme --embedded
#
# No output is an input.
# RUN: shaderbox extract fixtures/scale.dxil --bitcode -o fixtures/scale.dxil
# RUN: shaderbox extract fixtures/scale.dxil fixtures/sky.dxil --bitcode -o bc && ls bc
--- !dxcontainer
Parts:
  - Name: SRCI
    SourceInfo:
      Names: { Entries: [ FileName: ../../up.hlsl, FileName: /etc/root.hlsl, FileName: 'C:\UP.hlsl' ] }
      Contents: { Entries: [ FileContent: a, FileContent: b, FileContent: c ] }
  - { Name: PRIV, Data: 01020304 }
  - { Name: PRIV, Data: 05 }
