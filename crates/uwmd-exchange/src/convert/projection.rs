//! A full deal as a Lite summary, and the report of what that leaves out (Lite 8; Composition 5).

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;
use uwmd_parse::lite::{self, Alias, Summary};
use uwmd_parse::{Block, Code, Document, Figure, Finding, Kind, SectionKind, Severity, Value};

use super::losses::{LEFT_OUT, PRECISION, VERDICT, directive};
use super::spelling::{decimal, place, utf16_order, yaml_value};
use super::{Conversion, Refusal, refusal};

/// The frontmatter that says which deal this is. The rest describes sections that a summary lacks.
const IDENTITY: [&str; 13] = [
    "uw_version",
    "deal_id",
    "deal_name",
    "created",
    "last_modified",
    "asset_class",
    "created_by",
    "property_address",
    "city",
    "state",
    "zip",
    "currency_code",
    "document_profile",
];

/// The most bytes of omitted paths. Each repeats the names above it, so they can far outgrow a deal.
const MOST_OMITTED: usize = 256 << 20;

/// What a summary keeps of a deal. It serializes as the standard's omission report.
///
/// Prose and `_meta` are never kept, and are not listed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Projection {
    profile: &'static str,
    projected_paths: Vec<&'static str>,
    omitted_paths: Vec<String>,
    externalized_sections: Vec<String>,
    warnings: Vec<String>,
    lossy: bool,
}

impl Projection {
    /// The deal's paths that the summary states, sorted.
    pub fn projected_paths(&self) -> &[&'static str] {
        &self.projected_paths
    }

    /// The path of every other value, sorted. A superseded block is one path.
    pub fn omitted_paths(&self) -> &[String] {
        &self.omitted_paths
    }

    /// The sections whose content is in other files. Their values are not among the paths.
    pub fn externalized_sections(&self) -> &[String] {
        &self.externalized_sections
    }
}

pub(super) fn project(deal: &Document) -> Result<Conversion, Refusal> {
    let frontmatter = deal.frontmatter();
    let (mut kept, mut projected_paths, mut findings) = (HashSet::new(), Vec::new(), Vec::new());
    let mut text = format!("---\nuw_lite_version: {}\n", lite::REPRESENTATION_VERSION);
    for key in IDENTITY {
        let Some(value) = frontmatter.get(key).filter(|value| !value.is_array()) else { continue };
        let Some(written) = yaml_value(value) else { continue };
        text += &format!("{key}: {written}\n");
        kept.insert(value.span().range());
    }
    text += "---\n";
    let currency = frontmatter.stated("currency_code").filter(|it| it.as_str() != Some("USD"));
    findings.extend(currency.map(|currency| {
        let message = format!("the deal is in {currency}, and a summary's amounts are dollars");
        LEFT_OUT.finding(message + ", so they are left out").at(currency)
    }));
    let mut heading = "";
    for alias in lite::CATALOGUE.iter().filter(|it| currency.is_none() || it.unit != Some("USD")) {
        let Some(value) = deal.lookup(alias.deal_path) else { continue };
        let Some(shown) = display(value, alias) else { continue };
        let section = value.section().unwrap_or_default();
        if std::mem::replace(&mut heading, section) != section {
            text += &format!("\n# {}\n\n", title(section));
        }
        text += &format!("- {}: {shown} <!-- uw:{} -->\n", alias.label, alias.lite_path);
        if shown.ends_with('%') && value.decimals() < Some(2) {
            let message = format!("{} is {value}; as {shown} it has two places", place(value));
            findings.push(PRECISION.finding(message).at(value));
        }
        kept.insert(value.span().range());
        projected_paths.push(alias.deal_path);
    }
    projected_paths.sort_unstable();

    // Only the frontmatter can be at fault, and the user knows the deal's and not the summary's.
    let in_deal = |finding: Finding, fault: &Finding| {
        finding.at_member(frontmatter, fault.field().unwrap_or_default())
    };
    let summary = Summary::parse(text)
        .map_err(|it| Refusal::from(it).map(|fault| in_deal(refusal::unplaced(fault), fault)))?;
    let uncompiled = summary.compile().err();
    findings.extend(uncompiled.iter().flat_map(lite::Refusal::findings).map(|fault| {
        let (code, cause) = (fault.code(), fault.message());
        in_deal(VERDICT.finding(format!("only the copy has this {code} error: {cause}")), fault)
    }));

    let (omitted_paths, externalized_sections) = omissions(deal, kept)?;
    findings.push(warning(&omitted_paths));
    findings.extend(externalized_sections.iter().map(|id| {
        LEFT_OUT.finding(format!("the summary leaves out `{id}`, which is in other files"))
    }));
    let projection = Projection {
        profile: lite::PROFILE,
        lossy: !omitted_paths.is_empty() || !externalized_sections.is_empty(),
        warnings: findings.iter().map(|finding| finding.message().to_owned()).collect(),
        projected_paths,
        omitted_paths,
        externalized_sections,
    };
    Ok(Conversion { findings, projection: Some(projection), ..Conversion::of_summary(&summary)? })
}

