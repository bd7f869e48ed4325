"""One function for each rule of the workflow. Each module imports only what its job needs."""
