"""Write reviewers' corrections into a copy of the ELAN file that they were made on."""
