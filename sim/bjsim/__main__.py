"""`python -m bjsim`."""

from bjsim.cli.main import main

if __name__ == "__main__":
    main()
