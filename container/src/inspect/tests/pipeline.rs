use super::spirv::{FRAGMENT, module};
use super::*;
use crate::dx::{ComponentType, ShaderKind};

fn texcoord(register: u32, mask: u8) -> Varying {
    let component_type = ComponentType::Float32;
    Varying {
        name: "TEXCOORD".into(),
        index: 1,
        register: Some(register),
        mask,
        component_type,
        ..Varying::default()
    }
}

fn stage(stage: ShaderKind, varying: Varying) -> Info {
    Info { stage: Some(stage), inputs: vec![varying.clone()], outputs: vec![varying], ..Info::default() }
}

fn messages(shaders: &[Info]) -> Vec<String> {
    check_pipeline(shaders).unwrap().into_iter().map(|mismatch| mismatch.finding.message).collect()
}

#[test]
fn an_input_must_lie_where_it_was_written() {
    let against =
        |input| messages(&[stage(ShaderKind::Pixel, input), stage(ShaderKind::Vertex, texcoord(1, 3))]);
    assert_eq!(against(Varying { name: "TexCoord".into(), ..texcoord(1, 1) }), [""; 0]);
    assert_eq!(
        against(texcoord(0, 3)),
        ["the vertex shader writes TEXCOORD1 to register 1, and the pixel shader reads it from register 0"]
    );
    assert!(against(texcoord(1, 7))[0].ends_with("reads it from components xyz"));
    assert!(
        against(Varying { component_type: ComponentType::UInt32, ..texcoord(1, 3) })[0]
            .ends_with("reads it as UInt32")
    );
    assert_eq!(
        against(Varying { index: 2, ..texcoord(1, 3) }),
        ["the pixel shader reads TEXCOORD2, which the vertex shader does not write"]
    );
    let generated =
        Varying { name: "SV_IsFrontFace".into(), system_value: Some("IsFrontFace".into()), ..texcoord(2, 1) };
    assert_eq!(against(generated), [""; 0]);
}

#[test]
fn a_mesh_shader_is_matched_by_semantic_alone() {
    assert_eq!(
        messages(&[stage(ShaderKind::Mesh, texcoord(1, 3)), stage(ShaderKind::Pixel, texcoord(0, 12))]),
        [""; 0]
    );
}

#[test]
fn stages_must_be_able_to_follow_one_another() {
    let refusal = |stages: [ShaderKind; 2]| {
        check_pipeline(&stages.map(|it| stage(it, texcoord(0, 1)))).unwrap_err().to_string()
    };
    assert!(
        refusal([ShaderKind::Hull, ShaderKind::Pixel])
            .ends_with("the stage Pixel cannot follow the stage Hull")
    );
    assert!(refusal([ShaderKind::Vertex, ShaderKind::Compute]).contains("number 2 has the stage Compute"));
}

#[test]
fn vulkan_stages_meet_by_location() {
    let vertex = FRAGMENT.replace("Fragment", "Vertex").replace("Input", "Output");
    let against = |vertex: &str| messages(&[vertex, FRAGMENT].map(|text| info(&module(text)).unwrap()));
    assert_eq!(against(&vertex), [""; 0]);
    assert_eq!(
        against(&vertex.replace("Location 1", "Location 0")),
        ["the pixel shader reads location 1 (`uv`), which the vertex shader does not write"]
    );
}
