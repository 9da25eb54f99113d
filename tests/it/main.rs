//! The real binary, run as its users run it, against publishers on loopback.

mod harness;
