# A reference survives a new name, but does not pass to the neighbour of a resource that was removed.
# RUN: sed 's/Name: First/Name: Other/' %s | yaml2dxc | dxc2yaml | grep _Other
# RUN: grep -v 'Name: First' %s | yaml2dxc -o %t
# In a diff, references that only shift follow from the new resource. One that leads elsewhere does not.
# RUN: sed 's/^      Resources:/&\n        - { Name: New, Class: SRV }/' %s > more.yaml && shaderbox diff %s more.yaml --ignore digest --only RDAT.Resources,RDAT.Functions
# RUN: sed 's/\[ 0_First/[ Second/; s/Name: b, U/Features: { WaveOps: true }, &/' %s | shaderbox diff %s - --ignore digest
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
