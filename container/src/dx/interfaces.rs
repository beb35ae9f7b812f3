//! IFCE: the classes that shader model 5.0 can link to its interfaces at run time.

use serde::{Deserialize, Serialize};

use super::content::{Content, Reading, Writing};
use super::linked::{Reader, Writer, bytes_of, each, halves, joined, words};
use crate::Result;
use crate::value::{Computed, Mark, Text, mark};

const HEADER_SIZE: usize = 36;
const SLOT_SIZE: usize = 16;
const TYPE_SIZE: usize = 12;
const INSTANCE_SIZE: usize = 16;

/// The content of IFCE.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Interfaces {
    /// How many slots there are, arrays counted in full.
    pub slot_count: Computed<u32>,
    /// The header's last two words, which FXC leaves as it found them in memory.
    #[serde(serialize_with = "filler")]
    pub filler: [u32; 2],
    /// The classes, which the other lists name by position.
    pub class_types: Vec<ClassType>,
    /// The objects that the source defines.
    #[serde(serialize_with = "mark::usual")]
    pub class_instances: Vec<ClassInstance>,
    /// The interface variables.
    pub slots: Vec<Slot>,
}

/// A class, and the room that an object of it takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct ClassType {
    /// The name in the source.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// Zero in all that FXC writes.
    #[serde(rename = "ID", serialize_with = "mark::usual")]
    pub id: u16,
    /// The constant registers of one object.
    #[serde(serialize_with = "mark::usual")]
    pub constant_buffer_stride: u16,
    /// The textures of one object.
    #[serde(serialize_with = "mark::usual")]
    pub textures: u16,
    /// The samplers of one object.
    #[serde(serialize_with = "mark::usual")]
    pub samplers: u16,
}

/// An object of a class, and where its members are bound.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ClassInstance {
    /// The name in the source.
    #[serde(serialize_with = "mark::identity")]
    pub name: Text,
    /// Its class's position in `ClassTypes`.
    #[serde(rename = "Type")]
    pub class_type: u16,
    /// An array's length; otherwise one.
    pub elements: u16,
    /// The `b` register of the buffer that holds it.
    pub constant_buffer: u16,
    /// Where it starts in that buffer.
    pub constant_buffer_offset: u16,
    /// Its first `t` register, if it has textures.
    pub texture: Option<u16>,
    /// Its first `s` register, if it has samplers.
    pub sampler: Option<u16>,
}

/// An interface variable, or an array of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Slot {
    /// How many slots it takes.
    pub span: u32,
    /// The classes that can fill it.
    #[serde(serialize_with = "mark::rows")]
    pub classes: Vec<Implementation>,
}

/// A class that can fill a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Implementation {
    /// Its position in `ClassTypes`.
    #[serde(rename = "Type", serialize_with = "mark::identity")]
    pub class_type: u16,
    /// The program's `ft` table of its methods.
    pub function_table: u32,
}

fn filler<S: serde::Serializer>(words: &[u32; 2], serializer: S) -> Result<S::Ok, S::Error> {
    Mark::Usual.on_if(*words == [0, 0], Mark::Layout.on(Mark::Hex.on(words))).serialize(serializer)
}

impl Interfaces {
    fn spanned(&self) -> u32 {
        self.slots.iter().fold(0, |sum, slot| sum.wrapping_add(slot.span))
    }
}

impl ClassType {
    fn read(record: &[u8], reader: &Reader) -> Result<Self> {
        let [name, constants, objects] = words(record);
        let ((id, constant_buffer_stride), (textures, samplers)) = (halves(constants), halves(objects));
        Ok(Self { name: reader.string(name)?, id, constant_buffer_stride, textures, samplers })
    }

    fn write(&self, writer: &mut Writer) -> Result<[u32; 3]> {
        let name = writer.aligned_string(&self.name)?;
        Ok([name, joined(self.id, self.constant_buffer_stride), joined(self.textures, self.samplers)])
    }
}

