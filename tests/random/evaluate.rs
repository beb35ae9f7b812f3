//! What a program computes. The lanes of a wave run in step, and meet again as soon as they can.

use super::program::{Condition, Expr, LoopKind, Program, Statement, THREADS, VARIABLES};

/// The lanes of a wave on lavapipe.
const WAVE: usize = 8;

/// A set of lanes.
type Mask = u32;

/// The value that each thread writes.
pub fn output(program: &Program) -> Vec<u32> {
    let input = &program.input;
    let args: Vec<_> =
        (0..THREADS).map(|i| [input[i], input[(i + 5) & 15], i as u32, input[i ^ 15]]).collect();
    args.chunks(WAVE).flat_map(|wave| call(program, program.functions.len() - 1, wave)).collect()
}

fn call(program: &Program, function: usize, args: &[[u32; VARIABLES]]) -> Vec<u32> {
    let lane = |&[a, b, c, d]: &[u32; VARIABLES]| Lane {
        program,
        variables: [a, b, c, d],
        locals: [d, c, b, a],
        result: None,
    };
    let mut wave = Wave { lanes: args.iter().map(lane).collect(), broke: 0, continued: 0 };
    wave.block(&program.functions[function], (1 << args.len()) - 1);
    wave.lanes.iter().map(|lane| lane.result.unwrap_or_else(|| lane.checksum())).collect()
}

struct Lane<'a> {
    program: &'a Program,
    variables: [u32; VARIABLES],
    locals: [u32; VARIABLES],
    result: Option<u32>,
}

impl Lane<'_> {
    fn checksum(&self) -> u32 {
        let weighted =
            self.variables.iter().zip([1, 3, 5, 7]).map(|(value, weight)| value.wrapping_mul(weight));
        weighted.fold(self.locals.iter().fold(0, |all, value| all ^ value), u32::wrapping_add)
    }

    fn value(&self, expr: &Expr) -> u32 {
        match expr {
            Expr::Constant(value) => *value,
            Expr::Variable(variable) => self.variables[*variable],
            Expr::Local(index) => self.locals[self.value(index) as usize & 3],
            Expr::Input(index) => self.program.input[self.value(index) as usize & 15],
            Expr::Binary(operator, pair) => operator.1(self.value(&pair[0]), self.value(&pair[1])),
            Expr::Select(test, pair) => self.value(&pair[usize::from(!self.holds(test))]),
            Expr::Call(function, args) => {
                call(self.program, *function, &[args.each_ref().map(|arg| self.value(arg))])[0]
            }
        }
    }

    fn holds(&self, test: &Condition) -> bool {
        match test {
            Condition::Remainder(value, divisor, bound) => self.value(value) % divisor < *bound,
            Condition::SignedLess(left, right) => (self.value(left) as i32) < self.value(right) as i32,
            Condition::And(pair) => pair.iter().all(|test| self.holds(test)),
            Condition::Or(pair) => pair.iter().any(|test| self.holds(test)),
        }
    }
}

struct Wave<'a> {
    lanes: Vec<Lane<'a>>,
    /// The lanes that wait at the end of the innermost loop or switch, and of the iteration.
    broke: Mask,
    continued: Mask,
}

impl<'a> Wave<'a> {
    fn each(&mut self, active: Mask) -> impl Iterator<Item = &mut Lane<'a>> {
        self.lanes
            .iter_mut()
            .enumerate()
            .filter(move |(index, _)| active >> index & 1 == 1)
            .map(|(_, lane)| lane)
    }

    fn filter(&self, active: Mask, test: impl Fn(&Lane<'_>) -> bool) -> Mask {
        let passes = |index: &usize| active >> index & 1 == 1 && test(&self.lanes[*index]);
        (0..self.lanes.len()).filter(passes).map(|index| 1 << index).sum()
    }

    /// Gives the lanes that come out at the end.
    fn block(&mut self, code: &[Statement], active: Mask) -> Mask {
        code.iter().fold(active, |active, statement| self.statement(statement, active))
    }

    fn statement(&mut self, statement: &Statement, active: Mask) -> Mask {
        match statement {
            Statement::Assign(variable, value) => {
                self.each(active).for_each(|lane| lane.variables[*variable] = lane.value(value))
            }
            Statement::Store(index, value) => {
                self.each(active)
                    .for_each(|lane| lane.locals[lane.value(index) as usize & 3] = lane.value(value));
            }
            Statement::WaveSum(variable, value) => {
                let sum = self.each(active).map(|lane| lane.value(value)).fold(0, u32::wrapping_add);
                self.each(active)
                    .for_each(|lane| lane.variables[*variable] = lane.variables[*variable].wrapping_add(sum));
            }
            Statement::If(test, code, otherwise) => {
                let taken = self.filter(active, |lane| lane.holds(test));
                return self.block(code, taken) | self.block(otherwise, active & !taken);
            }
            Statement::Loop(kind, bound, code) => return self.repeat(*kind, bound, code, active),
            Statement::Switch(selector, cases) => return self.switch(selector, cases, active),
            Statement::Break => self.broke |= active,
            Statement::Continue => self.continued |= active,
            Statement::Return(value) => {
                self.each(active).for_each(|lane| lane.result = Some(lane.value(value)))
            }
        }
        if matches!(statement, Statement::Break | Statement::Continue | Statement::Return(_)) {
            0
        } else {
            active
        }
    }

    fn repeat(&mut self, kind: LoopKind, bound: &Expr, code: &[Statement], mut active: Mask) -> Mask {
        let outer = (std::mem::take(&mut self.broke), std::mem::take(&mut self.continued));
        for count in 0.. {
            let is_forced = count == 0 && kind == LoopKind::DoWhile;
            let staying = self.filter(active, |lane| is_forced || count <= lane.value(bound) & 3);
            self.broke |= active & !staying;
            if staying == 0 {
                break;
            }
            self.each(staying).for_each(|lane| lane.variables[0] ^= count);
            active = self.block(code, staying) | std::mem::take(&mut self.continued);
        }
        self.continued = outer.1;
        std::mem::replace(&mut self.broke, outer.0)
    }

    fn switch(&mut self, selector: &Expr, cases: &[(Option<u32>, Vec<Statement>)], active: Mask) -> Mask {
        let label_of = |lane: &Lane<'_>| {
            Some(Some(lane.value(selector) & 7)).filter(|it| cases.iter().any(|case| case.0 == *it)).flatten()
        };
        let entering: Vec<_> =
            cases.iter().map(|case| self.filter(active, |lane| label_of(lane) == case.0)).collect();
        let (outer, skipping) = (std::mem::take(&mut self.broke), active & !entering.iter().sum::<Mask>());
        let last = cases
            .iter()
            .zip(entering)
            .fold(0, |falling, (case, entering)| self.block(&case.1, falling | entering));
        std::mem::replace(&mut self.broke, outer) | last | skipping
    }
}
