use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn words(text: &str) -> Vec<u32> {
    let mut words = Vec::new();
    parse::parse(text, "ps_5_0", &mut words).unwrap_or_else(|error| panic!("{text}: {error}"));
    words
}

fn fault(text: &str) -> String {
    parse::parse(text, "ps_5_0", &mut Vec::new()).unwrap_err().to_string()
}

/// A line of each syntax, as it prints.
const LISTING: &str = r#"dcl_globalFlags refactoringAllowed | enableMinimumPrecision
dcl_immediateConstantBuffer { { 1.000000, 0, -1, 0x7fc00001},
                              { 0.12345678, 0x80000000, 3, 4} }
dcl_constantbuffer cb1[24], dynamicIndexed
dcl_constantbuffer cb0[2:5][4], immediateIndexed, space=3
dcl_sampler s2, mode_comparison
dcl_resource_texture2dms(4) (float,float,sint,<unused>) t0
dcl_resource_texture2darray (unorm,unorm,unorm,unorm) t1[3:*], space=1
dcl_resource_raw t0[0:0] {void}, space=0
dcl_uav_typed_buffer_glc_rov (uint,uint,uint,uint) u0
dcl_uav_structured_opc u1, 16
dcl_tgsm_structured g0, 16, 64
dcl_input_ps_siv linear noperspective centroid v0.xy, position
dcl_input_ps_sgv v1.x, is_front_face
dcl_input v[3][0].xyz {min16f}
dcl_input vPrim
dcl_output oMask {scalar}
dcl_indexrange o0.x 4
dcl_indexableTemp x1[8], 4
dcl_inputprimitive patch12
dcl_tessellator_partitioning partitioning_fractional_odd
dcl_hs_max_tessfactor l(64.000000)
dcl_function_table ft1 = {fb0, fb2}
dcl_function_table ft2 = {}
dcl_interface_dynamicindexed fp3[4][2] = {ft1, ft2}
fcall fp3[r0.x + 0][1]
loop
  breakc_nz r0.x
  if_z icb[r0.y + -2].x
    mad_sat [precise(xz)] o[0 + r0.x].xz, -|cb1[x0[r1.x + 2].y + 7].xxyy {min16f}|, r1.xyzw, l(0.500000, 1e-10, -0.000000, 0xffa00001)
  else
    sample_aoffimmi_indexable [precise](-8,7,0)(texture2d)(float,float,float,float) r0.xyzw, v0.xyxx, t1[r0.x + 3].xyzw { nonuniform }, s0
  endif
endloop
resinfo_indexable(texture2d)(float,float,float,float)_uint r0.xy, l(0), t0.xyzw
ld_structured_indexable(structured_buffer, stride=16)(mixed,mixed,mixed,mixed) r0.x, r0.x, l(4), u1.xxxx
samplepos r0.xy, t0.xyxx, l(1)
sample_l_s r0.x, r1.x, v0.x, t0.xxxx, s0, r0.x pad(0)
dadd r0.xy, r0.xyxy, d(0.100000l, 1e300l)
imul null, r0.x {swizzle}, r1.xy {mask}, l(0x01000000)
sync_uglobal_g_t
printf "%0 \"is\"\n\xff", r0.x, l(2)
raw 0x010007ff
ret
"#;

#[test]
fn every_syntax_prints_as_it_was_written() {
    assert_eq!(print::print(&words(LISTING), false), LISTING);
}

#[test]
fn text_gives_the_words_of_the_format() {
    assert_eq!(words("mov o0.xy, -v1.zwzz"), [0x0600_0036, 0x0010_2032, 0, 0x8010_1AE6, 0x41, 1]);
    assert_eq!(words("dcl_sampler S1[2:3], mode_default, space=4"), [0x0600_005A, 0x0030_6E46, 1, 2, 3, 4]);
    assert_eq!(words("if_nz cb0[r1.y + 2].x"), [0x0604_001F, 0x0620_800A, 0, 2, 0x0010_001A, 1]);
}

