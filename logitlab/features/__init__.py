"""One folder for each thing that a user sees. `logitlab.catalog` lists those with a page."""
