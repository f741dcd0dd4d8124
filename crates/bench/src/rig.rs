//! A catalog of 100 generated projects, which stops when it is dropped.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::generated;
use crate::races::Track;

pub struct Rig<'a> {
    track: &'a Track,
    home: PathBuf,
    pub url: String,
}

impl<'a> Rig<'a> {
    pub fn start(track: &'a Track, name: &str) -> Result<Self> {
        let runner = &track.runner;
        let folder = runner.home.join(name);
        fs::create_dir_all(&folder)?;
        generated::projects(runner, &folder, 100)?;
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
        let home = runner.home.join(format!("{name}-catalog"));
        let rig = Self { track, home, url: format!("http://127.0.0.1:{port}") };
        runner.time([rig.hangar(&["up", name, "--port", &port, "--yes"])])?;
        Ok(rig)
    }

    pub fn hangar(&self, arguments: &[&str]) -> Command {
        let mut command = self.track.runner.command(&self.track.hangar);
        command.args(arguments).arg("--home").arg(&self.home);
        command.env("HANGAR_WATCH", "0").env("HANGAR_MCP_RATE_LIMIT", "1000000");
        command
    }

    pub fn json(&self, arguments: &[&str]) -> Result<Value> {
        let lap = self.track.runner.time([self.hangar(&[arguments, &["--json"]].concat())])?;
        Ok(serde_json::from_str(&lap.outputs[0])?)
    }

    /// Its slug and its folder.
    pub fn first_project(&self) -> Result<(String, String)> {
        let listed = self.json(&["list"])?;
        let slug = listed["items"][0]["slug"].as_str().context("Nothing was scanned")?;
        let shown = self.json(&["show", slug])?;
        Ok((slug.into(), shown["checkouts"][0]["path"].as_str().unwrap_or_default().into()))
    }
}

impl Drop for Rig<'_> {
    fn drop(&mut self) {
        self.hangar(&["down"]).output().ok();
    }
}
