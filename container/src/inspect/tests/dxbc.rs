use super::*;
use crate::dx::rdef::{Binding, Dimension, InputType, Reflection, ReturnType, Target};
use crate::dx::shex::{ProgramKind, Shader};
use crate::dx::{Parameter, Signature};
use crate::dxil::Access;

const LISTING: &str = "
    dcl_resource_texture2d (float,float,float,float) t3
    dcl_uav_structured u1, 12
    dcl_input_ps linear v0.xy
    dcl_temps 1
    ld r0.xyzw, v0.xyyy, t3.xyzw
    imm_atomic_alloc r0.x, u1
    store_structured u1.x, r0.x, l(0), r0.y
    ret";

/// RDEF, which names t2 and t3 but has no UAV; ISGN; and SHEX.
pub(super) fn shader(listing: &str) -> Container {
    let textures = Binding {
        name: "layers".into(),
        input_type: InputType::Texture,
        return_type: ReturnType::Float,
        dimension: Dimension::Texture2D,
        bind_point: 2,
        bind_count: 2,
        ..Binding::default()
    };
    let reflection = Reflection {
        major_version: 5,
        shader_kind: Target::Pixel,
        bindings: vec![textures],
        ..Reflection::default()
    };
    let parameters = vec![Parameter { name: "UV".into(), mask: 3, ..Parameter::default() }];
    let code = Shader {
        major_version: 5,
        shader_kind: ProgramKind::Pixel,
        instructions: listing.into(),
        ..Shader::default()
    };
    let parts = vec![
        Part { reflection: Some(reflection), ..Part::named(FourCc::RDEF) },
        Part { signature: Some(Signature { layout: None, parameters }), ..Part::named(FourCc::ISGN) },
        Part { shader: Some(code), ..Part::named(FourCc::SHEX) },
    ];
    Container { parts, ..Container::default() }
}

pub(super) fn sample() -> Container {
    shader(LISTING)
}

#[test]
fn info_joins_reflection_and_code() {
    let info = info(&sample().to_bytes().unwrap()).unwrap();
    let row = |it: &BindingInfo| {
        (it.name.to_string(), it.type_name.clone(), it.registers().unwrap().to_string(), it.access)
    };
    assert_eq!(
        info.bindings.iter().map(row).collect::<Vec<_>>(),
        [
            ("layers".into(), "Texture2D".into(), "t2-t3".into(), Some(Access::Read)),
            (
                String::new(),
                "RWStructuredBuffer".into(),
                "u1".into(),
                Some(Access::Written | Access::Counter)
            ),
        ]
    );
    assert_eq!((info.format, info.model.as_deref()), (Format::Dxbc, Some("ps_5_0")));
}

#[test]
fn declarations_are_compared_with_reflection_and_signatures() {
    assert_eq!(
        checked(&shader(&LISTING.replace("linear v0", "linear v1"))),
        [
            "warning Binding Parts[0].Reflection.Bindings: Parts[2].Shader declares u1, but no binding here has that",
            "error Signature Parts[1].Signature.Parameters: Parts[2].Shader declares v1, but no parameter here has that register",
        ]
    );
}

#[test]
fn a_function_of_a_library_is_checked_in_its_place() {
    let function = Part { container: Some(sample()), ..Part::named(FourCc::LIBF) };
    let found = checked(&Container { parts: vec![function], ..Container::default() });
    assert!(
        found[0].starts_with("warning Binding Parts[0].Container.Parts[0].Reflection.Bindings: "),
        "{found:?}"
    );
}
