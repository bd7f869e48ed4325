"""The first module that multiprocessing's fork server imports, and the only way to set it up."""

import signal
import sys

# When a run is stopped, the server must outlive its jobs, which may have to save.
signal.signal(signal.SIGTERM, signal.SIG_IGN)
# No file in the working folder may stand in for a library.
sys.path[:] = filter(None, sys.path)
