use std::path::Path;

use proptest::prelude::*;
use uwmd_calc::CalcErrorKind;
use uwmd_calc::numerics::{exp, fv, irr, log, nper, npv, pmt, pow, pv};
use uwmd_parse::quantize;

fn same_bits(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

#[test]
fn the_public_fdlibm_vectors_match_bit_for_bit() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/fdlibm.csv");
    let Ok(table) = std::fs::read_to_string(path) else {
        return eprintln!("skipped: the public fdlibm vectors are not beside the checkout");
    };
    let word = |hex: &str| f64::from_bits(u64::from_str_radix(hex, 16).unwrap());
    for line in table.lines().skip(1) {
        let (actual, expected) = match line.split(',').collect::<Vec<_>>()[..] {
            ["pow", x, y, result] => (pow(word(x), word(y)), result),
            ["exp", x, _, result] => (exp(word(x)), result),
            ["log", x, _, result] => (log(word(x)), result),
            _ => panic!("unreadable line: {line}"),
        };
        assert!(same_bits(actual, word(expected)), "{line}: got {:016x}", actual.to_bits());
    }
    assert!(table.lines().count() > 2000);
}

/// From V8's `Math.log` and `Math.exp`, which are fdlibm's.
#[test]
fn known_vectors_match() {
    let logs = [
        (2.67, 0x3fef_6d2f_d523_b51a),
        (1.253, 0x3fcc_de84_517b_e9b2),
        (1.253, 0x3fcc_de84_517b_e9b2),
        (2.977, 0x3ff1_7464_6bf0_3d2c),
        (1.0000001, 0x3e7a_d7f2_847b_6492),
        (2.0000001, 0x3fe6_2e43_19d2_2c7e),
        (1.39, 0x3fd5_1350_061b_5fcb),
        (1024.0, 0x401b_b9d3_beb8_c86b),
        (1e300, 0x4085_9634_47f8_7fb5),
        (5e-324, 0xc087_4385_446d_71c3),
    ];
    for (x, bits) in logs {
        assert_eq!(log(x).to_bits(), bits, "log({x})");
    }
    for (x, bits) in [
        (0.05, 0x3ff0_d201_a422_a433),
        (-3.7, 0x3f99_511f_c687_1044),
        (700.0, 0x7f0d_945d_f4f8_ec8e),
        (-740.0, 0x0000_0000_0000_0055),
    ] {
        assert_eq!(exp(x).to_bits(), bits, "exp({x})");
    }
}

/// RFC 0088's table, where fdlibm and C99 part ways too.
#[test]
fn special_values_are_the_pinned_ones() {
    const INF: f64 = f64::INFINITY;
    const NAN: f64 = f64::NAN;
    let cases = [
        (pow(NAN, 0.0), 1.0),
        (pow(1.0, INF), NAN),
        (pow(-1.0, -INF), NAN),
        (pow(1.0, NAN), NAN),
        (pow(-8.0, 0.5), NAN),
        (pow(-0.0, -3.0), -INF),
        (pow(2.0, -1074.0), f64::from_bits(1)),
        (log(-0.0), -INF),
        (log(-1.0), NAN),
        (log(-INF), NAN),
        (log(INF), INF),
        (log(1.0), 0.0),
        (exp(-INF), 0.0),
        (exp(710.0), INF),
    ];
    for (index, (actual, expected)) in cases.into_iter().enumerate() {
        assert!(same_bits(actual, expected), "case {index}: {actual}");
    }
}

#[test]
fn irr_refuses_where_other_libraries_pick_a_root() {
    let rates_of_10_and_40_percent = vec![-1000.0, 2500.0, -1540.0];
    let small_last_outflow = vec![-900_000.0, 80_000.0, 1_150_000.0, -2_000.0];
    let ten_years_monthly = [vec![-800_000.0], vec![9_000.0; 120]].concat();
    for flows in [rates_of_10_and_40_percent, small_last_outflow, ten_years_monthly] {
        assert_eq!(irr(&flows).unwrap_err().kind(), CalcErrorKind::IrrDiverges);
    }
}

#[test]
fn irr_keeps_the_pinned_underflow() {
    // The product of the two ends underflows to zero, so the first midpoint is taken for a root.
    assert_eq!(irr(&[1e-200, 1e-200]), Ok((-0.999 + 10.0) / 2.0));
}

#[test]
fn pmt_at_and_near_a_zero_rate() {
    assert_eq!(pmt(0.0, 120.0, 900_000.0), Ok(7500.0));
    // The pinned order of operations loses digits here; the exact payment is 7500.0000004.
    let near = pmt(1e-12, 120.0, 900_000.0).unwrap();
    assert_eq!(quantize(near, 2), 7499.33);
}

#[test]
fn negative_halves_round_away_from_zero() {
    assert_eq!(quantize(-4820.5, 0), -4821.0);
    assert_eq!(quantize(-0.375, 2), -0.38);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_annuity_functions_invert_each_other(
        rate in 0.0005..0.02f64,
        periods in 1.0..400.0f64,
        principal in 1e3..1e9f64,
    ) {
        let payment = pmt(rate, periods, principal).unwrap();
        let is_close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
        prop_assert!(is_close(pv(rate, periods, payment, 0.0), principal));
        prop_assert!(is_close(nper(rate, payment, principal, 0.0).unwrap(), periods));
        prop_assert!(is_close(fv(rate, periods, payment, 0.0), fv(rate, periods, 0.0, principal)));
    }

    #[test]
    fn npv_changes_sign_across_the_irr(inflows in prop::collection::vec(1e3..1e6f64, 1..30)) {
        let flows = [vec![-500_000.0], inflows].concat();
        let rate = irr(&flows).unwrap();
        prop_assert!(npv(rate - 1e-9, &flows) > 0.0 && npv(rate + 1e-9, &flows) < 0.0);
    }
}
