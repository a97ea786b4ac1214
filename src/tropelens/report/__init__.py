"""Documents -> one HTML file of findings."""
