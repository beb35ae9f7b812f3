//! `shaderbox ops`.

use serde::Serialize;
use shaderbox_container::dx::ShaderKind;
use shaderbox_container::dxil::{Attribute, Op, Overload, Property, ValueType, Version};
use shaderbox_container::value::{parse_integer, unknown_name};

use crate::files::print;
use crate::render::{json_line, list, optional, table};
use crate::report::{Problem, Result, Status};

const EXAMPLES: &str = "\
Examples:
  shaderbox ops | grep IsWave
  shaderbox ops WaveActiveOp        with its declarations, to paste into a program
  shaderbox ops 68 --json";

/// Show the table of DXIL operations, or one of them
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An operation, or the `dx.op` function that several share
    #[arg(value_name = "NAME|OPCODE")]
    which: Option<String>,
    /// Print a line of JSON for each operation
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record {
    opcode: u32,
    name: &'static str,
    class: &'static str,
    parameters: Vec<Parameter>,
    result: ValueType,
    overloads: Vec<Overload>,
    stages: Vec<ShaderKind>,
    shader_model: Version,
    dxil_version: Version,
    removed_in: Option<Version>,
    attributes: Vec<Attribute>,
    properties: Vec<Property>,
}

#[derive(Serialize)]
struct Parameter {
    name: &'static str,
    r#type: ValueType,
}

impl Record {
    fn of(op: Op) -> Self {
        Self {
            opcode: op.code(),
            name: op.name(),
            class: op.class(),
            parameters: op.parameters().map(|(name, r#type)| Parameter { name, r#type }).collect(),
            result: op.result(),
            overloads: op.overloads().collect(),
            stages: op.stages().collect(),
            shader_model: op.shader_model(),
            dxil_version: op.dxil_version(),
            removed_in: op.removed_in(),
            attributes: op.attributes(op.dxil_version()).collect(),
            properties: op.properties().collect(),
        }
    }
}

pub fn run(Arguments { which, json }: Arguments) -> Result<Status> {
    let ops = which.as_deref().map_or_else(|| Ok(Op::all().collect()), find)?;
    let text = match ops[..] {
        _ if json => ops.iter().map(|op| json_line(&Record::of(*op))).collect(),
        [op] => details(op)?,
        _ => overview(&ops),
    };
    print(&text).map(|_| Status::Success)
}

fn find(which: &str) -> Result<Vec<Op>> {
    if let Ok(code) = parse_integer(which) {
        let unknown = || Problem::new(format!("no operation through DXIL 1.9 has the opcode {code}"));
        return Op::from_code(code).map(|op| vec![op]).ok_or_else(unknown);
    }
    let function = which.trim_start_matches('@').strip_prefix("dx.op.");
    if let Some(op) = Op::from_name(which) {
        return Ok(vec![op]);
    }
    let class = function.unwrap_or(which).split('.').next().unwrap_or_default();
    let ops: Vec<_> = Op::all().filter(|op| op.class().eq_ignore_ascii_case(class)).collect();
    if ops.is_empty() {
        Err(Problem::new(unknown_name("operation", which, Op::all().map(Op::name))))
    } else {
        Ok(ops)
    }
}

fn names<T: std::fmt::Debug>(items: &[T]) -> String {
    list(items.iter().map(|item| format!("{item:?}")))
}

fn overview(ops: &[Op]) -> String {
    let row = |op: &Op| {
        let it = Record::of(*op);
        let (opcode, model) = (it.opcode.to_string(), it.shader_model.to_string());
        let (attributes, properties) = (names(&it.attributes), names(&it.properties));
        [opcode, it.name.into(), model, attributes, properties, names(&it.overloads), list(it.stages)]
    };
    let heads = [">opcode", "name", "since", "attributes", "properties", "overloads", "only in"];
    table("", heads, &Vec::from_iter(ops.iter().map(row)))
}

fn details(op: Op) -> Result<String> {
    let it = Record::of(op);
    let parameters =
        it.parameters.iter().map(|parameter| format!("{}: {:?}", parameter.name, parameter.r#type));
    let removed = optional(it.removed_in.map(|model| format!(", removed in {model}")));
    let rows = [
        ("Opcode", it.opcode.to_string()),
        ("Function", format!("dx.op.{}", it.class)),
        ("Parameters", list(parameters)),
        ("Result", format!("{:?}", it.result)),
        ("Overloads", names(&it.overloads)),
        ("Stages", if it.stages.is_empty() { "all".into() } else { list(&it.stages) }),
        ("Shader model", format!("{} (DXIL {}){removed}", it.shader_model, it.dxil_version)),
        ("Attributes", names(&it.attributes)),
        ("Properties", names(&it.properties)),
    ];
    let rows = rows.map(|(name, value)| [name.into(), if value.is_empty() { "none".into() } else { value }]);
    let declarations = op.declarations()?;
    let gap = if declarations.is_empty() { "" } else { "\n" };
    Ok(format!("{}\n{}{gap}{declarations}", it.name, table("  ", ["", ""], &rows)))
}
