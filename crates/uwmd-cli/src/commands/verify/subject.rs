//! Checking one file.

use std::path::Path;

use uwmd_exchange::is_other_kind;
use uwmd_parse::{Document, Finding, Severity, Verdict, lite};
use uwmd_render::KeyMetrics;
use uwmd_verify::protocol::{Category, ProtocolError};
use uwmd_verify::{Options, Report};

use super::CheckFlags;
use super::walk::{Entry, Kind, Skip};
use crate::commands::compose::Checked;
use crate::exit::{Exit, Failure};
use crate::files;

/// What became of a file.
pub(super) struct Subject {
    pub(super) file: String,
    pub(super) exit: Exit,
    /// Whether it fails only because `--strict` counts its warnings.
    pub(super) fails_strictly: bool,
    pub(super) body: Body,
    /// What is wrong with a file that it needs, and that others may need too.
    pub(super) cause: Option<String>,
    /// For each of [`deals`](Self::deals), if they were asked for.
    pub(super) headlines: Vec<Option<Headline>>,
}

pub(super) enum Body {
    Deal(Box<Report>),
    Package(Box<Checked>),
    Unchecked { error: ProtocolError, reason: String },
}

/// What a deal is, and its key metrics.
pub(super) struct Headline {
    pub(super) names: [String; Self::NAMES.len()],
    pub(super) metrics: KeyMetrics,
}

impl Headline {
    pub(super) const NAMES: [&str; 5] =
        ["deal_id", "deal_name", "asset_class", "deal_stage", "currency_code"];

    fn of(record: &Document, options: &Options) -> Self {
        let name = |name| record.frontmatter().str_at(name).unwrap_or_default().to_owned();
        let resolution = options.resolve(record);
        let metrics = KeyMetrics::of(resolution.deal().unwrap_or(record));
        Self { names: Self::NAMES.map(name), metrics }
    }
}

impl Subject {
    pub(super) fn unchecked(path: &Path, failure: Failure) -> Self {
        if let Failure::Caused { cause, failure } = failure {
            return Self { cause: Some(cause), ..Self::unchecked(path, *failure) };
        }
        let refusal = match &failure {
            Failure::Refused(error) => Some(error.clone()),
            _ => None,
        };
        let (reason, exit) = failure.into_parts();
        let error = refusal.unwrap_or_else(|| {
            ProtocolError::new(Category::Parse, files::UNAVAILABLE.code(), reason.clone())
        });
        Self::new(path, exit, Body::Unchecked { error, reason })
    }

    fn new(path: &Path, exit: Exit, body: Body) -> Self {
        let file = path.to_string_lossy().into_owned();
        Self { file, exit, fails_strictly: false, body, cause: None, headlines: Vec::new() }
    }

    pub(super) fn is_ok(&self) -> bool {
        self.exit == Exit::Success
    }

    /// The verdict on the file, which `--strict` does not change.
    pub(super) fn verdict(&self) -> Verdict {
        match &self.body {
            Body::Deal(report) => report.verdict(),
            Body::Package(package) => package.verification().verdict(),
            Body::Unchecked { .. } => Verdict::Unverifiable,
        }
    }

    /// The deal, or those of a package, each under the name that its findings use.
    pub(super) fn deals(&self) -> Vec<(String, &Report)> {
        match &self.body {
            Body::Deal(report) => vec![(self.file.clone(), report)],
            Body::Package(package) => {
                let root = self.file.strip_suffix("manifest.json").map(str::to_owned);
                let root = root.unwrap_or_else(|| format!("{}/", self.file));
                let deals = package.verification().deals();
                deals.map(|(member, report)| (format!("{root}{}", member.path()), report)).collect()
            }
            Body::Unchecked { .. } => Vec::new(),
        }
    }

    /// The findings on a package itself.
    pub(super) fn own_findings(&self) -> &[Finding] {
        match &self.body {
            Body::Package(package) => package.verification().findings(),
            _ => &[],
        }
    }

    pub(super) fn count(&self, severity: Severity) -> usize {
        let findings = self.deals().into_iter().flat_map(|(_, report)| report.findings());
        findings.chain(self.own_findings()).filter(|it| it.severity() == severity).count()
    }

    pub(super) fn complaint(&self) -> Option<String> {
        match &self.body {
            Body::Unchecked { reason, .. } if reason.contains(&self.file) => Some(reason.clone()),
            Body::Unchecked { reason, .. } => Some(format!("{}: {reason}", self.file)),
            _ => None,
        }
    }
}

pub(super) struct Checker<'a> {
    pub(super) flags: &'a CheckFlags,
    pub(super) strict: bool,
    /// Whether to work out each deal's [`Headline`].
    pub(super) metrics: bool,
}

impl Checker<'_> {
    pub(super) fn check(&self, entry: &Entry) -> Result<Subject, Skip> {
        let path = &entry.path;
        let checked = match &entry.kind {
            Kind::Skipped(skip) => return Err(*skip),
            Kind::Deal => self.deal(path).transpose().ok_or(Skip::OtherProfile)?,
            Kind::Package => self.package(path),
            Kind::Converted => {
                let file = path.display();
                let reason =
                    format!("{file} is not Markdown; verify what `uwmd convert` makes of it");
                let subject = Subject::unchecked(path, Failure::Trouble(reason));
                Ok(Subject { exit: Exit::Unverifiable, ..subject })
            }
            Kind::Unreadable(error) => Err(Failure::io("read", path, error)),
        };
        let mut subject = checked.unwrap_or_else(|failure| Subject::unchecked(path, failure));
        if self.strict && subject.exit < Exit::Failed && subject.count(Severity::Warning) > 0 {
            (subject.exit, subject.fails_strictly) = (Exit::Failed, true);
        }
        Ok(subject)
    }

    /// `None` for another kind of document.
    fn deal(&self, path: &Path) -> Result<Option<Subject>, Failure> {
        let read = lite::read(files::bytes_or_stdin(path)?, &files::named(path));
        // Hashes and signatures mean the same in any document.
        if !self.flags.integrity && read.as_ref().is_ok_and(is_other_kind) {
            return Ok(None);
        }
        let options = self.flags.options(path)?;
        let report = match &read {
            Ok(deal) => uwmd_verify::verify(deal, &options),
            Err(refusal) => Report::unreadable(refusal, &options),
        };
        let mut subject = Subject::new(path, self.flags.exit(&report), Body::Deal(report.into()));
        if self.metrics {
            subject.headlines.push(read.ok().map(|deal| Headline::of(&deal, &options)));
        }
        Ok(Some(subject))
    }

    fn package(&self, path: &Path) -> Result<Subject, Failure> {
        let flags = self.flags;
        let checked = Checked::of(path, &flags.options(path)?, &flags.parts)?;
        let mut headlines = Vec::new();
        if let Some(package) = checked.package().filter(|_| self.metrics) {
            let options = Options::new().with_parts(package.parts());
            headlines.extend(checked.verification().deals().map(|(member, _)| {
                let name = files::named(member.path().as_ref());
                Some(Headline::of(&lite::read(package.bytes(member)?, &name).ok()?, &options))
            }));
        }
        Ok(Subject { headlines, ..Subject::new(path, checked.exit, Body::Package(checked.into())) })
    }
}
