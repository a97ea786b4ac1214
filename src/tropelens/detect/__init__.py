"""Text in, Document out."""
