use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Operand::{Array, Blob, Char6, Fixed, Literal, Vbr};
use super::*;

const MAGIC: [u8; 4] = *b"TEST";

/// Every record of the first block, as (abbreviation, code, fields).
fn records(bytes: &[u8]) -> Result<Vec<(u32, u32, Vec<u64>)>, Error> {
    let (mut reader, mut record) = (Reader::new(bytes), Record::default());
    let (mut records, mut depth) = (Vec::new(), 0);
    loop {
        match reader.read(&mut record)? {
            Entry::Enter { .. } => depth += 1,
            Entry::End if depth == 1 => return Ok(records),
            Entry::End => depth -= 1,
            Entry::Define(_) => {}
            Entry::Record => records.push((record.abbreviation, record.code, record.fields.clone())),
        }
    }
}

fn shape(operands: &[Operand]) -> Abbreviation {
    Abbreviation::new(operands).unwrap()
}

#[test]
fn a_module_with_a_version_has_the_bytes_of_llvm() {
    let mut writer = Writer::new(*b"BC\xC0\xDE");
    writer.enter(8, 3);
    writer.record(1, &[1]);
    let expected = b"BC\xC0\xDE\x21\x0C\0\0\x01\0\0\0\x0B\x82\0\0";
    assert_eq!(writer.finish(), expected);
}

#[test]
fn shared_abbreviations_come_before_a_blocks_own_and_outlive_them() {
    let mut writer = Writer::new(MAGIC);
    writer.enter(8, 3);
    writer.enter(BLOCK_INFO, 2);
    writer.record(SET_BLOCK_ID, &[9]);
    writer.define(shape(&[Literal(1), Array, Char6]));
    writer.end();
    for own in [true, false] {
        writer.enter(9, 4);
        if own {
            writer.define(shape(&[Literal(1), Blob]));
        }
        writer.abbreviated(&[4, 5], 1, &[b'a'.into()]);
        writer.abbreviated(&[4, 5], 1, &[b'-'.into()]);
        writer.end();
    }
    let ids: Vec<_> = records(&writer.finish()).unwrap()[1..].iter().map(|record| record.0).collect();
    assert_eq!(ids, [4, 5, 4, UNABBREVIATED]);
}

#[test]
fn shapes_that_could_expand_without_bound_are_refused() {
    for element in [Literal(0), Fixed(0), Vbr(0), Vbr(1), Array, Fixed(33)] {
        assert_eq!(Abbreviation::new(&[Literal(1), Array, element]), None);
    }
    assert_eq!(Abbreviation::new(&[]), None);
    assert_eq!(Abbreviation::new(&[Blob]), None);
}

#[test]
fn every_truncation_is_an_error() {
    let mut writer = Writer::new(MAGIC);
    writer.enter(8, 3);
    writer.record(1, &[u64::MAX; 9]);
    let bytes = writer.finish();
    for length in 0..bytes.len() {
        assert!(records(&bytes[..length]).is_err(), "{length}");
    }
}

fn operand() -> impl Strategy<Value = Operand> {
    prop_oneof![
        (0..3u64).prop_map(Literal),
        (0..=32u8).prop_map(Fixed),
        (0..=32u8).prop_map(Vbr),
        Just(Char6),
        Just(Array),
        Just(Blob),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn records_survive_any_abbreviations(
        shapes in vec(vec(operand(), 1..4), 0..20),
        written in vec((0..3u32, vec(prop_oneof![0..128u64, any::<u64>()], 0..4)), 0..20),
        width in 2..6u32,
    ) {
        let mut writer = Writer::new(MAGIC);
        writer.enter(8, width);
        shapes.iter().filter_map(|shape| Abbreviation::new(shape)).for_each(|shape| writer.define(shape));
        let ids: Vec<u32> = (0..30).collect();
        written.iter().for_each(|(code, fields)| writer.abbreviated(&ids, *code, fields));
        let read = records(&writer.finish()).unwrap();
        let read: Vec<_> = read.into_iter().map(|(_, code, fields)| (code, fields)).collect();
        prop_assert_eq!(read, written);
    }
}
