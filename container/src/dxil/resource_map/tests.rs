use shaderbox_ir::{Dialect, parse};

use super::*;

const FLOATS: &str = r#"target("dx.TypedBuffer", <4 x float>, 1, 0, 0)"#;
const ITEMS: &str = r#"target("dx.RawBuffer", i64, 1, 0)"#;
const BYTES: &str = r#"target("dx.RawBuffer", i8, 0, 0)"#;

/// A module whose `main` has these lines, with `@.` for `@llvm.dx.resource.`.
fn analysed(lines: &[String]) -> (Module, ResourceMap) {
    let code = lines.join("\n").replace("@.", "@llvm.dx.resource.");
    let text = format!("define void @main(i1 %c) {{\n{code}\nret void\n}}");
    let module = parse(&text, Dialect::Modern).unwrap();
    let map = ResourceMap::of(&module).unwrap();
    (module, map)
}

fn bind(name: &str, ty: &str, [space, register, size]: [i32; 3]) -> String {
    format!(
        "%{name} = call {ty} @.handlefrombinding(i32 {space}, i32 {register}, i32 {size}, i32 0, ptr null)"
    )
}

fn implicit(name: &str, ty: &str, [turn, size]: [i32; 2]) -> String {
    format!("%{name} = call {ty} @.handlefromimplicitbinding(i32 {turn}, i32 0, i32 {size}, i32 0, ptr null)")
}

fn places(map: &ResourceMap) -> Vec<String> {
    let place = |Binding { resource, .. }: &Binding| format!("{}#{}", resource.registers(), resource.id);
    map.bindings().iter().map(place).collect()
}

#[test]
fn bindings_are_merged_ordered_and_numbered() {
    let (_, map) = analysed(&[
        bind("a", FLOATS, [3, 5, 1]),
        bind("b", ITEMS, [2, 7, -1]),
        bind("c1", FLOATS, [3, 5, 1]),
        bind("d", BYTES, [1, 8, 0]),
        bind("e", BYTES, [0, 1, i32::MIN]),
    ]);
    assert_eq!(places(&map), ["t1-t2147483648#0", "t8-,space1#1", "u7-,space2#0", "u5,space3#1"]);
    assert!(map.handles().iter().map(|handle| handle.binding).eq([3, 2, 3, 1, 0].map(Some)));
    assert_eq!(map.overlaps(), []);
}

#[test]
fn two_types_at_one_register_overlap() {
    let (_, map) = analysed(&[bind("a", FLOATS, [0, 1, 1]), bind("b", ITEMS, [0, 1, 1])]);
    assert_eq!(map.overlaps(), [(0, 1)]);
}

#[test]
fn implicit_bindings_take_the_first_room_in_their_turn() {
    let (mut module, mut map) = analysed(&[
        implicit("late", FLOATS, [9, 1]),
        bind("fixed", FLOATS, [0, 2, 2]),
        implicit("wide", FLOATS, [1, 3]),
        implicit("endless", FLOATS, [2, -1]),
        implicit("other", BYTES, [3, 1]),
    ]);
    let expected = ["t0#0", "u0#0", "u2-u3#1", "u4-u6#2", "u7-#3"];
    assert_eq!(places(&map), expected);
    map.write_metadata(&mut module);
    let again = ResourceMap::of(&module).unwrap();
    assert_eq!((again.bindings(), again.handles()), (map.bindings(), map.handles()));
}

#[test]
fn an_implicit_binding_without_room_is_an_error() {
    let code = [bind("all", BYTES, [0, 0, -1]), implicit("more", BYTES, [0, 1])].join("\n");
    let text = format!("define void @main() {{\n{}\nret void\n}}", code.replace("@.", "@llvm.dx.resource."));
    let error = ResourceMap::of(&parse(&text, Dialect::Modern).unwrap()).unwrap_err();
    assert!(error.message().starts_with("space 0 has no free `t` registers"));
}

