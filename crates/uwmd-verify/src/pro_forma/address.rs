//! Authored addresses, and what they lead to in the deal's current blocks (RFC 0092 6a).

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;
use uwmd_calc::metrics;
use uwmd_parse::period::{Period, Series};
use uwmd_parse::{Block, Document, Span, Unresolved, Value};

use super::identities::{self, Workings};
use super::reason::{Admitted, Obstacle, Reason};
use crate::values::variant_name;

pub(super) const FRONTMATTER: &str = "frontmatter";

/// A section, a variant and a JSON Pointer, as the claim writes them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(super) struct Address {
    pub(super) section: String,
    pub(super) variant: Option<String>,
    pub(super) pointer: String,
}

impl Address {
    pub(super) const MEMBERS: &[&str] = &["section", "variant", "pointer"];

    /// The address at `parent.name`. A variant must be written, if only as `null`.
    pub(super) fn read(parent: Value<'_>, name: &str) -> Option<Self> {
        let address = parent.get(name)?;
        let section = address.str_at("section").filter(|section| !section.is_empty())?;
        let variant = address.get("variant").filter(|v| v.is_null() || v.as_str().is_some())?;
        let pointer = address.str_at("pointer").filter(|p| p.is_empty() || p.starts_with('/'))?;
        let variant = variant.as_str().map(str::to_owned);
        Some(Self { section: section.to_owned(), variant, pointer: pointer.to_owned() })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = self.variant.as_ref().map(|variant| format!("[{variant}]"));
        write!(f, "`{}{}{}`", self.section, variant.unwrap_or_default(), self.pointer)
    }
}

/// An address, resolved as far as it goes.
#[derive(Debug, Clone)]
pub(super) struct Place<'a> {
    pub(super) address: Address,
    /// The same for every address of one place. What lies under a place has its id and a `/` first.
    pub(super) id: String,
    /// `None` in the frontmatter, and where no block is selected.
    pub(super) block: Option<Block<'a>>,
    pub(super) value: Option<Value<'a>>,
    /// The period of the row that it lies in.
    pub(super) period: Option<Period>,
    unselected: Option<Unresolved>,
}

impl<'a> Place<'a> {
    pub(super) fn is(&self, section: &str, pointer: &str) -> bool {
        self.address.section == section && self.address.pointer == pointer
    }

    /// The number here, and the value that states it. `origin` is the declaration that names the
    /// place, and `absent` the reason to give if there is no number.
    pub(super) fn number(&self, origin: Value<'_>, absent: Reason) -> Admitted<(f64, Value<'a>)> {
        let value = self.value.ok_or_else(|| self.absence(origin, absent))?;
        let wrong = || absent.at(value, format!("{} is {value}, not a number", self.address));
        value.as_f64().map(|number| (number, value)).ok_or_else(wrong)
    }

    /// Why nothing is here.
    pub(super) fn absence(&self, origin: Value<'_>, absent: Reason) -> Obstacle {
        match self.unselected {
            Some(cause) => {
                Reason::Selection.at(origin, format!("{} selects no block: {cause}", self.address))
            }
            None => absent.at(origin, format!("the deal has nothing at {}", self.address)),
        }
    }
}

/// One step of a JSON Pointer.
pub(super) fn escape(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}

/// The pointer of each child of `parent`, less the parent's own, and the child.
pub(super) fn steps(parent: Value<'_>) -> impl Iterator<Item = (String, Value<'_>)> {
    let step =
        |index: usize, child: Value<'_>| child.key().map_or_else(|| index.to_string(), escape);
    parent.children().enumerate().map(move |(index, child)| (step(index, child), child))
}

/// The blocks of one section, by the variant that an address gives.
type Variants<'a> = (Result<Block<'a>, Unresolved>, HashMap<&'a str, Block<'a>>);

