//! Scans, approvals and jobs go on while things break around them.

mod crashes;
mod full_disk;
mod hosting;
mod programs;
mod workload;