#[test]
fn uses_are_followed_through_pointers_and_selects() {
    let (_, map) = analysed(&[
        bind("a", ITEMS, [0, 0, 1]),
        bind("b", ITEMS, [0, 1, 1]),
        bind("idle", ITEMS, [0, 2, 1]),
        format!("%either = select i1 %c, {ITEMS} %a, {ITEMS} %b"),
        format!("%p = call ptr @.getpointer({ITEMS} %either, i32 0)"),
        "%field = getelementptr i8, ptr %p, i32 4\n%v = load i32, ptr %field".into(),
        format!("%q = call ptr @.getpointer({ITEMS} %a, i32 0)"),
        "%old = atomicrmw add ptr %q, i64 1 monotonic".into(),
        format!("%n = call i32 @.updatecounter({ITEMS} %b, i8 1)"),
    ]);
    let accesses = map.bindings().iter().map(|binding| binding.access);
    assert!(accesses.eq([
        Access::Read | Access::Atomic | Access::Atomic64,
        Access::Read | Access::Counter,
        Access(0)
    ]));
    let stated =
        map.bindings().iter().map(|binding| (binding.resource.atomic64, binding.resource.has_counter));
    assert!(stated.eq([(true, false), (false, true), (false, false)]));
    let [first, second, _] = *map.uses() else { panic!() };
    assert_eq!(map.origin(first.site.function, first.handle), Origin::Several(0, 1));
    assert_eq!(map.handle_of(second.site.function, second.handle), Some(map.handles()[0]));
}

#[test]
fn vulkan_bindings_of_every_class_share_a_set() {
    let buffer = r#"target("spirv.VulkanBuffer", [0 x float], 12, 1)"#;
    let counter = r#"target("spirv.VulkanBuffer", i32, 12, 1)"#;
    let image = r#"target("spirv.SignedImage", i32, 5, 2, 0, 0, 1, 0)"#;
    let (_, map) = analysed(&[
        bind("a", buffer, [0, 0, 4]),
        format!("%k = call {counter} @.counterhandlefromimplicitbinding({buffer} %a, i32 0, i32 0)"),
        implicit("b", image, [1, 1]),
        format!("%n = call i32 @.updatecounter({counter} %k, i8 1)"),
    ]);
    let found = map.bindings().iter().map(|it| (it.resource.lower_bound, it.resource.size, it.counter_of));
    assert!(found.eq([(2, 1, None), (0, 4, None), (1, 4, Some(1))]));
    assert!(map.bindings()[1].resource.has_counter);
}

#[test]
fn the_printed_map_stays_true_when_a_handle_is_lowered() {
    let (mut module, mut map) = analysed(&[
        bind("uav", FLOATS, [3, 5, 1]),
        format!("call void @.store.typedbuffer({FLOATS} %uav, i32 2, <4 x float> undef)"),
    ]);
    let fields = "Binding 0:\n  Symbol: ptr undef\n  Name: \"\"\n  Binding:\n    Record ID: 0\n    Space: 3\n    \
        Lower Bound: 5\n    Size: 1\n  Class: UAV\n  Kind: TypedBuffer\n  Globally Coherent: 0\n  HasCounter: 0\n  \
        IsROV: 0\n  Element Type: f32\n  Element Count: 4\n  Access: Written\n\nCall bound to 0: %uav = call ";
    let before = map.print(&module).unwrap();
    assert!(
        before.starts_with(fields) && before.contains("\nResource 0 is used by call void @llvm.dx."),
        "{before}"
    );

    map.write_metadata(&mut module);
    let listing = shaderbox_ir::print(&module).unwrap();
    let lowered = format!(
        r#"%dx.types.Handle = type {{ i8* }}
        {}
        declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
        declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle)
        define void @main() {{
          %uav = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 5, i1 false)
          call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %uav)
          ret void
        }}"#,
        listing.lines().filter(|line| line.starts_with(['%', '!'])).collect::<Vec<_>>().join("\n")
    );
    let module = parse(&lowered, Dialect::Dxil).unwrap();
    let after = ResourceMap::of(&module).unwrap().print(&module).unwrap();
    assert!(
        after.starts_with(fields) && after.contains("\nResource 0 is used by call void @dx.op."),
        "{after}"
    );
}
