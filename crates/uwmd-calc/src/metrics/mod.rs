//! The standard's metric dictionary: the formula, precision and homes of every metric of the
//! twelve built-in classes (Protocol II.2 and VIII.5.1).
//!
//! ````
//! use uwmd_calc::expr::Scalar;
//! use uwmd_calc::metrics;
//! use uwmd_parse::{AssetClass, Document};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=noi_model
//! { "net_operating_income": 396635 }
//! ```
//! ```json uw:section=valuation
//! { "purchase_price": 7200000 }
//! ```
//! "#,
//! )?;
//! let cap_rate = metrics::find(AssetClass::Multifamily, "cap_rate").ok_or("no such metric")?;
//! assert_eq!(cap_rate.evaluate(&deal)?, Scalar::Number(0.055088));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ````

mod common;
mod general;
mod homes;
mod metric;
mod mixed_use;
mod operating;

use uwmd_parse::AssetClass;

pub use metric::Metric;

/// The metrics of a class, in the dictionary's order.
pub fn of(class: AssetClass) -> impl ExactSizeIterator<Item = &'static Metric> + Clone {
    let table = match class {
        AssetClass::Multifamily => general::MULTIFAMILY,
        AssetClass::Office => general::OFFICE,
        AssetClass::Retail => general::RETAIL,
        AssetClass::Industrial => general::INDUSTRIAL,
        AssetClass::SelfStorage => general::SELF_STORAGE,
        AssetClass::Land => general::LAND,
        AssetClass::MixedUse => mixed_use::MIXED_USE,
        AssetClass::Hospitality => operating::HOSPITALITY,
        AssetClass::SeniorHousing => operating::SENIOR_HOUSING,
        AssetClass::StudentHousing => operating::STUDENT_HOUSING,
        AssetClass::DataCenter => operating::DATA_CENTER,
        AssetClass::ManufacturedHousing => operating::MANUFACTURED_HOUSING,
        _ => &[],
    };
    table.iter()
}

/// The metric of a class with this id. One id can have a different formula in another class.
pub fn find(class: AssetClass, id: &str) -> Option<&'static Metric> {
    of(class).find(|metric| metric.id() == id)
}
