//! What the renders for people say of a deal, before any markup.

use uwmd_parse::{Block, Document, Severity, Value, Verdict};
use uwmd_verify::{Area, Check, Report};

use crate::locale::{Style, Unit};
use crate::size::{self, Size};

/// A label, and a figure or word.
pub(crate) type Fact = (&'static str, String);

pub(crate) fn name(deal: &Document) -> &str {
    let names = ["deal_name", "property_address", "deal_id"].into_iter();
    let mut names = names.filter_map(|field| deal.frontmatter().str_at(field));
    names.find(|name| !name.trim().is_empty()).unwrap_or("Unnamed deal")
}

/// A scalar as the file has it, so that a postal code keeps its leading zero.
pub(crate) fn text(value: Value<'_>) -> Option<&str> {
    let is_scalar = !(value.is_null() || value.is_object() || value.is_array());
    value.as_str().or(is_scalar.then(|| value.raw())).filter(|text| !text.trim().is_empty())
}

pub(crate) fn address(deal: &Document) -> String {
    let part = |field| deal.frontmatter().get(field).and_then(text);
    let region: Vec<_> = ["state", "zip"].into_iter().filter_map(part).collect();
    let region = region.join(" ");
    let parts = [part("property_address"), part("city"), Some(region.as_str())];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// An identifier as words: `senior_debt` is "Senior debt".
pub(crate) fn words(id: &str) -> String {
    const CAPITALS: [&str; 16] = [
        "lp", "gp", "ti", "lc", "noi", "dcf", "ltv", "ltc", "dscr", "irr", "ffe", "pip", "mhc",
        "dc", "sba", "egi",
    ];
    let word =
        |word: &str| if CAPITALS.contains(&word) { word.to_uppercase() } else { word.into() };
    capitalized(&id.split('_').map(word).collect::<Vec<_>>().join(" "))
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// A block's section and variant, in words.
pub(crate) fn title(block: Block<'_>) -> String {
    let section = match block.section() {
        "sources_uses" => "Sources and uses".to_owned(),
        "borrower_sponsor" => "Borrower and sponsor".to_owned(),
        "lease_up_schedule" => "Lease-up schedule".to_owned(),
        id => match id.strip_prefix("x_") {
            Some(own) => {
                let label = block.content().str_at("render_hint.output_label");
                format!("{} (extension)", label.map_or_else(|| words(own), str::to_owned))
            }
            None => words(id),
        },
    };
    block.variant().map(|variant| format!("{section} ({variant})")).unwrap_or(section)
}

/// The author's flags, and whether each is blocking.
pub(crate) fn own_flags(deal: &Document) -> impl Iterator<Item = (bool, Value<'_>)> {
    [("blocking_flags", true), ("flags", false)].into_iter().flat_map(|(field, is_blocking)| {
        let flags = deal.frontmatter().get(field).into_iter().flat_map(Value::items);
        flags.filter(|&flag| text(flag).is_some()).map(move |flag| (is_blocking, flag))
    })
}

/// The current blocks, but for extensions that do not ask to be shown (Format 4.21).
pub(crate) fn shown(deal: &Document) -> impl Iterator<Item = Block<'_>> {
    deal.sections().flat_map(|section| section.blocks()).filter(|&block| {
        let wish = || block.content().at("render_hint.include_in_output")?.as_bool();
        !is_extension(block) || wish() == Some(true)
    })
}

pub(crate) fn is_extension(block: Block<'_>) -> bool {
    block.section().starts_with("x_")
}

pub(crate) fn extensions(deal: &Document) -> impl Iterator<Item = Block<'_>> {
    shown(deal).filter(|&block| is_extension(block))
}

/// Each block's title and `_notes`.
pub(crate) fn notes(deal: &Document) -> impl Iterator<Item = (String, &str)> {
    shown(deal).filter_map(|block| Some((title(block), text(block.content().get("_notes")?)?)))
}

/// Every scalar in an extension's payload, with its text.
pub(crate) fn fields(block: Block<'_>) -> impl Iterator<Item = (Value<'_>, &str)> {
    let is_payload = |name: &str| !matches!(name, "_meta" | "_notes" | "render_hint");
    let payload = block.content().members().filter(move |member| is_payload(member.0));
    payload.flat_map(|member| leaves(member.1))
}

/// Every scalar in `value`, in order, with its text. A path repeats every name above it, so ask
/// only for the paths of those that are shown.
pub(crate) fn leaves(value: Value<'_>) -> impl Iterator<Item = (Value<'_>, &str)> {
    let mut open = Vec::new();
    let all = std::iter::successors(Some(value), move |value| {
        open.push(value.children());
        loop {
            match open.last_mut()?.next() {
                None => _ = open.pop(),
                next => return next,
            }
        }
    });
    all.filter_map(|value| Some((value, text(value)?)))
}

/// What kind of deal it is, how large, and how far along.
pub(crate) fn outline(deal: &Document, style: Style<'_>) -> Vec<Fact> {
    let front = deal.frontmatter();
    let word = |label, field| Some((label, words(front.str_at(field)?)));
    let built = deal.lookup("property.year_built").and_then(Value::as_f64);
    let facts = [
        word("Asset class", "asset_class"),
        Size::of(deal).map(|size| (size.label(), style.show(Unit::Count, size.quantity()))),
        size::by_use(deal, style).map(|sizes| ("Size by use", sizes)),
        built.map(|year| ("Built", style.show(Unit::Year, year))),
        word("Stage", "deal_stage"),
        word("Status", "status"),
        word("Recommendation", "recommendation"),
        front.str_at("last_modified").map(|instant| ("Last changed", style.date(instant))),
    ];
    facts.into_iter().flatten().collect()
}

/// A label, a field, and its unit unless it is a word.
type Field = (&'static str, &'static str, Option<Unit>);

const MONEY: Option<Unit> = Some(Unit::Money);
const PERCENT: Option<Unit> = Some(Unit::Percent);
const RATIO: Option<Unit> = Some(Unit::Ratio);
const COUNT: Option<Unit> = Some(Unit::Count);

/// The fields that are worth a line, by section.
const FIELDS: &[(&str, &[Field])] = &[
    (
        "property",
        &[
            ("Building class", "building_class", None),
            ("Condition", "condition", None),
            ("Renovated", "year_renovated", Some(Unit::Year)),
            ("Stories", "stories", COUNT),
            ("Net rentable square feet", "total_nra_sqft", COUNT),
            ("Acres of land", "land_area_acres", COUNT),
            ("Parking spaces", "parking_spaces", COUNT),
            ("Deferred maintenance", "deferred_maintenance_est", MONEY),
        ],
    ),
    (
        "noi_model",
        &[
            ("Potential rent", "income.gross_potential_rent.value", MONEY),
            ("Effective gross income", "income.effective_gross_income", MONEY),
            ("Operating expenses", "expenses.total_operating_expenses", MONEY),
            ("NOI", "net_operating_income", MONEY),
        ],
    ),
    (
        "valuation",
        &[
            ("Purchase price", "purchase_price", MONEY),
            ("Underwritten value", "underwritten_value", MONEY),
            ("Appraised value", "appraised_value", MONEY),
        ],
    ),
    (
        "debt_structure",
        &[
            ("Amount", "loan_amount", MONEY),
            ("Type", "loan_type", None),
            ("Rate", "interest_rate", PERCENT),
            ("Rate type", "rate_type", None),
            ("Term in years", "loan_term_years", COUNT),
            ("Amortization in years", "amortization_years", COUNT),
            ("Interest-only months", "io_period_months", COUNT),
            ("Annual debt service", "annual_debt_service", MONEY),
            ("Monthly debt service", "monthly_debt_service", MONEY),
            ("Recourse", "recourse", None),
        ],
    ),
    (
        "sources_uses",
        &[("Total sources", "total_sources", MONEY), ("Total uses", "total_uses", MONEY)],
    ),
    (
        "dcf",
        &[
            ("Hold in years", "hold_period_years", COUNT),
            ("Exit cap rate", "assumptions.exit_cap_rate", PERCENT),
            ("Exit value", "exit_analysis.exit_value_gross", MONEY),
            ("Levered IRR", "returns.levered_irr", PERCENT),
            ("Unlevered IRR", "returns.unlevered_irr", PERCENT),
            ("Equity multiple", "returns.equity_multiple", RATIO),
            ("Basis of returns", "returns.tax_basis", None),
        ],
    ),
];

/// What `content`, a block of `section`, states of the fields that are worth a line.
pub(crate) fn of_section(section: &str, content: Value<'_>, style: Style<'_>) -> Vec<Fact> {
    let fields = FIELDS.iter().filter(|entry| entry.0 == section).flat_map(|entry| entry.1);
    let facts = fields.filter_map(|&(label, path, unit)| {
        let value = content.at(path)?;
        let shown = match (unit, value.as_f64()) {
            (Some(unit), Some(number)) => style.show(unit, number),
            (Some(_), None) => format!("\"{}\" (not a number)", text(value)?),
            (None, _) => words(text(value)?),
        };
        Some((label, shown))
    });
    facts.collect()
}

/// Whether nothing was found only because the deal's rules and figures were not looked at.
pub(crate) fn is_partial(report: &Report) -> bool {
    report.verdict() == Verdict::Verified && report.validation().is_none()
}

/// The verdict as it may be passed on.
pub(crate) fn verdict(report: &Report) -> String {
    if is_partial(report) { "partly checked".to_owned() } else { report.verdict().to_string() }
}

/// The answer to one of the questions behind the verdict.
pub(crate) struct Answer {
    pub(crate) question: &'static str,
    pub(crate) answer: &'static str,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) has_warnings: bool,
}

pub(crate) fn answers(report: &Report) -> [Answer; 3] {
    let questions = [
        (Area::Standard, "Conforms to the standard"),
        (Area::Audit, "The arithmetic foots"),
        (Area::Integrity, "Hashes and signatures hold"),
    ];
    questions.map(|(area, question)| {
        let checks = report.checks().iter().filter(|check| check.area() == area);
        let warns = checks.flat_map(Check::findings).any(|it| it.severity() == Severity::Warning);
        let verdict = report.verdict_on(area);
        let answer = match verdict {
            Some(Verdict::Verified) if warns => "yes, with warnings",
            Some(Verdict::Verified) => "yes",
            Some(Verdict::Unverifiable) => "cannot tell",
            Some(Verdict::Failed) => "no",
            None => "not checked",
        };
        Answer {
            question,
            answer,
            verdict,
            has_warnings: warns && verdict == Some(Verdict::Verified),
        }
    })
}

/// Such as "2 errors, 1 warning".
pub(crate) fn tally(report: &Report) -> String {
    let levels =
        [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")];
    let parts = levels.into_iter().filter_map(|(severity, noun)| {
        let number = report.findings().filter(|finding| finding.severity() == severity).count();
        (number > 0).then(|| count(number, noun))
    });
    let tally = parts.collect::<Vec<_>>().join(", ");
    if tally.is_empty() { "no findings".to_owned() } else { tally }
}

/// `number` and `noun`, in the plural unless there is one.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The findings, errors first, and otherwise in the order of the file.
pub(crate) fn by_severity(report: &Report) -> Vec<&uwmd_parse::Finding> {
    let mut findings: Vec<_> = report.findings().collect();
    findings.sort_by_key(|finding| {
        let place = finding.location().map(|at| (at.file(), at.span().range().start));
        (finding.severity() != Severity::Error, finding.severity() != Severity::Warning, place)
    });
    findings
}
