## A lit test as it stands: comments, two documents, macros and yaml2obj's ways with numbers.
# RUN: yaml2dxc --llvm %s | dxc2yaml --llvm | FileCheck %s --check-prefix=FIRST
# RUN: yaml2dxc --llvm --docnum=2 -DSIZE=12 %s | dxc2yaml --llvm | FileCheck %s -DSIZE=12
# RUN: for options in '' '-D TOTAL=80' '--docnum 2 -DSIZE=4' '--docnum=2 -D SIZE=0 -D NAME=WXYZ' '-E -DSIZE=1'; do yaml2obj $options %s -o=theirs && yaml2dxc --llvm $options %s -o=ours && cmp ours theirs; done

# FIRST: FileSize: 64
# FIRST: IncludesSource: true
--- !dxcontainer
Header:
  Hash:            [ 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ]
  Version:         { Major: 1, Minor: 0 }
  FileSize:        [[TOTAL=<none>]] # left out unless it is defined
  PartCount:       1
Parts:
- Name:            HASH
  Size:            0x14
  Hash:
    IncludesSource: yes
    Digest:        [ 1, 2, 3, 4, 5, 6, 7, 010, 0b1001, 0XA, '11', 0o14, 13, 14, 15, 16 ]
...

#CHECK:      - Name: ABCD
#CHECK-NEXT:   Size: [[SIZE]]
--- !dxcontainer
Header:
  Hash:            [ 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 ]
  Version:         { Major: 1, Minor: 0 }
  PartCount:       1
Parts:
  - Name:            [[NAME=ABCD]]
    Size:            [[SIZE]]
