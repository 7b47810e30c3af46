//! The expression language (Protocol VIII.1 to VIII.3).
