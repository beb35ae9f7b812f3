//! Damage never makes an inspection panic, and what `fix` mends stays mended.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::dxil::tests::PIXEL_SHADER;

fn inspect(bytes: &[u8]) {
    check(bytes);
    _ = info(bytes);
    if let Ok(fixed) = fix(bytes) {
        let mendable = [Rule::Hash, Rule::ShaderFlags, Rule::Features, Rule::PsvVersion, Rule::Psv];
        let left: Vec<_> =
            check(&fixed).into_iter().filter(|finding| mendable.contains(&finding.rule)).collect();
        assert_eq!(left, []);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_bytes(which in 0..3usize, changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = match which {
            0 => compiled(PIXEL_SHADER).to_bytes().unwrap(),
            1 => dxbc::sample().to_bytes().unwrap(),
            _ => spirv::module(spirv::FRAGMENT),
        };
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        inspect(&bytes);
    }

    #[test]
    fn wild_numbers_in_the_program(at: Index, number in prop::sample::select(vec!["-1", "3", "5", "33", "127", "-128"])) {
        let places: Vec<_> = ["i32 ", "i8 "].iter().flat_map(|ty| PIXEL_SHADER.match_indices(ty)).map(|(at, ty)| at + ty.len()).collect();
        let (head, tail) = PIXEL_SHADER.split_at(*at.get(&places));
        let text = [head, number, tail.trim_start_matches(|c: char| c.is_ascii_digit())].concat();
        if let Ok(bitcode) = parse(&text, Dialect::Dxil).and_then(|module| bitcode::write(&module)) {
            let mut container = compiled(PIXEL_SHADER);
            container.parts[5].program.as_mut().unwrap().data = Some(bitcode.as_slice().into());
            inspect(&container.to_bytes().unwrap());
        }
    }
}