fn warning(omitted: &[String]) -> Finding {
    let mut groups: Vec<_> = omitted.iter().filter_map(|it| it.split(['.', '[']).next()).collect();
    groups.dedup();
    let values = match omitted {
        [] => String::new(),
        [path] => format!(", and `{path}`"),
        _ => format!(", and {} values of {}", Figure(omitted.len() as f64), groups.join(", ")),
    };
    LEFT_OUT.finding(format!("the summary leaves out all prose and metadata{values}"))
}

/// `noi_model` as `Noi Model`.
fn title(id: &str) -> String {
    let words = id.split('_').filter_map(|word| word.split_at_checked(1));
    words.map(|(first, rest)| first.to_uppercase() + rest).collect::<Vec<_>>().join(" ")
}

/// A number as Lite shows it, with the decimal places that it was written with.
fn display(value: Value<'_>, alias: &Alias) -> Option<String> {
    let token = (value.kind() == Kind::Number).then(|| value.raw())?;
    if alias.unit == Some("fraction") {
        return Some(decimal(token, 2)? + "%");
    }
    let mut shown = decimal(token, 0)?;
    let (first, point) = (usize::from(shown.starts_with('-')), shown.find('.'));
    for at in (first + 1..=point.unwrap_or(shown.len())).rev().step_by(3).skip(1) {
        shown.insert(at, ',');
    }
    Some(if alias.unit.is_some() { format!("${shown}") } else { shown })
}

/// The paths of the values that a summary leaves out.
struct Omitted {
    /// The spans of the values that it keeps.
    kept: HashSet<Range<usize>>,
    paths: Vec<String>,
    bytes: usize,
}

impl Omitted {
    fn push(&mut self, path: String) -> Result<(), Refusal> {
        self.bytes += path.len();
        self.paths.push(path);
        if self.bytes <= MOST_OMITTED {
            return Ok(());
        }
        let message =
            format!("the paths that the summary leaves out pass {} MiB", MOST_OMITTED >> 20);
        let fault = Finding::new(Code::new("PROTO-INPUT-LIMIT"), Severity::Error, message);
        Err(fault.with_remedy("Use JSON or Markdown for a deal this large.").into())
    }

    fn leaves(&mut self, value: Value<'_>, path: String) -> Result<(), Refusal> {
        if value.children().next().is_none() && !self.kept.contains(&value.span().range()) {
            return self.push(path);
        }
        value.children().enumerate().try_for_each(|(at, child)| match child.key() {
            Some(name) => self.leaves(child, format!("{path}.{name}")),
            None => self.leaves(child, format!("{path}[{at}]")),
        })
    }
}

/// The paths of the values that are not kept, and the sections that are in other files.
fn omissions(
    deal: &Document,
    kept: HashSet<Range<usize>>,
) -> Result<(Vec<String>, Vec<String>), Refusal> {
    let (mut omitted, mut external) = (Omitted { kept, paths: Vec::new(), bytes: 0 }, Vec::new());
    omitted.leaves(deal.frontmatter(), "frontmatter".to_owned())?;
    for section in deal.sections().filter(|section| section.id() != lite::SOURCE_SECTION) {
        let (id, is_log) = (section.id(), section.kind() == SectionKind::AppendOnly);
        (0..section.history().len())
            .try_for_each(|at| omitted.push(format!("superseded.{id}[{at}]")))?;
        let blocks: Vec<Block<'_>> =
            if is_log { section.all_blocks().collect() } else { section.blocks().collect() };
        for (at, block) in blocks.into_iter().enumerate() {
            let directive = directive(block);
            if block.is_external() {
                external.push(id.to_owned());
            }
            let root = match section.has_variants() {
                _ if is_log => format!("{id}[{at}]"),
                true => format!("{id}.{}", block.variant_key()),
                false => id.to_owned(),
            };
            for (name, value) in block.content().members() {
                if name != "_meta" && (name != "external" || directive.is_none()) {
                    omitted.leaves(value, format!("{root}.{name}"))?;
                }
            }
        }
    }
    omitted.paths.sort_by(|a, b| utf16_order(a, b));
    external.dedup();
    Ok((omitted.paths, external))
}
