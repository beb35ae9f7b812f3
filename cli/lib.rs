//! The command line: arguments, files and rendering.
