"""Many files at once: finding and reading them, and scans that can be resumed or spread over a cluster."""
