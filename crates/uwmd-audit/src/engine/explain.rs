//! The wording and the severity of findings about identities.

use uwmd_parse::{Finding, Mismatch, Rule, Severity, Value, quantize};

use super::Precision;
use super::evaluate::Width;
use super::expr::{Id, Node, Op, Stated, Tree};
use super::ledger::{Entries, Force, Identity};
use super::working::show;

pub(crate) const UNIT: Rule = Rule::error("AUD-21", "Audit")
    .checks(
        "A figure is in the unit of its field: a fraction, a year's amount, whole currency units.",
    )
    .why(
        "A rate of 6.5 is read as 650%, and a month's cost in a year's place flatters every ratio.",
    )
    .mend("Restate the figure in the unit of its field.");

/// The most other places that a finding lists.
const MOST_RELATED: usize = 6;

/// A figure written in the wrong unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slip {
    Monthly,
    Annual,
    Thousands,
    Percentage,
}

impl Slip {
    pub(super) const ALL: [Self; 4] =
        [Self::Monthly, Self::Annual, Self::Thousands, Self::Percentage];

    /// What the figure must be multiplied by.
    pub(super) fn factor(self) -> f64 {
        match self {
            Self::Monthly => 12.0,
            Self::Annual => 1.0 / 12.0,
            Self::Thousands => 1000.0,
            Self::Percentage => 0.01,
        }
    }

    /// Whether this slip can happen to such a figure.
    pub(super) fn befalls(self, figure: Stated<'_>) -> bool {
        let is_monthly = || figure.value.key().is_some_and(|name| name.contains("month"));
        match self {
            Self::Percentage => figure.precision.is_fraction() && figure.number != 0.0,
            _ if figure.precision.is_fraction() || figure.number.abs() < 100.0 => false,
            Self::Monthly => !is_monthly(),
            Self::Annual => is_monthly(),
            Self::Thousands => true,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Monthly => "a month's amount where a year's belongs",
            Self::Annual => "a year's amount where a month's belongs",
            Self::Thousands => "an amount in thousands",
            Self::Percentage => "a percentage where a fraction belongs",
        }
    }
}

/// A way to arrive at a figure, and what it comes to.
#[derive(Clone, Copy)]
struct Outcome {
    label: &'static str,
    way: Id,
    number: f64,
}

/// An identity that does not hold, and is worth reporting.
pub(super) struct Broken<'e, 'a> {
    pub(super) index: usize,
    pub(super) identity: &'e Identity<'a>,
    pub(super) severity: Severity,
    usual: Outcome,
    nearest: Outcome,
}

#[derive(Clone, Copy)]
pub(super) struct Explainer<'e, 'a> {
    pub(super) tree: &'e Tree<'a>,
    pub(super) entries: &'e Entries<'a>,
}

impl<'e, 'a> Explainer<'e, 'a> {
    /// Weighs a broken identity; `None` if it is no news. `is_slip` says that its subject would
    /// fit in another unit, which no convention excuses.
    pub(super) fn broken(self, index: usize, is_slip: bool) -> Option<Broken<'e, 'a>> {
        let identity = &self.entries.identities[index];
        let stated = identity.subject.number;
        let outcome =
            |&(label, way)| Some(Outcome { label, way, number: self.tree.point(way, None)? });
        let outcomes: Vec<_> = self.entries.ways_of(identity).iter().filter_map(outcome).collect();
        let gap = |outcome: &Outcome| (outcome.number - stated).abs();
        let usual = *outcomes.first()?;
        let nearest = *outcomes.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let numbers = outcomes.iter().map(|outcome| outcome.number);
        let spread = numbers.clone().reduce(f64::max)? - numbers.clone().reduce(f64::min)?;
        let severity = match identity.force {
            Force::Partial(shortfall) if numbers.clone().any(|sum| sum.abs() < stated.abs()) => {
                shortfall?
            }
            Force::Hint if is_slip => Severity::Warning,
            Force::Hint => return None,
            _ if is_slip => Severity::Error,
            Force::Usual => Severity::Warning,
            Force::Conventional if gap(&nearest) <= spread => Severity::Warning,
            _ if is_truncated(identity.subject, gap(&nearest)) => Severity::Warning,
            Force::Firm | Force::Conventional | Force::Partial(_) => Severity::Error,
        };
        Some(Broken { index, identity, severity, usual, nearest })
    }