impl ClassInstance {
    fn read(record: &[u8], reader: &Reader) -> Result<Self> {
        let [name, class, constants, objects] = words(record);
        let ((class_type, elements), (constant_buffer, constant_buffer_offset)) =
            (halves(class), halves(constants));
        let [texture, sampler] =
            <[u16; 2]>::from(halves(objects)).map(|register| (register != u16::MAX).then_some(register));
        Ok(Self {
            name: reader.string(name)?,
            class_type,
            elements,
            constant_buffer,
            constant_buffer_offset,
            texture,
            sampler,
        })
    }

    fn write(&self, writer: &mut Writer) -> Result<[u32; 4]> {
        Ok([
            writer.aligned_string(&self.name)?,
            joined(self.class_type, self.elements),
            joined(self.constant_buffer, self.constant_buffer_offset),
            joined(self.texture.unwrap_or(u16::MAX), self.sampler.unwrap_or(u16::MAX)),
        ])
    }
}

impl Slot {
    fn read(record: &[u8], reader: &Reader) -> Result<Self> {
        let [span, count, types, tables] = words(record);
        let types = reader.table(types, count, 2, |id| Ok(u16::from_le_bytes([id[0], id[1]])))?;
        let tables = reader.table(tables, count, 4, |id| Ok(words::<1>(id)[0]))?;
        let classes = types
            .into_iter()
            .zip(tables)
            .map(|(class_type, function_table)| Implementation { class_type, function_table });
        Ok(Self { span, classes: classes.collect() })
    }

    fn write(&self, writer: &mut Writer) -> [u32; 4] {
        let types: Vec<u8> = self.classes.iter().flat_map(|class| class.class_type.to_le_bytes()).collect();
        let tables: Vec<u32> = self.classes.iter().map(|class| class.function_table).collect();
        [self.span, self.classes.len() as u32, writer.aligned(&types), writer.aligned(&bytes_of(&tables))]
    }
}

impl Content for Interfaces {
    fn read(bytes: &[u8], _: &mut Reading<'_>) -> Result<Self> {
        let reader = Reader::new(bytes);
        let [instance_count, type_count, slot_count, spanned, instances, types, slots, filler @ ..] =
            reader.words::<9>(0)?;
        let mut interfaces = Self {
            slot_count: Computed::Auto,
            filler,
            class_types: reader
                .table(types, type_count, TYPE_SIZE, |record| ClassType::read(record, &reader))?,
            class_instances: reader.table(instances, instance_count, INSTANCE_SIZE, |record| {
                ClassInstance::read(record, &reader)
            })?,
            slots: reader.table(slots, slot_count, SLOT_SIZE, |record| Slot::read(record, &reader))?,
        };
        interfaces.slot_count = Computed::read(spanned, interfaces.spanned());
        Ok(interfaces)
    }

    fn write(&self, writing: &mut Writing<'_>) -> Result<()> {
        let counts = [self.class_instances.len(), self.class_types.len(), self.slots.len()];
        let types = HEADER_SIZE + counts[2] * SLOT_SIZE;
        let instances = types + counts[1] * TYPE_SIZE;
        let mut writer = Writer::default();
        writer.reserve(instances + counts[0] * INSTANCE_SIZE);

        let slots: Vec<_> = self.slots.iter().map(|slot| slot.write(&mut writer)).collect();
        let instance_records =
            each("ClassInstances", &self.class_instances, |instance| instance.write(&mut writer))?;
        let type_records = each("ClassTypes", &self.class_types, |class| class.write(&mut writer))?;
        let tables = [
            &counts.map(|count| count as u32)[..],
            &[self.slot_count.or(self.spanned()), instances as u32, types as u32, HEADER_SIZE as u32],
            &self.filler,
            slots.as_flattened(),
            type_records.as_flattened(),
            instance_records.as_flattened(),
        ];
        writer.fill(0, &tables.concat());
        writing.put(&*writer.finish_aligned());
        Ok(())
    }
}
