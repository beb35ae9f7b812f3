//! Typed readers and writers for DirectX containers and SPIR-V modules.
