//! Period identities and the registered series (Protocol VIII.2a).
