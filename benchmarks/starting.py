"""The cost of starting, against that of importing NumPy, scipy.stats and pandas.

Each figure is the CPU time of a new process, which other work on the machine hardly changes. The
commands take turns, and each figure is the median over the rounds.
"""

import resource
import shutil
import subprocess
import sys
import sysconfig
from statistics import median

ROUNDS = 9
BASELINE = "import numpy, scipy.stats, pandas"


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    program = shutil.which("shelf-workshop", path=sysconfig.get_path("scripts"))
    assert program, "Install shelf-workshop first."
    commands = {
        BASELINE: ([sys.executable, "-c", BASELINE], ""),
        "import elicitation_core": ([sys.executable, "-c", "import elicitation_core"], "1.2x"),
        "shelf-workshop --help": ([program, "--help"], "0.4x"),
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    # The first round compiles the sources, and is left out.
    for _ in range(ROUNDS + 1):
        for name, (command, _) in commands.items():
            times[name].append(cpu_seconds(command))
    typical = {name: median(taken[1:]) for name, taken in times.items()}
    print(f"\n{'Starting':36}{'CPU':>7}{'ratio':>8}{'at most':>9}")
    for name, (_, target) in commands.items():
        print(
            f"{name:36}{typical[name]:5.2f} s{typical[name] / typical[BASELINE]:7.2f}x{target:>9}"
        )


if __name__ == "__main__":
    main()
