//! A PostgreSQL of Hangar's own: finding or fetching its programs, and running a cluster.

mod account;
mod cluster;
mod create;
mod download;
mod endpoint;
mod installed;
mod postmaster;
mod programs;

pub use account::is_root;
pub use cluster::{Cluster, Started};
pub use download::is_offline;
pub use installed::SEARCH_VARIABLE;
pub use programs::{OLDEST_MAJOR, Programs, install_command};

/// The database that holds the catalog. Every cluster is born with it.
pub const DATABASE: &str = "postgres";

/// The cluster's only role.
const USER: &str = "hangar";
