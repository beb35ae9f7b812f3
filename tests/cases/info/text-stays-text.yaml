# RUN: shaderbox info %s | sed -n '/^Entry/,/^$/p; /^Inputs/,$p'
# RUN: shaderbox info --json %s | grep -o '"name":"[^"]*","\(index\|stage\)'
--- !dxcontainer
Parts:
  - Name: ISG1
    Signature:
      Parameters: [ { Name: "\e[2J\u009B\u202Eé", Mask: 1 } ]
  - Name: PSV0
    PSVInfo: { ShaderStage: Pixel, EntryName: "a\nb" }
# RUN: cp fixtures/scale.spv "$(printf 'a\nb')"; shaderbox check --json a?b; shaderbox check a?b | head -n 1
