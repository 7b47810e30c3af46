//! Power, exponential and logarithm, bit for bit as fdlibm gives them (Protocol VIII.5.2).

/// `base` to the power `exponent`, bit for bit as fdlibm gives it.
pub fn pow(base: f64, exponent: f64) -> f64 {
    // C99, which `libm` follows, gives 1 for these.
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

/// *e* to the power `x`, bit for bit as fdlibm gives it.
pub fn exp(x: f64) -> f64 {
    libm::exp(x)
}

/// The natural logarithm in two parts; the first times any exponent of a binary64 is exact.
const LN2_HIGH: f64 = f64::from_bits(0x3fe6_2e42_fee0_0000);
const LN2_LOW: f64 = f64::from_bits(0x3dea_39ef_3579_3c76);
const TWO_TO_54: f64 = (1u64 << 54) as f64;

/// The minimax coefficients of `log((1 + s) / (1 - s)) / s - 2` in powers of `s²`.
const SERIES: [f64; 7] = [
    f64::from_bits(0x3fe5_5555_5555_5593),
    f64::from_bits(0x3fd9_9999_9997_fa04),
    f64::from_bits(0x3fd2_4924_9422_9359),
    f64::from_bits(0x3fcc_71c5_1d8e_78af),
    f64::from_bits(0x3fc7_4664_96cb_03de),
    f64::from_bits(0x3fc3_9a09_d078_c69f),
    f64::from_bits(0x3fc2_f112_df3e_5244),
];

/// The natural logarithm of `x`, bit for bit as fdlibm gives it: negative infinity at zero, and
/// NaN below it.
///
/// `libm` has a later rewrite of this procedure, whose last bit differs for about one input in a
/// hundred.
pub fn log(x: f64) -> f64 {
    if x == 0.0 {
        return f64::NEG_INFINITY;
    }
    if x < 0.0 || !x.is_finite() {
        return if x == f64::INFINITY { x } else { f64::NAN };
    }
    // Write x as 2^k × (1 + f), with 1 + f between √2/2 and √2.
    let (normal, scale) = if x < f64::MIN_POSITIVE { (x * TWO_TO_54, -54) } else { (x, 0) };
    let bits = normal.to_bits();
    let leading = (bits >> 32) & 0xf_ffff;
    let halve = (leading + 0x9_5f64) >> 20;
    let k = f64::from(scale + (bits >> 52) as i32 - 1023 + halve as i32);
    let f = f64::from_bits((bits & ((1 << 52) - 1)) | ((1023 - halve) << 52)) - 1.0;

    // With k zero, each sum below reduces exactly to the shorter one that fdlibm has for it.
    let is_tiny = (leading + 2) & 0xf_ffff < 3;
    if is_tiny {
        let tail = f * f * (0.5 - (1.0 / 3.0) * f);
        return k * LN2_HIGH - ((tail - k * LN2_LOW) - f);
    }
    let [c1, c2, c3, c4, c5, c6, c7] = SERIES;
    let s = f / (2.0 + f);
    let z = s * s;
    let w = z * z;
    let tail = z * (c1 + w * (c3 + w * (c5 + w * c7))) + w * (c2 + w * (c4 + w * c6));
    let is_near_root_two = (0x6_147a..=0x6_b851).contains(&leading);
    if is_near_root_two {
        let half_square = 0.5 * f * f;
        k * LN2_HIGH - ((half_square - (s * (half_square + tail) + k * LN2_LOW)) - f)
    } else {
        k * LN2_HIGH - ((s * (f - tail) - k * LN2_LOW) - f)
    }
}
