#![cfg_attr(fuzzing, no_main)]

phalanx_fuzz::entry!(VIEWER);
