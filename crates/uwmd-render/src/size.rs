//! The size of a property, in the measure of its class (Protocol XIII).

use serde::Serialize;
use uwmd_parse::{Document, Figure};

/// The field that a class's metrics divide by, and what the deal states there.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Size {
    basis: &'static str,
    quantity: Figure,
}

impl Size {
    /// `None` if the deal does not state its class's size. A mixed-use property has none, as its
    /// uses have no common measure, and nor has a class that a module declares.
    pub fn of(deal: &Document) -> Option<Self> {
        let basis = deal.asset_class()?.primary_size()?;
        Some(Self { basis, quantity: Figure(deal.lookup("property")?.number_at(basis)?) })
    }

    /// The field of `property`, such as `keys` for a hotel.
    pub fn basis(self) -> &'static str {
        self.basis
    }

    /// How many there are.
    pub fn quantity(self) -> f64 {
        self.quantity.0
    }

    /// The measure as the trade names it.
    pub(crate) fn label(self) -> &'static str {
        match self.basis {
            "total_units" => "Units",
            "rentable_square_feet" => "RSF",
            "gross_leasable_area" => "GLA",
            "net_rentable_square_feet" => "NRSF",
            "keys" => "Keys",
            "total_beds" => "Beds",
            "gross_acres" => "Acres",
            "critical_it_load_kw" => "Critical IT kW",
            "total_sites" => "Sites",
            other => other,
        }
    }
}
