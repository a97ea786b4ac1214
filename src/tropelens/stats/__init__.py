"""The statistics that corpus linguists publish."""
