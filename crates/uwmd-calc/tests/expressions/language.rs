use proptest::prelude::*;
use uwmd_calc::expr::{Context, Expression, Input, Reference, Scalar};
use uwmd_calc::{CalcError, CalcErrorKind};
use uwmd_parse::Document;

fn deal() -> Document {
    let text = r#"---
uw_version: "3.0"
---
```json uw:section=s
{
  "a": 1200, "b": -3, "zero": 0,
  "none": null,
  "text": "5"
}
```
```json uw:section=dcf
{ "annual_cash_flows": [{ "year": 2, "noi": 70 }] }
```
"#;
    Document::parse(text).unwrap()
}

fn evaluate(text: &str) -> Result<Scalar, CalcError> {
    Expression::parse(text)?.bind(&Context::new(&deal())).evaluate()
}

fn paths(inputs: &[Input<'_>]) -> Vec<String> {
    inputs.iter().map(|input| input.reference().to_string()).collect()
}

#[test]
fn each_path_is_listed_once_in_its_canonical_spelling_with_its_value() {
    let text = "s['a'] + s.a + (true ? s['x.y'] : dcf['annual_cash_flows']@Y2['noi'])";
    let (deal, expression) = (deal(), Expression::parse(text).unwrap());
    let context = Context::new(&deal);
    let bound = expression.bind(&context);
    assert_eq!(paths(bound.inputs()), ["s.a", "s['x.y']", "dcf.annual_cash_flows@Y2.noi"]);
    let line = |input: &Input<'_>| input.value().map(|value| value.location().line());
    assert_eq!(bound.inputs().iter().map(line).collect::<Vec<_>>(), [Some(6), None, Some(12)]);
}

#[test]
fn the_working_shows_the_branch_taken_and_keeps_needed_brackets() {
    let deal = deal();
    for (text, working, operands) in [
        ("(s.a - s.b) / (s.a * 2)", "(1,200 − -3) ÷ (1,200 × 2)", &["s.a", "s.b"][..]),
        ("((s.a * 2)) / 4 + 1", "1,200 × 2 ÷ 4 + 1", &["s.a"]),
        ("2 * (s.zero == 0 ? s.b + 1 : s.a)", "2 × (-3 + 1)", &["s.b"]),
        ("-s.b + round(s.a, 2)", "-(-3) + round(1,200; 2)", &["s.b", "s.a"]),
    ] {
        let (expression, context) = (Expression::parse(text).unwrap(), Context::new(&deal));
        let explanation = expression.bind(&context).explain();
        assert_eq!(explanation.working(), working);
        assert_eq!(paths(explanation.operands()), operands);
        assert!(explanation.missing().is_empty());
    }
}

#[test]
fn a_null_result_is_traced_to_the_inputs_that_cause_it() {
    let deal = deal();
    for (text, missing) in [
        ("s.a / s.gone + s.none", &["s.gone", "s.none"][..]),
        ("s.gone != null ? s.gone : s.a - s.none", &["s.none"]),
        ("s.a == null || s.none == null ? null : s.a / s.none", &["s.none"]),
        ("s.a / (s.text == 'price' ? s.gone : null)", &["s.text"]),
        ("s.a * s.gone == null ? null : 1", &["s.gone"]),
    ] {
        let (expression, context) = (Expression::parse(text).unwrap(), Context::new(&deal));
        assert_eq!(paths(expression.bind(&context).explain().missing()), missing, "{text}");
    }
}

#[test]
fn a_refusal_quotes_the_operand_and_points_at_its_line() {
    for (text, message, line) in [
        ("s.a * s.text", "`s.text` is text, where a number is needed", Some(8)),
        (
            "s.text == '5' ? 1 / (12 * s.zero) : 0",
            "`12 * s.zero` is zero, so nothing can be divided by it",
            Some(6),
        ),
        ("pmt(0.1, s.none, 5)", "`s.none` is null, where a number is needed", Some(7)),
        ("s.a + 1 / 0", "`0` is zero, so nothing can be divided by it", None),
        (
            "'é' = 1",
            "expected an operator or the end at character 5, found `=`; compare with `==`",
            None,
        ),
    ] {
        let error = evaluate(text).unwrap_err();
        assert_eq!((error.message(), error.location().map(|at| at.line())), (message, line));
    }
}

#[test]
fn the_limits_hold_at_their_edges_on_an_ordinary_stack() {
    let chain = |terms| vec!["s.b"; terms].join(" + ");
    let deepest = Expression::parse(&chain(512)).unwrap();
    let deal = deal();
    let context = Context::new(&deal);
    assert_eq!(deepest.bind(&context).evaluate(), Ok(Scalar::Number(-1536.0)));
    assert_eq!(deepest.bind(&context).explain().operands().len(), 1);
    let nested = |depth| format!("{}1{}", "abs(".repeat(depth), ")".repeat(depth));
    assert_eq!(evaluate(&nested(128)), Ok(Scalar::Number(1.0)));
    for text in [chain(513), nested(129), "(".repeat(10_000), " ".repeat(16_385)] {
        assert_eq!(evaluate(&text).unwrap_err().kind(), CalcErrorKind::Limit);
    }
}

#[test]
fn joined_text_cannot_grow_without_end() {
    let mut context = Context::default();
    context.set_result("t", Scalar::Text("x".repeat(32_768)));
    let join = |text| Expression::parse(text).unwrap().bind(&context).evaluate();
    assert!(join("t + t").is_ok());
    assert_eq!(join("t + t + 'x'").unwrap_err().kind(), CalcErrorKind::Limit);
}

#[test]
fn a_sweep_goes_on_after_a_refusal_and_counts_its_values() {
    let (deal, expression) = (deal(), Expression::parse("max(s.a, 1 / s.gone)").unwrap());
    let context = Context::new(&deal);
    let mut sweep = expression.bind(&context).vary(&[Reference::parse("s.gone").unwrap()]);
    assert_eq!(sweep.evaluate(&[0.0]).unwrap_err().kind(), CalcErrorKind::DivisionByZero);
    assert_eq!(sweep.evaluate(&[0.0005]), Ok(Scalar::Number(2000.0)));
    assert_eq!(sweep.evaluate(&[]).unwrap_err().kind(), CalcErrorKind::Type);
}

fn formula() -> impl Strategy<Value = String> {
    let leaves = ["s.a", "s.b", "s.a", "s.b", "s.zero", "s.none", "s.text", "2", "0.5", "true"];
    prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(4, 24, 3, |inner| {
        let operator = prop::sample::select(vec!["+", "-", "*", "/", "%", "<", "==", "&&", "||"]);
        let function = prop::sample::select(vec!["sum", "min", "pow", "coalesce", "npv"]);
        let three = (inner.clone(), inner.clone(), inner.clone());
        prop_oneof![
            3 => (inner.clone(), operator, inner.clone()).prop_map(|(a, o, b)| format!("({a} {o} {b})")),
            1 => (function, inner.clone(), inner).prop_map(|(f, a, b)| format!("{f}({a}, {b})")),
            1 => three.prop_map(|(a, b, c)| format!("({a} > 0 ? {b} : {c})")),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_sweep_gives_what_overrides_give(text in formula(), values in [-2..3i8, -2..3i8, -2..3i8]) {
        let (deal, expression) = (deal(), Expression::parse(&text).unwrap());
        let (plain, path) = (Context::new(&deal), Reference::parse("s.b").unwrap());
        let mut sweep = expression.bind(&plain).vary(std::slice::from_ref(&path));
        for value in values.map(f64::from) {
            let mut shadowed = plain.clone();
            shadowed.set_override(path.clone(), Scalar::Number(value));
            prop_assert_eq!(sweep.evaluate(&[value]), expression.bind(&shadowed).evaluate());
        }
    }

    #[test]
    fn any_text_is_refused_or_evaluated(text in r"(s|\.a|dcf|@Y1|@2027-|[0-9.()\[\]',?:!<=&|+*/ é-]|min\(){0,12}") {
        let deal = deal();
        match Expression::parse(&text) {
            Err(error) => prop_assert_eq!(error.kind(), CalcErrorKind::Parse),
            Ok(expression) => {
                let context = Context::new(&deal);
                prop_assert!(!expression.bind(&context).explain().working().is_empty());
            }
        }
    }
}
