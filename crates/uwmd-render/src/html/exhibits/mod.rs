//! The charts. A section that the deal lacks, or that has nothing to draw, has none.

mod capital;
mod cash;
mod sensitivity;
mod waterfall;

use askama::Template;
use uwmd_parse::{Block, Document, Severity, Value};

use super::bars::{Bars, Stack};
use super::plot::Plot;
use super::table::Table;
use super::text::{Badge, name};
use super::{Html, MOST_ROWS};
use crate::facts;
use crate::locale::Style;

/// The most variants of one section that are drawn.
const MOST_VARIANTS: usize = 12;

#[derive(Template)]
#[template(path = "exhibit.html")]
pub(super) struct Exhibit {
    title: String,
    /// Sentences on where the figures come from and how to read them.
    notes: Vec<String>,
    /// Says so if the section has findings.
    standing: Option<Badge>,
    parts: Vec<Part>,
}

enum Part {
    Bars(Bars),
    SideBySide(Vec<Bars>),
    Stack(Stack),
    Plot(Plot),
    Table(Table),
}

/// What every exhibit is drawn from.
#[derive(Clone, Copy)]
struct Source<'a> {
    deal: &'a Document,
    block: Block<'a>,
    style: Style<'a>,
}

type Draw = fn(Source<'_>) -> Vec<Exhibit>;

const SECTIONS: [(&str, Draw); 9] = [
    ("sources_uses", capital::sources_and_uses),
    ("capital_stack", capital::stack),
    ("dcf", cash::annual),
    ("cash_flow_series", cash::dated),
    ("distribution_waterfall", waterfall::by_tier),
    ("lease_up_schedule", cash::lease_up),
    ("stress_tests", sensitivity::stress),
    ("dcf", sensitivity::matrix),
    ("custom_scenarios", sensitivity::sweeps),
];

pub(super) fn all(deal: &Document, html: &Html<'_>, style: Style<'_>) -> Vec<Exhibit> {
    let mut all = Vec::new();
    for (section, draw) in SECTIONS {
        let (count, first) = (deal.current(section).count(), all.len());
        let standing = standing(html, section);
        for block in deal.current(section).take(MOST_VARIANTS) {
            let drawn = draw(Source { deal, block, style }).into_iter();
            all.extend(drawn.filter(|exhibit| !exhibit.parts.is_empty()).map(|mut exhibit| {
                if count > 1 {
                    exhibit.title += &format!(" ({})", name(block.variant_key()));
                }
                Exhibit { standing: standing.clone(), ..exhibit }
            }));
        }
        if let Some(last) = all[first..].last_mut().filter(|_| count > MOST_VARIANTS) {
            let rest = facts::count(count - MOST_VARIANTS, "more variant");
            last.notes.push(format!("Not drawn: {rest}."));
        }
    }
    let grids = html.grids.iter();
    all.extend(
        grids.map(|(declaration, table)| sensitivity::grid(deal, *declaration, table, style)),
    );
    all
}

fn standing(html: &Html<'_>, section: &str) -> Option<Badge> {
    [Severity::Error, Severity::Warning].into_iter().find_map(|severity| {
        let own = html.report.findings().filter(|finding| finding.section() == Some(section));
        let count = own.filter(|finding| finding.severity() == severity).count();
        let text = format!("{} in this section", facts::count(count, &severity.to_string()));
        (count > 0).then(|| Badge::new(severity, text))
    })
}

impl Exhibit {
    fn new(title: &str, origin: String) -> Self {
        Self { title: name(title), notes: vec![origin], standing: None, parts: Vec::new() }
    }

    /// Says what the amounts are in, since the tables leave that out.
    fn in_money(mut self, style: Style<'_>) -> Self {
        self.notes.push(format!("Amounts in {}.", style.denomination()));
        self
    }

    /// The first of `all`, with a note if there are more.
    fn first<T>(&mut self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut all = all.into_iter();
        let first = all.by_ref().take(MOST_ROWS).collect();
        if let rest @ 1.. = all.count() {
            self.notes.push(format!("Not shown: {}.", facts::count(rest, "more row")));
        }
        first
    }

    fn table(&mut self, table: &Table) {
        self.parts.extend(table.panels().map(Part::Table));
    }
}

impl<'a> Source<'a> {
    /// An exhibit of the deal's own figures.
    fn stated(self, title: &str) -> Exhibit {
        Exhibit::new(title, format!("As stated in the block at line {}.", self.line()))
    }

    fn line(self) -> usize {
        self.block.location().line()
    }

    fn rows(self, path: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.block.content().at(path).into_iter().flat_map(Value::items)
    }
}

/// The first of `fields` that `row` has, as text.
fn caption<'a>(row: Value<'a>, fields: &[&str]) -> Option<&'a str> {
    fields.iter().find_map(|field| facts::text(row.get(field)?))
}
