"""File -> text and metadata. Each format's module has one function, `read(file)`, that yields sources."""
