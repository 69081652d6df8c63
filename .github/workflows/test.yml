# The README's two commands, on each system.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install Tesseract, which winget would stop to ask about
        if: runner.os == 'Windows'
        run: choco install -y --no-progress tesseract
      - run: python -m audit.bootstrap
      - run: python -m audit.bootstrap --test
