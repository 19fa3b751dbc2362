"""The TF-IDF experiment from files to metrics, against a plain script."""

import shutil
from argparse import Namespace

from .experiments import test_scores
from .timing import PEERS, TALKIES, timed

ROUNDS = 2


def run(options: Namespace) -> None:
    folder, answer, cache = (options.scratch / name for name in ("tfidf", "tfidf.txt", "tfidf-cache"))
    ours = ["env", f"TALKIES_CACHE={cache}", TALKIES, "train", "+experiment=genre_tfidf"]
    ours += ["data=films", f"data.path={options.data}"]
    peer, cold, cached = [], [], []
    for _ in range(ROUNDS):
        peer.append(timed([*PEERS, "experiment", options.data], answer))
        shutil.rmtree(cache, ignore_errors=True)
        for timings in (cold, cached, cached):
            shutil.rmtree(folder, ignore_errors=True)
            timings.append(timed([*ours, f"hydra.run.dir={folder}"]))
    print(f"\nTF-IDF with logistic regression, files to metrics (best of {ROUNDS})")
    print(f"  {'chardet, srt and scikit-learn, all cores':<44}{min(peer)}  {answer.read_text().strip()}")
    for name, best in (("talkies, cold", min(cold)), ("talkies, cached", min(cached))):
        print(f"  {name:<44}{best}  {test_scores(folder)}; {min(peer).seconds / best.seconds:.1f}x as fast", flush=True)
