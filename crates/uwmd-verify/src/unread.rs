//! Terms of a stack, series or waterfall that the standard's arithmetic leaves out.
//!
//! The schemas of these sections are closed, but validation has no code for most of what they
//! forbid. A fee on a tier, or a misspelt `day_count`, would be ignored, and the figures that were
//! worked out without it would pass.

use uwmd_parse::{Finding, Rule, Value};

use crate::values::RESERVED;

pub(crate) const UNREAD: Rule = Rule::warning("TERMS-02", "uwmd; Format 4.24, 4.26 and 4.27")
    .checks(
        "A capital stack, cash-flow series or waterfall states no term that its recomputation \
         leaves out, such as a fee on a tier, a misspelt member or a tier that no cash can reach.",
    )
    .why("The figures can agree with the terms that were read, and still not be this deal's.")
    .mend("Use the standard's member, or move the term to `_notes` and check its effect by hand.");

/// Text under these names is a caption for people, not a term.
const CAPTIONS: &[&str] = &["_notes", "description", "label", "lender", "name", "note", "notes"];

/// A finding for each member of `object` that is stated and is not among `known`.
pub(crate) fn members<'a>(
    object: Value<'a>,
    known: &'a [&str],
) -> impl Iterator<Item = Finding> + 'a {
    let is_harmless = move |name, value: Value<'_>| {
        value.is_null()
            || (object.parent().is_none() && (RESERVED.contains(&name) || name == "external"))
            || (value.as_str().is_some() && CAPTIONS.contains(&name))
    };
    let unknown = object.members().filter(move |m| !known.contains(&m.0) && !is_harmless(m.0, m.1));
    unknown.map(|(name, value)| {
        let message = format!("the standard has no `{name}` here, so nothing was checked with it");
        UNREAD.finding(message).at(value)
    })
}
