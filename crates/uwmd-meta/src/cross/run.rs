//! One run of a cross-check: choosing its blocks, reading its figures and comparing them.

use std::collections::BTreeMap;

use uwmd_parse::{
    Block, Document, Figure, Finding, Mismatch, Preference, Rule, Section, Unresolved, Value,
};

use super::coverage::{Resolution, Skip};
use super::{NOT_A_NUMBER, UNCHOSEN};

/// `Ok` once figures have been compared, whether or not they agree.
pub(super) type Outcome = Result<(), Skip>;

/// A number that the deal states.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a> {
    pub(super) value: Value<'a>,
    pub(super) number: f64,
}

/// A section, and where in it a check finds its figure.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub(super) section: &'static str,
    pub(super) preference: Preference<'static>,
    /// The first path that holds a number counts.
    pub(super) paths: &'static [&'static str],
}

impl Home {
    pub(super) const fn new(section: &'static str, paths: &'static [&'static str]) -> Self {
        Self { section, preference: Preference::NONE, paths }
    }

    pub(super) const fn preferring(self, preference: Preference<'static>) -> Self {
        Self { preference, ..self }
    }

    /// The first thing that any variant states here.
    pub(super) fn claim(self, deal: &Document) -> Option<Value<'_>> {
        let mut blocks = deal.current(self.section);
        blocks.find_map(|block| self.paths.iter().find_map(|path| block.content().stated(path)))
    }
}

/// How far apart two figures may be. A gap equal to the limit passes.
#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    Absolute(f64),
    /// A fraction of a base.
    Share(f64, f64),
}

impl Tolerance {
    fn is_exceeded(self, gap: f64) -> bool {
        match self {
            Self::Absolute(limit) => gap > limit,
            Self::Share(limit, base) => gap / base > limit,
        }
    }

    fn show(self) -> String {
        match self {
            Self::Absolute(0.0) => "they must be equal".to_owned(),
            Self::Absolute(limit) => format!("the tolerance is {}", Figure(limit)),
            Self::Share(limit, _) => format!("the tolerance is {}%", Figure(limit * 100.0)),
        }
    }
}

pub(super) struct Run<'a> {
    pub(super) deal: &'a Document,
    pub(super) rule: Rule,
    pub(super) findings: Vec<Finding>,
    pub(super) resolutions: BTreeMap<String, Resolution>,
    pub(super) unresolved: Vec<(Section<'a>, Unresolved)>,
    pub(super) obstacle: Option<Finding>,
}

impl<'a> Run<'a> {
    pub(super) fn new(deal: &'a Document, rule: Rule) -> Self {
        let (findings, unresolved) = (Vec::new(), Vec::new());
        Self { deal, rule, findings, resolutions: BTreeMap::new(), unresolved, obstacle: None }
    }

    /// The block of `home` that the order of Format 5.3 chooses.
    pub(super) fn block(&mut self, home: Home) -> Result<Block<'a>, Skip> {
        self.block_among(home, home.section, |_| true)
    }

    /// As [`block`](Self::block), among those that `admits` accepts; the choice is filed as `key`.
    pub(super) fn block_among(
        &mut self,
        home: Home,
        key: &str,
        admits: impl Fn(Block<'a>) -> bool,
    ) -> Result<Block<'a>, Skip> {
        let section =
            self.deal.section(home.section).ok_or_else(|| Skip::no_section(home.section))?;
        let selected = section.select_among(home.preference, admits).map_err(|cause| {
            self.unresolved.push((section, cause));
            if let Some(claim) = home.claim(self.deal) {
                let message = format!(
                    "this is not cross-checked, as no one block of `{}` can be chosen: {cause}",
                    home.section
                );
                self.obstacle.get_or_insert(UNCHOSEN.finding(message).at(claim));
            }
            Skip::unresolved(home.section)
        })?;
        if section.bears_roles() {
            let variant = section.has_variants().then(|| selected.block.variant_key().to_owned());
            self.resolutions.insert(key.to_owned(), Resolution { variant, via: selected.via });
        }
        Ok(selected.block)
    }

    /// The number at the first of `paths` under `parent` that holds one.
    pub(super) fn figure(&mut self, parent: Value<'a>, paths: &[&str]) -> Result<Stated<'a>, Skip> {
        let stated = || paths.iter().filter_map(|path| parent.stated(path));
        if let Some(found) =
            stated().find_map(|value| Some(Stated { value, number: value.as_f64()? }))
        {
            return Ok(found);
        }
        let field = address(parent, paths.first().copied().unwrap_or_default());
        let Some(other) = stated().next() else { return Err(Skip::no_field(field, "not stated")) };
        let message =
            format!("`{}` is {other}, not a number, so it is not cross-checked", other.path());
        self.obstacle.get_or_insert(NOT_A_NUMBER.finding(message).at(other));
        Err(Skip::no_field(field, "not a number"))
    }

    /// Without `figure` there is nothing to compare, so a failed choice of block hid nothing.
    pub(super) fn needs(&mut self, figure: Option<Value<'_>>) {
        if figure.is_none() {
            self.obstacle = None;
        }
    }

    /// The figures of two homes: both sections are chosen before either figure is read.
    pub(super) fn figures(&mut self, first: Home, second: Home) -> Result<[Stated<'a>; 2], Skip> {
        let blocks = (self.block(first), self.block(second));
        self.needs(first.claim(self.deal).and(second.claim(self.deal)));
        let blocks = (blocks.0?, blocks.1?);
        Ok([
            self.figure(blocks.0.content(), first.paths)?,
            self.figure(blocks.1.content(), second.paths)?,
        ])
    }

    /// A finding at `stated`, which `words[0]` names, if it is too far from `other`, which
    /// `words[1]` names.
    pub(super) fn disagreement(
        &self,
        stated: Stated<'_>,
        other: f64,
        tolerance: Tolerance,
        words: [&str; 2],
    ) -> Option<Finding> {
        tolerance.is_exceeded((stated.number - other).abs()).then(|| {
            let (ours, theirs, limit) = (Figure(stated.number), Figure(other), tolerance.show());
            let message = format!("{} is {ours}, but {} is {theirs}; {limit}", words[0], words[1]);
            self.rule
                .finding(message)
                .at(stated.value)
                .with_mismatch(Mismatch::new(stated.number, other))
        })
    }

    /// Reports, under `field`, a figure that is too far from another that the deal states.
    pub(super) fn compare(
        &mut self,
        [stated, other]: [Stated<'_>; 2],
        tolerance: Tolerance,
        field: &str,
        words: [&str; 2],
    ) {
        if let Some(finding) = self.disagreement(stated, other.number, tolerance, words) {
            self.findings
                .push(finding.with_field(field).with_related(other.value.location(), words[1]));
        }
    }
}

impl Stated<'_> {
    /// The skip for a figure that nothing can be measured against.
    pub(super) fn unusable(self, state: &str) -> Skip {
        Skip::no_field(address(self.value, ""), state)
    }
}

/// The section and path of the member `path` of `parent`.
fn address(parent: Value<'_>, path: &str) -> String {
    let steps = [parent.section().unwrap_or_default(), &parent.path(), path].map(str::to_owned);
    steps.into_iter().filter(|step| !step.is_empty()).collect::<Vec<_>>().join(".")
}
