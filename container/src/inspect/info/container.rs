//! The summary of a DirectX container.

use rustc_hash::FxHashMap;

use super::{BindingInfo, DigestState, EntryInfo, Format, Info, PartInfo, Varying, root_signature};
use crate::Result;
use crate::dx::rdef::Reflection;
use crate::dx::shex::Code;
use crate::dx::{
    CompilerVersion, Content, DebugName, FeatureFlags, FourCc, Frame, Library, MinPrecision, Parameter,
    PsvInfo, RawPart, ResourceKind, RootSignature, ShaderHash, ShaderKind, Signature, Signing, SystemValue,
};
use crate::dxil::{Access, Metadata, Resource, ResourceMap, ShaderModel, Version};
use crate::inspect::fxc;
use crate::inspect::parts::{
    CODE_PARTS, INPUT_PARTS, OUTPUT_PARTS, PATCH_PARTS, find_part, listed_resource, read_module, unmangled,
};
use crate::value::Text;

pub(super) fn describe(bytes: &[u8]) -> Result<Info> {
    let frame = Frame::parse(bytes)?;
    let mut summary = Summary { frame: &frame, info: Info::default() };
    summary.frame_and_small_parts(bytes.len());
    if let Some((_, part)) = find_part(&frame, &[FourCc::DXIL]).or_else(|| find_part(&frame, &[FourCc::ILDB]))
    {
        summary.info.format = Format::Dxil;
        if let Err(error) = summary.dxil(part) {
            summary.info.unread.push(format!("{}: {error}", part.name));
            summary.dxil_without_program();
        }
    } else if let Some((_, part)) = find_part(&frame, &CODE_PARTS) {
        summary.info.format = Format::Dxbc;
        match Code::read(part.data) {
            Ok((code, _)) => summary.dxbc(&code),
            Err(error) => summary.info.unread.push(format!("{}: {error}", part.name)),
        }
    } else if let Some(library) = summary.read::<Library>(&[FourCc::LIBH]) {
        summary.fxc_library(library);
    } else {
        summary.dxil_without_program();
    }
    summary.signatures();
    Ok(summary.info)
}

struct Summary<'a> {
    frame: &'a Frame<'a>,
    info: Info,
}

