"""Types at psql in a terminal, and prints its answers. The argument is the path of psql."""

import os
import pty
import sys
import threading
from pathlib import Path

from report import BY_REGION, STUCK, await_stuck

# What is typed, and a part of the answer that comes only if the tab completes a name from the catalog.
COMPLETED = {
    "\\d ord\t": 'Table "public.orders"',
    "\\dn pub\t": " public |",
    "select count(*) as everywhere from public.ord\t;": "everywhere",
    "select count(*) as in_asia from ord\twhere regi\t= 'Asia';": "in_asia",
    "show statement_t\t;": "statement_timeout",
    "set timezone to 'Europe/Berl\t; show timezone;": "Europe/Berlin",
}

log = Path.home() / "answers"
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], [sys.argv[1], f"--output={log}"])


def discard_screen():
    try:
        while os.read(terminal, 4096):
            pass
    except OSError:  # how Linux says that psql has gone
        pass


def type_lines(*lines):
    os.write(terminal, "".join(line + "\n" for line in lines).encode())


threading.Thread(target=discard_screen, daemon=True).start()
type_lines(*COMPLETED, STUCK + ";")
await_stuck()
os.write(terminal, b"\x03")
type_lines("\\qecho :LAST_ERROR_SQLSTATE", BY_REGION + ";", "\\q")
os.waitpid(pid, 0)

answers = log.read_text()
print(answers)
if missing := [sign for sign in [*COMPLETED.values(), "57014"] if sign not in answers]:
    sys.exit(f"the answers lack {missing}")
