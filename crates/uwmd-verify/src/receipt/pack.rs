//! The built-in packs: for each asset class, its entries of the metric dictionary.

use uwmd_calc::metrics::{self, Metric};
use uwmd_parse::{AssetClass, Document};

const PREFIX: &str = "org.uwmd.pack.";

/// The versions under which the standard's tools publish the same lists of results.
const VERSIONS: [(AssetClass, &str); 12] = [
    (AssetClass::Multifamily, "1.0.2"),
    (AssetClass::Office, "1.0.1"),
    (AssetClass::Retail, "1.0.1"),
    (AssetClass::Industrial, "1.0.1"),
    (AssetClass::SelfStorage, "1.0.1"),
    (AssetClass::Hospitality, "1.0.2"),
    (AssetClass::SeniorHousing, "1.0.1"),
    (AssetClass::StudentHousing, "1.0.1"),
    (AssetClass::Land, "1.0.1"),
    (AssetClass::MixedUse, "1.0.2"),
    (AssetClass::DataCenter, "1.0.0"),
    (AssetClass::ManufacturedHousing, "1.0.0"),
];

#[derive(Clone, Copy)]
pub(super) struct Pack {
    class: AssetClass,
    pub(super) version: &'static str,
}

impl Pack {
    pub(super) fn of(class: AssetClass) -> Option<Self> {
        VERSIONS
            .iter()
            .find(|pack| pack.0 == class)
            .map(|&(class, version)| Self { class, version })
    }

    pub(super) fn named(id: &str) -> Option<Self> {
        Self::of(AssetClass::from_id(id.strip_prefix(PREFIX)?)?)
    }

    pub(super) fn id(self) -> String {
        format!("{PREFIX}{}", self.class.id())
    }

    /// The ids of its results, sorted.
    pub(super) fn outputs(self) -> Vec<&'static str> {
        let mut ids: Vec<_> = metrics::of(self.class).map(Metric::id).collect();
        ids.sort_unstable();
        ids
    }
}

/// What the result `id` means for `deal`. A pack cannot redefine a metric that the deal's own
/// class has (RFC 0123).
pub(super) fn definition(deal: &Document, pack: Option<Pack>, id: &str) -> Option<&'static Metric> {
    let classes = [deal.asset_class(), pack.map(|pack| pack.class)];
    classes.into_iter().flatten().find_map(|class| metrics::find(class, id))
}
