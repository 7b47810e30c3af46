//! The built-in asset classes and their sizes.

use std::fmt;

use serde::{Serialize, Serializer};

/// One of the twelve built-in asset classes (Format 2.2a).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AssetClass {
    /// Apartments.
    Multifamily,
    /// Offices.
    Office,
    /// Shops and centres.
    Retail,
    /// Warehouses and plants.
    Industrial,
    /// Self-storage.
    SelfStorage,
    /// Hotels.
    Hospitality,
    /// Several of the other classes in one property.
    MixedUse,
    /// Senior housing.
    SeniorHousing,
    /// Student housing.
    StudentHousing,
    /// Land without income.
    Land,
    /// Data centres.
    DataCenter,
    /// Manufactured-housing communities.
    ManufacturedHousing,
}

impl AssetClass {
    /// Every built-in class, in the standard's order.
    pub const ALL: &'static [Self] = &[
        Self::Multifamily,
        Self::Office,
        Self::Retail,
        Self::Industrial,
        Self::SelfStorage,
        Self::Hospitality,
        Self::MixedUse,
        Self::SeniorHousing,
        Self::StudentHousing,
        Self::Land,
        Self::DataCenter,
        Self::ManufacturedHousing,
    ];

    /// The class with exactly this identifier.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|class| class.id() == id)
    }

    /// The identifier, as `asset_class` states it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Multifamily => "multifamily",
            Self::Office => "office",
            Self::Retail => "retail",
            Self::Industrial => "industrial",
            Self::SelfStorage => "self_storage",
            Self::Hospitality => "hospitality",
            Self::MixedUse => "mixed_use",
            Self::SeniorHousing => "senior_housing",
            Self::StudentHousing => "student_housing",
            Self::Land => "land",
            Self::DataCenter => "data_center",
            Self::ManufacturedHousing => "manufactured_housing",
        }
    }

    /// The member of `property` that holds the class's primary size (Protocol XIII.1). Mixed use
    /// has none.
    #[doc(hidden)]
    pub fn primary_size(self) -> Option<&'static str> {
        Some(match self {
            Self::Multifamily | Self::SeniorHousing => "total_units",
            Self::Office | Self::Industrial => "rentable_square_feet",
            Self::Retail => "gross_leasable_area",
            Self::SelfStorage => "net_rentable_square_feet",
            Self::Hospitality => "keys",
            Self::StudentHousing => "total_beds",
            Self::Land => "gross_acres",
            Self::DataCenter => "critical_it_load_kw",
            Self::ManufacturedHousing => "total_sites",
            Self::MixedUse => return None,
        })
    }
}

impl fmt::Display for AssetClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl Serialize for AssetClass {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
