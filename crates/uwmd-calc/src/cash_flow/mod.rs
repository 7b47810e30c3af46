//! Dated cash flows (Protocol VIII.9).
