//! Distribution waterfalls (Protocol VIII.10).
