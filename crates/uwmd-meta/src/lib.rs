//! The validation rules of UW Markdown that need no calculation engine.
