//! The capital stack and the lease-up within `verify`, and a sweep of the example deals.
#![cfg(test)]

mod projection;
mod report;
mod sweep;
