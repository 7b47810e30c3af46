//! The size of a property, in the measure of its class (Protocol XIII).

use serde::Serialize;
use uwmd_parse::{AssetClass, Document, Figure};

use crate::facts::words;
use crate::locale::{Style, Unit};

/// The field that a class's metrics divide by, and what the deal states there.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Size {
    basis: &'static str,
    quantity: Figure,
}

impl Size {
    /// `None` if the deal does not state its class's size. A mixed-use property has none, as its
    /// uses have no common measure, and nor has a class that a module declares.
    pub(crate) fn of(deal: &Document) -> Option<Self> {
        let basis = deal.asset_class()?.primary_size()?;
        Some(Self { basis, quantity: Figure(deal.lookup("property")?.number_at(basis)?) })
    }

    /// The field of `property`, such as `keys` for a hotel.
    pub(crate) fn basis(self) -> &'static str {
        self.basis
    }

    /// How many there are.
    pub(crate) fn quantity(self) -> f64 {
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

/// What each use of a mixed-use property states of its size (Format 4.23). They are never added.
pub(crate) fn by_use(deal: &Document, style: Style<'_>) -> Option<String> {
    const MEASURES: [(&str, &str); 5] = [
        ("total_beds", "beds"),
        ("total_sites", "sites"),
        ("critical_it_load_kw", "kW"),
        ("total_units", "units"),
        ("nra_sqft", "SF"),
    ];
    let uses =
        deal.lookup("components").filter(|_| deal.asset_class() == Some(AssetClass::MixedUse));
    let sizes = uses?.members().filter(|it| !it.0.starts_with('_')).filter_map(|(name, own)| {
        let (size, unit) = MEASURES.iter().find_map(|it| Some((own.number_at(it.0)?, it.1)))?;
        Some(format!("{} {} {unit}", words(name), style.show(Unit::Count, size)))
    });
    sizes.reduce(|a, b| format!("{a}; {b}"))
}
