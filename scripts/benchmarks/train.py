"""Training speed on real films, beside Hugging Face's Trainer. `scripts/gpu-check` races more settings."""

from argparse import Namespace

from .experiments import Experiment
from .hardware import HAS_GPU, WHERE
from .racers import RACERS, measure

ROUNDS = 2


def run(options: Namespace) -> None:
    experiment = Experiment.named(options.experiment or ("genre_modernbert" if HAS_GPU else "genre_tiny"), options.data)
    names = ["talkies", "Trainer"]
    names += ["talkies, compile=true", "Trainer, compiled"] if HAS_GPU else ["Trainer, in one pass"]
    rounds = [{name: measure(experiment, RACERS[name], options.steps) for name in names} for _ in range(ROUNDS)]
    speeds = {name: max(results[name].tokens_per_second for results in rounds) for name in names}
    print(f"\nTraining {experiment.cfg.model.encoder} on {WHERE}, {options.steps} steps (best of {ROUNDS})")
    for name, speed in speeds.items():
        first = rounds[0][name]
        print(
            f"  {name:<44}{speed:9,.0f} tokens/s  {speeds['talkies'] / speed:.2f}x the first's time; "
            f"{first.passes} pass(es); {first.warm_up_seconds:.0f} s to warm up"
        )
