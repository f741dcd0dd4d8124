//! The rules of agents' memory.
