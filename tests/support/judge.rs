//! The DXIL validator and spirv-val, on many shaders at once.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{is_spirv, run, text};

/// Whether each shader passes the judge of its format.
pub fn accepted(shaders: &[Vec<u8>]) -> Vec<bool> {
    let folder = tempfile::tempdir().unwrap();
    let path = |index: usize| folder.path().join(format!("{index}.dxil")).to_string_lossy().into_owned();
    let containers: Vec<_> = (0..shaders.len()).filter(|&index| !is_spirv(&shaders[index])).collect();
    let refused_in = |batch: &[usize]| {
        let mut arguments = vec!["validate".to_owned()];
        for &index in batch {
            std::fs::write(path(index), &shaders[index]).unwrap();
            arguments.push(path(index));
        }
        let report = text(&run("dxc-oracle", &arguments, &[]).stdout);
        let refused: Vec<_> = batch.iter().copied().filter(|&index| report.contains(&path(index))).collect();
        let summary = format!("{} passed, {} failed\n", batch.len() - refused.len(), refused.len());
        assert!(report.ends_with(&summary), "dxc-oracle did not finish: {report}");
        refused
    };
    let refused: HashSet<_> = containers.par_chunks(200).flat_map_iter(refused_in).collect();
    let is_accepted = |(index, shader): (usize, &Vec<u8>)| {
        if is_spirv(shader) {
            run("spirv-val", &["-"], shader).status.success()
        } else {
            !refused.contains(&index)
        }
    };
    shaders.par_iter().enumerate().map(is_accepted).collect()
}
