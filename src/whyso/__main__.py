"""`python -m whyso`."""

from whyso.cli import main

if __name__ == "__main__":
    main()
