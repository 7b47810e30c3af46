//! Deals that are modelled at full precision and rounded only for writing, as a spreadsheet's are,
//! raise nothing. The model here shares no arithmetic with the crate.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use uwmd_audit::{Prior, audit};
use uwmd_parse::Document;

/// How an author rounds and signs figures.
#[derive(Debug, Clone, Copy)]
struct Style {
    /// The unit that computed amounts are rounded to, where that leaves three digits.
    unit: f64,
    /// Whether expense lines and large amounts are rounded to the unit, however few digits that leaves.
    is_blunt: bool,
    /// The places of a ratio. A yield has one more.
    places: usize,
    sign: f64,
}

impl Style {
    fn to(self, number: f64, places: usize) -> Value {
        let text = format!("{number:.places$}");
        serde_json::from_str(&text).unwrap_or_default()
    }

    fn money(self, amount: f64) -> Value {
        if self.is_blunt && self.unit >= 1.0 && amount.abs() >= 10_000.0 {
            return self.line(amount);
        }
        let unit = [self.unit, 100.0, 10.0, 1.0].into_iter();
        let unit = unit.filter(|&unit| unit <= self.unit).find(|unit| amount.abs() >= unit * 101.0);
        match unit {
            Some(unit) if unit >= 1.0 => self.to((amount / unit).round() * unit, 0),
            _ => self.to(amount, 2),
        }
    }

    fn line(self, amount: f64) -> Value {
        if self.is_blunt && self.unit >= 1.0 {
            self.to((amount / self.unit).round() * self.unit, 0)
        } else {
            self.money(amount)
        }
    }

    fn ratio(self, ratio: f64) -> Value {
        self.to(ratio, self.places)
    }

    fn yield_(self, rate: f64) -> Value {
        self.to(rate, self.places + 1)
    }
}

#[derive(Debug, Clone)]
struct Inputs {
    /// Each unit's market rent and its shortfall from it; `None` if vacant.
    units: Vec<(u32, Option<u32>)>,
    /// Rates in basis points: vacancy, fee, cap, loan, income growth, expense growth, exit cap.
    rates: [u32; 7],
    /// Each expense line, in thousandths of potential rent.
    expenses: Vec<f64>,
    leverage: f64,
    years: (u32, u32, u32),
    actual_360: bool,
    reserves_above: bool,
    forward_exit: bool,
    style: Style,
}

prop_compose! {
    fn inputs()(
        units in prop::collection::vec((700..3500_u32, prop::option::weighted(0.93, 0..90_u32)), 8..40),
        rates in [200..1200_u32, 200..600, 450..900, 300..900, 0..450, 0..400, 500..900],
        expenses in prop::collection::vec(5.0..60.0, 7),
        leverage in 0.4..0.7,
        years in (15..=35_u32, 0..40_u32, 3..=10_u32),
        (actual_360, reserves_above, forward_exit, negative) in any::<(bool, bool, bool, bool)>(),
        unit in prop::sample::select(&[0.01, 1.0, 1.0, 10.0, 100.0, 1000.0][..]),
        places in 2..6_usize,
        is_blunt in any::<bool>(),
    ) -> Inputs {
        let style = Style { unit, is_blunt, places, sign: if negative { -1.0 } else { 1.0 } };
        Inputs { units, rates, expenses, leverage, years, actual_360, reserves_above, forward_exit, style }
    }
}

fn compound(rate: f64, periods: u32) -> f64 {
    (0..periods).fold(1.0, |factor, _| factor * (1.0 + rate))
}

fn npv(rate: f64, flows: &[f64]) -> f64 {
    flows.iter().rev().fold(0.0, |later, flow| flow + later / (1.0 + rate))
}

fn irr(flows: &[f64]) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if npv(middle, flows) > 0.0 { (middle, high) } else { (low, middle) }
    };
    (0..60).fold((-0.95, 3.0), halve).0
}

