//! A completed assessment, and the standard's JSON for it (`pro-forma-report`).

use std::collections::BTreeMap;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Value as Json, json};
use uwmd_parse::{Block, Figure, Finding, Severity, Value, Verdict};

use super::address::{Address, FRONTMATTER, Place};
use super::assess::{Evaluated, verdict_of};
use super::claim::Fault;
use super::inventory::Row;
use super::ledger::{Exclusion, Gap};
use super::reason::Reason;
use crate::count;
use crate::protocol::{Counts, Issue, grade};

/// What `verify-pro-forma` prints for a claim that could be assessed.
#[derive(Debug, Clone)]
pub struct ProFormaReport {
    assessment: Assessment,
    validation: Vec<Finding>,
}

impl ProFormaReport {
    pub(super) fn new(assessment: Assessment, validation: Vec<Finding>) -> Self {
        Self { assessment, validation }
    }

    /// The verdict on the claim, apart from the deal's validation. It is `None` for a sound claim
    /// that asserts no figure, which gives no assurance.
    pub fn verdict(&self) -> Option<Verdict> {
        self.assessment.verdict()
    }

    /// The standard's exit code: 0 if the deal has no validation error and the
    /// [`verdict`](Self::verdict) is verified or none, and otherwise 1.
    #[doc(hidden)]
    pub fn exit_code(&self) -> u8 {
        let is_open = self.verdict().is_some_and(|verdict| verdict != Verdict::Verified);
        u8::from(is_open || has_error(&self.validation))
    }

    /// Each figure that is not a mere input, in the file's order.
    pub fn assertions(&self) -> &[Assertion] {
        &self.assessment.assertions
    }

    /// What is wrong with the claim or left open by it, and where.
    pub fn findings(&self) -> &[Finding] {
        &self.assessment.findings
    }
}

fn has_error(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.severity() == Severity::Error)
}

impl Serialize for ProFormaReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let assessment = &self.assessment;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("status", "completed")?;
        map.serialize_entry("profile", "pro-forma")?;
        map.serialize_entry("level", "L1")?;
        map.serialize_entry(
            "selection",
            &json!({ "operation": "source", "claim": assessment.claim }),
        )?;
        map.serialize_entry("assertions", &assessment.assertions)?;
        map.serialize_entry("relationships", &assessment.relationships)?;
        map.serialize_entry("inputs", &assessment.inputs)?;
        map.serialize_entry("input_count", &assessment.inputs.len())?;
        map.serialize_entry("coverage", &assessment.coverage())?;
        map.serialize_entry("gaps", &assessment.gaps)?;
        map.serialize_entry("exclusions", &assessment.exclusions)?;
        map.serialize_entry("profile_claim_findings", &assessment.faults)?;
        map.serialize_entry(
            "validation",
            &self.validation.iter().map(Issue::from).collect::<Vec<_>>(),
        )?;
        map.serialize_entry("exit_code", &self.exit_code())?;
        map.end()
    }
}

#[derive(Debug, Clone)]
pub(super) struct Assessment {
    pub(super) claim: Option<Target>,
    pub(super) assertions: Vec<Assertion>,
    pub(super) relationships: Vec<Checked>,
    pub(super) inputs: Vec<Input>,
    /// How many members the ledger has.
    pub(super) members: usize,
    pub(super) gaps: Vec<Gap>,
    pub(super) exclusions: Vec<Exclusion>,
    pub(super) faults: Vec<Fault>,
    pub(super) findings: Vec<Finding>,
}

impl Assessment {
    pub(super) fn verdict(&self) -> Option<Verdict> {
        let fault = has_error(&self.findings).then_some(Verdict::Failed);
        self.assertions.iter().map(Assertion::verdict).chain(fault).reduce(Verdict::and)
    }

    /// Such as "3 of 5 asserted figures verified, 2 wrong".
    pub(super) fn summary(&self) -> String {
        let Coverage { total, by_verdict: Counts { verified, failed, unverifiable }, .. } =
            self.coverage();
        let lead = match total {
            0 => "the claim asserts no figure, so it gives no assurance".to_owned(),
            _ => format!("{verified} of {} verified", count(total, "asserted figure")),
        };
        let rest = [
            (failed, format!(", {failed} wrong")),
            (unverifiable, format!(", {unverifiable} could not be checked")),
            (self.gaps.len(), format!("; {} in its ledger", count(self.gaps.len(), "gap"))),
            (
                self.faults.len(),
                format!("; {} in its declarations", count(self.faults.len(), "fault")),
            ),
        ];
        rest.iter().filter(|part| part.0 > 0).fold(lead, |all, part| all + &part.1)
    }

    /// What the verdict does not cover.
    pub(super) fn facts(&self) -> Vec<String> {
        let facts = [
            (self.inputs.len(), "input", "taken as stated"),
            (
                self.members - self.gaps.len(),
                "ledger event",
                "bound once; amounts are not compared",
            ),
            (self.exclusions.len(), "declaration", "set aside by the author"),
        ];
        let facts = facts.into_iter().filter(|fact| fact.0 > 0);
        facts.map(|(number, noun, rest)| format!("{} {rest}", count(number, noun))).collect()
    }

    fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        for assertion in &self.assertions {
            let family = coverage.by_row_family.entry(assertion.row_family).or_default();
            (coverage.total, family.total) = (coverage.total + 1, family.total + 1);
            coverage.by_verdict.add(assertion.state);
            family.by_verdict.add(assertion.state);
        }
        coverage
    }
}

