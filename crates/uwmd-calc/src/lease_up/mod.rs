//! Lease-up schedules (Format 4.25).
