//! A folder as a gzipped tar archive, less what can be made again.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use hangar_api::rescue::{LeftOutReason, RescueContents, RescueFormat};
use hangar_scanner::Options;
use hangar_scanner::is_placeholder;
use sha2::{Digest, Sha256};
use tar::{Archive, Builder, Header, HeaderMode};

use super::destination::Draft;
use super::left_out::{Omissions, is_repository};
use super::steps::Step;
use super::{Error, Written, tally};

#[derive(PartialEq)]
struct Entry {
    name: PathBuf,
    link: Option<PathBuf>,
    digest: Vec<u8>,
}

enum Content {
    Folder(Vec<PathBuf>),
    File(File),
    Link(PathBuf),
}

pub fn write(project: &Path, draft: &Draft, options: &Options) -> Result<Written, Error> {
    let regenerable = hangar_scanner::disk::regenerable_folders(project, options);
    let regenerable: HashSet<_> = regenerable.into_iter().collect();
    let output = BufWriter::new(draft.create()?);
    let mut builder = Builder::new(GzEncoder::new(output, Compression::default()));
    let (mut entries, mut omissions, mut files) = (Vec::new(), Omissions::default(), 0);
    let mut waiting = vec![project.to_owned()];
    while let Some(path) = waiting.pop() {
        let opened = if regenerable.contains(&path) {
            Err(LeftOutReason::Regenerable)
        } else {
            open(&path, path == project)
        };
        match opened {
            Ok((metadata, content)) => {
                match &content {
                    Content::Folder(children) => waiting.extend(children.iter().rev().cloned()),
                    _ => files += 1,
                }
                let name = Path::new(&draft.name).join(path.strip_prefix(project).unwrap_or(&path));
                entries.push(append(&mut builder, name, &metadata, content, &path, draft)?);
            }
            Err(reason) => omissions.add(path, reason),
        }
    }
    let output = builder.into_inner().and_then(GzEncoder::finish);
    let file = output.and_then(|output| Ok(output.into_inner()?));
    file.and_then(|file| file.sync_all()).map_err(Error::writing(&draft.to))?;

    if read_back(&draft.file()).map_err(|error| Error::Unverified(error.to_string()))? != entries {
        return Err(Error::Unverified("its entries differ".to_owned()));
    }
    let holds = RescueContents { files: tally(files), ..RescueContents::default() };
    Ok(Written { format: RescueFormat::Archive, holds, omissions, steps: vec![Step::Untar] })
}

fn open(path: &Path, is_project: bool) -> Result<(Metadata, Content), LeftOutReason> {
    let metadata = path.symlink_metadata().map_err(|_| LeftOutReason::Unreadable)?;
    let content = if is_placeholder(&metadata) {
        return Err(LeftOutReason::Placeholder);
    } else if metadata.is_symlink() {
        fs::read_link(path).map(Content::Link)
    } else if metadata.is_file() {
        File::open(path).map(Content::File)
    } else if !metadata.is_dir() {
        return Err(LeftOutReason::Special);
    } else if !is_project && is_repository(path) {
        return Err(LeftOutReason::Repository);
    } else {
        children(path).map(Content::Folder)
    };
    Ok((metadata, content.map_err(|_| LeftOutReason::Unreadable)?))
}

fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn append(
    builder: &mut Builder<impl Write>,
    name: PathBuf,
    metadata: &Metadata,
    content: Content,
    path: &Path,
    draft: &Draft,
) -> Result<Entry, Error> {
    let mut header = Header::new_gnu();
    header.set_metadata_in_mode(metadata, HeaderMode::Complete);
    let mut entry = Entry { name, link: None, digest: Sha256::digest([]).to_vec() };
    let appended = match content {
        Content::Folder(_) => builder.append_data(&mut header, &entry.name, io::empty()),
        Content::Link(target) => {
            builder.append_link(&mut header, &entry.name, entry.link.insert(target))
        }
        Content::File(file) => {
            // The header has promised a length, so what a growing file gains is left.
            let mut reader = Digesting::new(file.take(metadata.len()));
            let appended = builder.append_data(&mut header, &entry.name, &mut reader);
            if reader.has_failed {
                return appended.map(|()| entry).map_err(Error::reading(path));
            }
            if appended.is_ok() && reader.inner.limit() > 0 {
                return Err(Error::Changed(path.to_owned()));
            }
            entry.digest = reader.digest.finalize().to_vec();
            appended
        }
    };
    appended.map(|()| entry).map_err(Error::writing(&draft.to))
}

fn read_back(file: &Path) -> io::Result<Vec<Entry>> {
    let mut archive = Archive::new(GzDecoder::new(BufReader::new(File::open(file)?)));
    let mut entries = Vec::new();
    for entry in archive.entries()? {
        let entry = entry?;
        let (name, link) = (entry.path()?.into_owned(), entry.link_name()?.map(PathBuf::from));
        let mut reader = Digesting::new(entry);
        io::copy(&mut reader, &mut io::sink())?;
        entries.push(Entry { name, link, digest: reader.digest.finalize().to_vec() });
    }
    // Gzip's own checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(entries)
}

struct Digesting<R> {
    inner: R,
    digest: Sha256,
    has_failed: bool,
}

impl<R> Digesting<R> {
    fn new(inner: R) -> Self {
        Self { inner, digest: Sha256::new(), has_failed: false }
    }
}

impl<R: Read> Read for Digesting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer);
        self.has_failed = read.is_err();
        let count = read?;
        self.digest.update(&buffer[..count]);
        Ok(count)
    }
}
