# Only the digest changes, and a signed file's digest comes back.
# RUN: dxc2yaml fixtures/scale.dxil | sed 's/Signed/Unsigned/' | yaml2dxc | shaderbox sign | cmp - fixtures/scale.dxil
# RUN: shaderbox sign --bypass fixtures/scale.dxil | dxc2yaml | grep -m1 Hash:
# YAML stays YAML, and a file keeps its mode.
# RUN: dxc2yaml fixtures/scale.dxil | sed 's/Signed/Unsigned/' > a.yaml && chmod 640 a.yaml
# RUN: shaderbox sign a.yaml --in-place && grep -m1 Hash: a.yaml && ls -l a.yaml | cut -c1-10
# A preview and a file at odds with itself need --force.
# RUN: sed 's/Signed/PreviewBypass/' a.yaml | shaderbox sign -o %t
# RUN: sed 's/NumThreadsX: .*/NumThreadsX: 32/' a.yaml > odd.yaml && shaderbox sign odd.yaml -o %t
# RUN: test ! -e %t && shaderbox sign odd.yaml --force | dxc2yaml | grep -m1 Hash:
# RUN: shaderbox sign fixtures/scale.spv -o %t
# Among several files, SPIR-V is passed over.
# RUN: mkdir mixed && cp fixtures/scale.dxil fixtures/scale.spv fixtures/scale.spv.yaml fixtures/scale.hlsl mixed
# RUN: shaderbox sign mixed --in-place
# A container within another is signed by `check --fix`.
# RUN: echo '--- !dxcontainer { Parts: [ { Name: LIBF, Container: { Header: { Hash: Unsigned } } } ] }' > nested.yaml
# RUN: shaderbox check nested.yaml | head -1 | sed 's/makes it [0-9a-f]*//'
# RUN: shaderbox check --fix nested.yaml 2>/dev/null | dxc2yaml | grep Hash:
