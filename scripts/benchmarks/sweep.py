"""The classical study's 36 conditions sharing their features, against each computing its own."""

from argparse import Namespace

from .experiments import test_scores
from .timing import TALKIES, timed

CONDITIONS = 36


def run(options: Namespace) -> None:
    def train(cache: str, *overrides: str) -> float:
        command = [TALKIES, "train", "+experiment=genre_classical", f"data.path={options.data}", *overrides]
        return timed(["env", f"TALKIES_CACHE={options.scratch / cache}", *command]).seconds

    print(f"\nThe {CONDITIONS} conditions, from an empty cache")
    whole = train("shared", "+sweep=classical", f"hydra.sweep.dir={options.scratch}/sweep")
    print(f"  {'talkies':<44}{whole:6.0f} s", flush=True)
    # Running all of them alone takes hours. What one then spends on features does not depend on its learner.
    seconds = {}
    for cache in ("own", "shared"):
        folder = options.scratch / f"{cache}-run"
        seconds[cache] = train(cache, f"hydra.run.dir={folder}")
        print(f"  {f'one condition, {cache} features':<44}{seconds[cache]:6.0f} s  {test_scores(folder)}", flush=True)
    alone = whole + (CONDITIONS - 1) * (seconds["own"] - seconds["shared"])
    print(f"  {'each with its own features, estimated':<44}{alone:6.0f} s  {alone / whole:.1f}x the first")
