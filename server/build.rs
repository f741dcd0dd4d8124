//! Builds the SPA for wasm and writes the table of files that the server embeds.

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use brotli::enc::BrotliEncoderParams;
use flate2::Compression;
use flate2::write::GzEncoder;
use wasm_bindgen_cli_support::Bindgen;

const WASM: &str = "wasm32-unknown-unknown";

struct File {
    name: String,
    bytes: Vec<u8>,
}

fn main() -> Result<()> {
    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_release = env::var("PROFILE")? == "release";
    for input in
        ["frontend", "crates/agents", "crates/api", "migrations", "Cargo.toml", "Cargo.lock"]
    {
        println!("cargo::rerun-if-changed={}", workspace.join(input).display());
    }

    let bindings = out.join("bindings");
    Bindgen::new()
        .input_path(compile_frontend(&workspace, &out, is_release)?)
        .out_name("app")
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .remove_name_section(is_release)
        .generate(&bindings)?;

    let mut files = read_folder(&bindings)?;
    files.extend(read_folder(&workspace.join("frontend/static"))?);
    let styles = read_folder(&workspace.join("frontend/styles"))?;
    files.push(File {
        name: "app.css".into(),
        bytes: styles.into_iter().flat_map(|file| file.bytes).collect(),
    });
    write_table(files, &out, is_release)
}

fn compile_frontend(workspace: &Path, out: &Path, is_release: bool) -> Result<PathBuf> {
    // A folder of its own: cargo holds a lock on the outer one while this script runs.
    let target =
        out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("spa");
    let (profile, profile_folder) = if is_release { ("spa", "spa") } else { ("dev", "debug") };
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo
        .current_dir(workspace)
        .args([
            "build",
            "--locked",
            "--package",
            "hangar-frontend",
            "--target",
            WASM,
            "--profile",
            profile,
        ])
        .env("CARGO_TARGET_DIR", &target)
        .env("CARGO_BUILD_BUILD_DIR", &target)
        .stdout(io::stderr());
    // The host's linker flags break a wasm build, and clippy's wrapper would make lints fail it.
    for inherited in [
        "CARGO_ENCODED_RUSTFLAGS",
        "RUSTFLAGS",
        "RUSTC_WORKSPACE_WRAPPER",
        "CLIPPY_ARGS",
        "CARGO_BUILD_TARGET",
    ] {
        cargo.env_remove(inherited);
    }
    ensure!(
        cargo.status()?.success(),
        "the web app did not build; if its target is missing, run `rustup target add {WASM}`"
    );
    Ok(target.join(WASM).join(profile_folder).join("hangar-frontend.wasm"))
}

/// The files directly inside `folder`, by name.
fn read_folder(folder: &Path) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("reading {}", folder.display()))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_file() && !name.starts_with('.') {
            files.push(File { name, bytes: fs::read(entry.path())? });
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

fn write_table(files: Vec<File>, out: &Path, is_release: bool) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    files.iter().for_each(|file| file.bytes.hash(&mut hasher));
    let build = format!("{:016x}", hasher.finish());

    let mut table = format!("const BUILD: &str = {build:?};\nconst FILES: &[File] = &[\n");
    for File { name, mut bytes } in files {
        if name == "index.html" {
            bytes = String::from_utf8(bytes)?
                .replace("{{assets}}", &format!("/assets/{build}"))
                .into_bytes();
        }
        let embed = |ending: &str, compressed: Vec<u8>| {
            let path = out.join(format!("{name}.{ending}"));
            fs::write(&path, compressed).map(|()| format!("include_bytes!({path:?})"))
        };
        let gzip = embed("gz", gzip(&bytes, is_release)?)?;
        // Unoptimised, this script would take long over the wasm.
        let brotli = match is_release || !name.ends_with(".wasm") {
            true => format!("Some({})", embed("br", brotli(&bytes, is_release)?)?),
            false => "None".to_owned(),
        };
        writeln!(table, "    File {{ name: {name:?}, gzip: {gzip}, brotli: {brotli} }},")?;
    }
    Ok(fs::write(out.join("spa_files.rs"), table + "];\n")?)
}

fn gzip(bytes: &[u8], is_release: bool) -> io::Result<Vec<u8>> {
    let level = if is_release { Compression::best() } else { Compression::none() };
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn brotli(mut bytes: &[u8], is_release: bool) -> io::Result<Vec<u8>> {
    let quality = if is_release { 11 } else { 2 };
    let (mut compressed, settings) =
        (Vec::new(), BrotliEncoderParams { quality, lgwin: 23, ..Default::default() });
    brotli::BrotliCompress(&mut bytes, &mut compressed, &settings)?;
    Ok(compressed)
}