    /// The finding for one identity, at the figure that does not follow.
    fn finding(self, broken: &Broken<'e, 'a>, rule: &Rule, tail: &str) -> Finding {
        let Broken { identity, usual, nearest, .. } = *broken;
        let subject = identity.subject;
        let comes_to = |outcome: Outcome| match self.tree.stated(outcome.way) {
            Some(figure) => format!("is {}", figure.text()),
            None => format!("comes to {}", recomputed(subject, outcome.number)),
        };
        let mut message = format!("{}, but {} {}", states(subject), usual.label, comes_to(usual));
        if nearest.way != usual.way && identity.force != Force::Firm {
            message +=
                &format!("; the nearest convention, {}, {}", nearest.label, comes_to(nearest));
        }
        let may_be_partial =
            matches!(identity.force, Force::Partial(it) if it < Some(Severity::Error));
        if may_be_partial && usual.number.abs() < subject.number.abs() {
            message += "; the list may be partial";
        }
        let finding = rule.finding(message + tail).at(subject.value).with_severity(broken.severity);
        self.with_working(finding, subject, usual)
    }

    fn with_working(self, finding: Finding, subject: Stated<'a>, outcome: Outcome) -> Finding {
        let copied = self.tree.stated(outcome.way);
        let rounded = quantize(outcome.number, places(subject).min(12) as i32);
        let mismatch = Mismatch::new(subject.number, copied.map_or(rounded, |it| it.number));
        let finding = finding.with_mismatch(match copied {
            Some(_) => mismatch,
            None => mismatch.with_working(self.tree.working(outcome.way)),
        });
        let mut inputs = self.tree.figures(outcome.way);
        inputs.sort_by_key(|figure| figure.value.span());
        inputs.dedup_by_key(|figure| figure.value.span());
        inputs.retain(|figure| figure.value.span() != subject.value.span());
        // The lines of a long sum are in the working already, and beside their total in the file.
        let listed = inputs.iter().filter(|_| inputs.len() < MOST_RELATED);
        listed.fold(finding, |finding, input| {
            finding.with_related(input.value.location(), home(input.value))
        })
    }

    /// The finding for `first`, which also stands for `others`.
    pub(super) fn with_others(
        self,
        first: &Broken<'e, 'a>,
        others: &[Broken<'e, 'a>],
        label: &str,
    ) -> Finding {
        let tail = match others.len() {
            0 => String::new(),
            1 => format!("; one more figure {label}"),
            more => format!("; {more} more figures {}", label.replacen("is", "are", 1)),
        };
        effects(self.finding(first, first.identity.rule, &tail), others)
    }

    /// The finding for a figure that would mend all of `broken` if it were `number`.
    pub(super) fn culprit(
        self,
        figure: Stated<'a>,
        number: f64,
        slip: Option<Slip>,
        broken: &[Broken<'e, 'a>],
    ) -> Finding {
        let is_own = |it: &&Broken<'e, 'a>| it.identity.subject.value.span() == figure.value.span();
        let lead = broken.iter().find(is_own).unwrap_or(&broken[0]);
        let others = broken.iter().filter(|it| !is_own(it));
        let rule = if slip.is_some() { &UNIT } else { lead.identity.rule };
        let looks = slip.map(|slip| format!("; it looks like {}", slip.description()));
        let finding = if is_own(&lead) {
            let tail = looks.unwrap_or_else(|| match others.clone().count() {
                0 => String::new(),
                _ => "; the figures that use it bear that out".into(),
            });
            self.finding(lead, rule, &tail)
        } else {
            let should_be = show(number, figure.precision.places(figure.written));
            let (subject, usual) = (lead.identity.subject, lead.usual);
            let count = broken.len();
            let who = if count == 1 {
                "the figure that uses it points".into()
            } else {
                format!("{count} figures that use it point")
            };
            let sides = self.tree.working(usual.way);
            let working = match self.tree.stated(usual.way) {
                Some(_) => format!("{} is {}", home(subject.value), subject.text()),
                None => format!(
                    "{}, but {sides} = {}",
                    states(subject),
                    recomputed(subject, usual.number)
                ),
            };
            rule.finding(format!(
                "{}, but {who} to {should_be}{}",
                states(figure),
                looks.unwrap_or_default()
            ))
            .at(figure.value)
            .with_mismatch(Mismatch::new(figure.number, number).with_working(working))
            .with_remedy("Correct this figure; or, if it is right, recompute those that use it.")
        };
        // When other figures bear out what an identity gives, no convention is left to excuse it.
        let has_no_excuse = |it: &Broken<'e, 'a>| match it.identity.force {
            Force::Usual | Force::Hint => false,
            _ => broken.len() > 1 && it.severity == Severity::Warning,
        };
        let worst = broken.iter().map(|it| it.severity).max().unwrap_or(lead.severity);
        let severity = if broken.iter().any(has_no_excuse) { Severity::Error } else { worst };
        effects(finding.with_severity(severity), others)
    }

