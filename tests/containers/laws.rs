//! Nothing is lost, and an edit just works: over generated models and damaged fixtures.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use shaderbox_container::dx::*;
use shaderbox_container::value::{Data, Text};
use shaderbox_yaml::diff::{Finding, Kind, Options, diff};
use shaderbox_yaml::{Dialect, Document, DumpOptions, dump, from_yaml, to_yaml};

use super::{FIXTURES, exact_dump, is_signed};
use crate::support::edits::bumped_numbers;
use crate::support::{fixture, seeded};

fn number() -> impl Strategy<Value = u32> + Clone {
    prop_oneof![0..20u32, any::<u32>(), Just(u32::MAX)]
}

fn name() -> impl Strategy<Value = Text> + Clone {
    prop_oneof![
        select(vec!["", "TEXCOORD", "COORD", "no", "0x1", "1e3", "- a", "---", "\u{85}", "\u{FEFF}"])
            .prop_map(Text::from),
        "[ -~\t\r\n]{0,12}".prop_map(|text| text.as_str().into()),
        vec(1..=255u8, 0..8).prop_map(Text),
    ]
}

fn signature() -> impl Strategy<Value = Part> {
    let parameter = (name(), [number(), number(), number()], any::<u8>()).prop_map(
        |(name, [index, kind, register], mask)| Parameter {
            name,
            index,
            system_value: SystemValue(kind),
            register,
            mask,
            ..Parameter::default()
        },
    );
    let layout = (0..2u8, any::<Option<u8>>()).prop_map(|(names, padding)| Layout {
        names: Sharing(names),
        padding,
        ..Layout::default()
    });
    (
        select(vec![FourCc::ISG1, FourCc::OSG1, FourCc::PSG1]),
        proptest::option::of(layout),
        vec(parameter, 0..5),
    )
        .prop_map(|(name, layout, parameters)| Part {
            signature: Some(Signature { layout, parameters }),
            ..Part::named(name)
        })
}

fn psv() -> impl Strategy<Value = Part> {
    let resource =
        [number(), number(), number(), number()].prop_map(|[kind, space, lower_bound, upper_bound]| {
            ResourceBinding {
                resource_type: ResourceType(kind),
                space,
                lower_bound,
                upper_bound,
                ..ResourceBinding::default()
            }
        });
    let element = (name(), vec(number(), 1..3), 0..4u8, 1..=4u8, any::<bool>()).prop_map(
        |(name, indices, start_row, cols, allocated)| SignatureElement {
            name,
            indices,
            start_row,
            cols,
            allocated,
            ..SignatureElement::default()
        },
    );
    let elements = [(); 2].map(|()| vec(element.clone(), 0..4));
    (0..=4u32, 0..16u16, vec(resource, 0..4), elements, name()).prop_map(
        |(version, stage, resources, [inputs, outputs], entry)| {
            let info = PsvInfo {
                version,
                shader_stage: Some(ShaderKind(stage)),
                resources,
                sig_input_elements: (version >= 1).then_some(inputs),
                sig_output_elements: (version >= 1).then_some(outputs),
                entry_name: (version >= 3).then_some(entry),
                ..PsvInfo::default()
            };
            Part { psv_info: Some(info), ..Part::named(FourCc::PSV0) }
        },
    )
}

fn root_signature() -> impl Strategy<Value = Part> {
    let range =
        [number(), number(), number()].prop_map(|[class, num_descriptors, register_space]| DescriptorRange {
            range_type: ResourceClass(class),
            num_descriptors,
            register_space,
            ..DescriptorRange::default()
        });
    let table = vec(range, 0..3).prop_map(|ranges| RootParameter {
        table: Some(DescriptorTable { ranges, ..DescriptorTable::default() }),
        ..RootParameter::default()
    });
    let sampler = any::<[u32; 2]>().prop_map(|[bits, filter]| StaticSampler {
        mip_lod_bias: f32::from_bits(bits),
        filter: SamplerFilter(filter % 256),
        ..StaticSampler::default()
    });
    (1..=3u32, vec(table, 0..3), vec(sampler, 0..3), number()).prop_map(
        |(version, parameters, samplers, flags)| {
            let root =
                RootSignature { version, parameters, samplers, ..RootSignature::default() }.with_flags(flags);
            Part { root_signature: Some(root), ..Part::named(FourCc::RTS0) }
        },
    )
}

