name: Set up
description: Node, micromamba, and what earlier runs have installed and compiled
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 20
        cache: npm
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    # The compiler cache and clang-tidy's passes grow with each commit, so each run saves its own copy.
    - uses: actions/cache@v4
      with:
        path: ~/.cache/cairn
        key: cairn-${{ runner.os }}-${{ hashFiles('scripts/toolchain/**') }}-${{ github.job }}-${{ github.sha }}
        restore-keys: |
          cairn-${{ runner.os }}-${{ hashFiles('scripts/toolchain/**') }}-${{ github.job }}-
          cairn-${{ runner.os }}-${{ hashFiles('scripts/toolchain/**') }}-
