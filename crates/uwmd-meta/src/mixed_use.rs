//! The components of a mixed-use property: MU (Format 4.23).

use uwmd_parse::{AssetClass, Block, Document, Figure, Finding, Rule, Value};

const TOO_FEW: Rule = Rule::error("MU-01", "Format 4.23")
    .checks("A mixed-use deal has at least two components.")
    .why("A property with one use would escape the metrics and rules of its own class.")
    .mend("Add the other use, or declare the one component's class as `asset_class`.");
const KEY: Rule = Rule::error("MU-02", "Format 4.23")
    .checks("Each component is filed under a built-in class that earns income.")
    .why("Only those classes state NOI on one basis; the carry of land would hide in the total.")
    .mend("File the component under its class, such as `retail`; land cannot be a component.");
const CLASS: Rule = Rule::error("MU-03", "Format 4.23")
    .checks("Each component's `component_class` is the name that it is filed under.")
    .why("Its income would otherwise be measured as another use.")
    .mend("Make `component_class` and the component's name the same.");
const INCOME: Rule = Rule::error("MU-04", "Format 4.23")
    .checks("Each component states its net operating income.")
    .why("The property's NOI is their sum, and a missing figure is not zero.")
    .mend("State `net_operating_income`, or remove a use that the property does not have.");
const ALLOCATION: Rule = Rule::error("MU-05", "Format 4.23")
    .checks("The shares of price and loan given to the components add up to 1, within 0.0001.")
    .why("Each use's price per unit or per foot rests on its share.")
    .mend("State `allocation_pct` as fractions that total 1, or leave it out of every component.");
const DEBT: Rule = Rule::error("MU-06", "Format 4.23")
    .checks("No component has a `debt_structure` of its own.")
    .why("No coverage or leverage figure would count a loan stated there.")
    .mend("State the component's financing as its `capital_stack`.");

pub(crate) const RULES: &[Rule] = &[TOO_FEW, KEY, CLASS, INCOME, ALLOCATION, DEBT];

fn admitted(key: &str) -> Option<AssetClass> {
    AssetClass::from_id(key)
        .filter(|class| !matches!(class, AssetClass::Land | AssetClass::MixedUse))
}

/// The members of a `components` block that are filed under an admitted class.
pub(crate) fn components(block: Block<'_>) -> impl Iterator<Item = (AssetClass, Value<'_>)> {
    block.content().members().filter_map(|(key, component)| Some((admitted(key)?, component)))
}

/// Whether any component states the size that its class is measured by.
pub(crate) fn has_sized_component(deal: &Document) -> bool {
    deal.current("components").flat_map(components).any(|(class, component)| {
        let size = match class.primary_size() {
            Some(area) if area.ends_with("_square_feet") || area.ends_with("_area") => {
                Some("nra_sqft")
            }
            size => size,
        };
        size.and_then(|size| component.number_at(size)).is_some()
    })
}

/// Checks the `components` block of a mixed-use deal.
pub(crate) fn check(block: Block<'_>, findings: &mut Vec<Finding>) {
    // How many components there are, and what their shares total, is for the parts to say.
    let is_whole = !block.is_external();
    let is_component = |key: &str| !key.starts_with('_') && (is_whole || key != "external");
    findings.extend(too_few(block).filter(|_| is_whole));
    for (key, component) in block.content().members().filter(|(key, _)| is_component(key)) {
        if admitted(key).is_none() {
            findings.push(KEY.finding(format!("`{key}` cannot be a component")).at(component));
        } else {
            let rules = [class, income, debt];
            findings.extend(rules.iter().filter_map(|rule| rule(key, component)));
        }
    }
    findings.extend(allocation(block).filter(|_| is_whole));
}

/// MU-01.
fn too_few(block: Block<'_>) -> Option<Finding> {
    let count = components(block).count();
    (count < 2).then(|| {
        let message =
            format!("a mixed-use deal needs two or more components, and this has {count}");
        TOO_FEW.finding(message).at_block(block).with_field("components")
    })
}

/// MU-03.
fn class(key: &str, component: Value<'_>) -> Option<Finding> {
    let message = match component.get("component_class") {
        Some(class) if class.as_str() == Some(key) => return None,
        Some(class) => format!("the `{key}` component gives its class as {class}"),
        None => format!("the `{key}` component has no `component_class`"),
    };
    Some(CLASS.finding(message).at_member(component, "component_class"))
}

/// MU-04.
fn income(key: &str, component: Value<'_>) -> Option<Finding> {
    component.stated("net_operating_income").is_none().then(|| {
        let message = format!("the `{key}` component states no net operating income");
        INCOME.finding(message).at_member(component, "net_operating_income")
    })
}

/// MU-06.
fn debt(key: &str, component: Value<'_>) -> Option<Finding> {
    let debt = component.get("debt_structure")?;
    Some(DEBT.finding(format!("the `{key}` component has its own `debt_structure`")).at(debt))
}

/// MU-05.
fn allocation(block: Block<'_>) -> Option<Finding> {
    let shares = || {
        let stated = components(block).filter_map(|(_, component)| component.get("allocation_pct"));
        stated.filter(|share| share.as_f64().is_some())
    };
    let first = shares().next()?;
    let total: f64 = shares().filter_map(Value::as_f64).sum();
    ((total - 1.0).abs() > 0.0001).then(|| {
        let message = format!("the components' allocations total {}, not 1", Figure(total));
        let finding = ALLOCATION.finding(message).at(first).with_field("allocation_pct");
        shares()
            .skip(1)
            .fold(finding, |finding, share| finding.with_related(share.location(), "another share"))
    })
}
