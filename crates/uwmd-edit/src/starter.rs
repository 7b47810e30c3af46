//! A new deal, with the places for its first figures and none invented.

use uwmd_parse::{AssetClass, Document, FORMAT_VERSION};

use crate::editor::{Draft, heading};
use crate::splice::{New, yaml_quoted};
use crate::{EditError, Edited, Editor};

/// The sections after `property`, with the inputs of the metrics that every class has.
const BLANKS: [(&str, &[&str]); 3] = [
    ("noi_model", &["net_operating_income"]),
    ("valuation", &["purchase_price"]),
    ("debt_structure", &["loan_amount", "annual_debt_service", "ltv_basis"]),
];

/// What a new deal says of itself.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Starter<'a> {
    id: &'a str,
    class: AssetClass,
    name: Option<&'a str>,
    address: Option<&'a str>,
}

impl<'a> Starter<'a> {
    /// `deal_id` must be unique, and never changes.
    pub fn new(deal_id: &'a str, class: AssetClass) -> Self {
        Self { id: deal_id, class, name: None, address: None }
    }

    /// Names the deal.
    pub fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Gives the property's street address.
    pub fn address(self, address: &'a str) -> Self {
        Self { address: Some(address), ..self }
    }

    /// The deal, as written by `editor`. It declares no stage, as it is ready for none.
    ///
    /// # Errors
    /// Refuses a writer that the policies do not allow.
    pub fn write(&self, editor: &Editor<'_>) -> Result<Edited, EditError> {
        let now = editor.now().as_str();
        let entries = [
            ("uw_version", Some(FORMAT_VERSION)),
            ("deal_id", Some(self.id)),
            ("deal_name", self.name),
            ("created", Some(now)),
            ("last_modified", Some(now)),
            ("property_address", self.address),
            ("asset_class", Some(self.class.id())),
            ("status", Some("draft")),
        ];
        let entries = entries
            .map(|(key, text)| format!("{key}: {}\n", text.map_or("null".to_owned(), yaml_quoted)));
        let title = self.name.unwrap_or("New deal").replace(char::is_control, " ");
        // Later sections get headings because the first has one.
        let text = format!(
            "---\n{}flags: []\nblocking_flags: []\n---\n\n# {title}\n\n{}",
            entries.concat(),
            heading("property"),
        );

        let mut property = vec![
            ("address", New::text_or_null(self.address)),
            ("asset_class", New::text(self.class.id())),
        ];
        property.extend(self.class.primary_size().map(|size| (size, New::Null)));
        let first = editor.supersede(&Document::parse(text)?, &Draft::new("property", property))?;
        let filled = BLANKS.into_iter().try_fold(first, |edited, (section, fields)| {
            let content = fields.iter().map(|&field| (field, New::Null)).collect();
            edited.then(|deal| editor.supersede(deal, &Draft::new(section, content)))
        })?;
        let entry = editor.entry(filled.deal(), "file_created", "success", &[]);
        editor.finish(filled.then(|deal| editor.log(deal, entry))?)
    }
}
