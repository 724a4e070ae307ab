name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, since a Linux build needs a glibc as new as its builder's.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - if: runner.os != 'Linux'
        run: |
          python run.py test --numprocesses auto
          python run.py build
          .venv/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/python packaging/smoke.py frozen
      - uses: actions/upload-artifact@v4
        with:
          name: Classmark-${{ runner.os }}
          path: dist/Classmark-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft a release with the installer and the archives
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum Classmark-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Classmark $GITHUB_REF_NAME" Classmark-* SHA256SUMS
