import sys

from audit.cli import start

if __name__ == "__main__":
    sys.exit(start())
