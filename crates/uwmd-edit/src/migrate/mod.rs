//! Carrying deals of Formats 1.0, 1.1 and 2.x over to 3.0.
