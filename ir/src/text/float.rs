//! Text holds a `float` as the `double` of the same value. A cast would quieten a signalling NaN.

const FLOAT_MANTISSA: u32 = (1 << 23) - 1;
const EXTRA_MANTISSA_BITS: u32 = 52 - 23;

/// The bits of the `double` that stands for this `float`.
pub(super) fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    u64::from(bits >> 31) << 63
        | f64::INFINITY.to_bits()
        | u64::from(bits & FLOAT_MANTISSA) << EXTRA_MANTISSA_BITS
}

/// The bits of the `float` that this `double` stands for, if there is one.
pub(super) fn narrow(bits: u64) -> Option<u32> {
    let value = f64::from_bits(bits);
    let narrowed = match value.is_nan() {
        true => {
            ((bits >> 63) as u32) << 31
                | f32::INFINITY.to_bits()
                | (bits >> EXTRA_MANTISSA_BITS) as u32 & FLOAT_MANTISSA
        }
        false => (value as f32).to_bits(),
    };
    (widen(narrowed) == bits).then_some(narrowed)
}
