//! Reserve accounts (Protocol VIII.11).
