## Keys that came after LLVM 22 are written with --llvm too. Short sources take no more room than
## zlib gives them, so that a Size from LLVM's tools holds.
# RUN: yaml2dxc %s -o plain && yaml2dxc --llvm %s | cmp - plain
# RUN: dxc2yaml plain
--- !dxcontainer
Header:
  Hash: Unsigned
Parts:
  - Name: ILDN
    Size: 12
    DebugName:
      DebugName: a.pdb
  - Name: VERS
    Size: 16
    CompilerVersion:
  - Name: SRCI
    Size: 92
    SourceInfo:
      Header:
      Contents:
        SectionHeader:
        Header:
          Type: Zlib
        Entries:
          - FileContent: '[numthreads(8, 4, 2)] void entry() { ; }'
  - Name: PRIV
    Size: 3
    PrivateData: [ 0x1, 0x2, 0x3 ]
...