impl Summary<'_> {
    /// The content of the first part with one of `names`. If it does not decode, that is noted.
    fn read<T: Content>(&mut self, names: &[FourCc]) -> Option<T> {
        let (_, part) = find_part(self.frame, names)?;
        self.frame.read(part.name).map_err(|error| self.info.unread.push(error.to_string())).ok()?
    }

    fn frame_and_small_parts(&mut self, file_size: usize) {
        self.info.digest = Some(match self.frame.signing() {
            Signing::Signed => DigestState::Signed,
            Signing::Unsigned => DigestState::Unsigned,
            Signing::Bypass => DigestState::Bypass,
            Signing::PreviewBypass => DigestState::Preview,
            Signing::Bytes(_) => DigestState::Stale,
        });
        let describe = |&RawPart { name, offset, data, .. }| {
            let (size, fingerprint) = (data.len(), crc32fast::hash(data));
            PartInfo { name, offset, size, share: size as f64 / file_size as f64, fingerprint }
        };
        self.info.parts = self.frame.parts().iter().map(describe).collect();
        if let Some(features) = self.read::<FeatureFlags>(&[FourCc::SFI0]) {
            let unnamed = (features.unnamed() != 0).then(|| format!("{:#X}", features.unnamed()));
            self.info.features = features.names().map(String::from).chain(unnamed).collect();
        }
        // Read alone, since beside the program its digest would be computed for nothing.
        let hash =
            self.frame.part(FourCc::HASH).and_then(|part| ShaderHash::from_bytes(part.name, part.data).ok());
        self.info.shader_hash = hash.and_then(|hash| Some(hash.digest.known()?.to_string()));
        self.info.debug_name = self.read::<DebugName>(&[FourCc::ILDN]).map(|name| name.debug_name);
        self.info.producer =
            self.read::<CompilerVersion>(&[FourCc::VERS]).and_then(|it| it.custom_version_string);
        self.info.root_signature =
            self.read::<RootSignature>(&[FourCc::RTS0]).map(|root| root_signature::to_hlsl(&root));
    }

    fn dxil(&mut self, part: RawPart<'_>) -> Result<()> {
        let module = read_module(part)?;
        let metadata = Metadata::read(&module)?;
        let map = ResourceMap::of(&module)?;
        self.set_model(metadata.shader_model);
        self.info.version = Some(metadata.dxil_version);
        self.info.validator_version = Some(metadata.validator_version);
        let ident =
            module.named_nodes("llvm.ident").first().and_then(|node| *module[*node].operands().first()?);
        self.info.producer =
            ident.and_then(|ident| module.md_as_string(ident)).map(Text::from).or(self.info.producer.take());
        for entry in metadata.entry_points.into_iter().filter(|entry| entry.function.is_some()) {
            self.info.entry_points.push(EntryInfo {
                name: unmangled(&entry.name).into(),
                stage: entry.stage.unwrap_or(metadata.shader_model.stage),
                threads: entry.threads,
                wave_size: entry.wave_size.map(|size| [size.minimum, size.maximum.max(size.minimum)]),
            });
        }
        self.info.bindings = map.bindings().iter().map(|it| binding(&it.resource, Some(it.access))).collect();
        self.name_bindings();
        Ok(())
    }

    fn set_model(&mut self, model: ShaderModel) {
        (self.info.stage, self.info.model) = (Some(model.stage), Some(model.to_string()));
    }

    /// DXC moves the names out of the program, into the copies of it.
    fn name_bindings(&mut self) {
        for name in [FourCc::STAT, FourCc::ILDB] {
            if self.info.bindings.iter().all(|binding| !binding.name.is_empty()) {
                break;
            }
            let copy =
                self.frame.part(name).and_then(|part| Resource::read_all(&read_module(part).ok()?).ok());
            let mut names: FxHashMap<_, _> =
                copy.into_iter().flatten().map(|it| (it.registers(), it.name)).collect();
            for binding in self.info.bindings.iter_mut().filter(|binding| binding.name.is_empty()) {
                binding.name =
                    binding.registers().and_then(|registers| names.remove(&registers)).unwrap_or_default();
            }
        }
    }

    /// What the program's header and PSV0 repeat of a program that is absent or cannot be read.
    fn dxil_without_program(&mut self) {
        if let Some(program) = self.frame.program() {
            let version = |(major, minor): (u8, u8)| Version::new(major.into(), minor.into());
            self.set_model(ShaderModel { stage: program.kind(), version: version(program.shader_model()) });
            self.info.version = Some(version(program.dxil_version()));
        }
        let Some(psv) = self.read::<PsvInfo>(&[FourCc::PSV0]) else { return };
        self.info.stage = self.info.stage.or(psv.shader_stage);
        let threads =
            [psv.num_threads_x, psv.num_threads_y, psv.num_threads_z].map(|count| count.unwrap_or(0));
        self.info.entry_points.extend(psv.shader_stage.map(|stage| EntryInfo {
            name: psv.entry_name.unwrap_or_default(),
            stage,
            threads: (threads != [0; 3]).then_some(threads),
            wave_size: None,
        }));
        for row in psv.resources {
            let Some(resource) = listed_resource(&row) else { continue };
            let is_vague = resource.kind == ResourceKind::Invalid;
            let type_name = if is_vague { row.resource_type.to_string() } else { resource.type_name() };
            self.info.bindings.push(BindingInfo { type_name, ..binding(&resource, None) });
        }
    }

    fn dxbc(&mut self, code: &Code) {
        let stage = fxc::stage(code);
        (self.info.stage, self.info.model) = (Some(stage), Some(code.profile()));
        let threads = (stage == ShaderKind::Compute).then(|| code.thread_group()).flatten();
        self.info.entry_points.push(EntryInfo { stage, threads, ..EntryInfo::default() });

        let reflection = self.read::<Reflection>(&[FourCc::RDEF]).unwrap_or_default();
        let bindings = fxc::bindings(code, &reflection);
        self.info.bindings =
            bindings.iter().map(|(resource, access)| binding(resource, Some(*access))).collect();
        self.info.producer = Some(reflection.creator).filter(|creator| !creator.is_empty());
    }

    fn fxc_library(&mut self, library: Library) {
        let stage = ShaderKind::Library;
        (self.info.format, self.info.stage, self.info.producer) =
            (Format::Dxbc, Some(stage), Some(library.creator));
        let names = library.functions.into_iter().map(|function| function.name);
        self.info.entry_points =
            names.map(|name| EntryInfo { name, stage, ..EntryInfo::default() }).collect();
    }

    fn signatures(&mut self) {
        let reads_patch = self.info.stage == Some(ShaderKind::Domain);
        let mut list = |names: &[FourCc], is_input| {
            let parameters = self.read::<Signature>(names).unwrap_or_default().parameters;
            parameters.into_iter().map(|parameter| varying(parameter, is_input)).collect()
        };
        let lists = (list(&INPUT_PARTS, true), list(&OUTPUT_PARTS, false), list(&PATCH_PARTS, reads_patch));
        (self.info.inputs, self.info.outputs, self.info.patch_or_primitive) = lists;
        // Validators before 1.5 did not record which inputs are read.
        if self.info.validator_version.is_some_and(|version| version.major == 1 && version.minor < 5) {
            let all = [&mut self.info.inputs, &mut self.info.outputs, &mut self.info.patch_or_primitive];
            all.into_iter().flatten().for_each(|varying| varying.used = None);
        }
    }
}

fn binding(resource: &Resource, access: Option<Access>) -> BindingInfo {
    let element = resource.element_type.filter(|_| resource.kind.is_typed());
    let has_size = matches!(resource.kind, ResourceKind::StructuredBuffer | ResourceKind::CBuffer);
    BindingInfo {
        name: resource.name.clone(),
        type_name: resource.type_name(),
        class: Some(resource.class),
        space: resource.space,
        register: Some(resource.lower_bound).filter(|register| *register != u32::MAX),
        count: Some(resource.size).filter(|size| *size != Resource::UNBOUNDED),
        element: element.map(|element| match resource.element_count {
            0 | 1 => element.to_string(),
            count => format!("{element}x{count}"),
        }),
        bytes: Some(resource.byte_size).filter(|size| has_size && *size != 0),
        access,
    }
}

fn varying(parameter: Parameter, is_input: bool) -> Varying {
    let Parameter { mask, exclusive_mask, .. } = parameter;
    Varying {
        name: parameter.name,
        index: parameter.index,
        system_value: (parameter.system_value != SystemValue::Undefined)
            .then(|| parameter.system_value.to_string()),
        register: Some(parameter.register).filter(|register| *register != u32::MAX),
        mask,
        used: Some(mask & if is_input { exclusive_mask } else { !exclusive_mask }),
        component_type: parameter.comp_type,
        min_precision: parameter.min_precision.filter(|precision| *precision != MinPrecision::Default),
        stream: parameter.stream.unwrap_or(0),
    }
}
