//! Taking things out of a shader, and shaders out of other files.

mod arrays;
mod embedded;
mod fxc_debug;
mod sources;

use std::path::PathBuf;

use rustc_hash::FxHashMap;

pub use embedded::embedded;
pub(super) use embedded::shaders_within;
pub use sources::sources;

use super::container;
use crate::dx::{Container, FourCc, Frame, Part, ProgramView, RawPart};
use crate::{Error, Result};

/// One of several files that come out of another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A relative path that stays within its folder, and differs from the others' in more than letter case.
    pub path: PathBuf,
    /// The content.
    pub bytes: Vec<u8>,
}

fn find<'a>(frame: &Frame<'a>, name: FourCc) -> Result<RawPart<'a>> {
    frame.part(name).ok_or_else(|| {
        const MOST_LISTED: usize = 32;
        let names: Vec<_> =
            frame.parts().iter().take(MOST_LISTED).map(|part| part.name.to_string()).collect();
        let has = if names.is_empty() { "no parts".to_owned() } else { names.join(", ") };
        Error::invalid(format!("there is no {name} part; the shader has {has}"))
    })
}

/// The bytes of each part of this name: at least one, and more only where a name repeats, as LIBF does.
pub fn parts(shader: &[u8], name: FourCc) -> Result<Vec<&[u8]>> {
    let frame = container(shader, "parts")?;
    let name = find(&frame, super::meant(&frame, name))?.name;
    Ok(frame.parts().iter().filter(|part| part.name == name).map(|part| part.data).collect())
}

/// The program's LLVM bitcode, or the debug copy's if there is no program.
pub fn bitcode(shader: &[u8]) -> Result<&[u8]> {
    let frame = container(shader, "bitcode")?;
    let part = find(&frame, FourCc::DXIL).or_else(|error| frame.part(FourCc::ILDB).ok_or(error))?;
    Ok(ProgramView::parse(part.data).map_err(|error| error.rebased(part.data_offset()))?.bitcode())
}

/// The root signature as a signed container of its own, which `CreateRootSignature` takes.
pub fn root_signature(shader: &[u8]) -> Result<Vec<u8>> {
    let part = find(&container(shader, "root signature")?, FourCc::RTS0)?;
    Container { parts: vec![Part::raw(part.name, part.data)], ..Container::default() }.to_bytes()
}

/// One folder's or file's name from a shader, made safe on every system.
fn safe_name(name: &str) -> String {
    const LONGEST: usize = 120;
    let is_safe = |c: char| c.is_alphanumeric() || " ._-+@()=,~#".contains(c);
    let name: String = name.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    let name =
        name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST))..].trim_end_matches(['.', ' ']);
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    );
    if is_device { format!("_{name}") } else { name.to_owned() }
}

/// Gives each of some named contents a path of its own.
fn files(named: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<File> {
    const DEEPEST: usize = 16;
    /// Whether a path is a folder, and how many other names have been tried in its place.
    type Taken = FxHashMap<String, (bool, usize)>;

    fn claim(taken: &mut Taken, parent: &str, name: &str, is_folder: bool) -> String {
        let wanted = format!("{parent}{name}");
        let mut path = wanted.clone();
        while taken.get(&path.to_lowercase()).is_some_and(|known| !(known.0 && is_folder)) {
            let tries = &mut taken.entry(wanted.to_lowercase()).or_default().1;
            *tries += 1;
            path = match name.rsplit_once('.') {
                Some((stem, extension)) => format!("{parent}{stem}-{}.{extension}", *tries + 1),
                None => format!("{wanted}-{}", *tries + 1),
            };
        }
        taken.entry(path.to_lowercase()).or_insert((is_folder, 0));
        path
    }

    let mut taken = Taken::default();
    let file = |(name, bytes): (String, Vec<u8>)| {
        let steps = name.split(['/', '\\']).filter(|step| !step.ends_with(':')).map(safe_name);
        let mut steps: Vec<_> = steps.filter(|step| !step.is_empty()).collect();
        let last = steps.pop().unwrap_or_else(|| "source".to_owned());
        let folders = steps[steps.len().saturating_sub(DEEPEST)..].iter();
        let folder = folders.fold(String::new(), |parent, step| claim(&mut taken, &parent, step, true) + "/");
        File { path: claim(&mut taken, &folder, &last, false).into(), bytes }
    };
    named.into_iter().map(file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_inside_the_folder_and_apart() {
        let names = [
            r"C:\src\a.hlsl",
            "../../src/A.hlsl",
            "/etc/./x",
            "",
            "etc",
            "src/a.hlsl/b",
            "nul.txt",
            "a\x1B[2J*",
        ];
        let paths: Vec<_> = files(names.map(|name| (name.to_owned(), Vec::new())))
            .into_iter()
            .map(|file| file.path)
            .collect();
        let expected = [
            "src/a.hlsl",
            "src/A-2.hlsl",
            "etc/x",
            "source",
            "etc-2",
            "src/a-3.hlsl/b",
            "_nul.txt",
            "a__2J_",
        ];
        assert_eq!(paths, expected.map(PathBuf::from));
    }
}
