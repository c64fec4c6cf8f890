"""Reading the tallies: what a corpus holds, as tables that pages, downloads and the API share."""
