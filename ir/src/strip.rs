//! Removes what describes a module's source and has no bearing on what it does.

use crate::{Body, GlobalId, MdId, Module};

/// The keys of the module flags that say which version the debug info has.
const DEBUG_FLAGS: [&[u8]; 2] = [b"Debug Info Version", b"Dwarf Version"];
const MODULE_FLAGS: &str = "llvm.module.flags";

impl Module {
    /// Removes debug locations, the `llvm.dbg.*` intrinsics with their calls, and the compile units.
    pub fn strip_debug_info(&mut self) {
        let is_debug = |module: &Self, id: GlobalId| module.name_of(id).starts_with(b"llvm.dbg.");
        self.each_body(|module, body| {
            for inst in body.inst_ids() {
                body[inst].location = None;
                if body[inst].callee().is_some_and(|callee| is_debug(module, callee)) {
                    body.remove(inst);
                }
            }
        });
        self.retain_globals(|module, id| !is_debug(module, id));

        let key = |flag: MdId| self.md_as_string((*self[flag].operands().get(1)?)?);
        let mut flags = self.named_nodes(MODULE_FLAGS).to_vec();
        flags.retain(|&flag| !key(flag).is_some_and(|key| DEBUG_FLAGS.contains(&key)));
        let has_flags = !flags.is_empty();
        self.set_named_nodes(MODULE_FLAGS, flags);
        self.strip_metadata(|name| {
            name.starts_with(b"llvm.dbg.") || name == MODULE_FLAGS.as_bytes() && !has_flags
        });
    }

    /// Removes the names of parameters, blocks and results.
    pub fn strip_local_names(&mut self) {
        self.each_body(|_, body| {
            body.params.iter_mut().for_each(|param| param.name = None);
            body.blocks().to_vec().into_iter().for_each(|block| body[block].name = None);
            body.inst_ids().into_iter().for_each(|inst| body[inst].name = None);
        });
    }

    /// Removes the named metadata, and the attachments of instructions, whose name `goes` accepts.
    pub fn strip_metadata(&mut self, goes: impl Fn(&[u8]) -> bool) {
        let mut named = std::mem::take(&mut self.named_metadata);
        named.retain(|named| !goes(&self[named.name]));
        self.named_metadata = named;
        self.each_body(|module, body| {
            for inst in body.inst_ids() {
                body[inst].attachments.retain(|attachment| !goes(&module[attachment.kind]));
            }
        });
    }

    fn each_body(&mut self, mut edit: impl FnMut(&mut Self, &mut Body)) {
        for function in self.globals().to_vec() {
            self.edit_body(function, &mut edit);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Dialect, parse, print};

    #[test]
    fn a_stripped_module_prints_as_one_that_never_had_debug_info() {
        let debug = r#"
define i32 @f(i32 %x) {
entry:
  %y = add i32 %x, 1, !dbg !3, !keep !1, !drop !1
  call void @llvm.dbg.value(metadata i32 %y, i64 0, metadata !1, metadata !1), !dbg !3
  ret i32 %y
}
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!drop = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{}
!2 = !DISubprogram(name: "f")
!3 = !DILocation(line: 1, scope: !2)
"#;
        let mut module = parse(debug, Dialect::Dxil).unwrap();
        module.strip_debug_info();
        module.strip_local_names();
        module.strip_metadata(|name| name == b"drop");
        let plain = "define i32 @f(i32) {\n  %2 = add i32 %0, 1, !keep !0\n  ret i32 %2\n}\n\n!0 = !{}\n";
        assert_eq!(print(&module).unwrap(), plain);
    }
}
