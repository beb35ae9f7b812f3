# macros: off
# What spirv-dis refuses or rewrites comes back as it was, in a big-endian file with a wrong bound.
# RUN: yaml2dxc %s -o %t && dxc2yaml --raw-id %t
# RUN: dxc2yaml %t 2>/dev/null | yaml2dxc 2>/dev/null | cmp - %t
--- !spirv
Header:
  Version: {Major: 1, Minor: 3}
  Generator: 0xABCD0042
  Bound: 500
  ByteOrder: Big
Instructions: |
  OpCapability !60000
  %7 = OpExtInstImport "GLSL.std.450"
  %100 = OpExtInstImport "Nobody.1"
  OpSource HLSL 600 %3 "\xEF\xBB\xBF[[unroll]] [[N=4]]\r
  caf\xC3"
  OpSourceContinued "\xA9\x00\x7F"
  OpUnknown(21, 3) %9 32
  OpUnknown(9999, 2) 5
  %float = OpTypeFloat 32
  %double = OpTypeFloat 64
  %half = OpTypeFloat 16
  %short = OpTypeInt 16 1
  %long = OpTypeInt 64 0
  %signalling = OpConstant %float !0xFFA00001
  %below_one = OpConstant %float !0x3F7FFFFF
  %minus_zero = OpConstant %float !0x80000000
  %denormal = OpConstant %float !1
  %infinity = OpConstant %double !0 !0x7FF00000
  %nan = OpConstant %half !0x7E01
  %cut = OpConstant %short !0x0000FF9C
  %extended = OpConstant %short !0xFFFFFF9C
  %selector = OpUndef %long
  %root = OpExtInst %float %7 Sqrt %below_one
  %other = OpExtInst %float %100 31 %below_one
  OpStore %3 %root !0x40000000
  OpSwitch %selector %3 1 %3 1099511627776 %3
Data: |
  010203
