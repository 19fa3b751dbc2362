"""The entry for training: `python -m src.train`, or `talkies train`."""

from .interrupts import quiet_interrupt


def main() -> None:
    with quiet_interrupt():
        from .harness.job import launch  # here, so that Ctrl-C during the imports is as quiet as later

        launch()


if __name__ == "__main__":
    main()