    /// The finding for a number that is too large for a fraction.
    pub(super) fn percentage(value: Value<'a>, certain: bool) -> Finding {
        let number = value.as_f64().unwrap_or_default();
        let places = value.decimals().unwrap_or(0);
        let meant = show(number / 100.0, places.saturating_add(2));
        let message = format!(
            "{} is {value}, but it holds a fraction: {value}% is written {meant}",
            name(value)
        );
        UNIT.finding(message).at(value).with_severity(if certain {
            Severity::Error
        } else {
            Severity::Warning
        })
    }

    /// Whether this is a plain sum of round amounts that holds only because they may be rounded.
    pub(super) fn needs_rounding(self, identity: &Identity<'a>) -> bool {
        let is_round = |figure: Stated<'a>| figure.number % 100.0 == 0.0;
        let is_plain = |way| {
            let mut is_plain = self.tree.stated(way).is_none();
            self.tree.walk(way, &mut |node| {
                is_plain &= match node {
                    Node::Stated(figure) => is_round(figure),
                    Node::Apply { op, .. } => matches!(op, Op::Sum | Op::Negate | Op::Magnitude),
                    Node::Constant(_) => false,
                };
            });
            is_plain
        };
        let fits =
            |&way: &Id| self.tree.agree([identity.id, way], Width::Loose, None) == Some(true);
        let mut ways = self.entries.ways_of(identity).iter().map(|way| way.1);
        identity.holds == Some(Width::Loose)
            && identity.force != Force::Hint
            && is_round(identity.subject)
            && ways.find(fits).is_some_and(is_plain)
    }
}

fn effects<'b, 'e: 'b, 'a: 'e>(
    finding: Finding,
    others: impl IntoIterator<Item = &'b Broken<'e, 'a>>,
) -> Finding {
    others.into_iter().take(MOST_RELATED).fold(finding, |finding, other| {
        let subject = other.identity.subject;
        let label =
            format!("{} would be {}", home(subject.value), recomputed(subject, other.usual.number));
        finding.with_related(subject.value.location(), label)
    })
}

/// The places to which a figure is recomputed for display.
fn places(figure: Stated<'_>) -> u32 {
    let least = match figure.precision {
        Precision::Count => 0,
        Precision::Multiple => 2,
        precision if precision.is_fraction() => 4,
        _ if figure.number.abs() < 1000.0 => 2,
        _ => 0,
    };
    figure.written.max(least)
}

/// Whether a long fraction is off by less than its last place: cut short, and not miscalculated.
fn is_truncated(figure: Stated<'_>, gap: f64) -> bool {
    let written = figure.written;
    figure.precision.is_fraction() && written >= 3 && gap < 2.0 * figure.precision.radius(written)
}

/// `number`, as it would stand in the place of `figure`.
fn recomputed(figure: Stated<'_>, number: f64) -> String {
    show(number, if number.fract() == 0.0 { figure.written } else { places(figure) })
}

fn home(value: Value<'_>) -> String {
    format!("{}.{}", value.section().unwrap_or_default(), value.path())
}

fn name(value: Value<'_>) -> String {
    format!("`{}`", value.path())
}

fn states(figure: Stated<'_>) -> String {
    format!("{} is {}", name(figure.value), figure.text())
}
