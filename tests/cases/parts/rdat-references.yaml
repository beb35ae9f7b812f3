# A reference survives a new name, but does not pass to the neighbour of a resource that was removed.
# RUN: sed 's/Name: First/Name: Other/' %s | yaml2dxc | dxc2yaml | grep _Other
# RUN: grep -v 'Name: First' %s | yaml2dxc -o %t
--- !dxcontainer
Parts:
  - Name: RDAT
    RuntimeData:
      Resources:
        - { Name: First, Class: UAV, Kind: Texture2D, ID: 0, Space: 0, LowerBound: 0, UpperBound: 0 }
        - { Name: Second, Class: UAV, Kind: Texture2D, ID: 1, Space: 0, LowerBound: 1, UpperBound: 1 }
      Functions:
        - { Name: a, UnmangledName: a, ShaderKind: Library, Resources: [ 0_First ] }
        - { Name: b, UnmangledName: b, ShaderKind: Library, Resources: [ 1_Second ] }