/// A deal, indexed as addresses reach into it, so that each costs the length of its pointer.
pub(super) struct Snapshot<'a> {
    pub(super) deal: &'a Document,
    pub(super) workings: Workings<'a>,
    sections: HashMap<&'a str, Variants<'a>>,
    children: HashMap<Span, HashMap<String, Value<'a>>>,
    periods: HashMap<usize, HashMap<Span, Period>>,
    /// The section and pointer of each place at which the class's dictionary states a metric.
    metric_homes: HashSet<(&'static str, String)>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(deal: &'a Document) -> Self {
        let homes = deal.asset_class().into_iter().flat_map(metrics::of).flat_map(|metric| {
            let quick = (FRONTMATTER, format!("/quick_metrics/{}", metric.id()));
            let pointer =
                |(section, field): (_, &str)| (section, format!("/{}", field.replace('.', "/")));
            metric.homes().map(pointer).chain([quick])
        });
        let sections =
            deal.sections().filter(|section| section.blocks().len() > 0).map(|section| {
                let usable = section.blocks().filter(|block| block.role().is_ok());
                let named = usable
                    .filter_map(|block| Some((variant_name(section, block)?, block)))
                    .collect();
                (section.id(), (section.select_input(None, None), named))
            });
        Self {
            deal,
            workings: Workings::default(),
            sections: sections.collect(),
            children: HashMap::new(),
            periods: HashMap::new(),
            metric_homes: homes.collect(),
        }
    }

    /// A named variant is that block alone; `null` is the one that Protocol VIII.2 selects.
    pub(super) fn resolve(&mut self, address: Address) -> Place<'a> {
        let (section, variant) = (address.section.as_str(), address.variant.as_deref());
        let block = match (section, variant, self.sections.get(section)) {
            (FRONTMATTER, None, _) => return self.walk(None, address),
            (FRONTMATTER, Some(_), _) => Err(Some(Unresolved::NoSuchVariant)),
            (_, _, None) => Err(None),
            (_, None, Some((selected, _))) => selected.map_err(Some),
            (_, Some(key), Some((_, named))) => {
                named.get(key).copied().ok_or(Some(Unresolved::NoSuchVariant))
            }
        };
        match block {
            Ok(block) => self.walk(Some(block), address),
            Err(unselected) => {
                let id = format!("{}{}", serde_json::json!([section, variant]), address.pointer);
                Place { address, id, block: None, value: None, period: None, unselected }
            }
        }
    }

    /// The place at `pointer` in a block that is already selected.
    pub(super) fn within(&mut self, block: Block<'a>, pointer: impl Into<String>) -> Place<'a> {
        let (section, variant) = (block.section().to_owned(), block.variant().map(str::to_owned));
        self.walk(Some(block), Address { section, variant, pointer: pointer.into() })
    }

    /// Steps are matched in their one canonical spelling, so `/01` and `/~2` lead nowhere.
    fn walk(&mut self, block: Option<Block<'a>>, address: Address) -> Place<'a> {
        let mut value = Some(block.map_or(self.deal.frontmatter(), Block::content));
        let mut period = None;
        for step in address.pointer.split('/').skip(1) {
            let Some(parent) = value else { break };
            let children = self.children.entry(parent.span());
            value = children.or_insert_with(|| steps(parent).collect()).get(step).copied();
            period = period.or_else(|| self.period_of(block?, value?));
        }
        let root =
            block.map_or_else(|| FRONTMATTER.to_owned(), |block| block.ordinal().to_string());
        Place { id: root + &address.pointer, address, block, value, period, unselected: None }
    }

    fn period_of(&mut self, block: Block<'a>, row: Value<'a>) -> Option<Period> {
        let rows = self.periods.entry(block.ordinal()).or_insert_with(|| {
            let series = Series::ALL.iter().filter(|series| series.section() == block.section());
            let rows = series.flat_map(|series| series.rows(block)).flatten();
            rows.map(|row| (row.value.span(), row.period)).collect()
        });
        rows.get(&row.span()).copied()
    }

    /// Whether the figure at `address` is a result whatever the claim calls it: the first test of
    /// the row classification.
    pub(super) fn is_result(&self, address: &Address) -> bool {
        const HEADLINES: [&str; 4] = ["levered_irr", "unlevered_irr", "equity_multiple", "npv"];
        let (section, pointer) = (address.section.as_str(), &address.pointer);
        let homes: &HashSet<(&str, String)> = &self.metric_homes;
        let headline = pointer.strip_prefix("/returns/").filter(|_| section == super::SECTION);
        headline.is_some_and(|name| HEADLINES.contains(&name))
            || identities::is_home(address)
            || homes.contains(&(section, pointer.clone()))
    }
}
