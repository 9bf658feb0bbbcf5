"""peak.py COMMAND...

Runs a command that prints JSON or nothing, and adds its time and the most memory that it held.
"""

import json
import resource
import subprocess
import sys
import time

began = time.perf_counter()
output = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, check=True).stdout
ms = 1000 * (time.perf_counter() - began)
peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
print(json.dumps({**json.loads(output or "{}"), "ms": ms, "peak_mb": peak_mb}))
