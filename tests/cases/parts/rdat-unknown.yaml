# A longer record and an unknown table survive, and the strings that they may point at stay in place after an edit.
# RUN: yaml2dxc %s -o %t && dxc2yaml %t -o a.yaml && yaml2dxc a.yaml | cmp - %t
# RUN: sed 's/Name: *Image/Name: Picture/' a.yaml | yaml2dxc | dxc2yaml
--- !dxcontainer
Parts:
  - Name: RDAT
    RuntimeData:
      Resources:
        - { Name: Image, Class: UAV, Kind: 77, Data: 01000000 }
      UnknownTables:
        - { Type: 40, Data: 01000000 04000000 01000000 }