#[test]
fn hand_written_text_means_what_it_seems_to() {
    for (written, printed) in [
        ("ps_5_0\r\n// a comment\r\n\tADD R0 , v0.xy,l( 2 ) // two\r\n", "add r0.xyzw, v0.xyyy, l(2.000000)"),
        ("mov r0.x, l(2)", "mov r0.x, l(0x2)"),
        ("mov r0.x {min16f}, v[r0.x - 1].x {def32 as min16f}", "mov r0.x {min16f}, v[r0.x + -1].x"),
        ("dcl_input_ps_sgv constant v1.x, sampleIndex", "dcl_input_ps_sgv v1.x, sampleIndex"),
    ] {
        assert_eq!(words(written), words(printed), "{written}");
    }
}

#[test]
fn a_long_function_table_has_a_length_word() {
    let bodies: Vec<_> = (0..200).map(|body| format!("fb{body}")).collect();
    let text = format!("dcl_function_table ft0 = {{{}}}\n", bodies.join(", "));
    assert_eq!(words(&text)[..4], [0x8000_0091, 204, 0, 200]);
    assert_eq!(print::print(&words(&text), false), text);
}

#[test]
fn a_fault_has_its_place_and_cause() {
    for (text, message) in [
        ("ret\n  mull r0.x", "line 2, column 3: unknown instruction `mull`; did you mean `mul`?"),
        (
            "add r0.x, r1.x",
            "line 1, column 15: expected operand 3 of the 3 that `add` takes before the end of the line",
        ),
        ("mov r0.x, r1.x, r2.x", "line 1, column 15: too many operands: `mov` takes 2"),
        ("if r0.x", "line 1, column 3: expected `if_z` or `if_nz`"),
        ("mov_sta r0.x, r1.x", "line 1, column 4: expected `mov` or `mov_sat`"),
        (
            "mov r0.yx, r1.x",
            "line 1, column 7: `.yx` is wrong here: a mask has letters of `xyzw` in that order, each once",
        ),
        ("mov r.x, r1.x", "line 1, column 5: `r` needs a number, as in `r0`"),
        ("mov r0.x, l(1, 2)", "line 1, column 13: `l(..)` holds one value or four, and `d(..)` one or two"),
        (
            "mov r0.x, l(4294967296)",
            "line 1, column 13: expected a number that fits 32 bits, found `4294967296)`",
        ),
        ("dcl_input_control_point_count 64", "line 1, column 31: 64 does not fit here; the most is 63"),
        (
            "vs_4_0",
            "line 1, column 1: the keys above say `ps_5_0`, not `vs_4_0`; change them, or remove this line",
        ),
    ] {
        assert_eq!(fault(text), message);
    }
    assert!(fault(&format!("mov r0.x, {}", "x[".repeat(100_000))).contains("nest more than"));
}

#[test]
fn bindings_are_found_in_both_forms() {
    let code = Code { words: words(LISTING), ..Code::default() };
    let found: Vec<_> = code.bindings().iter().map(|it| format!("{} {}", it.id, it.registers)).collect();
    assert_eq!(found[..5], ["1 b1", "0 b2-b5,space3", "2 s2", "0 t0", "1 t3-,space1"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_words_come_back(flips in prop::collection::vec((any::<prop::sample::Index>(), 0..32), 1..8)) {
        let mut damaged = words(LISTING);
        for (at, bit) in flips {
            *at.get_mut(&mut damaged) ^= 1u32 << bit;
        }
        prop_assert_eq!(words(&print::print(&damaged, true)), damaged);
    }

    #[test]
    fn literals_keep_every_bit(low: u32, high: u32) {
        for (opcode, operand) in [(0, 0x4002), (1, 0x4002), (30, 0x4002), (55, 0x4002), (191, 0x5002)] {
            let mut program = vec![opcode, 0x0010_00F2, 0, operand, low, high, low >> 9, high & 0xFFF0_0000, 0x0010_0E46, 0];
            program.extend(if opcode == 55 { &[0x0010_0E46, 0][..] } else { &[] });
            program[0] |= (program.len() as u32) << 24;
            let text = print::print(&program, false);
            prop_assert!(!text.starts_with("raw"));
            prop_assert_eq!(words(&text), program);
        }
    }

    #[test]
    fn damaged_text_is_read_or_placed(at: prop::sample::Index, cut in 0..4usize, insert in "[ -~é\n]{0,3}") {
        let at = at.index(LISTING.len() - cut);
        let text = format!("{}{insert}{}", &LISTING[..at], &LISTING[at + cut..]);
        let result = parse::parse(&text, "ps_5_0", &mut Vec::new());
        prop_assert!(result.err().is_none_or(|error| error.position().is_some()));
    }
}
