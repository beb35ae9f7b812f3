//! All the tests of the commands, in one binary.
//!
//! Those that need the corpus or an outside judge are ignored by default; `.ci/run` runs them.
//!
//! | variable | effect |
//! |---|---|
//! | `SHADERBOX_BLESS=1` | rewrites the expected output of `cases/`, and golden files |
//! | `SHADERBOX_ONLY=TEXT` | runs only the cases, pages and corpus files whose path holds `TEXT` |
//! | `SHADERBOX_CORPUS=DIR` | the real shaders |
//! | `SHADERBOX_FULL=1` | slow corpus tests take every file, not a sample |

mod cases;
mod containers;
mod diff;
mod drop_in;
mod editing;
mod inspect;
mod lower_spirv;
mod lowering;
mod manual;
mod parts;
mod programs;
mod random;
mod spirv;
mod support;
mod system;
