## The offset is at fault, not the size that follows from it.
# RUN: yaml2dxc --llvm %s -o %t
--- !dxcontainer
Header: { FileSize: 32, PartOffsets: [ 8 ] }
Parts:
  - { Name: ABCD, Size: 4 }
