//! Compiled shaders as YAML documents, and a field-by-field diff for tests.
