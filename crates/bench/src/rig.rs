//! A running catalog, which stops when it is dropped.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use hangar_mocks::Mocks;
use serde_json::Value;

use crate::generated;
use crate::races::Track;

pub struct Rig<'a> {
    track: &'a Track,
    pub home: PathBuf,
    variables: Vec<(String, String)>,
    pub url: String,
}

impl<'a> Rig<'a> {
    /// With 100 generated projects.
    pub fn start(track: &'a Track, name: &str) -> Result<Self> {
        let folder = track.runner.home.join(name);
        fs::create_dir_all(&folder)?;
        generated::projects(&track.runner, &folder, 100)?;
        Self::up(track, name, &[name], Vec::new())
    }

    /// With no project yet.
    pub fn empty(track: &'a Track, name: &str) -> Result<Self> {
        Self::up(track, name, &[], Vec::new())
    }

    /// With no project yet. It looks packages up at `mocks`.
    pub fn asking(track: &'a Track, name: &str, mocks: &Mocks) -> Result<Self> {
        Self::up(track, name, &[], mocks.variables().into_iter().collect())
    }

    fn up(
        track: &'a Track,
        name: &str,
        folders: &[&str],
        variables: Vec<(String, String)>,
    ) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
        let home = track.runner.home.join(format!("{name}-catalog"));
        let rig = Self { track, home, variables, url: format!("http://127.0.0.1:{port}") };
        track.runner.time([rig.hangar(&[&["up", "--port", &port, "--yes"], folders].concat())])?;
        Ok(rig)
    }

    pub fn hangar(&self, arguments: &[&str]) -> Command {
        let mut command = self.track.runner.command(&self.track.hangar);
        command.args(arguments).arg("--home").arg(&self.home);
        command.env("HANGAR_WATCH", "0").env("HANGAR_MCP_RATE_LIMIT", "1000000");
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn json(&self, arguments: &[&str]) -> Result<Value> {
        let lap = self.track.runner.time([self.hangar(&[arguments, &["--json"]].concat())])?;
        Ok(serde_json::from_str(&lap.outputs[0])?)
    }

    pub fn token(&self, role: &str, label: &str) -> Result<String> {
        let made = self.json(&["tokens", "create", "--role", role, "--label", label])?;
        Ok(made["token"].as_str().context("No token was made")?.to_owned())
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