/// The text of the deal; `None` if its sale does not repay its loan.
fn write(inputs: &Inputs) -> Option<String> {
    let Inputs { style: s, years: (amortization, interest_only, hold), .. } = *inputs;
    let [vacancy, fee, cap, rate, growth, inflation, exit_cap] =
        inputs.rates.map(|bps| f64::from(bps) / 1e4);
    let count = inputs.units.len() as f64;
    let potential: f64 = inputs.units.iter().map(|unit| f64::from(unit.0)).sum();
    let rents: Vec<_> =
        inputs.units.iter().filter_map(|(market, less)| Some(market - (*less)?)).collect();
    let in_place = f64::from(rents.iter().sum::<u32>());
    let row = |(n, &(market, less)): (usize, &(u32, Option<u32>))| {
        let status = if less.is_some() { "occupied" } else { "vacant" };
        json!({"unit_id": n, "market_rent": market, "monthly_rent": less.map(|less| market - less),
            "loss_to_lease": less, "status": status})
    };
    let roll = json!({"total_units": count, "occupied_units": rents.len(),
        "physical_occupancy_pct": s.ratio(rents.len() as f64 / count),
        "gross_potential_rent_monthly": s.money(potential), "gross_potential_rent_annual": s.money(potential * 12.0),
        "in_place_rent_monthly": s.money(in_place), "in_place_rent_annual": s.money(in_place * 12.0),
        "units": inputs.units.iter().enumerate().map(row).collect::<Vec<_>>()});

    let gross = potential * 12.0;
    let egi = gross * (1.0 - vacancy + 0.0317);
    let lines: Vec<_> = inputs.expenses.iter().map(|share| gross * share / 1e3).collect();
    let opex =
        egi * fee + lines.iter().sum::<f64>() - if inputs.reserves_above { 0.0 } else { lines[0] };
    let noi = egi - opex;
    let mut expenses = json!({"management_fees": {"value": s.money(egi * fee), "rate_pct": fee},
        "total_operating_expenses": s.money(opex), "expense_ratio": s.ratio(opex / egi)});
    let names = [
        "replacement_reserves",
        "real_estate_taxes",
        "insurance",
        "utilities",
        "payroll",
        "security",
        "pool",
    ];
    for (name, &line) in names.into_iter().zip(&lines) {
        expenses[name] = json!({"value": s.line(line), "per_unit": s.money(line / count)});
    }
    let model = json!({"income": {"gross_potential_rent": s.money(gross),
            "vacancy_credit_loss": {"value": s.money(s.sign * gross * vacancy), "rate_applied": vacancy},
            "other_income": s.money(gross * 0.0317), "effective_gross_income": s.money(egi)},
        "expenses": expenses, "net_operating_income": s.money(noi), "noi_margin": s.ratio(noi / egi),
        "noi_per_unit": s.money(noi / count)});

    let price = (noi / cap / 5e3).round() * 5e3;
    let loan = (price * inputs.leverage / 1e3).round() * 1e3;
    let costs = (price * 0.021).round();
    let (cost, equity) = (price + costs, price + costs - loan);
    let payment =
        |rate: f64| loan * rate / 12.0 / (1.0 - 1.0 / compound(rate / 12.0, amortization * 12));
    let accrual = if inputs.actual_360 { rate * 365.0 / 360.0 } else { rate };
    let service = payment(accrual) * 12.0;
    let valuation = json!({"purchase_price": price, "purchase_price_per_unit": s.money(price / count),
        "going_in_cap_rate": s.yield_(noi / price), "income_approach": {"noi_used": s.money(noi),
            "noi_source": "underwritten", "cap_rate_applied": cap, "indicated_value": s.money(noi / cap)}});
    let debt = json!({"loan_amount": loan, "interest_rate": rate, "amortization_years": amortization,
        "io_period_months": interest_only, "annual_debt_service": s.money(service),
        "monthly_debt_service": s.money(service / 12.0), "ltv_basis": "purchase-price",
        "sizing_metrics": {"ltv": s.ratio(loan / price), "dscr_underwritten": s.ratio(noi / service),
            "debt_yield": s.yield_(noi / loan)}});
    let closing = json!({"sources": {"senior_loan": loan, "equity_sponsor": equity, "total": cost},
        "uses": {"purchase_price": price, "closing_costs": costs, "total": cost},
        "equity_metrics": {"equity_total": equity, "loan_to_cost": s.ratio(loan / cost)}});

    let year = |n: u32| (egi * compound(growth, n - 1), opex * compound(inflation, n - 1));
    let (mut rows, mut flows, mut balance) = (Vec::new(), vec![-equity], loan);
    for n in 1..=hold {
        let mut paid = 0.0;
        for month in (n - 1) * 12..n * 12 {
            let interest = balance * accrual / 12.0;
            let due = if month < interest_only { interest } else { service / 12.0 };
            (paid, balance) = (paid + due, balance + interest - due);
        }
        let (egi, opex) = year(n);
        flows.push(egi - opex - paid);
        rows.push(json!({"year": n, "gross_potential_rent": s.money(gross * compound(growth, n - 1)),
            "effective_gross_income": s.money(egi), "total_expenses": s.money(opex),
            "net_operating_income": s.money(egi - opex), "annual_debt_service": s.money(paid),
            "net_cash_flow_unlevered": s.money(egi - opex), "net_cash_flow_levered": s.money(egi - opex - paid),
            "cash_on_cash_return": s.yield_((egi - opex - paid) / equity), "loan_balance_eoy": s.money(balance)}));
    }
    let (income, spent) = year(hold + u32::from(inputs.forward_exit));
    let value = (income - spent) / exit_cap;
    let proceeds = Some(value * 0.98 - balance).filter(|&proceeds| proceeds > equity * 0.3)?;
    *flows.last_mut()? += proceeds;
    let dcf = json!({"hold_period_years": hold, "annual_cash_flows": rows,
        "assumptions": {"revenue_growth_rate": growth, "expense_growth_rate": inflation,
            "exit_cap_rate": exit_cap, "disposition_costs_pct": 0.02, "discount_rate": 0.08},
        "exit_analysis": {"exit_noi": s.money(income - spent), "exit_value_gross": s.money(value),
            "disposition_costs": s.money(s.sign * value * 0.02), "exit_value_net": s.money(value * 0.98),
            "loan_balance_at_exit": s.money(balance), "net_proceeds_to_equity": s.money(proceeds)},
        "returns": {"levered_irr": s.ratio(irr(&flows)), "npv": s.money(npv(0.08, &flows)),
            "equity_multiple": s.to(flows[1..].iter().sum::<f64>() / equity, s.places - 1)}});
    let (stressed, dearer) =
        (egi * 0.9 - opex * 1.05, payment(accrual + 0.01 * accrual / rate) * 12.0);
    let stress = json!({"base_noi": s.money(noi), "scenarios": [{"revenue_shock_pct": s.sign * 0.1,
        "expense_shock_pct": 0.05, "rate_shock_bps": 100, "resulting_egi": s.money(egi * 0.9),
        "resulting_opex": s.money(opex * 1.05), "resulting_noi": s.money(stressed),
        "resulting_debt_service": s.money(dearer), "resulting_dscr": s.ratio(stressed / dearer),
        "passes_dscr_minimum": stressed >= dearer, "minimum_dscr_threshold": 1}]});

    Some(crate::deal(&format!(
        r#"quick loan_amount: {loan}, noi_underwritten: {}, dscr: {:.2}, irr_projected: {:.3};
        property {{"total_units": {count}}}; rent_roll {roll}; noi_model {model}; valuation {valuation};
        debt_structure {debt}; sources_uses {closing}; dcf {dcf}; stress_tests {stress}"#,
        s.money(noi),
        noi / service,
        irr(&flows),
    )))
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 256, ..Config::default()
    })]

    #[test]
    fn a_consistent_deal_raises_nothing(inputs in inputs()) {
        let text = write(&inputs).ok_or(TestCaseError::reject("the sale does not repay the loan"))?;
        let result = audit(&Document::parse(text.as_str())?, &Prior::new());
        prop_assert!(result.findings().is_empty(), "{}\n{text}", result.findings()[0]);
        prop_assert!(result.held() > 70);
    }
}
