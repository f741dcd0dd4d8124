//! Prints what a registry says of some packages, to compare with its package manager.
//!
//! `cargo run -p hangar-registry --example latest -- npm react @types/node`

use std::env;
use std::error::Error;

use hangar_registry::{Services, Settings};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let ecosystem = arguments.next().ok_or("give an ecosystem, then names")?.parse()?;
    let services = Services::new(&Settings::from_environment()?);
    for name in arguments {
        println!("{name}: {:?}", services.release(ecosystem, &name).await);
    }
    Ok(())
}
