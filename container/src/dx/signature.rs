//! Signature parts: ISG1, OSG1 and PSG1, and FXC's ISGN, OSGN, OSG5 and PCSG.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::strings::{EmptyName, Layout, StringTable, check_name, layout_hint};
use super::wire::{Budget, Cursor, U16, U32, narrow, wire_records};
use super::{ComponentType, FourCc, MinPrecision, SystemValue};
use crate::value::{Text, mark};
use crate::{Error, Result};

wire_records! {
    struct SignatureHeader {
        count: U32,
        offset: U32,
    }

    /// What every form of the record has. A stream may precede it and a precision follow it.
    struct ParameterRecord {
        name: U32,
        index: U32,
        system_value: U32,
        component_type: U32,
        register: U32,
        mask: u8,
        exclusive_mask: u8,
        unused: U16,
    }
}

/// The inputs, outputs or patch constants of a shader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Signature {
    /// How the names lie. Without it they lie as yaml2obj has them, which also sorts the
    /// parameters by stream and register.
    #[serde(serialize_with = "layout_hint")]
    pub layout: Option<Layout>,
    /// One for each row of each element.
    pub parameters: Vec<Parameter>,
}

/// One register's worth of a signature.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Parameter {
    /// The geometry shader's output stream. ISGN, OSGN and PCSG have none.
    pub stream: Option<u32>,
    /// The semantic's name.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// The semantic's index.
    #[serde(serialize_with = "mark::identity")]
    pub index: u32,
    /// What the runtime takes it for.
    pub system_value: SystemValue,
    /// The type of each component.
    pub comp_type: ComponentType,
    /// The register, or `u32::MAX` for one of its own such as the depth.
    pub register: u32,
    /// The register's components that it takes up.
    pub mask: u8,
    /// The components that an input always reads, or that an output never writes.
    pub exclusive_mask: u8,
    /// The least precision. Only ISG1, OSG1 and PSG1 have it.
    pub min_precision: Option<MinPrecision>,
}

/// Which of the optional words a part's records have.
#[derive(Clone, Copy)]
struct Form {
    stream: bool,
    precision: bool,
}

impl Form {
    fn of(name: FourCc) -> Self {
        let precision = matches!(name, FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1);
        Self { stream: precision || name == FourCc::OSG5, precision }
    }

    fn stride(self) -> usize {
        size_of::<ParameterRecord>() + 4 * (usize::from(self.stream) + usize::from(self.precision))
    }
}

impl Content for Signature {
    /// yaml2obj writes an empty one into the parts that it knows, and zeros into FXC's.
    fn implied(name: FourCc, sized: bool) -> Option<Self> {
        (!sized || matches!(name, FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1)).then(Self::default)
    }

    fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<Self> {
        let form = Form::of(reading.name);
        let header: &SignatureHeader = Cursor::new(bytes).record("the signature's header")?;
        let mut cursor = Cursor::new(bytes).at(header.offset);
        let records =
            cursor.take((header.count.get() as usize).saturating_mul(form.stride()), "the parameters")?;
        let mut table = StringTable { bytes: cursor.rest().to_vec(), offsets: Vec::new() };

        let budget = Budget::for_bytes(bytes);
        let mut parameters = Vec::new();
        for mut fields in records.chunks_exact(form.stride()).map(Cursor::new) {
            let stream = form.stream.then(|| fields.u32("a parameter")).transpose()?;
            let record: &ParameterRecord = fields.record("a parameter")?;
            let in_table = record.name.get().checked_sub(cursor.position() as u32);
            table.offsets.push(in_table.ok_or_else(|| {
                Error::malformed(record.name.get() as usize, "a name lies before the end of the parameters")
            })?);
            parameters.push(Parameter {
                stream,
                name: budget.string(bytes, record.name)?.into(),
                index: record.index.get(),
                system_value: SystemValue(record.system_value.get()),
                comp_type: ComponentType(record.component_type.get()),
                register: record.register.get(),
                mask: record.mask,
                exclusive_mask: record.exclusive_mask,
                min_precision: form
                    .precision
                    .then(|| fields.u32("a parameter").map(MinPrecision))
                    .transpose()?,
            });
        }

        let mut signature = Self { layout: None, parameters };
        // Stated even where yaml2obj would agree, so that changing a register reorders nothing.
        if !signature.parameters.is_empty() {
            // FXC pads with 0xAB.
            let habit = if form.precision { 0 } else { 0xAB };
            signature.layout = Some(Layout::infer(&signature.names(), &table, EmptyName::InPlace, habit));
        }
        Ok(signature)
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let form = Form::of(writing.name);
        let table = self.layout.clone().unwrap_or_default().build(&self.names(), EmptyName::InPlace);
        let mut order: Vec<usize> = (0..self.parameters.len()).collect();
        if self.layout.is_none() {
            order.sort_by_key(|&index| {
                let parameter = &self.parameters[index];
                (parameter.stream.unwrap_or(0), parameter.register, table.offsets[index])
            });
        }

        let offset = size_of::<SignatureHeader>();
        let table_start = offset + order.len() * form.stride();
        let count = narrow(order.len(), "Parameters")?;
        writing.put(&SignatureHeader { count: U32::new(count), offset: U32::new(offset as u32) });
        for index in order {
            let name_offset = narrow(table_start + table.offsets[index] as usize, "Parameters")?;
            self.parameters[index]
                .write(form, name_offset, writing)
                .map_err(|error| error.in_item("Parameters", index))?;
        }
        writing.put(table.bytes.as_slice());
        Ok(())
    }
}

impl Signature {
    fn names(&self) -> Vec<&[u8]> {
        self.parameters.iter().map(|parameter| &*parameter.name).collect()
    }
}

impl Parameter {
    fn write(&self, form: Form, name_offset: u32, writing: &mut Writing<'_>) -> Result<()> {
        check_name(&self.name).map_err(|error| error.in_key("Name"))?;
        optional_word(form.stream, self.stream.unwrap_or(0), "Stream", writing)?;
        writing.put(&ParameterRecord {
            name: name_offset.into(),
            index: self.index.into(),
            system_value: self.system_value.0.into(),
            component_type: self.comp_type.0.into(),
            register: self.register.into(),
            mask: self.mask,
            exclusive_mask: self.exclusive_mask,
            unused: U16::ZERO,
        });
        optional_word(form.precision, self.min_precision.unwrap_or_default().0, "MinPrecision", writing)
    }
}

fn optional_word(present: bool, word: u32, key: &'static str, writing: &mut Writing<'_>) -> Result<()> {
    if present {
        writing.put_words(&[word]);
    } else if word != 0 {
        let message = format!("{} has no room for this; ISG1, OSG1 and PSG1 do", writing.name);
        return Err(Error::invalid(message).in_key(key));
    }
    Ok(())
}
