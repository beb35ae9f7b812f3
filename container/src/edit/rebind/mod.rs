//! Moving bindings.

mod clspv;
mod directx;
mod dxbc;
mod dxil;
mod plan;
mod spirv;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::Shader;
use crate::dx::ResourceClass;
use crate::spirv::ByteOrder;
use crate::{Error, Outcome, Result};

/// Where a binding starts: a register and its space, or a SPIR-V binding and its descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Slot {
    /// `None` in SPIR-V.
    class: Option<ResourceClass>,
    space: u32,
    number: u32,
}

/// One binding's old and new place, read from `u5,space3=u0,space1` or, for SPIR-V, `3.5=1.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    from: Slot,
    to: Slot,
}

impl Slot {
    fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| digits.trim().parse().ok();
        let text = text.trim().to_ascii_lowercase();
        if let Some((set, binding)) = text.split_once('.') {
            return Some(Self { class: None, space: number(set)?, number: number(binding)? });
        }
        let (register, space) = text.split_once(',').unwrap_or((&text, "space0"));
        let (letters, digits) = register.split_at(register.find(|c: char| c.is_ascii_digit())?);
        let letters = if letters == "cb" { "b" } else { letters };
        let class = ResourceClass::ALL.into_iter().find(|class| letters == class.letter().to_string())?;
        Some(Self {
            class: Some(class),
            space: number(space.trim().strip_prefix("space")?)?,
            number: number(digits)?,
        })
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.class, self.space) {
            (None, set) => write!(f, "{set}.{}", self.number),
            (Some(class), 0) => write!(f, "{}{}", class.letter(), self.number),
            (Some(class), space) => write!(f, "{}{},space{space}", class.letter(), self.number),
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let slots = text.split_once('=').and_then(|(from, to)| Slot::parse(from).zip(Slot::parse(to)));
        let (from, to) = slots.ok_or_else(|| {
            Error::invalid(
                "write a move as `u5,space3=u0,space1`, or for SPIR-V as `3.5=1.0` (set and binding)",
            )
        })?;
        if from.class != to.class {
            return Err(Error::invalid(format!(
                "{from} cannot become {to}: a binding keeps its kind of register"
            )));
        }
        Ok(Self { from, to })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.from, self.to)
    }
}

/// A shader in which some of the moves that were asked for have been made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rebound {
    /// The shader.
    pub bytes: Vec<u8>,
    /// The moves of what it binds.
    pub made: Vec<Move>,
}

/// Moves bindings, everywhere that the shader states them. The moves happen at once, so two can swap.
///
/// Fails if a binding is not there, would overlap another, would leave the embedded root signature,
/// or cannot be moved wholly.
pub fn rebind(shader: &[u8], moves: &[Move]) -> Result<Outcome<Vec<u8>>> {
    let is_spirv = ByteOrder::of(shader).is_some();
    if let Some(wrong) = moves.iter().find(|each| each.from.class.is_none() != is_spirv) {
        let way_out = if is_spirv {
            "SPIR-V; write set and binding, as in `3.5=1.0`"
        } else {
            "for DirectX; write registers, as in `u5,space3=u0,space1`"
        };
        return Err(Error::invalid(format!("`{wrong}` does not suit this shader, which is {way_out}")));
    }
    let (outcome, bound) = rebind_any(shader, moves)?;
    match moves.iter().find(|each| !bound.contains_key(&each.from)) {
        Some(missing) => Err(not_bound(missing.from, bound.values())),
        None => Ok(outcome),
    }
}

/// As [`rebind`], but passes over the moves of what the shader does not bind: one list can then serve all the
/// shaders of a pipeline.
pub fn rebind_where_bound(shader: &[u8], moves: &[Move]) -> Result<Outcome<Rebound>> {
    let (outcome, bound) = rebind_any(shader, moves)?;
    let made = moves.iter().copied().filter(|each| bound.contains_key(&each.from)).collect();
    Ok(outcome.map(|bytes| Rebound { bytes, made }))
}

/// Where each of a shader's bindings starts, and how a message shows it.
type Bound = BTreeMap<Slot, String>;

fn rebind_any(shader: &[u8], moves: &[Move]) -> Result<(Outcome<Vec<u8>>, Bound)> {
    let mut sources: Vec<_> = moves.iter().map(|each| each.from).collect();
    sources.sort_unstable();
    if let Some(pair) = sources.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::invalid(format!(
            "{} is moved twice; the moves happen at once, so give only its last place",
            pair[0]
        )));
    }
    let mut bound = Bound::new();
    let outcome = match Shader::parse(shader)? {
        Shader::DirectX(frame) => directx::rebind(&frame, moves, &mut bound, 0)?,
        Shader::Spirv(module) => {
            Outcome { value: spirv::rebind(module, moves, &mut bound)?, warnings: Vec::new() }
        }
    };
    Ok((outcome, bound))
}

/// The error for a move of what the shader does not bind.
fn not_bound(slot: Slot, bound: impl Iterator<Item: fmt::Display>) -> Error {
    const MOST_LISTED: usize = 24;
    let mut listed: Vec<String> = bound.take(MOST_LISTED + 1).map(|each| each.to_string()).collect();
    if let Some(last) = listed.get_mut(MOST_LISTED) {
        *last = "more".to_owned();
    }
    let has = if listed.is_empty() { "no bindings".to_owned() } else { listed.join("; ") };
    Error::invalid(format!("no binding starts at {slot}. The shader has {has}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_read_as_hlsl_writes_registers() {
        for (text, shown) in
            [("U5, space3 = u0", "u5,space3=u0"), ("cb1=b2,space0", "b1=b2"), ("3.5=1.0", "3.5=1.0")]
        {
            assert_eq!(text.parse::<Move>().unwrap().to_string(), shown);
        }
        for text in ["u5", "u5=t5", "u5=1.0", "x1=x2", "u=u1", "u1,3=u2", "u4294967296=u0", "u-1=u0"] {
            assert!(text.parse::<Move>().is_err(), "{text}");
        }
    }
}
