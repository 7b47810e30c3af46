//! The metric dictionary.