fn container() -> impl Strategy<Value = Container> {
    let flags =
        any::<u64>().prop_map(|bits| Part { flags: Some(FeatureFlags(bits)), ..Part::named(FourCc::SFI0) });
    let raw =
        (any::<[u8; 4]>(), vec(any::<u8>(), 0..70)).prop_map(|(name, bytes)| Part::raw(FourCc(name), &bytes));
    let filler = || {
        proptest::option::weighted(0.2, vec(any::<u8>(), 1..6).prop_map(|bytes| Filler { data: Data(bytes) }))
    };
    let part = (prop_oneof![signature(), psv(), root_signature(), flags, raw], filler())
        .prop_map(|(part, gap)| Part { gap, ..part });
    (vec(part, 0..4), filler(), filler()).prop_map(|(parts, trailer, overlay)| Container {
        parts,
        trailer,
        overlay,
        ..Container::default()
    })
}

/// Holds law 2 for one edit of `bytes`. False if the edit is refused, as one that does not fit is.
pub fn check_edit(bytes: &[u8], edited_dump: &str, line: &str) -> bool {
    let Ok(edited) = from_yaml(edited_dump) else { return false };
    assert_eq!(is_signed(&edited), is_signed(bytes), "{line}");
    let found = diff(bytes, &edited, &Options::default()).unwrap();
    let causes: Vec<_> = found.findings.iter().filter(|finding| finding.kind != Kind::Follows).collect();
    let (key, value) = line.trim_start_matches([' ', '-']).split_once(':').unwrap();
    let is_edit = |finding: &&Finding| finding.path.ends_with(&format!(".{key}"));
    // These decide which other fields there are, or how they are read.
    let is_structural = ["Version", "MajorVersion", "MinorVersion", "Major", "Minor", "UsesViewID", "Size"]
        .contains(&key)
        || key.ends_with("Vectors");
    assert!(causes.iter().any(is_edit) && (causes.len() == 1 || is_structural), "{key}:{value}{found}");
    true
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_model_its_text_and_its_dump_give_the_same_bytes(model in container()) {
        let bytes = model.to_bytes().unwrap();
        prop_assert_eq!(&from_yaml(Document::Container(model).into_yaml(Dialect::Shaderbox).unwrap()).unwrap(), &bytes);
        exact_dump(&bytes);
    }

    #[test]
    fn an_edit_of_a_model_changes_only_that_value(model in container(), choice: Index) {
        let bytes = model.to_bytes().unwrap();
        let edits: Vec<_> = bumped_numbers(&to_yaml(&bytes).unwrap()).collect();
        let (edited, line) = choice.get(&edits);
        prop_assume!(check_edit(&bytes, edited, line));
    }

    #[test]
    fn a_damaged_fixture_comes_back(name in select(&FIXTURES[..]), damage in vec(any::<(Index, u8)>(), 1..4), in_head: bool, cut: Option<Index>) {
        let mut bytes = fixture(name);
        let reach = if in_head { 600 } else { bytes.len() - 4 };
        damage.iter().for_each(|(place, byte)| bytes[4 + place.index(reach)] = *byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| 32 + cut.index(4 * bytes.len())));
        let text = dump(&bytes, DumpOptions { salvage: true, ..DumpOptions::default() }).unwrap().value;
        prop_assert!(from_yaml(&text).unwrap() == bytes, "{text}");
    }
}

#[test]
fn each_number_of_a_fixture_can_be_edited() {
    for bytes in [fixture("scale.dxil"), fixture("quad-ps.dxil")] {
        let text = dump(&bytes, DumpOptions { raw: true, ..DumpOptions::default() }).unwrap().value;
        let results: Vec<_> =
            bumped_numbers(&text).map(|(edited, line)| check_edit(&bytes, &edited, &line)).collect();
        assert!(results.len() > 20 && results.iter().filter(|&&built| !built).count() < 4, "{results:?}");
    }
}
