//! Capital-stack sizing (Format 4.24).