#[derive(Default, Serialize)]
struct Coverage {
    total: usize,
    by_verdict: Counts,
    by_row_family: BTreeMap<&'static str, Family>,
}

#[derive(Default, Serialize)]
struct Family {
    total: usize,
    #[serde(flatten)]
    by_verdict: Counts,
}

/// A place that exists, named by its block's position in the file.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Target {
    block_address_kind: &'static str,
    block_address: Json,
    section_id: String,
    variant: Option<String>,
    target_pointer: String,
    period_key: Option<String>,
    loan_ref: Option<String>,
}

impl Target {
    /// The period of the place's row and the loan that holds it come before those of its bindings.
    pub(super) fn of(
        place: &Place<'_>,
        period: Option<String>,
        loan: Option<Block<'_>>,
    ) -> Option<Self> {
        place.value?;
        let own_loan = place.block.filter(|block| block.section() == "debt_structure");
        let loan_ref =
            |loan: Block<'_>| json!(["source", loan.ordinal(), loan.section(), loan.variant()]);
        Some(Self {
            block_address_kind: if place.block.is_some() { "source" } else { "model" },
            block_address: place
                .block
                .map_or_else(|| json!([FRONTMATTER]), |it| it.ordinal().into()),
            section_id: place.address.section.clone(),
            variant: place.block.and_then(Block::variant).map(str::to_owned),
            target_pointer: place.address.pointer.clone(),
            period_key: place.period.map(|period| period.to_string()).or(period),
            loan_ref: own_loan.or(loan).map(|loan| loan_ref(loan).to_string()),
        })
    }

    fn key(&self) -> Json {
        json!([
            self.block_address_kind,
            self.block_address,
            self.section_id,
            self.variant,
            self.target_pointer,
            self.period_key,
            self.loan_ref
        ])
    }
}

/// A figure that the claim puts forward as a result, or does not declare to be an input.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Assertion {
    key: String,
    target: Option<Target>,
    address: Address,
    origins: Vec<String>,
    row_family: &'static str,
    stated: Option<Figure>,
    state: Verdict,
    reasons: Vec<Reason>,
    relationships: Vec<usize>,
}

impl Assertion {
    pub(super) fn new(
        row: &Row<'_>,
        target: Option<Target>,
        state: Verdict,
        reasons: Vec<Reason>,
    ) -> Self {
        let address = row.place.address.clone();
        let unresolved =
            || json!(["unresolved", address.section, address.variant, address.pointer]);
        Self {
            key: target.as_ref().map_or_else(unresolved, Target::key).to_string(),
            target,
            address,
            origins: row.origins.clone(),
            row_family: row.family(),
            stated: row.place.value.and_then(Value::as_f64).map(Figure),
            state,
            reasons,
            relationships: row.relationships.clone(),
        }
    }

    /// The section that holds the figure, or `frontmatter`.
    pub fn section(&self) -> &str {
        &self.address.section
    }

    /// The variant of the block that holds the figure, if it has one.
    pub fn variant(&self) -> Option<&str> {
        self.target.as_ref().map_or(&self.address.variant, |target| &target.variant).as_deref()
    }

    /// The figure's JSON Pointer in its block.
    pub fn pointer(&self) -> &str {
        &self.address.pointer
    }

    /// The number that the deal states; `None` if there is none at the address.
    pub fn stated(&self) -> Option<f64> {
        self.stated.map(|figure| figure.0)
    }

    /// Failed if any of its relationships fails, and verified only if all of them hold.
    pub fn verdict(&self) -> Verdict {
        self.state
    }
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Input {
    address: Address,
    target: Option<Target>,
    origins: Vec<String>,
    row_family: &'static str,
    reason: Option<&'static str>,
}

impl Input {
    pub(super) fn new(row: &Row<'_>) -> Self {
        Self {
            address: row.place.address.clone(),
            target: Target::of(&row.place, None, None),
            origins: row.origins.clone(),
            row_family: row.family(),
            reason: row.input_kind(),
        }
    }
}

/// A relationship's result. `local_state` leaves its prerequisites out.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Checked {
    assertion_key: String,
    identity: String,
    origins: Vec<String>,
    declaration: Json,
    state: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    computed: Option<Figure>,
    local_state: Verdict,
    findings: Vec<Json>,
    dependencies: Vec<String>,
}

impl Checked {
    /// `target` is the position of its own assertion.
    pub(super) fn new(
        check: &Evaluated<'_, '_>,
        target: Option<&usize>,
        assertions: &[Assertion],
    ) -> Self {
        let key = |&position: &usize| assertions.get(position).map(|it| it.key.clone());
        let Evaluated { relationship, outcome, .. } = check;
        let findings = outcome.obstacle.iter().map(|it| {
            let severity = grade(it.reason.is_failure());
            let code = outcome.native_code.unwrap_or(it.reason.id());
            json!({ "code": code, "severity": severity, "message": it.cause })
        });
        Self {
            assertion_key: target.and_then(key).unwrap_or_default(),
            identity: relationship.identity.to_owned(),
            origins: check.origins.clone(),
            declaration: json!(relationship.origin.value),
            state: verdict_of(check.obstacle()),
            reason: check.obstacle().map(|obstacle| obstacle.reason),
            computed: outcome.computed.map(Figure),
            local_state: verdict_of(outcome.obstacle.as_ref()),
            findings: findings.collect(),
            dependencies: check.dependencies.iter().filter_map(key).collect(),
        }
    }
}
