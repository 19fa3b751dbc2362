"""The entry for training: `python -m src.train`, or `talkies train`."""

import sys


def main() -> None:
    try:
        from .harness.job import launch  # here, so that Ctrl-C during the imports is as quiet as later

        launch()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
