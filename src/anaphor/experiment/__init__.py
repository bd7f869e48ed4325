"""An experiment file: its schema and checks, the runs that it names, and `init`'s draft of one."""
