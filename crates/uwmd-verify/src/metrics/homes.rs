//! Finding the places at which a deal states a metric (Protocol II.2).

use uwmd_calc::metrics::Metric;
use uwmd_parse::{Block, Document, Section, Value};

/// A value, of any kind, at an address that is bound to a metric.
#[derive(Clone, Copy)]
pub(super) struct Home<'a> {
    pub(super) value: Value<'a>,
    /// The block, if its section has variants.
    pub(super) variant: Option<Block<'a>>,
}

impl Home<'_> {
    /// Such as `quick_metrics.dscr` or `valuation[base].cap_rate`.
    pub(super) fn address(self) -> String {
        let path = self.value.path();
        match (self.variant, self.value.section()) {
            (Some(block), _) => format!("{}[{}].{path}", block.section(), block.variant_key()),
            (None, Some("frontmatter") | None) => path,
            (None, Some(section)) => format!("{section}.{path}"),
        }
    }
}

/// The homes of `metric` that hold something, in the dictionary's order.
pub(super) fn of<'a>(
    deal: &'a Document,
    metric: &Metric,
) -> impl Iterator<Item = Home<'a>> + use<'a> {
    let quick = deal.frontmatter().get("quick_metrics").and_then(|quick| quick.get(metric.id()));
    let quick = quick.map(|value| Home { value, variant: None });
    quick.into_iter().chain(metric.homes().flat_map(|(section, field)| at(deal, section, field)))
}

/// What each current block of `section` holds at `field`.
pub(super) fn at<'a>(
    deal: &'a Document,
    section: &str,
    field: &'static str,
) -> impl Iterator<Item = Home<'a>> + use<'a> {
    let section = deal.section(section);
    let has_variants = section.is_some_and(Section::has_variants);
    section.into_iter().flat_map(Section::blocks).filter_map(move |block| {
        Some(Home { value: block.content().at(field)?, variant: has_variants.then_some(block) })
    })
}
