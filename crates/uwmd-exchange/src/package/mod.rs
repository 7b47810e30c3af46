//! Deal packages (RFC 0018): deals, their parts and their evidence, sent as one file.
//!
//! ```
//! use uwmd_exchange::package::{Contents, MANIFEST_PATH, Package, draft_manifest};
//! use uwmd_parse::Finding;
//!
//! let mut files = Contents::from([("sources/lease.txt".to_owned(), b"Suite 210".to_vec())]);
//! let manifest = draft_manifest(&files, Some("pkg:elm"))?;
//! files.insert(MANIFEST_PATH.to_owned(), manifest.into_bytes());
//! let archive = Package::new(files, "elm")?.pack()?;
//!
//! let received = Package::open(&archive, "elm.uwpkg.zip")?;
//! assert!(received.inventory().is_empty());
//! assert_eq!(received.bytes(&received.manifest().members()[0]), Some(&b"Suite 210"[..]));
//! # Ok::<(), Vec<Finding>>(())
//! ```

mod container;
mod context;
mod documents;
mod draft;
mod history;
mod manifest;
mod member;
mod record;
mod rules;
mod verification;

pub use container::{Contents, MAX_BYTES, Package};
pub use documents::Companion;
pub use draft::draft_manifest;
pub use manifest::{MANIFEST_PATH, Manifest};
pub use member::{Link, Member, Role};
pub(crate) use rules::RULES;
pub use verification::Verification;
