//! Makes a Rust static library safe to link into any program, by leaving it no global name but `phx_*`.
//!
//! As Rust writes it, an archive also defines its whole standard library and its own `sqrt`, `fmod` and the like. Those
//! replace the game's, and clash with any other Rust library.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSymbol};

use crate::shell::{self, Result, command};

/// The kind of a target's object files.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Elf,
    Coff,
    MachO,
}

impl Format {
    /// What the compiler puts before a C name.
    fn mark(self) -> &'static str {
        if self == Self::MachO { "_" } else { "" }
    }

    fn is_ours(self, symbol: &str) -> bool {
        symbol.strip_prefix(self.mark()).is_some_and(|name| name.starts_with("phx_"))
    }
}

struct Member {
    name: String,
    bytes: Vec<u8>,
}

impl Member {
    /// Whether it only tells the linker which of Windows' own DLLs has a function. Any number of those may meet.
    fn is_import(&self) -> bool {
        self.name.ends_with(".dll")
    }
}

/// Writes `sealed` from `archive`.
pub fn seal(archive: &Path, format: Format, sealed: &Path) -> Result {
    let scratch = tempfile::tempdir()?;
    let members = match format {
        Format::Elf => join_and_hide(archive, scratch.path())?,
        Format::Coff | Format::MachO => rename(archive, format, scratch.path())?,
    };
    if let Some(stray) = defined_symbols(&members)?.iter().find(|symbol| !format.is_ours(symbol)) {
        return Err(format!("{} would still define {stray}", sealed.display()).into());
    }
    write_archive(&members, format, sealed)
}

/// Links all that the API needs into one object, within which every other name can be local.
fn join_and_hide(archive: &Path, scratch: &Path) -> Result<Vec<Member>> {
    let object = scratch.join("phalanx.o");
    let mut api = defined_symbols(&read_archive(archive)?)?;
    api.retain(|symbol| Format::Elf.is_ours(symbol));

    // A linker keeps one section group of each name. If that were another library's, our local names would dangle.
    let mut link = rust_tool("rust-lld")?;
    link.args(["-flavor", "gnu", "--relocatable", "--force-group-allocation"]);
    link.args(api.iter().map(|symbol| format!("--undefined={symbol}")));
    shell::run(link.arg(archive).arg("-o").arg(&object))?;

    let mut hide = rust_tool("rust-objcopy")?;
    shell::run(hide.args(["--wildcard", "--keep-global-symbol=phx_*", "--remove-section=.llvm*"]).arg(&object))?;
    Ok(vec![Member { name: "phalanx.o".into(), bytes: fs::read(object)? }])
}

/// LLVM cannot join objects of these formats. So their shared names stay global, behind a prefix that nobody else uses.
fn rename(archive: &Path, format: Format, scratch: &Path) -> Result<Vec<Member>> {
    let (imports, objects): (Vec<_>, Vec<_>) = read_archive(archive)?.into_iter().partition(Member::is_import);
    let mut private = defined_symbols(&objects)?;
    private.retain(|symbol| !format.is_ours(symbol));

    let (names, renamed) = (scratch.join("names.txt"), scratch.join("objects.a"));
    let pairs = private.iter().map(|symbol| format!("{symbol} {}phx_private_{symbol}\n", format.mark()));
    fs::write(&names, String::from_iter(pairs))?;
    write_archive(&objects, format, &renamed)?;

    // The standard library carries a copy of itself as bitcode, which would keep the old names.
    let bitcode = if format == Format::MachO { "__LLVM,*" } else { ".llvm*" };
    let mut objcopy = rust_tool("rust-objcopy")?;
    objcopy.args(["--wildcard", "--remove-section", bitcode, "--redefine-syms"]);
    shell::run(objcopy.arg(names).arg(&renamed))?;
    Ok(read_archive(&renamed)?.into_iter().chain(imports).collect())
}

/// One of the LLVM tools that come with Rust, and that know every target.
pub fn rust_tool(name: &str) -> Result<Command> {
    let libraries = PathBuf::from(shell::output(&mut command("rustc --print target-libdir"))?.trim());
    Ok(Command::new(libraries.with_file_name("bin").join(format!("{name}{EXE_SUFFIX}"))))
}

fn defined_symbols(members: &[Member]) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for member in members.iter().filter(|member| !member.is_import()) {
        let file = object::File::parse(&*member.bytes).map_err(|cause| format!("{}: {cause}", member.name))?;
        for symbol in file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined()) {
            names.insert(symbol.name()?.to_owned());
        }
    }
    Ok(names)
}

fn read_archive(path: &Path) -> Result<Vec<Member>> {
    let bytes = fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    let mut members = Vec::new();
    for member in ArchiveFile::parse(&*bytes)?.members() {
        let member = member?;
        members.push(Member { name: String::from_utf8(member.name().into())?, bytes: member.data(&*bytes)?.into() });
    }
    Ok(members)
}

fn write_archive(members: &[Member], format: Format, path: &Path) -> Result {
    let kind = match format {
        Format::Elf => ArchiveKind::Gnu,
        Format::Coff => ArchiveKind::Coff,
        Format::MachO => ArchiveKind::Darwin,
    };
    let entries: Vec<_> = members
        .iter()
        .map(|member| NewArchiveMember::new(&member.bytes, &DEFAULT_OBJECT_READER, member.name.clone()))
        .collect();
    let mut file = BufWriter::new(File::create(path)?);
    write_archive_to_stream(&mut file, &entries, kind, false, Some(false))?;
    Ok(file.flush()?)
}
